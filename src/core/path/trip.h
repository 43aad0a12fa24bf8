/* A path query's mover: its sweeps, its count of work, and how it steps onto the lattice. */
#ifndef GS_CORE_TRIP_H
#define GS_CORE_TRIP_H

#include <gridsweep/path.h>

#include "core/body/body.h"
#include "core/map/costs.h"
#include "core/path/lattice.h"

/* In steps, borders included. It may be a single point. */
typedef struct gs_area {
    gs_point low, high;
} gs_area;

static inline gs_point gs_area_nearest(gs_area area, gs_point at) {
    return (gs_point){gs_min(gs_max(at.x, area.low.x), area.high.x),
                      gs_min(gs_max(at.y, area.low.y), area.high.y)};
}

typedef struct gs_trip {
    const gs_path_query *query;
    gs_mover mover;
    gs_footprint footprint;
    /* Once the trip has set out: where the body is, and where its path starts. They differ only by
     * gs_trip_grid_place. */
    gs_point origin, from;
    bool pushed_out;
    uint64_t work; /* as gs_path.work */
    /* Only for goals that must be in sight. It stays on the map that was asked. */
    gs_filter sight_filter;
    gs_view sight;
} gs_trip;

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

/* For a circle. */
static inline gs_footprint gs_trip_cells_footprint(const gs_trip *trip) {
    gs_footprint footprint = trip->footprint;
    footprint.radius = (gs_point){trip->mover.body.half_width, trip->mover.body.half_height};
    return gs_footprint_of_cells(footprint);
}

/* The body that a taut path touches corners with. */
gs_body gs_cornering_body(const gs_path_query *query);

/* Whether `body`, the mover's or a tiny box for its point, can go straight from `a` to `b`. If not,
 * `hit` may receive why. */
bool gs_trip_cast(gs_trip *trip, const gs_body *body, gs_point a, gs_point b, gs_hit *hit);

static inline bool gs_trip_sweep(gs_trip *trip, const gs_body *body, gs_point a, gs_point b) {
    return gs_trip_cast(trip, body, a, b, NULL);
}

/* For a point in grid mode that is not solid: the centre of the open tile that holds it, or else of
 * one that it touches. Anything else stays where it is. */
gs_point gs_trip_grid_place(const gs_trip *trip, gs_point at);

/* Moves the start out of any wall, and to its grid place; false if there is no room. */
bool gs_trip_set_out(gs_trip *trip);

static inline bool gs_trip_has_costs(const gs_trip *trip) {
    const gs_path_query *query = trip->query;
    return gs_layer_has_costs(trip->mover.view.map, query->filter.layer) && !query->ignore_costs &&
           query->mode != GS_PATH_SHORTEST;
}

/* For these two, the trip's map must hold no obstacle that it ignores. */
bool gs_trip_is_open(gs_trip *trip, gs_tile node);
/* Finds the open node that the body steps to from `at`, where it fits. */
bool gs_trip_find_node(gs_trip *trip, gs_point at, gs_tile *node);

/* A body at `at` may be part of the way along a step from its node. In grid mode, or with costs, a
 * way may then use either end of that step, and so never goes out and back. This finds the other.
 */
bool gs_trip_find_twin(gs_trip *trip, gs_point at, gs_tile node, gs_tile *twin);

#endif
