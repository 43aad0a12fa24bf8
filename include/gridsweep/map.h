/* Tile maps.
 *
 * A map never changes: an edit (edit.h) makes a new map that shares all untouched memory with the
 * old one. Any number of threads may therefore query, edit, retain and release one map at once. */
#ifndef GRIDSWEEP_MAP_H
#define GRIDSWEEP_MAP_H

#include "base.h"

#define GS_MAX_LAYERS 16
#define GS_MAX_SIDE 16384
#define GS_MAX_TILES (1 << 26)
#define GS_MIN_TILE_SIZE 1e-6
#define GS_MAX_TILE_SIZE 1e6
#define GS_MAX_ORIGIN 1e9 /* in tiles; further out, a double cannot name every snapped point */

typedef struct gs_map gs_map;

/* A set of layers: bit n is layer n. */
typedef uint16_t gs_layers;

/* The shape of a map, which no edit changes. */
typedef struct gs_map_def {
    int32_t width, height;
    gs_vec2 tile_size; /* 0,0 means 1,1 */
    gs_vec2 origin;
    bool outside_open; /* by default, tiles beyond the map block */
    int layer_count;   /* 0 means "ground" and "sight" */
    const char *layer_names[GS_MAX_LAYERS];
    uint64_t reserved[4];
} gs_map_def;

/* What gs_map_create would say of `def`; use it before allocating tiles for a declared size. */
GS_API gs_status gs_map_def_check(const gs_map_def *def);

/* Builds a map from row-major arrays of width * height entries, which it does not keep. `tiles`
 * holds the layers that each tile blocks (bits past the last layer are ignored; NULL is all open),
 * `heights` each tile's top in 1/GS_ONE units (NULL is flat). The allocator's context must outlive
 * the map and all maps edited from it. The caller owns one reference to `*map`. */
GS_API gs_status gs_map_create(const gs_map_def *def, const gs_layers *tiles,
                               const int32_t *heights, const gs_allocator *allocator,
                               const gs_map **map);

/* The map that gs_map_create would build takes at least this much memory, and little more if every
 * block of 64 x 64 tiles has a wall. 0 for a bad `def`. */
GS_API size_t gs_map_least_bytes(const gs_map_def *def, const gs_layers *tiles,
                                 const int32_t *heights);

#define GS_BAND_ROWS 64

/* Gives a map's content a band at a time, so that it need not all be in memory. Each function is
 * asked for `rows` whole rows from row `y` on, at most GS_BAND_ROWS, from the top down: first all
 * the tiles, then all the heights. It returns them, or NULL to fail with GS_ERROR_ARGUMENT. A null
 * function means all open, or flat. */
typedef struct gs_map_source {
    const gs_layers *(*tiles)(void *context, int32_t y, int32_t rows);
    const int32_t *(*heights)(void *context, int32_t y, int32_t rows);
    void *context;
    uint64_t reserved[2];
} gs_map_source;

/* As gs_map_create. */
GS_API gs_status gs_map_create_from(const gs_map_def *def, const gs_map_source *source,
                                    const gs_allocator *allocator, const gs_map **map);

/* Takes another reference and returns `map`. As maps never change, this is also how to clone. */
GS_API const gs_map *gs_map_retain(const gs_map *map);
/* Gives one reference up. NULL is allowed. */
GS_API void gs_map_release(const gs_map *map);

/* The map's shape with defaults filled in; valid while the map is. */
GS_API const gs_map_def *gs_map_describe(const gs_map *map);
/* The index of the layer of that name, or -1. */
GS_API int gs_map_find_layer(const gs_map *map, const char *name);
/* How many tiles block `layer`, obstacles included. */
GS_API int64_t gs_map_blocked_count(const gs_map *map, int layer);
/* A hash of shape, terrain, heights, costs and obstacles that does not depend on how they came
 * about. It is the same in every release and on every machine, and is not cryptographic. */
GS_API uint64_t gs_map_checksum(const gs_map *map);
/* Whether any tile's height is not zero. */
GS_API bool gs_map_has_heights(const gs_map *map);

/* Each copies `rect`, which must lie in the map, row by row into width * height entries: the layers
 * that terrain alone blocks, those that terrain or an obstacle blocks, and the heights. */
GS_API gs_status gs_map_read_terrain(const gs_map *map, gs_rect rect, gs_layers *tiles);
GS_API gs_status gs_map_read_blocking(const gs_map *map, gs_rect rect, gs_layers *tiles);
GS_API gs_status gs_map_read_heights(const gs_map *map, gs_rect rect, int32_t *heights);

/* World units to a snapped point, and back. */
GS_API gs_status gs_map_snap(const gs_map *map, gs_vec2 world, gs_point *point);
GS_API gs_vec2 gs_map_world(const gs_map *map, gs_point point);
/* Snaps `count` points, more quickly. If any is out of range, all of `points` mean nothing. */
GS_API gs_status gs_map_snap_all(const gs_map *map, const gs_vec2 *world, size_t count,
                                 gs_point *points);
GS_API gs_status gs_tile_centre(gs_tile tile, gs_point *point);

#endif
