#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/walls.h"
#include "support/limits.h"

typedef struct sweep_input {
    gs_point from, to;
    bool has_from, has_to;
    column points;
    body_input body;
    bool all;
    walls_input walls;
} sweep_input;

static const field fields[] = {
    {"from", FIELD_POINT, offsetof(sweep_input, from), "The start, in world units.",
     .required = true, .unless = "points", .given = GIVEN(sweep_input, has_from)},
    {"to", FIELD_POINT, offsetof(sweep_input, to), "The end, in world units.", .required = true,
     .unless = "points", .given = GIVEN(sweep_input, has_to)},
    {"points", FIELD_POINT, offsetof(sweep_input, points), "A polyline, in place of from and to.",
     .most_entries = LIMIT_POLYLINE_POINTS},
    BODY_FIELDS(sweep_input, body),
    WALL_FIELDS(sweep_input, walls, NULL),
    IGNORE_END_FIELDS(sweep_input, walls),
    {"all", FIELD_FLAG, offsetof(sweep_input, all), .help = "List every blocking tile on the way."},
    {0},
};

static bool check_way(call *c, const sweep_input *in) {
    if (!in->points.entries)
        return true;
    if (in->has_from || in->has_to)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "points",
                                "give 'points' or 'from' and 'to', not both");
    if (in->all)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "all",
                                "'all' needs 'from' and 'to'; sweep the blocked leg by itself");
    return in->points.count || problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "points",
                                                "'points' must have at least one point");
}

static void sweep_polyline(call *c, const column *points, const gs_body *body, const walls *w) {
    gs_hit hit;
    size_t leg = 0;
    gs_verdict verdict = gs_body_sweep_polyline(w->map, body, points->entries, points->count,
                                                &w->filter, &leg, &hit);
    hit_write_verdict(c, verdict, &hit);
    if (verdict == GS_BLOCKED) {
        WRITE_KEY(c->out, "leg");
        write_integer(c->out, (int64_t)leg);
    }
}

static query_outcome run(call *c, const void *input) {
    const sweep_input *in = input;
    gs_body body;
    walls w;
    if (!check_way(c, in) || !body_of(c, &in->body, &body) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    if (in->points.entries) {
        sweep_polyline(c, &in->points, &body, &w);
        return QUERY_ANSWERED;
    }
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

static const reply_member reply[] = {
    SWEEP_MEMBERS,
    {"leg", SCHEMA_INTEGER, "With points, when blocked: the index of the first blocked leg.", true},
    {0},
};

const query query_sweep = {
    .name = "sweep",
    .summary = "Is the straight way clear, and if not, what is hit first?",
    .fields = fields,
    .input_size = sizeof(sweep_input),
    .reply = reply,
    .run = run,
};
