/* Rectangles of snapped points, as the searches for a free place see them. */
#ifndef GS_CORE_PATCH_H
#define GS_CORE_PATCH_H

#include "core/body/body.h"

/* Snapped coordinates, both ends included. */
typedef struct gs_interval {
    int64_t low, high;
} gs_interval;

typedef struct gs_patch {
    gs_interval x, y;
} gs_patch;

static inline gs_point gs_patch_nearest(gs_patch patch, gs_point at) {
    return (gs_point){(int32_t)gs_clamp64(at.x, patch.x.low, patch.x.high),
                      (int32_t)gs_clamp64(at.y, patch.y.low, patch.y.high)};
}

/* The tiles from `low` to `high`, and `x` and `y` steps more on each side. */
static inline gs_patch gs_patch_of_tiles(gs_tile low, gs_tile high, int64_t x, int64_t y) {
    return (gs_patch){{gs_tile_start(low.x) - x, gs_tile_start(high.x + 1) + x},
                      {gs_tile_start(low.y) - y, gs_tile_start(high.y + 1) + y}};
}

/* For a circle: true only if it fits nowhere in `patch`, and false if that is not quickly shown.
 * `corner` is a point of a wall near the patch. */
bool gs_patch_is_covered(const gs_mover *mover, gs_patch patch, gs_point corner);

/* The place in `patch` nearest to `at` where the mover fits, unless its squared distance in world
 * units is more than `bound`. */
gs_spot gs_patch_nearest_free(const gs_mover *mover, gs_patch patch, gs_point at, double bound);

#endif
