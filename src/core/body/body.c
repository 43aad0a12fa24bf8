#include "core/body/body.h"

static gs_status make_body(const gs_map *map, gs_shape shape, gs_vec2 half, gs_body *body) {
    if (!map || !body)
        return GS_ERROR_ARGUMENT;
    gs_body made = {.shape = shape};
    if (!gs_snap_steps(half.x, 0, map->step.x, &made.half_width) ||
        !gs_snap_steps(half.y, 0, map->step.y, &made.half_height) || gs_body_status(&made) != GS_OK)
        return GS_ERROR_SIZE;
    *body = made;
    return GS_OK;
}

gs_status gs_body_box(const gs_map *map, gs_vec2 size, gs_body *body) {
    return make_body(map, GS_SHAPE_BOX, (gs_vec2){size.x / 2, size.y / 2}, body);
}

gs_status gs_body_circle(const gs_map *map, double radius, gs_body *body) {
    return make_body(map, GS_SHAPE_CIRCLE, (gs_vec2){radius, radius}, body);
}

gs_status gs_body_check(const gs_body *body) {
    return body ? gs_body_status(body) : GS_OK;
}
