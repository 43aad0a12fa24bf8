/* Flows: one search from the goals, which any number of units can then follow.
 *
 * A flow works on the graph of gs_path_find in grid mode, and is computed only as far as its query
 * needs. It never changes, so any number of threads may read it at once. What it was built from,
 * and how far it reaches beyond the query, never changes an answer. */
#ifndef GRIDSWEEP_FLOW_H
#define GRIDSWEEP_FLOW_H

#include "path.h"
#include "rays.h"

typedef struct gs_flow gs_flow;

typedef struct gs_flow_query {
    /* Which flow. */
    gs_goals goals;
    gs_body body;
    gs_filter filter;  /* without ignore_start and ignore_end */
    bool ignore_costs; /* ask for the shortest ways, not the cheapest */

    /* How much of it. With neither units nor a rectangle: every place that has a way. */
    const gs_point *from; /* where the units are */
    size_t from_count;
    gs_rect rect;      /* tiles of the map whose costs are wanted; `{0}` for none */
    bool has_max_cost; /* a way that is dearer than `max_cost` counts as none */
    double max_cost;
    bool costs_only; /* saves time if no unit will follow it */

    gs_simd simd;          /* every choice gives the same answers */
    const void *extension; /* NULL */
} gs_flow_query;

/* Makes a flow that serves `query`. `earlier` may be NULL or any flow: as much of it is kept as is
 * still true of this map and these goals. A null `allocator` means the map's. A flow retains its
 * map, and may share memory with `earlier`. The caller owns one reference to `*flow`. */
GS_API gs_status gs_flow_build(const gs_map *map, const gs_flow_query *query,
                               const gs_flow *earlier, const gs_allocator *allocator,
                               const gs_flow **flow);

/* A quick test of whether `flow`, which may be NULL, answers `query` on `map` as it is. It may say
 * false where gs_flow_build then finds nothing to do. */
GS_API bool gs_flow_serves(const gs_flow *flow, const gs_map *map, const gs_flow_query *query);

/* Equal for valid queries that ask for the same flow, however much of it: a key for a cache. */
GS_API uint64_t gs_flow_key(const gs_flow_query *query);

/* The memory that it holds, apart from its map. */
GS_API size_t gs_flow_bytes(const gs_flow *flow);

/* As gs_map_retain and gs_map_release. */
GS_API const gs_flow *gs_flow_retain(const gs_flow *flow);
GS_API void gs_flow_release(const gs_flow *flow);

typedef struct gs_heading {
    double cost;   /* of the rest of the way; INFINITY if there is none */
    int32_t goal;  /* the index of the goal that it leads to, of equals the lowest; or -1 */
    gs_point next; /* the unit's own place if it has arrived, or has no way */
} gs_heading;

/* The next three read a flow with a query that it serves; otherwise they may fail with
 * GS_ERROR_ARGUMENT. */

/* Writes a heading for each of the query's units. `next` is well ahead, and gs_body_sweep is clear
 * to it; for a unit in a wall it is the free spot where its way starts. A unit that goes to `next`
 * and asks again always arrives. */
GS_API gs_status gs_flow_read(const gs_flow *flow, const gs_flow_query *query,
                              gs_heading *headings);

/* Writes the cost of each tile of the query's `rect`, row by row: INFINITY if it has no way. A body
 * stands on a tile's centre or, if it is an even number of tiles across, on its far edge. */
GS_API gs_status gs_flow_read_costs(const gs_flow *flow, const gs_flow_query *query, float *costs);

/* Receives one tile and its cost; returns whether to go on. */
typedef bool gs_cost_visitor(void *context, gs_tile tile, double cost);

/* Visits each tile that has a way, row by row; with a `rect`, only those in it. */
GS_API gs_status gs_flow_visit(const gs_flow *flow, const gs_flow_query *query,
                               gs_cost_visitor *visit, void *context);

/* For units that slide along walls and ask at every step. It sweeps nothing, so `next` is only a
 * few tiles ahead and the line to it may brush a corner, and `cost` is that of the nearest place on
 * the grid. Beyond what was computed, and in a flow of `costs_only`, there is no way. */
GS_API gs_heading gs_flow_steer(const gs_flow *flow, gs_point at);

/* For a unit at `from` that has no way: the place nearest to a goal that it can reach, where
 * gs_path_find with `nearest` would end. A flow to that point leads it, and all that are shut in
 * with it, as near as they can come. `regions` are for grid mode, and may be NULL. */
GS_API gs_status gs_flow_nearest_place(const gs_map *map, const gs_regions *regions,
                                       const gs_flow_query *query, gs_point from,
                                       const gs_allocator *scratch, gs_point *place);

#endif
