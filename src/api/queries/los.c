#include "api/hits.h"
#include "api/sight_fields.h"

typedef struct los_input {
    gs_point from, to;
    bool all;
    filter_input walls;
} los_input;

static const field fields[] = {
    SEGMENT_FIELDS(los_input),
    SIGHT_FIELDS(los_input),
    {"all", FIELD_FLAG, offsetof(los_input, all), .help = "List every blocking tile on the line."},
    {0},
};

static bool run(call *c, const void *input) {
    const los_input *in = input;
    gs_filter filter = filter_of(&in->walls);
    return hit_answer_point_sweep(c, in->from, in->to, &filter, in->all);
}

const query query_los = {
    .name = "los",
    .summary = "Can one point see another?",
    .fields = fields,
    .input_size = sizeof(los_input),
    .reply = sweep_members,
    .run = run,
};
