/* A path query on its way through the stages that need no search. */
#ifndef GS_CORE_TRIP_H
#define GS_CORE_TRIP_H

#include "core/body/body.h"
#include "core/path/goal.h"

typedef struct gs_trip {
    const gs_path_query *query;
    gs_mover mover;
    gs_footprint footprint;
    double range;  /* the query's, widened */
    gs_point from; /* once the trip has set out, a place where the body fits */
    bool pushed_out;
    uint64_t work;

    /* What gs_trip_plan decides. */
    bool needs_search; /* from node `start` to `goal` */
    gs_tile start;
    gs_goal goal;
    bool has_end; /* the path's last point is `end`, and not just the node that the search finds */
    gs_point end;
} gs_trip;

gs_footprint gs_footprint_for(const gs_path_query *query);

/* Checks the query, which must outlive the trip. */
gs_status gs_trip_init(gs_trip *trip, const gs_map *map, const gs_path_query *query);

/* The box, or point, whose corners a path goes round. */
gs_body gs_cornering_body(const gs_path_query *query);

/* Whether `body` can go straight from `a` to `b`. */
bool gs_trip_sweep(gs_trip *trip, const gs_body *body, gs_point a, gs_point b);

/* Whether the body can go straight from `a` towards the goal until it is in range, at `*end`. */
bool gs_trip_approach(gs_trip *trip, gs_point a, gs_point *end);

/* Leaves any wall, and sweeps. The result is direct (to `end`), unreachable or unsettled. */
gs_path_status gs_trip_set_out(gs_trip *trip);

/* Gives an unsettled trip the status that it has if no budget runs out. */
gs_path_status gs_trip_plan(gs_trip *trip, const gs_regions *regions);

#endif
