/* Where a unit with no way can go. Regions know that without a search. */
#include "core/flow/question.h"
#include "core/path/chart.h"
#include "core/path/outlook.h"

static bool find_place(gs_outlook *outlook, const gs_regions *regions, const gs_allocator *scratch,
                       gs_point *place) {
    *place = outlook->trip.from;
    if (!gs_outlook_set_out(outlook))
        return true;
    gs_chart chart;
    if (!gs_chart_open(&chart, &outlook->trip, regions, scratch))
        return false;
    outlook->may_be_tight = false;
    bool falls_short = gs_outlook_consult(outlook, &chart) == GS_PATH_PARTIAL;
    *place = falls_short && outlook->can_search ? outlook->destination.zones->core.low
                                                : outlook->trip.from;
    gs_chart_close(&chart);
    return true;
}

gs_status gs_flow_nearest_place(const gs_map *map, const gs_regions *regions,
                                const gs_flow_query *query, gs_point from,
                                const gs_allocator *scratch, gs_point *place) {
    if (!query || !place)
        return GS_ERROR_ARGUMENT;
    gs_path_query as_path = gs_flow_as_path(query);
    as_path.from = from;
    as_path.nearest = true;
    gs_outlook outlook;
    gs_status status = gs_outlook_open(&outlook, map, &as_path, scratch);
    if (status != GS_OK)
        return status;
    status = find_place(&outlook, regions, scratch, place) ? GS_OK : GS_ERROR_MEMORY;
    gs_destination_close(&outlook.destination);
    return gs_meter_has_stopped(query->filter.meter) ? GS_ERROR_STOPPED : status;
}
