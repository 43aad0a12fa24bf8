#include "api/filter_fields.h"
#include "api/hits.h"

typedef struct sweep_input {
    gs_point from, to;
    bool all;
    filter_input walls;
} sweep_input;

static const field fields[] = {
    SEGMENT_FIELDS(sweep_input),
    FILTER_FIELDS(sweep_input, walls, NULL),
    IGNORE_END_FIELDS(sweep_input, walls),
    {"all", FIELD_FLAG, offsetof(sweep_input, all), .help = "List every blocking tile on the way."},
    {0},
};

static bool run(call *c, const void *input) {
    const sweep_input *in = input;
    gs_filter filter = filter_of(&in->walls);
    return hit_answer_point_sweep(c, in->from, in->to, &filter, in->all);
}

const query query_sweep = {
    .name = "sweep",
    .summary = "Is the straight way clear, and if not, what is hit first?",
    .fields = fields,
    .input_size = sizeof(sweep_input),
    .reply = sweep_members,
    .run = run,
};
