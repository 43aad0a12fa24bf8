/* A query's goals as planners see them: the nodes where a way may end, and the last leg from each.
 *
 * None of it depends on regions or on a start, so a path and a flow end in the same places. A node
 * is a goal node if the body has arrived there. As the range may be too short to hold a node, so is
 * one from which a short leg arrives, unless a step to a neighbour does. */
#ifndef GS_CORE_DESTINATION_H
#define GS_CORE_DESTINATION_H

#include <stdlib.h>

#include "core/path/trip.h"

/* Integers, so that ways of equal length tie exactly. A diagonal step is about 2^32. */
typedef struct gs_step_costs {
    int64_t x, y, diagonal;
} gs_step_costs;

/* Of the shortest way between two nodes over open ground. */
static inline int64_t gs_cost_across(const gs_step_costs *costs, int32_t dx, int32_t dy) {
    int32_t across = abs(dx), down = abs(dy), both = gs_min(across, down);
    return both * costs->diagonal + (across - both) * costs->x + (down - both) * costs->y;
}

/* One goal. The body is in range of it wherever its centre is within `reach` of `core`. */
typedef struct gs_zone {
    gs_area core;
    double reach;  /* in world units */
    bool is_flush; /* a circle is to touch `core`; `reach` allows for the rounding of that */
    gs_area shape; /* the point or rectangle itself */
    const gs_obstacle *obstacle; /* its own, if the map has that */
    int32_t goal;                /* its index in the query */

    /* From gs_destination_find_nodes. */
    gs_rect nodes;   /* holds all its goal nodes; may be empty */
    bool has_anchor; /* a point where the body fits is reached from node `anchor` */
    gs_tile anchor;
    bool has_twin; /* and from `twin` too: see gs_trip_find_twin */
    gs_tile twin;
    bool keeps_to_grid;            /* no other node has a last leg */
    gs_tile heart_low, heart_high; /* the nodes nearest the corners of `core` */
    int64_t slack;                 /* no goal node costs more than this from between those */
} gs_zone;

typedef struct gs_destination {
    gs_trip *trip;
    gs_zone *zones;
    size_t count;
    bool needs_sight;
    gs_allocator allocator;
    size_t allocated; /* zones */
    gs_zone only;     /* the room for a single one, so an open destination must not move */

    /* From gs_destination_find_nodes. */
    gs_footprint footprint;
    gs_step_costs costs;
    gs_rect bounds;   /* holds all goal nodes */
    bool is_one_node; /* `bounds` is the only goal node */
} gs_destination;

/* Checks the goals of the trip's query. Only a list of several takes memory from `scratch`. Unless
 * it fails, it must be closed. */
gs_status gs_destination_open(gs_destination *destination, gs_trip *trip,
                              const gs_allocator *scratch);
void gs_destination_close(gs_destination *destination);

/* The rest needs this call, by when the trip's map must hold no obstacle that it ignores. */
void gs_destination_find_nodes(gs_destination *destination);

/* About the most that the steps along a taut way of this length can cost. */
uint64_t gs_destination_most_cost(const gs_destination *destination, double length);

/* Keeps the first `count` zones, which the caller may have reordered. */
void gs_destination_keep(gs_destination *destination, size_t count);

typedef struct gs_finish {
    gs_point end; /* the node's own point, or one clear leg from it */
    int32_t goal;
} gs_finish;

/* Whether an open node is a goal node. Of several goals, it finishes at that with the shortest leg,
 * then the lowest index. */
bool gs_destination_finish(const gs_destination *destination, gs_tile node, gs_finish *finish);

static inline bool gs_destination_contains(const gs_destination *destination, int32_t x,
                                           int32_t y) {
    gs_finish finish;
    return gs_rect_contains(destination->bounds, x, y) &&
           (destination->is_one_node ||
            gs_destination_finish(destination, (gs_tile){x, y}, &finish));
}

/* What a straight way costs on even ground. */
uint64_t gs_destination_leg(const gs_destination *destination, gs_point a, gs_point b);

/* What the last leg from a goal node costs on even ground; 0 if there is no other to compare. */
uint64_t gs_destination_last_leg(const gs_destination *destination, int32_t x, int32_t y);

uint64_t gs_destination_estimate_zones(const gs_destination *destination, int32_t x, int32_t y);

/* Never above the cost of the steps to a goal node, and consistent from node to node. */
static inline uint64_t gs_destination_estimate(const gs_destination *destination, int32_t x,
                                               int32_t y) {
    if (!destination->is_one_node)
        return gs_destination_estimate_zones(destination, x, y);
    return (uint64_t)gs_cost_across(&destination->costs, destination->bounds.x - x,
                                    destination->bounds.y - y);
}

/* How many steps along an axis, from 1 to `limit`, first lead from `from` to a goal node; else 0.
 * The nodes on the way are open. */
int32_t gs_destination_steps(const gs_destination *destination, gs_tile from, gs_tile direction,
                             int32_t limit);

/* Makes `destination` the single node `node`, on the way to `goal`. */
void gs_destination_replace(gs_destination *destination, gs_tile node, int32_t goal);

/* The same from nothing, on any lattice. It need not be closed. */
void gs_destination_of_node(gs_destination *destination, gs_trip *trip, gs_footprint footprint,
                            gs_tile node);

#endif
