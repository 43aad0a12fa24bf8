/* Keeps the first few of any number of tiles, in the caller's array, as a heap. */
#ifndef GS_CORE_SHORTLIST_H
#define GS_CORE_SHORTLIST_H

#include <gridsweep/near.h>

#include "core/body/touch.h"

/* Tiles are ordered by `distance`, whatever that measures, and then by gs_tile_rank on `line`. */
typedef struct gs_shortlist {
    const gs_map *map;
    gs_line line;
    gs_near_tile *items; /* until they are sorted, the last in order is at index 0 */
    size_t count, capacity;
    gs_meter *meter; /* once it has stopped, the items are in no order */
} gs_shortlist;

static inline bool gs_shortlist_precedes(const gs_shortlist *list, gs_near_tile a, gs_near_tile b) {
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return gs_tile_rank(list->map, &list->line, a.tile) <
           gs_tile_rank(list->map, &list->line, b.tile);
}

void gs_shortlist_offer(gs_shortlist *list, gs_near_tile item);
/* After this, nothing more may be offered. */
void gs_shortlist_sort(gs_shortlist *list);

#endif
