/* Rectangles of snapped points, as the searches for a free place see them. */
#ifndef GS_CORE_AREA_H
#define GS_CORE_AREA_H

#include "core/body/body.h"

/* Snapped coordinates, both ends included. */
typedef struct gs_interval {
    int64_t low, high;
} gs_interval;

typedef struct gs_area {
    gs_interval x, y;
} gs_area;

static inline gs_point gs_area_nearest(gs_area area, gs_point at) {
    return (gs_point){(int32_t)gs_clamp64(at.x, area.x.low, area.x.high),
                      (int32_t)gs_clamp64(at.y, area.y.low, area.y.high)};
}

/* The tiles from `low` to `high`, and `x` and `y` steps more on each side. */
static inline gs_area gs_area_of_tiles(gs_tile low, gs_tile high, int64_t x, int64_t y) {
    return (gs_area){{gs_tile_start(low.x) - x, gs_tile_start(high.x + 1) + x},
                     {gs_tile_start(low.y) - y, gs_tile_start(high.y + 1) + y}};
}

/* For a circle: true only if it fits nowhere in `area`, and false if that is not quickly shown.
 * `corner` is a point of a wall near the area. */
bool gs_area_is_covered(const gs_mover *mover, gs_area area, gs_point corner);

/* The place in `area` nearest to `at` where the mover fits, unless its squared distance in world
 * units is more than `bound`. */
gs_spot gs_area_nearest_free(const gs_mover *mover, gs_area area, gs_point at, double bound);

#endif
