/* Where a search may end, and what steps cost. */
#ifndef GS_CORE_GOAL_H
#define GS_CORE_GOAL_H

#include <stdlib.h>

#include "core/distance.h"
#include "core/path/regions.h"

/* Costs are integers, so that ways of equal length tie exactly. A diagonal step is about 2^32. */
typedef struct gs_costs {
    int64_t x, y, diagonal;
} gs_costs;

/* Of the shortest way between two nodes over open ground. */
static inline int64_t gs_cost_across(const gs_costs *costs, int32_t dx, int32_t dy) {
    int32_t across = abs(dx), down = abs(dy), both = gs_min(across, down);
    return both * costs->diagonal + (across - both) * costs->x + (down - both) * costs->y;
}

/* One node, or every node within `range` of `point`. */
typedef struct gs_goal {
    gs_rect bounds; /* holds all its nodes */
    gs_tile centre;
    gs_costs costs;
    int64_t reach; /* no node of the goal costs more than this from `centre` */

    const gs_map *map;
    gs_footprint footprint;
    gs_point point;
    double range;
} gs_goal;

gs_goal gs_goal_at(const gs_map *map, gs_footprint footprint, gs_tile node);
gs_goal gs_goal_around(const gs_map *map, gs_footprint footprint, gs_point point, double range);

static inline bool gs_goal_contains(const gs_goal *goal, int32_t x, int32_t y) {
    return gs_rect_contains(goal->bounds, x, y) &&
           gs_distance_squared(goal->map, gs_node_point(goal->footprint, (gs_tile){x, y}),
                               goal->point) <= goal->range * goal->range;
}

/* Never above the cost of the rest of the way, and consistent from node to node. */
static inline uint64_t gs_goal_estimate(const gs_goal *goal, int32_t x, int32_t y) {
    int64_t cost = gs_cost_across(&goal->costs, goal->centre.x - x, goal->centre.y - y);
    return cost > goal->reach ? (uint64_t)(cost - goal->reach) : 0;
}

/* How many steps along an axis, from 1 to `limit`, first lead from `from` into the goal; else 0. */
int32_t gs_goal_steps(const gs_goal *goal, gs_tile from, gs_tile direction, int32_t limit);

/* Of the nodes at which the footprint is in the map, open or not, the nearest to `point`. Half-way
 * between two it takes the later, so for a point it is the tile that holds it. */
gs_tile gs_node_near(const gs_map *map, gs_footprint footprint, gs_point point);

#endif
