/* Distances in world units, for the queries that rank places or have a range. */
#ifndef GS_CORE_DISTANCE_H
#define GS_CORE_DISTANCE_H

#include "core/map/map.h"

/* Of an offset in steps. On square tiles the scale is applied last, so that equal distances tie
 * even where a double cannot hold the tile size. */
static inline double gs_offset_squared(const gs_map *map, double x, double y) {
    gs_vec2 step = map->step;
    if (step.x == step.y)
        return (x * x + y * y) * (step.x * step.x);
    gs_vec2 world = {x * step.x, y * step.y};
    return world.x * world.x + world.y * world.y;
}

static inline double gs_distance_squared(const gs_map *map, gs_point a, gs_point b) {
    return gs_offset_squared(map, (double)a.x - b.x, (double)a.y - b.y);
}

/* A double cannot hold a size such as 0.1. So that a place exactly at a range is still within it,
 * the range grows by far more than that rounding, and far less than a step. */
static inline double gs_widened(double range) {
    return range * (1 + 0x1p-40);
}

#endif
