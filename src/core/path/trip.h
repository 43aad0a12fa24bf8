/* A path query's mover: its sweeps, its count of work, and how it steps onto the lattice. */
#ifndef GS_CORE_TRIP_H
#define GS_CORE_TRIP_H

#include <gridsweep/path.h>

#include "core/body/body.h"
#include "core/path/lattice.h"

typedef struct gs_trip {
    const gs_path_query *query;
    gs_mover mover;
    gs_footprint footprint;
    gs_point from; /* once the trip has set out, a place where the body fits */
    bool pushed_out;
    uint64_t work; /* as gs_path.work */
} gs_trip;

gs_footprint gs_footprint_for(const gs_path_query *query);

/* Checks the query, but for its goals. It must outlive the trip. */
gs_status gs_trip_init(gs_trip *trip, const gs_map *map, const gs_path_query *query);

/* Counts work of a few nanoseconds a unit, on the meter too; false once that has stopped. */
static inline bool gs_trip_spend(gs_trip *trip, uint64_t work) {
    trip->work += work;
    return gs_mover_spend(&trip->mover, 4 * work);
}

static inline bool gs_trip_has_stopped(const gs_trip *trip) {
    return gs_mover_has_stopped(&trip->mover);
}

/* The box, or point, whose corners a path goes round. */
gs_body gs_cornering_body(const gs_path_query *query);

/* Whether `body` can go straight from `a` to `b`. If not, `hit` may receive why. */
bool gs_trip_cast(gs_trip *trip, const gs_body *body, gs_point a, gs_point b, gs_hit *hit);

static inline bool gs_trip_sweep(gs_trip *trip, const gs_body *body, gs_point a, gs_point b) {
    return gs_trip_cast(trip, body, a, b, NULL);
}

/* For a point in grid mode: the centre of the open tile that holds it, or else of one that it
 * legally touches. Anything else stays where it is. */
gs_point gs_trip_grid_place(const gs_trip *trip, gs_point at);

/* Moves `from` to its grid place, and out of any wall; false if there is no room. */
bool gs_trip_set_out(gs_trip *trip);

/* Finds the open node that the body steps to from `at`, where it fits. The trip's map must hold no
 * obstacle that it ignores. */
bool gs_trip_find_node(gs_trip *trip, gs_point at, gs_tile *node);

#endif
