#include "query/parts/hits.h"
#include "query/parts/sight_fields.h"

typedef struct los_input {
    gs_point from, to;
    bool all;
    walls_input walls;
    heights_input heights;
} los_input;

static const field fields[] = {
    SEGMENT_FIELDS(los_input),
    SIGHT_FIELDS(los_input),
    {"all", FIELD_FLAG, offsetof(los_input, all), .help = "List every blocking tile on the line."},
    {0},
};

static query_outcome run(call *c, const void *input) {
    const los_input *in = input;
    walls w;
    if (!walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    const gs_heights *heights = heights_of(c->map, &in->heights);
    gs_hit hit;
    hit_write_verdict(c, gs_los(w.map, in->from, in->to, &w.filter, heights, &hit), &hit);
    if (in->all) {
        WRITE_KEY(c->out, "hits");
        write_begin_list(c->out);
        gs_los_all(w.map, in->from, in->to, &w.filter, heights, hit_write_next, c);
        write_end_list(c->out);
    }
    return QUERY_ANSWERED;
}

const query query_los = {
    .name = "los",
    .summary = "Can one point see another?",
    .fields = fields,
    .input_size = sizeof(los_input),
    .reply = sweep_members,
    .run = run,
};
