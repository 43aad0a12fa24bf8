/* What a trip is planned on: the map less the obstacles that it ignores, and the regions of that.
 *
 * Whatever has to be made for this lasts for one call, and comes from the caller's scratch memory,
 * so a path needs no room where maps are kept. It shares pages with the given map and regions.
 * Those outlive it, so it is never the last to hold a page of another allocator. */
#ifndef GS_CORE_CHART_H
#define GS_CORE_CHART_H

#include "core/path/regions.h"
#include "core/path/trip.h"

typedef struct gs_chart {
    const gs_map *edited; /* NULL if nothing had to be taken away */
    gs_filter filter;
    const gs_regions *regions;
    const gs_regions *cells; /* NULL until they are asked for */
    gs_allocator allocator;
    bool is_borrowed; /* it was not opened, and may make nothing */
    bool has_failed;
    uint64_t work; /* apart from the trip's, whose budget must not depend on the given regions */
} gs_chart;

/* False if out of memory or stopped. Otherwise the trip looks at the chart from now on, and is of
 * no use once that is closed. `given` may be NULL or out of date. */
bool gs_chart_open(gs_chart *chart, gs_trip *trip, const gs_regions *given,
                   const gs_allocator *scratch);
/* The regions of a circle's cells. NULL, and `has_failed`, if out of memory or stopped. */
const gs_regions *gs_chart_cells(gs_chart *chart, const gs_trip *trip);

void gs_chart_close(gs_chart *chart);

#endif
