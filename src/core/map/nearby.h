/* A map's obstacles, by place: for each page, a list of those that reach into it.
 *
 * A list is in order of id, so the first obstacle found on a tile is the one that a hit names. It
 * is one array for each attribute, so a search tests many obstacles at once and reads little. */
#ifndef GS_CORE_NEARBY_H
#define GS_CORE_NEARBY_H

#include "core/map/obstacles.h"

/* A rectangle within one page, as a byte for each gap between its sides and the page's. */
typedef uint32_t gs_gaps;

typedef struct gs_nearby {
    size_t count;
    const gs_gaps *gaps;
    const gs_obstacle_key *keys;
    const uint32_t *open_to;
    const gs_layers *blocks;
} gs_nearby;

gs_nearby gs_nearby_at(const gs_map *map, int32_t column, int32_t row);

/* Asks for obstacles that have a tile in some rectangle of a page and block one of `layers`. */
typedef struct gs_probe {
    uint32_t widest_gaps; /* that such an obstacle can have, each with its top bit set */
    gs_layers layers;
} gs_probe;

/* `part` lies in one page. */
gs_probe gs_probe_for(gs_rect part, int layer);

/* The first position from `from` on that meets the probe, or the list's length. */
size_t gs_nearby_next(const gs_nearby *list, size_t from, gs_probe probe);

static inline uint64_t gs_nearby_scan_work(size_t count) {
    return count / 2;
}

/* Obstacles to pass over. */
typedef struct gs_absent {
    const gs_obstacle_key *keys;
    size_t key_count;
    uint32_t teams; /* all that are open to one of these */
} gs_absent;

bool gs_nearby_is_absent(const gs_nearby *list, size_t position, const gs_absent *absent);

/* Sets, in a page's `rows`, the tiles of `part` that the list's obstacles block on `layer`. */
void gs_nearby_draw(const gs_nearby *list, int layer, gs_rect part, const gs_absent *absent,
                    uint64_t *rows, gs_meter *meter);

/* An obstacle that an edit may have placed, moved or removed. */
typedef struct gs_touched {
    gs_obstacle_key key;
    const gs_obstacle *obstacle; /* for gs_nearby_update's own use */
} gs_touched;

/* Brings a fork's list from what it is in `before` up to the fork's buckets. `touched` has at least
 * every obstacle that differs in this page, and is overwritten. False if out of memory. */
bool gs_nearby_update(gs_map *map, const gs_map *before, int32_t column, int32_t row,
                      gs_touched *touched, size_t touched_count, gs_meter *meter);

/* Makes a fork's list that of `source` less the obstacles open to `teams`, likewise. */
bool gs_nearby_copy_without(gs_map *map, const gs_map *source, int32_t column, int32_t row,
                            uint32_t teams);

#endif
