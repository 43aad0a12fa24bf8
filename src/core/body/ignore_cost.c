#include <gridsweep/body.h>

#include "core/map/nearby.h"

enum {
    COST_OF_A_LOOK = 8
};

/* An upper bound: at worst a tile is looked up in its page's list, and that in the filter's ids. */
uint64_t gs_ignore_cost(const gs_map *map, const gs_filter *filter, gs_rect area) {
    if (!map || !filter || !filter->ignore_count || !map->obstacles.count)
        return 0;
    area = gs_rect_intersection(area, gs_map_bounds(map));
    if (gs_rect_is_empty(area))
        return 0;
    size_t most = 0;
    for (gs_parts p = gs_parts_of(area); gs_parts_next(&p);) {
        size_t count = gs_nearby_at(map, p.column, p.row).count;
        most = count > most ? count : most;
    }
    return COST_OF_A_LOOK + most + filter->ignore_count;
}
