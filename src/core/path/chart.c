#include "core/path/chart.h"

bool gs_chart_open(gs_chart *chart, gs_trip *trip, const gs_regions *given,
                   const gs_allocator *scratch) {
    gs_view *view = &trip->mover.view;
    gs_allocator allocator = scratch ? *scratch : (gs_allocator){0};
    *chart = (gs_chart){.filter = {.layer = view->filter->layer,
                                   .corners = view->filter->corners,
                                   .meter = view->filter->meter},
                        .allocator = allocator};
    if (gs_view_flatten(view, &allocator, &chart->edited) != GS_OK)
        return false;
    gs_view_init(view, chart->edited ? chart->edited : view->map, &chart->filter);
    chart->regions = gs_regions_derive(&allocator, view->layer, trip->footprint, given,
                                       &chart->work, chart->filter.meter);
    if (!chart->regions)
        gs_chart_close(chart);
    return chart->regions != NULL;
}

const gs_regions *gs_chart_cells(gs_chart *chart, const gs_trip *trip) {
    if (!chart->cells && !chart->is_borrowed)
        chart->cells = gs_regions_derive(&chart->allocator, trip->mover.view.layer,
                                         gs_trip_cells_footprint(trip), chart->regions->cells,
                                         &chart->work, chart->filter.meter);
    chart->has_failed = !chart->cells;
    return chart->cells;
}

void gs_chart_close(gs_chart *chart) {
    gs_regions_release(chart->cells);
    gs_regions_release(chart->regions);
    gs_map_release(chart->edited);
}
