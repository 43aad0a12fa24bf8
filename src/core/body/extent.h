/* Rectangles of snapped points, as the searches for a free place see them. */
#ifndef GS_CORE_EXTENT_H
#define GS_CORE_EXTENT_H

#include "core/body/body.h"

/* Snapped coordinates, both ends included. */
typedef struct gs_interval {
    int64_t low, high;
} gs_interval;

typedef struct gs_extent {
    gs_interval x, y;
} gs_extent;

static inline gs_point gs_extent_nearest(gs_extent extent, gs_point at) {
    return (gs_point){(int32_t)gs_clamp64(at.x, extent.x.low, extent.x.high),
                      (int32_t)gs_clamp64(at.y, extent.y.low, extent.y.high)};
}

/* The tiles from `low` to `high`, and `x` and `y` steps more on each side. */
static inline gs_extent gs_extent_of_tiles(gs_tile low, gs_tile high, int64_t x, int64_t y) {
    return (gs_extent){{gs_tile_start(low.x) - x, gs_tile_start(high.x + 1) + x},
                       {gs_tile_start(low.y) - y, gs_tile_start(high.y + 1) + y}};
}

/* For a circle: true only if it fits nowhere in `extent`, and false if that is not quickly shown.
 * `corner` is a point of a wall near the extent. */
bool gs_extent_is_covered(const gs_mover *mover, gs_extent extent, gs_point corner);

/* The place in `extent` nearest to `at` where the mover fits, unless its squared distance in world
 * units is more than `bound`. */
gs_spot gs_extent_nearest_free(const gs_mover *mover, gs_extent extent, gs_point at, double bound);

#endif
