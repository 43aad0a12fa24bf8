#include "core/path/goal.h"

#define DIAGONAL_COST 0x1p32

static double diagonal_of(gs_vec2 size) {
    return sqrt(size.x * size.x + size.y * size.y);
}

/* Pruning needs a diagonal step to cost more than either straight one and less than both. Rounding
 * could break that on very thin tiles, so it is enforced. */
static gs_costs costs_of(const gs_map *map) {
    gs_vec2 size = map->def.tile_size;
    double scale = DIAGONAL_COST / diagonal_of(size);
    int64_t x = (int64_t)(size.x * scale + 0.5), y = (int64_t)(size.y * scale + 0.5);
    int64_t diagonal = (int64_t)DIAGONAL_COST, most = diagonal - 1, least = 2;
    return (gs_costs){x > most    ? most
                      : x < least ? least
                                  : x,
                      y > most    ? most
                      : y < least ? least
                                  : y,
                      diagonal};
}

/* `steps` is a coordinate of the body's centre; `size` is its footprint's, and `side` the map's. */
static int32_t node_along(double steps, int32_t size, int32_t side) {
    return (int32_t)fmax(fmin(floor(steps / GS_ONE - (size - 1) * 0.5), side - size), 0);
}

static gs_tile node_at(const gs_map *map, gs_footprint footprint, double x, double y) {
    return (gs_tile){node_along(x, footprint.width, map->def.width),
                     node_along(y, footprint.height, map->def.height)};
}

gs_tile gs_node_near(const gs_map *map, gs_footprint footprint, gs_point point) {
    return node_at(map, footprint, point.x, point.y);
}

gs_goal gs_goal_at(const gs_map *map, gs_footprint footprint, gs_tile node) {
    return (gs_goal){.bounds = {node.x, node.y, 1, 1},
                     .centre = node,
                     .costs = costs_of(map),
                     .map = map,
                     .footprint = footprint,
                     .point = gs_node_point(footprint, node)};
}

/* The most that one world unit of straight distance costs, in any direction. Between an axis and
 * the diagonal the cost is linear, so this is the length of its gradient. */
static double steepest_cost(const gs_costs *costs, gs_vec2 size) {
    gs_vec2 wide = {(double)costs->x / size.x, (double)(costs->diagonal - costs->x) / size.y};
    gs_vec2 tall = {(double)(costs->diagonal - costs->y) / size.x, (double)costs->y / size.y};
    return fmax(diagonal_of(wide), diagonal_of(tall));
}

gs_goal gs_goal_around(const gs_map *map, gs_footprint footprint, gs_point point, double range) {
    gs_goal goal = gs_goal_at(map, footprint, gs_node_near(map, footprint, point));
    gs_vec2 steps = {range / map->step.x, range / map->step.y};
    gs_tile low = node_at(map, footprint, point.x - steps.x, point.y - steps.y);
    gs_tile high = node_at(map, footprint, point.x + steps.x, point.y + steps.y);
    goal.bounds = (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    goal.point = point;
    goal.range = range;
    /* The extra step covers the way from `point` to the centre node. */
    double reach = range * steepest_cost(&goal.costs, map->def.tile_size) + DIAGONAL_COST;
    goal.reach = (int64_t)fmin(reach, DIAGONAL_COST * 2 * GS_MAX_SIDE);
    return goal;
}

static bool contains_after(const gs_goal *goal, gs_tile from, gs_tile direction, int32_t steps) {
    return gs_goal_contains(goal, from.x + steps * direction.x, from.y + steps * direction.y);
}

int32_t gs_goal_steps(const gs_goal *goal, gs_tile from, gs_tile direction, int32_t limit) {
    /* The goal is convex, and `from` is outside it, so only the way up to its centre matters. */
    int32_t inside = gs_min(limit, (goal->centre.x - from.x) * direction.x +
                                       (goal->centre.y - from.y) * direction.y);
    if (inside < 1 || !contains_after(goal, from, direction, inside))
        return 0;
    for (int32_t outside = 0; inside - outside > 1;) {
        int32_t middle = (outside + inside) / 2;
        if (contains_after(goal, from, direction, middle))
            inside = middle;
        else
            outside = middle;
    }
    return inside;
}
