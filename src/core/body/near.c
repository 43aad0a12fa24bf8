#include "core/body/shortlist.h"
#include "core/body/strip.h"

enum {
    WORK_OF_A_ROW = 16,
    WORK_OF_A_TILE = 16
};

static bool snap_reach(double range, double step, int32_t *reach) {
    return range >= 0 && gs_snap_steps(range, 0, step, reach) && *reach <= GS_MAX_REACH * GS_ONE;
}

/* The tiles of the map whose centre is within `reach` of `at`. */
static gs_rect tiles_around(const gs_map *map, gs_point at, gs_point reach) {
    int32_t x = gs_tile_of((int64_t)at.x - reach.x + GS_ONE / 2 - 1);
    int32_t y = gs_tile_of((int64_t)at.y - reach.y + GS_ONE / 2 - 1);
    gs_rect square = {x, y, gs_tile_of((int64_t)at.x + reach.x + GS_ONE / 2) - x,
                      gs_tile_of((int64_t)at.y + reach.y + GS_ONE / 2) - y};
    return gs_rect_intersection(square, gs_map_bounds(map));
}

static double squared_distance(const gs_map *map, gs_point at, gs_tile tile) {
    return gs_offset_squared(map, (tile.x + 0.5) * GS_ONE - at.x, (tile.y + 0.5) * GS_ONE - at.y);
}

gs_status gs_near(const gs_map *map, gs_point at, double range, const gs_filter *filter,
                  gs_near_tile *tiles, size_t capacity, size_t *count) {
    gs_mover mover;
    gs_status status = count && (tiles || !capacity)
                           ? gs_mover_init(&mover, map, NULL, at, at, filter)
                           : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    gs_point reach;
    if (!snap_reach(range, map->step.x, &reach.x) || !snap_reach(range, map->step.y, &reach.y))
        return GS_ERROR_SIZE;

    gs_rect rect = tiles_around(map, at, reach);
    gs_shortlist list = {map,      gs_line_between(at, at), tiles, 0,
                         capacity, mover.view.filter->meter};
    *count = 0;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        size_t before = *count;
        gs_strip row = gs_strip_of_row(rect, y);
        for (gs_tile tile; gs_strip_take_first(&mover.view, &row, &tile); ++*count)
            gs_shortlist_offer(&list, (gs_near_tile){tile, squared_distance(map, at, tile)});
        if (!gs_mover_spend(&mover, WORK_OF_A_ROW + (uint64_t)(*count - before) * WORK_OF_A_TILE))
            return GS_ERROR_STOPPED;
    }
    gs_shortlist_sort(&list);
    for (size_t i = 0; i < list.count; i++)
        list.items[i].distance = sqrt(list.items[i].distance);
    return gs_mover_status(&mover);
}
