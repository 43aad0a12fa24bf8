#include "query/parts/body_fields.h"

#include <math.h>

static bool refuse_box(call *c) {
    gs_vec2 tile = gs_map_describe(c->map)->tile_size;
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "box",
                            "'box' must be above %g,%g and at most %g,%g, which is %d tiles; leave "
                            "it out for a point",
                            tile.x / GS_ONE, tile.y / GS_ONE, tile.x * GS_MAX_BODY,
                            tile.y * GS_MAX_BODY, GS_MAX_BODY);
}

bool body_refuse_radius(call *c, const char *advice) {
    gs_vec2 tile = gs_map_describe(c->map)->tile_size;
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "radius",
                            "'radius' must be above %g and at most %g, which is %d tiles%s",
                            fmax(tile.x, tile.y) / GS_ONE / 2,
                            fmin(tile.x, tile.y) * GS_MAX_BODY / 2, GS_MAX_BODY / 2, advice);
}

bool body_of(call *c, const body_input *input, gs_body *body) {
    *body = (gs_body){0};
    if (input->has_box && input->has_radius)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "radius",
                                "give 'box' or 'radius', not both");
    if (input->has_box)
        return gs_body_box(c->map, (gs_vec2){input->box[0], input->box[1]}, body) == GS_OK ||
               refuse_box(c);
    return !input->has_radius || gs_body_circle(c->map, input->radius, body) == GS_OK ||
           body_refuse_radius(c, "; leave it out for a point");
}

bool body_check_reach(call *c, const char *name, double length) {
    gs_vec2 tile = gs_map_describe(c->map)->tile_size;
    double longest = fmin(tile.x, tile.y) * GS_MAX_REACH;
    return (length >= 0 && length <= longest) ||
           problem_in_field(c->problem, PROBLEM_INVALID_FIELD, name,
                            "'%s' must be from 0 to %g, which is %d tiles", name, longest,
                            GS_MAX_REACH);
}
