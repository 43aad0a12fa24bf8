#include <gridsweep/intersect.h>

#include <math.h>

#include "query/query.h"

typedef struct intersect_input {
    double segment[4], other[4], rect[4];
    bool has_other, has_rect;
} intersect_input;

#define FOUR_COORDINATES .count = 4, .min = -GS_MAX_PLAIN_COORDINATE, .max = GS_MAX_PLAIN_COORDINATE

static const field fields[] = {
    {"segment", FIELD_NUMBER, offsetof(intersect_input, segment), "x1, y1, x2, y2.",
     .required = true, FOUR_COORDINATES},
    {"other", FIELD_NUMBER, offsetof(intersect_input, other), "Another segment.",
     .given = GIVEN(intersect_input, has_other), FOUR_COORDINATES},
    {"rect", FIELD_NUMBER, offsetof(intersect_input, rect),
     "Or a filled rectangle: x, y, width, height.", .given = GIVEN(intersect_input, has_rect),
     FOUR_COORDINATES},
    {0},
};

static gs_segment segment_of(const double *numbers) {
    return (gs_segment){{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

static bool find(call *c, const intersect_input *in, gs_crossing *crossing) {
    if (in->has_other && in->has_rect)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rect",
                                "give 'other' or 'rect', not both");
    if (!in->has_other && !in->has_rect)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "other",
                                "give 'other', a second segment, or 'rect', a rectangle");
    gs_segment segment = segment_of(in->segment), rect = segment_of(in->rect);
    if (in->has_other) {
        gs_status status = gs_intersect_segment(segment, segment_of(in->other), crossing);
        return call_outcome(c, "other", status) == QUERY_ANSWERED;
    }
    return gs_intersect_rect(segment, rect.from, rect.to, crossing) == GS_OK ||
           problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "rect",
                            "'rect' must have a width and height above 0, and end within %g of 0",
                            GS_MAX_PLAIN_COORDINATE);
}

/* The shortest decimal that snaps to the same value; five places always do. These coordinates are
 * too large for write_point. */
static double shortest(double snapped) {
    for (int scale = 1;; scale *= 10) {
        double decimal = rint(snapped * scale) / scale;
        if (scale > GS_ONE || rint(decimal * GS_ONE) == snapped * GS_ONE)
            return decimal;
    }
}

static query_outcome run(call *c, const void *input) {
    gs_crossing crossing = {0};
    if (!find(c, input, &crossing))
        return QUERY_REFUSED;
    WRITE_KEY(c->out, "intersects");
    write_flag(c->out, crossing.intersects);
    if (crossing.intersects) {
        WRITE_KEY(c->out, "t");
        write_rounded(c->out, crossing.t);
        WRITE_KEY(c->out, "point");
        write_pair(c->out, (gs_vec2){shortest(crossing.point.x), shortest(crossing.point.y)});
    }
    return QUERY_ANSWERED;
}

static const reply_member reply[] = {
    {"intersects", SCHEMA_BOOLEAN, "Whether they share a point; touching counts.", false},
    {"t", SCHEMA_NUMBER, "Of the first such point, from 0 to 1 along the segment.", true},
    {"point", SCHEMA_POINT, "That point.", true},
    {0},
};

const query query_intersect = {
    .name = "intersect",
    .summary = "Where a segment first meets another, or a rectangle.",
    .fields = fields,
    .input_size = sizeof(intersect_input),
    .reply = reply,
    .needs_no_map = true,
    .run = run,
};
