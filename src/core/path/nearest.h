/* How near a region comes to a goal. */
#ifndef GS_CORE_PATH_NEAREST_H
#define GS_CORE_PATH_NEAREST_H

#include "core/path/destination.h"
#include "core/path/regions.h"

/* Finds the region's node nearest to the zone's core; false if none is within `range`. Ties go to
 * the node nearest the trip's start, then the lowest row, then the lowest column. */
bool gs_region_nearest(gs_trip *trip, const gs_regions *regions, gs_region region,
                       const gs_zone *zone, double range, gs_tile *node);

/* Whether any of the zone's goal nodes is in the region. */
bool gs_region_reaches(const gs_destination *destination, const gs_regions *regions,
                       gs_region region, const gs_zone *zone);

#endif
