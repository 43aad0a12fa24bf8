#include "api/hits.h"
#include "api/ignore_work.h"
#include "api/sight_fields.h"

typedef struct los_input {
    gs_point from, to;
    bool all;
    filter_input walls;
    heights_input heights;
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
    const gs_heights *heights = heights_of(c->map, &in->heights);
    if (!ignore_spend_on_line(c, &filter, in->from, in->to, in->all))
        return false;
    if (!heights)
        return hit_answer_point_sweep(c, in->from, in->to, &filter, in->all);

    uint64_t tiles = segment_tiles(c->map, in->from, in->to);
    if (!exchange_spend(c->exchange, tiles * (in->all ? work_of_a_hit(c->map) : WORK_OF_A_TOP)))
        return false;
    gs_hit hit;
    hit_write_verdict(c, gs_los(c->map, in->from, in->to, &filter, heights, &hit), &hit);
    if (in->all) {
        JSON_KEY(c->out, "hits");
        json_begin_array(c->out);
        gs_los_all(c->map, in->from, in->to, &filter, heights, hit_write_next, c);
        json_end_array(c->out);
    }
    return true;
}

const query query_los = {
    .name = "los",
    .summary = "Can one point see another?",
    .fields = fields,
    .input_size = sizeof(los_input),
    .reply = sweep_members,
    .run = run,
};
