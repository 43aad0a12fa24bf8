/* The inside of a map, and how queries read it. */
#ifndef GS_CORE_MAP_H
#define GS_CORE_MAP_H

#include <gridsweep/map.h>
#include <gridsweep/meter.h>
#include <gridsweep/teams.h>

#include <stdatomic.h>

#include "core/invariant.h"
#include "core/map/plane.h"

/* 64 x 64 tiles of one layer. Where a page overhangs the map, `rows` and `columns` hold ones. */
typedef struct gs_layer_page {
    uint16_t skip[GS_PAGE_TILES];   /* see skip.h */
    uint64_t rows[GS_PAGE_SIDE];    /* bit x of rows[y]: terrain or an obstacle blocks the tile */
    uint64_t columns[GS_PAGE_SIDE]; /* the same, transposed */
    uint64_t terrain[GS_PAGE_SIDE]; /* as `rows`, without obstacles or overhang */
} gs_layer_page;

typedef struct gs_layer {
    gs_plane pages; /* of gs_layer_page, none missing; layers that are alike share them */
    int64_t blocked_count;
    uint64_t terrain_hash;
} gs_layer;

/* A parcel is a square of 4 x 4 tiles. */
#define GS_PARCEL_BITS 2
#define GS_PAGE_PARCELS (GS_PAGE_SIDE >> GS_PARCEL_BITS) /* along one side */

typedef struct gs_height_page {
    int32_t heights[GS_PAGE_TILES];
    int32_t ceiling; /* no tile of the page is higher; after edits, perhaps none is as high */
    int32_t parcel_ceilings[GS_PAGE_PARCELS * GS_PAGE_PARCELS]; /* the same, row-major */
} gs_height_page;

typedef struct gs_cost_range {
    uint8_t lowest, highest;
} gs_cost_range;

typedef struct gs_obstacle_totals {
    uint64_t hash;
    int32_t count;
    uint32_t gate_teams;         /* bit n: gates[n] is not 0 */
    int32_t gates[GS_MAX_TEAMS]; /* how many are open to each team */
    uint16_t crowded_pages[14];  /* [n]: how many list at least 2^n obstacles */
} gs_obstacle_totals;

struct gs_map {
    gs_map_def def;
    gs_vec2 step; /* the world size of 1/GS_ONE of a tile */
    gs_layer layers[GS_MAX_LAYERS];

    gs_plane heights;       /* of gs_height_page; a missing page is all zero */
    int32_t height_ceiling; /* as a page's, for the whole map */
    int64_t raised_count;   /* tiles whose height is not zero */
    uint64_t height_hash;

    gs_plane costs; /* see costs.h */
    gs_cost_range cost_ranges[GS_MAX_LAYERS];
    uint64_t cost_hash;

    gs_plane obstacles_by_id;    /* see obstacles.h */
    gs_plane obstacles_by_place; /* see nearby.h */
    gs_obstacle_totals obstacles;

    /* Only for a team's view. */
    const gs_map *source; /* which it holds; otherwise NULL */
    int team;
    size_t own_page_bytes; /* of the pages that are not the source's */

    uint64_t shape_hash;
    gs_allocator allocator;
    size_t size;              /* of this struct with its names */
    atomic_size_t references; /* away from the cache lines that queries read */
    char names[];             /* what def.layer_names points to */
};

/* A map that shares everything with `map` and may be written until it is handed out. */
gs_map *gs_map_fork(const gs_map *map);
/* The same, but what it adds comes from `allocator`. So that it never frees what is not its own, it
 * and all that holds its pages must be released before `map` is. */
gs_map *gs_map_fork_in(const gs_map *map, const gs_allocator *allocator);
/* Ends the writing: stores the map in `*finished` if `status` is GS_OK, or else releases it. */
gs_status gs_map_hand_out(gs_map *map, gs_status status, const gs_map **finished);

static inline gs_rect gs_map_bounds(const gs_map *map) {
    return (gs_rect){0, 0, map->def.width, map->def.height};
}

static inline bool gs_map_contains(const gs_map *map, int32_t x, int32_t y) {
    return gs_rect_contains(gs_map_bounds(map), x, y);
}

static inline gs_layers gs_map_all_layers(const gs_map *map) {
    return (gs_layers)((1U << map->def.layer_count) - 1);
}

/* GS_OK if `rect` has tiles and all of them are in the map. */
gs_status gs_map_check_rect(const gs_map *map, gs_rect rect);

/* The first layer that is on the same pages as `layer`. */
int gs_first_layer_alike(const gs_map *map, int layer);

/* The smallest rectangle that holds the tiles which block in just one of two pages for this place.
 * It is empty if there are none. */
gs_rect gs_page_difference(const gs_layer_page *a, const gs_layer_page *b, int32_t column,
                           int32_t row);

/* The page of a tile that is in the map. */
static inline const gs_layer_page *gs_layer_page_at(const gs_layer *layer, int32_t x, int32_t y) {
    return layer->pages.rows[y >> GS_PAGE_BITS][x >> GS_PAGE_BITS];
}

/* Whether terrain or an obstacle blocks a tile that is in the map. */
static inline bool gs_layer_blocks(const gs_layer *layer, int32_t x, int32_t y) {
    return gs_layer_page_at(layer, x, y)->rows[y & GS_PAGE_MASK] >> (x & GS_PAGE_MASK) & 1;
}

/* Row `y` of the pages in column `column`; both may be anywhere. Beyond the map it is all ones. */
static inline uint64_t gs_layer_word(const gs_layer *layer, int32_t column, int32_t y) {
    if ((uint32_t)column >= (uint32_t)layer->pages.width ||
        (uint32_t)(y >> GS_PAGE_BITS) >= (uint32_t)layer->pages.height)
        return UINT64_MAX;
    return gs_layer_page_at(layer, column * GS_PAGE_SIDE, y)->rows[y & GS_PAGE_MASK];
}

/* Bit n tells whether tile (x + n, y) blocks or is beyond the map. */
static inline uint64_t gs_layer_bits(const gs_layer *layer, int32_t x, int32_t y) {
    int32_t column = x >> GS_PAGE_BITS, shift = x & GS_PAGE_MASK;
    uint64_t bits = gs_layer_word(layer, column, y) >> shift;
    return shift ? bits | gs_layer_word(layer, column + 1, y) << (GS_PAGE_SIDE - shift) : bits;
}

/* The bits of a page's word for `count` tiles, 1 to 64, from tile `x` on. */
static inline uint64_t gs_span_bits(int32_t x, int32_t count) {
    return UINT64_MAX >> (GS_PAGE_SIDE - count) << (x & GS_PAGE_MASK);
}

/* Each changes, in a page's 64 words, the bits of a rectangle that lies in that page. */
static inline void gs_rows_set(uint64_t *rows, gs_rect part) {
    uint64_t span = gs_span_bits(part.x, part.width), *first = &rows[part.y & GS_PAGE_MASK];
    for (int32_t y = 0; y < part.height; y++)
        first[y] |= span;
}

static inline void gs_rows_clear(uint64_t *rows, gs_rect part) {
    uint64_t span = gs_span_bits(part.x, part.width), *first = &rows[part.y & GS_PAGE_MASK];
    for (int32_t y = 0; y < part.height; y++)
        first[y] &= ~span;
}

/* The height of a tile that is in the map. */
static inline int32_t gs_map_height(const gs_map *map, int32_t x, int32_t y) {
    const gs_height_page *page = gs_plane_page(&map->heights, x >> GS_PAGE_BITS, y >> GS_PAGE_BITS);
    return page ? page->heights[gs_page_cell(x, y)] : 0;
}

#endif
