#include "api/body_fields.h"
#include "api/body_work.h"
#include "api/filter_fields.h"
#include "api/hits.h"
#include "api/ignore_work.h"

typedef struct sweep_input {
    gs_point from, to;
    body_input body;
    bool all;
    filter_input walls;
} sweep_input;

static const field fields[] = {
    SEGMENT_FIELDS(sweep_input),
    BODY_FIELDS(sweep_input, body),
    FILTER_FIELDS(sweep_input, walls, NULL),
    IGNORE_END_FIELDS(sweep_input, walls),
    {"all", FIELD_FLAG, offsetof(sweep_input, all), .help = "List every blocking tile on the way."},
    {0},
};

static bool answer_for_body(call *c, const sweep_input *in, const gs_body *body,
                            const gs_filter *filter) {
    const passage way = {body, filter, in->from, in->to};
    if (!body_spend_on_sweeps(c, &way, 1) || (in->all && !body_spend_on_tiles(c, &way)))
        return false;
    gs_hit hit;
    hit_write_verdict(c, gs_body_sweep(c->map, body, in->from, in->to, filter, &hit), &hit);
    if (in->all) {
        JSON_KEY(c->out, "hits");
        json_begin_array(c->out);
        gs_body_sweep_all(c->map, body, in->from, in->to, filter, hit_write_next, c);
        json_end_array(c->out);
    }
    return true;
}

static bool run(call *c, const void *input) {
    const sweep_input *in = input;
    gs_filter filter = filter_of(&in->walls);
    gs_body body;
    if (!body_of(c, &in->body, &body))
        return false;
    if (body.shape != GS_SHAPE_POINT)
        return answer_for_body(c, in, &body, &filter);
    return ignore_spend_on_line(c, &filter, in->from, in->to, in->all) &&
           hit_answer_point_sweep(c, in->from, in->to, &filter, in->all);
}

const query query_sweep = {
    .name = "sweep",
    .summary = "Is the straight way clear, and if not, what is hit first?",
    .fields = fields,
    .input_size = sizeof(sweep_input),
    .reply = sweep_members,
    .run = run,
};
