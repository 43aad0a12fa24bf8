#include "core/sweep/view.h"

#include <string.h>

#include "core/map/obstacles.h"

gs_status gs_filter_check(const gs_map *map, const gs_filter *filter) {
    gs_view view;
    return gs_view_init(&view, map, filter);
}

static bool is_ignored(const gs_filter *filter, const char *id) {
    for (size_t i = 0; i < filter->ignore_count; i++)
        if (strcmp(filter->ignore[i], id) == 0)
            return true;
    return false;
}

/* The lowest id that blocks a tile of the map in this view: unlike "the newest", that does not
 * depend on the map's history. */
static const char *obstacle_on(const gs_view *view, int32_t x, int32_t y) {
    gs_obstacle_list list =
        gs_obstacles_in(&view->map->obstacles_by_place, x >> GS_PAGE_BITS, y >> GS_PAGE_BITS);
    const char *lowest = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const gs_obstacle *obstacle = &list.items[i];
        if (gs_rect_contains(obstacle->rect, x, y) && obstacle->blocks >> view->filter->layer & 1 &&
            (!lowest || strcmp(obstacle->id, lowest) < 0) &&
            !is_ignored(view->filter, obstacle->id))
            lowest = obstacle->id;
    }
    return lowest;
}

bool gs_view_opens(const gs_view *view, int32_t x, int32_t y) {
    const gs_filter *filter = view->filter;
    if ((filter->ignore_start && x == view->start.x && y == view->start.y) ||
        (filter->ignore_end && x == view->end.x && y == view->end.y))
        return true;
    if (!filter->ignore_count || !gs_map_contains(view->map, x, y))
        return false;
    uint64_t terrain = gs_layer_page_at(view->layer, x, y)->terrain[y & GS_PAGE_MASK];
    return !(terrain >> (x & GS_PAGE_MASK) & 1) && !obstacle_on(view, x, y);
}

void gs_view_name_tile(const gs_view *view, gs_tile tile, gs_hit *hit) {
    hit->tile = tile;
    hit->outside = !gs_map_contains(view->map, tile.x, tile.y);
    hit->obstacle = hit->outside ? NULL : obstacle_on(view, tile.x, tile.y);
}
