/* The goal nodes of a flow, from which its wave spreads. */
#ifndef GS_CORE_SEEDS_H
#define GS_CORE_SEEDS_H

#include "core/flow/wave.h"
#include "core/path/destination.h"

/* Nodes in a row that belong to one goal. One with a last leg is always alone. */
typedef struct gs_seed_run {
    gs_tile first;
    int32_t length, goal;
    double leg_cost;
    gs_point end;        /* of the way through `first` */
    bool is_last_resort; /* it leaves the grid, which only a unit with no other way may do */
} gs_seed_run;

typedef struct gs_seeds {
    gs_seed_run *runs; /* by goal, then row, then column */
    size_t count, room;
    gs_rect bounds; /* of the nodes */
} gs_seeds;

/* False if out of memory or stopped. Either way they must be cleared. */
bool gs_seeds_find(gs_seeds *seeds, gs_destination *destination, const gs_graph *graph,
                   const gs_allocator *allocator);
void gs_seeds_clear(gs_seeds *seeds, const gs_allocator *allocator);

/* Whether they start the same wave. */
bool gs_seeds_equal(const gs_seeds *a, const gs_seeds *b);

/* The run that holds a node of that goal. */
const gs_seed_run *gs_seeds_run_of(const gs_seeds *seeds, int32_t goal, gs_tile node);

/* False if out of memory or stopped. */
bool gs_seeds_plant(const gs_seeds *seeds, gs_spreader *spreader);

/* What a clear leg costs in this graph. */
double gs_leg_cost(const gs_graph *graph, const gs_trip *trip, gs_point a, gs_point b);

#endif
