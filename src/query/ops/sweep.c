#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/walls.h"

typedef struct sweep_input {
    gs_point from, to;
    body_input body;
    bool all;
    walls_input walls;
} sweep_input;

static const field fields[] = {
    SEGMENT_FIELDS(sweep_input),
    BODY_FIELDS(sweep_input, body),
    WALL_FIELDS(sweep_input, walls, NULL),
    IGNORE_END_FIELDS(sweep_input, walls),
    {"all", FIELD_FLAG, offsetof(sweep_input, all), .help = "List every blocking tile on the way."},
    {0},
};

static query_outcome run(call *c, const void *input) {
    const sweep_input *in = input;
    gs_body body;
    walls w;
    if (!body_of(c, &in->body, &body) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    gs_hit hit;
    hit_write_verdict(c, gs_body_sweep(w.map, &body, in->from, in->to, &w.filter, &hit), &hit);
    if (in->all) {
        WRITE_KEY(c->out, "hits");
        write_begin_list(c->out);
        gs_body_sweep_all(w.map, &body, in->from, in->to, &w.filter, hit_write_next, c);
        write_end_list(c->out);
    }
    return QUERY_ANSWERED;
}

const query query_sweep = {
    .name = "sweep",
    .summary = "Is the straight way clear, and if not, what is hit first?",
    .fields = fields,
    .input_size = sizeof(sweep_input),
    .reply = sweep_members,
    .run = run,
};
