#include "core/sweep/view.h"

gs_status gs_filter_check(const gs_map *map, const gs_filter *filter) {
    gs_view view;
    return gs_view_init(&view, map, filter);
}

bool gs_view_opens(const gs_view *view, int32_t x, int32_t y) {
    const gs_filter *filter = view->filter;
    if ((filter->ignore_start && x == view->start.x && y == view->start.y) ||
        (filter->ignore_end && x == view->end.x && y == view->end.y))
        return true;
    if (!gs_view_may_ignore(view) || !gs_map_contains(view->map, x, y))
        return false;
    uint64_t tile = (uint64_t)1 << (x & GS_PAGE_MASK);
    uint64_t terrain = gs_layer_page_at(view->layer, x, y)->terrain[y & GS_PAGE_MASK];
    return !(terrain & tile) && gs_view_opened_among(view, x >> GS_PAGE_BITS, y, tile);
}

uint64_t gs_view_word(const gs_view *view, int32_t column, int32_t y) {
    uint64_t word = gs_layer_word(view->layer, column, y);
    if (!gs_view_may_ignore(view) || !gs_map_contains(view->map, column * GS_PAGE_SIDE, y))
        return word;
    const gs_layer_page *page = gs_layer_page_at(view->layer, column * GS_PAGE_SIDE, y);
    uint64_t covered = word & ~page->terrain[y & GS_PAGE_MASK];
    return covered ? word ^ gs_view_opened_among(view, column, y, covered) : word;
}

void gs_view_name_tile(const gs_view *view, gs_tile tile, gs_hit *hit) {
    hit->tile = tile;
    hit->outside = !gs_map_contains(view->map, tile.x, tile.y);
    bool may_have_one = !hit->outside && view->map->obstacles.count;
    hit->obstacle = may_have_one ? gs_view_obstacle_on(view, tile) : NULL;
}
