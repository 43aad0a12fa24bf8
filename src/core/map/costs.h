/* How planners read costs. All layers' pages are in one plane, a layer below the one before it, so
 * a map without costs has nothing to keep for them. A page that would be all 1 is always missing,
 * and ranges are exact: nothing here depends on a map's history. */
#ifndef GS_CORE_COSTS_H
#define GS_CORE_COSTS_H

#include <gridsweep/costs.h>

#include "core/map/map.h"

typedef struct gs_cost_page {
    uint8_t costs[GS_PAGE_TILES]; /* by gs_page_cell; 1 where the page overhangs the map */
    gs_cost_range range;          /* of the tiles that are in the map, blocking or not */
} gs_cost_page;

/* NULL if all its tiles cost 1. While a page is held, an equal pointer means equal costs. */
static inline const gs_cost_page *gs_cost_page_at(const gs_map *map, int layer, int32_t column,
                                                  int32_t row) {
    return gs_plane_page(&map->costs, column, layer * map->layers[0].pages.height + row);
}

static inline gs_cost_range gs_page_cost_range(const gs_cost_page *page) {
    return page ? page->range : (gs_cost_range){1, 1};
}

/* The cost of a tile that is in the map. */
static inline uint8_t gs_map_cost(const gs_map *map, int layer, int32_t x, int32_t y) {
    const gs_cost_page *page = gs_cost_page_at(map, layer, x >> GS_PAGE_BITS, y >> GS_PAGE_BITS);
    return page ? page->costs[gs_page_cell(x, y)] : 1;
}

static inline bool gs_layer_has_costs(const gs_map *map, int layer) {
    return map->cost_ranges[layer].highest > 1;
}

/* For a fork. The layer's range is out of date until gs_costs_find_range. */
gs_status gs_costs_fill(gs_map *map, int layer, gs_rect rect, uint8_t cost, gs_meter *meter);
void gs_costs_find_range(gs_map *map, int layer, gs_meter *meter);

#endif
