/* Sight: lines over high ground, fields of view and fog of war. All of it is exact, and a field of
 * view agrees tile for tile with gs_los. */
#ifndef GRIDSWEEP_SIGHT_H
#define GRIDSWEEP_SIGHT_H

#include "rays.h"

/* How far each end of a line is above the tile that holds it, in 1/GS_ONE units, from 0 to
 * GS_MAX_COORDINATE units. An end beyond the map is measured from zero. */
typedef struct gs_heights {
    int32_t from, to;
    uint64_t reserved[1];
} gs_heights;

/* As gs_sweep, and exactly that if `heights` is NULL. Otherwise a tile of the map also blocks at
 * each point where the line is strictly below its top, and the corner rule applies to those tiles
 * and the walls together. `ignore_start` and `ignore_end` take away a tile's height too.
 *
 * A line that comes down through a top, or goes straight up or down, meets no side: GS_SIDE_NONE,
 * with the normal 0,0. A hit's `distance` is measured on the level. A height out of range is
 * GS_INVALID. */
GS_API gs_verdict gs_los(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                         const gs_heights *heights, gs_hit *hit);

/* As gs_sweep_all, by the rule of gs_los. */
GS_API gs_verdict gs_los_all(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                             const gs_heights *heights, gs_hit_visitor *visit, void *context);

/* As gs_sweep_rays, by the rule of gs_los. A height out of range is GS_ERROR_SIZE. */
GS_API gs_status gs_los_rays(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                             const gs_heights *heights, uint8_t *verdicts, gs_hit *hits);

#define GS_MAX_VIEW_RANGE 1024 /* in tiles, measured by a tile's shorter side */

typedef struct gs_viewer {
    gs_point at;
    double range;       /* in world units; 0 or more */
    bool uses_heights;  /* if not, only walls hide things */
    gs_heights heights; /* of the eye, and of what it looks for on each tile */
    /* The id of the obstacle that the viewer is, or NULL. It is ignored for this viewer alone. */
    const char *obstacle;
    bool has_layer; /* if so, `layer` takes the place of the filter's */
    uint8_t layer;
    uint8_t reserved[6];
} gs_viewer;

/* One bit for each tile of `rect`: row-major, low bit first, each row padded to a whole byte. */
typedef struct gs_bitmap {
    uint8_t *bits;
    gs_rect rect;
    uint64_t reserved[1];
} gs_bitmap;

/* The bytes that a bitmap of `rect` takes. */
GS_API size_t gs_bitmap_size(gs_rect rect);
/* The bit of a tile; false beyond the bitmap's rectangle. */
GS_API bool gs_bitmap_get(const gs_bitmap *bitmap, gs_tile tile);

/* Checks a viewer, and gives a rectangle of the map that holds all that it can see: all zero if
 * the map is out of range. GS_ERROR_SIZE refuses a range or a height. */
GS_API gs_status gs_fov_bounds(const gs_map *map, const gs_viewer *viewer, gs_rect *bounds);

/* Sets the bit of each tile of the map that any of the viewers sees, and clears none. In view are,
 * of the tiles whose centre is within range:
 *   - an open tile, exactly when gs_los to its centre is clear;
 *   - a wall, when that holds with `ignore_end`, or when a side of it that is not turned away from
 *     the viewer borders an open tile in view, or when two such sides border walls that form an
 *     inner corner with it round an open tile in view.
 * The filter's `ignore_end` is not read. Scratch memory comes from `allocator`: for the largest of
 * the viewers' bounds, under a byte a tile, and four more with heights. No failure but a stop sets
 * a bit. */
GS_API gs_status gs_fov(const gs_map *map, const gs_viewer *viewers, size_t count,
                        const gs_filter *filter, const gs_allocator *allocator,
                        const gs_bitmap *seen);

#endif
