#include "core/path/terrain.h"

#include <gridsweep/edit.h>

#include <string.h>

enum {
    WORK_PER_EDITED_PAGE = GS_PAGE_TILES
};

/* Lists the edits that take away the ignored obstacles, if they are there and block the layer. */
static size_t list_removals(const gs_view *view, gs_edit *removals, uint64_t *work) {
    const gs_filter *filter = view->filter;
    size_t count = 0;
    for (size_t i = 0; i < filter->ignore_count; i++) {
        const gs_obstacle *obstacle = gs_map_find_obstacle(view->map, filter->ignore[i]);
        if (!obstacle || !(obstacle->blocks >> filter->layer & 1))
            continue;
        removals[count++] = (gs_edit){.op = GS_EDIT_REMOVE, .id = obstacle->id};
        *work += (uint64_t)(obstacle->rect.width / GS_PAGE_SIDE + 1) *
                 (uint64_t)(obstacle->rect.height / GS_PAGE_SIDE + 1) * WORK_PER_EDITED_PAGE;
    }
    return count;
}

/* Ignoring obstacles is an edit like any other, which regions follow at the cost of its area. */
static bool take_away_ignored(gs_terrain *terrain, const gs_view *view, gs_allocator scratch) {
    gs_edit removals[GS_MAX_IGNORED];
    size_t count = list_removals(view, removals, &terrain->work);
    if (!count)
        return true;
    gs_map borrowed;
    memcpy(&borrowed, view->map, offsetof(gs_map, references));
    borrowed.allocator = scratch;
    return gs_map_edit(&borrowed, removals, count, &terrain->edited, NULL) == GS_OK;
}

bool gs_terrain_open(gs_terrain *terrain, gs_trip *trip, const gs_regions *given,
                     const gs_allocator *scratch) {
    gs_view *view = &trip->mover.view;
    gs_allocator allocator = scratch ? *scratch : (gs_allocator){0};
    *terrain = (gs_terrain){.filter = {.layer = view->filter->layer,
                                       .corners = view->filter->corners,
                                       .meter = view->filter->meter}};
    if (!take_away_ignored(terrain, view, allocator))
        return false;
    gs_view_init(view, terrain->edited ? terrain->edited : view->map, &terrain->filter);
    terrain->regions = gs_regions_derive(&allocator, view->layer, trip->footprint, given,
                                         &terrain->work, terrain->filter.meter);
    if (!terrain->regions)
        gs_terrain_close(terrain);
    return terrain->regions != NULL;
}

void gs_terrain_close(gs_terrain *terrain) {
    gs_regions_release(terrain->regions);
    gs_map_release(terrain->edited);
}
