/* The nodes that a body can get to from its start, and how near they come to a goal. */
#ifndef GS_CORE_DOMAIN_H
#define GS_CORE_DOMAIN_H

#include "core/path/destination.h"
#include "core/path/regions.h"

typedef struct gs_domain {
    const gs_regions *regions; /* of the trip's lattice */
    /* If not NULL, `region` is one of these, and the domain has every node that lies in it. */
    const gs_regions *cells;
    gs_region region;
} gs_domain;

/* Whether an open node is in the domain. */
bool gs_domain_holds(const gs_domain *domain, gs_tile node);

/* Finds the domain's node nearest to the zone's core; false if none is within `range`. Ties go to
 * the node nearest the trip's start, then the lowest row, then the lowest column. */
bool gs_domain_nearest(gs_trip *trip, const gs_domain *domain, const gs_zone *zone, double range,
                       gs_tile *node);

/* Finds one of the zone's goal nodes that is in the domain; false if there is none. */
bool gs_domain_reaches(const gs_destination *destination, const gs_domain *domain,
                       const gs_zone *zone, gs_tile *node);

#endif
