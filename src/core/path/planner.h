/* What every planner is given, and must leave. path.c chooses one for each query. */
#ifndef GS_CORE_PLANNER_H
#define GS_CORE_PLANNER_H

#include "core/path/jump.h"

typedef struct gs_plan {
    gs_search *search; /* its points hold just the trip's start */
    gs_trip *trip;     /* on a map without what it ignores */
    const gs_plane *lattice;
    gs_tile start;       /* one clear leg from the trip's start */
    const gs_tile *twin; /* NULL, or another start: see gs_trip_find_twin */
    /* Each of its zones can be reached from `start`. A planner may drop some. */
    gs_destination *destination;
    gs_effort effort; /* its `work` starts at 0, and is apart from the trip's */
    int32_t goal;     /* the planner's to set */
} gs_plan;

/* Adds the rest of the path to the search's points. If the effort, the meter or memory runs out
 * first, returns false, and the path ends where it seemed nearest. */
typedef bool gs_planner(gs_plan *plan);

/* Jump point search and, unless the mode is grid, smoothing. Costs play no part. */
bool gs_plan_by_jumps(gs_plan *plan);

/* The Euclidean optimum for a point or box. Costs play no part. */
bool gs_plan_shortest(gs_plan *plan);

/* For a path whose last point is a goal node: adds the last leg, and sets `goal`. */
void gs_plan_finish(gs_plan *plan);

/* The zone of `goal`. */
const gs_zone *gs_plan_zone(const gs_plan *plan);

/* In world units. */
double gs_points_length(const gs_map *map, const gs_point *points, size_t count);

#endif
