#include "core/path/terrain.h"

bool gs_terrain_open(gs_terrain *terrain, gs_trip *trip, const gs_regions *given,
                     const gs_allocator *scratch) {
    gs_view *view = &trip->mover.view;
    gs_allocator allocator = scratch ? *scratch : (gs_allocator){0};
    *terrain = (gs_terrain){.filter = {.layer = view->filter->layer,
                                       .corners = view->filter->corners,
                                       .meter = view->filter->meter},
                            .allocator = allocator};
    if (gs_view_flatten(view, &allocator, &terrain->edited) != GS_OK)
        return false;
    gs_view_init(view, terrain->edited ? terrain->edited : view->map, &terrain->filter);
    terrain->regions = gs_regions_derive(&allocator, view->layer, trip->footprint, given,
                                         &terrain->work, terrain->filter.meter);
    if (!terrain->regions)
        gs_terrain_close(terrain);
    return terrain->regions != NULL;
}

const gs_regions *gs_terrain_cells(gs_terrain *terrain, const gs_trip *trip) {
    if (!terrain->cells)
        terrain->cells = gs_regions_derive(
            &terrain->allocator, trip->mover.view.layer, gs_footprint_of_cells(trip->footprint),
            terrain->regions->cells, &terrain->work, terrain->filter.meter);
    terrain->has_failed = !terrain->cells;
    return terrain->cells;
}

void gs_terrain_close(gs_terrain *terrain) {
    gs_regions_release(terrain->cells);
    gs_regions_release(terrain->regions);
    gs_map_release(terrain->edited);
}
