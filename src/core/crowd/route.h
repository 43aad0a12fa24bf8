/* What the units that share an order, a team's view and a radius plan with. Each flow is fetched
 * when it is first needed, so units with a clear line cost no search, and only as far as the unit
 * in hand, so a short order costs little on any map. */
#ifndef GS_CORE_CROWD_ROUTE_H
#define GS_CORE_CROWD_ROUTE_H

#include "core/crowd/crowd.h"
#include "core/path/regions.h"

typedef enum gs_flow_use {
    GS_FLOW_SHARED,   /* for the largest of the order's units that walk the same lattice */
    GS_FLOW_OWN,      /* for this radius, if it reaches a goal that the largest does not */
    GS_FLOW_FALLBACK, /* to as near as one region comes to the goals */
    GS_FLOW_USE_COUNT
} gs_flow_use;

/* It points into itself, so it must not move. */
typedef struct gs_route {
    gs_step *step;
    bool is_open;
    int32_t order;
    uint8_t view;
    gs_path_query query;
    gs_trip trip;
    gs_destination destination;

    const gs_flow *flows[GS_FLOW_USE_COUNT];
    gs_flow_query flow_queries[GS_FLOW_USE_COUNT];
    int asks[GS_FLOW_USE_COUNT]; /* how often the source has been asked for each */
    bool shares;                 /* the shared flow is known to be this radius's */
    bool has_sizes;              /* the step's sizes have been listed */
    const gs_regions *regions;
    gs_region region;      /* that of the fallback */
    double fallback_range; /* in world units */
} gs_route;

void gs_route_begin(gs_route *route, gs_step *step);
void gs_route_end(gs_route *route);

/* Makes it the route of `unit`, keeping what still serves. False if the step has failed. */
bool gs_route_choose(gs_route *route, const gs_unit *unit);

/* Each gives a flow that knows `node`; or NULL if the step has failed. */
const gs_flow *gs_route_shared_flow(gs_route *route, gs_tile node);
const gs_flow *gs_route_own_flow(gs_route *route, gs_tile node);
/* For a node from which no goal can be reached. */
const gs_flow *gs_route_fallback_flow(gs_route *route, gs_tile node);

#endif
