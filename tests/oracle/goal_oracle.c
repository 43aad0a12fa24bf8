#include "oracle/goal_oracle.h"

#include <math.h>
#include <stdlib.h>

#include "oracle/body_oracle.h"
#include "oracle/point_oracle.h"

oracle_places oracle_reachable_places(const grid *g, const gs_body *body, gs_corners corners,
                                      gs_point from) {
    const int32_t spacing = ORACLE_PLACE_SPACING;
    int32_t width = g->def.width * (GS_ONE / spacing) + 1;
    int32_t height = g->def.height * (GS_ONE / spacing) + 1;
    bool *met = calloc((size_t)width * (size_t)height, sizeof *met);
    oracle_places places = {calloc((size_t)width * (size_t)height, sizeof(gs_point)), 1};
    places.items[0] = from;
    met[from.y / spacing * width + from.x / spacing] = true;
    for (size_t i = 0; i < places.count; i++) {
        for (int side = 1; side < 9; side += 2) {
            int32_t x = places.items[i].x / spacing + side % 3 - 1;
            int32_t y = places.items[i].y / spacing + side / 3 - 1;
            if (x < 0 || y < 0 || x >= width || y >= height || met[y * width + x])
                continue;
            met[y * width + x] = true;
            gs_point next = {x * spacing, y * spacing};
            if (oracle_body_fits(g, body, corners, next))
                places.items[places.count++] = next;
        }
    }
    free(met);
    return places;
}

static int32_t nearest_along(int32_t at, int32_t first_tile, int32_t tiles) {
    int32_t low = first_tile * GS_ONE, high = low + tiles * GS_ONE;
    return at < low ? low : at > high ? high : at;
}

static gs_point nearest_point(gs_point at, const gs_goal *goal) {
    if (goal->kind == GS_GOAL_POINT)
        return goal->point;
    return (gs_point){nearest_along(at.x, goal->rect.x, goal->rect.width),
                      nearest_along(at.y, goal->rect.y, goal->rect.height)};
}

double oracle_goal_gap(const grid *g, const gs_body *body, gs_point at, const gs_goal *goal) {
    gs_point near = nearest_point(at, goal);
    gs_vec2 step = {g->def.tile_size.x / GS_ONE, g->def.tile_size.y / GS_ONE};
    double x = fabs((double)at.x - near.x), y = fabs((double)at.y - near.y);
    if (goal->kind == GS_GOAL_POINT)
        return hypot(x * step.x, y * step.y);
    if (body->shape == GS_SHAPE_CIRCLE)
        return hypot(x * step.x, y * step.y) - body->half_width * step.x;
    return hypot(fmax(x - body->half_width, 0) * step.x, fmax(y - body->half_height, 0) * step.y);
}

bool oracle_goal_is_seen(const grid *g, gs_corners corners, gs_point at, const gs_goal *goal) {
    gs_filter filter = {.layer = 1, .corners = corners};
    return !oracle_blocked(g, at, nearest_point(at, goal), &filter, NULL);
}
