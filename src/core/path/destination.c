#include "core/path/destination.h"

#include "core/path/zone.h"

#define DIAGONAL_COST 0x1p32

enum {
    DIAGONALS_AT_ENDS = 4 /* allowed for stepping on and off the lattice, and round corners */
};

static double diagonal_of(gs_vec2 size) {
    return sqrt(size.x * size.x + size.y * size.y);
}

/* Pruning needs a diagonal step to cost more than either straight one and less than both. Rounding
 * could break that on very thin tiles, so it is enforced. */
static gs_step_costs costs_of(gs_vec2 size) {
    double scale = DIAGONAL_COST / diagonal_of(size);
    int64_t x = (int64_t)(size.x * scale + 0.5), y = (int64_t)(size.y * scale + 0.5);
    int64_t diagonal = (int64_t)DIAGONAL_COST, most = diagonal - 1, least = 2;
    return (gs_step_costs){x > most    ? most
                           : x < least ? least
                                       : x,
                           y > most    ? most
                           : y < least ? least
                                       : y,
                           diagonal};
}

/* The most that one world unit of straight distance costs, in any direction. Between an axis and
 * the diagonal the cost is linear, so this is the length of its gradient. */
static double steepest_cost(const gs_step_costs *costs, gs_vec2 size) {
    gs_vec2 wide = {(double)costs->x / size.x, (double)(costs->diagonal - costs->x) / size.y};
    gs_vec2 tall = {(double)(costs->diagonal - costs->y) / size.x, (double)costs->y / size.y};
    return fmax(diagonal_of(wide), diagonal_of(tall));
}

/* From one node to the next, in world units. */
static gs_vec2 node_distance(const gs_destination *destination) {
    gs_vec2 step = destination->trip->mover.view.map->step;
    gs_point spacing = gs_node_spacing(destination->footprint);
    return (gs_vec2){step.x * spacing.x, step.y * spacing.y};
}

/* A circle is in range of a rectangle when its centre is a radius further off. */
static void add_radius(const gs_trip *trip, gs_zone *zone) {
    const gs_map *map = trip->mover.view.map;
    double across = trip->mover.body.half_width * map->step.x;
    double down = trip->mover.body.half_height * map->step.y;
    double rounding = 2 * diagonal_of(map->step);
    zone->is_flush = zone->reach < 2 * rounding;
    zone->reach = zone->is_flush ? fmax(across, down) + rounding
                                 : gs_widened(zone->reach + fmin(across, down));
}

static gs_status read_rect(const gs_trip *trip, const gs_goal *goal, gs_zone *zone) {
    const gs_map *map = trip->mover.view.map;
    zone->obstacle = goal->obstacle ? gs_map_find_obstacle(map, goal->obstacle) : NULL;
    if (goal->kind == GS_GOAL_OBSTACLE && !zone->obstacle)
        return GS_ERROR_NAME;
    gs_rect rect = goal->kind == GS_GOAL_OBSTACLE ? zone->obstacle->rect : goal->rect;
    gs_status status = gs_map_check_rect(map, rect);
    if (status != GS_OK)
        return status;
    zone->shape = (gs_area){{rect.x * GS_ONE, rect.y * GS_ONE},
                            {(rect.x + rect.width) * GS_ONE, (rect.y + rect.height) * GS_ONE}};
    zone->core = zone->shape;
    if (trip->mover.body.shape == GS_SHAPE_CIRCLE) {
        add_radius(trip, zone);
        return GS_OK;
    }
    gs_body box = gs_cornering_body(trip->query);
    zone->core.low.x -= box.half_width;
    zone->core.low.y -= box.half_height;
    zone->core.high.x += box.half_width;
    zone->core.high.y += box.half_height;
    return GS_OK;
}

static gs_status read_goal(const gs_trip *trip, const gs_goals *goals, size_t index,
                           gs_zone *zone) {
    const gs_goal *goal = &goals->list[index];
    zone->reach = gs_widened(goals->range);
    zone->is_flush = false;
    zone->obstacle = NULL;
    zone->goal = (int32_t)index;
    if ((unsigned)goal->kind > GS_GOAL_OBSTACLE)
        return GS_ERROR_ARGUMENT;
    if (goal->kind == GS_GOAL_POINT) {
        zone->core = zone->shape = (gs_area){goal->point, goal->point};
        return gs_point_in_range(goal->point) ? GS_OK : GS_ERROR_COORDINATE;
    }
    return read_rect(trip, goal, zone);
}

static gs_status check_goals(gs_trip *trip, const gs_goals *goals) {
    if (!goals->list)
        return GS_ERROR_ARGUMENT;
    if (goals->count - 1 >= GS_MAX_GOALS || !(goals->range >= 0) || isinf(goals->range))
        return GS_ERROR_SIZE;
    if (!goals->in_sight)
        return GS_OK;
    trip->sight_filter = trip->query->filter;
    trip->sight_filter.layer = goals->sight_layer;
    return gs_view_init(&trip->sight, trip->mover.view.map, &trip->sight_filter);
}

gs_status gs_destination_open(gs_destination *destination, gs_trip *trip,
                              const gs_allocator *scratch) {
    const gs_path_query *query = trip->query;
    gs_goal point = {.point = query->to};
    gs_goals plain = {.list = &point, .count = 1, .range = query->goal_range};
    const gs_goals *goals = query->goals ? query->goals : &plain;
    gs_status status = check_goals(trip, goals);
    if (status != GS_OK)
        return status;
    destination->trip = trip;
    destination->count = goals->count;
    destination->needs_sight = goals->in_sight;
    destination->footprint = trip->footprint;
    destination->zones = &destination->only;
    destination->allocated = 0;
    if (goals->count > 1) {
        destination->allocator = scratch ? *scratch : (gs_allocator){0};
        destination->zones = gs_allocate(scratch, goals->count * sizeof(gs_zone));
        if (!destination->zones)
            return GS_ERROR_MEMORY;
        destination->allocated = goals->count;
        gs_trip_spend(trip, 8 * goals->count);
    }
    for (size_t i = 0; i < goals->count && status == GS_OK; i++)
        status = read_goal(trip, goals, i, &destination->zones[i]);
    if (status != GS_OK)
        gs_destination_close(destination);
    return status;
}

void gs_destination_close(gs_destination *destination) {
    if (destination->allocated)
        gs_release(&destination->allocator, destination->zones,
                   destination->allocated * sizeof(gs_zone));
}

static gs_rect rect_around(gs_rect a, gs_rect b) {
    if (gs_rect_is_empty(a) || gs_rect_is_empty(b))
        return gs_rect_is_empty(a) ? b : a;
    int32_t x = gs_min(a.x, b.x), y = gs_min(a.y, b.y);
    return (gs_rect){x, y, gs_max(a.x + a.width, b.x + b.width) - x,
                     gs_max(a.y + a.height, b.y + b.height) - y};
}

static int64_t cost_from_heart(const gs_step_costs *costs, const gs_zone *zone, int32_t x,
                               int32_t y) {
    return gs_cost_across(costs, gs_max(gs_max(zone->heart_low.x - x, x - zone->heart_high.x), 0),
                          gs_max(gs_max(zone->heart_low.y - y, y - zone->heart_high.y), 0));
}

static void find_anchor(const gs_destination *destination, gs_zone *zone) {
    gs_trip *trip = destination->trip;
    zone->has_anchor = zone->has_twin = zone->keeps_to_grid = false;
    zone->anchor = (gs_tile){0, 0};
    if (!gs_point_equals(zone->shape.low, zone->shape.high))
        return;
    gs_point end = gs_trip_grid_place(trip, zone->core.low);
    zone->has_anchor = gs_mover_fits(&trip->mover, end) &&
                       gs_trip_find_node(trip, end, &zone->anchor) &&
                       gs_zone_holds(destination, zone, zone->core.low);
    zone->has_twin = zone->has_anchor && gs_trip_find_twin(trip, end, zone->anchor, &zone->twin);
}

static void find_zone_nodes(const gs_destination *destination, gs_zone *zone) {
    const gs_trip *trip = destination->trip;
    const gs_map *map = trip->mover.view.map;
    find_anchor(destination, zone);
    zone->nodes = (gs_rect){zone->anchor.x, zone->anchor.y, zone->has_anchor, zone->has_anchor};
    zone->heart_low = zone->heart_high = zone->anchor;
    if (zone->has_twin) {
        gs_rect both = rect_around(zone->nodes, (gs_rect){zone->twin.x, zone->twin.y, 1, 1});
        zone->nodes = both;
        zone->heart_low = (gs_tile){both.x, both.y};
        zone->heart_high = (gs_tile){both.x + both.width - 1, both.y + both.height - 1};
    }
    zone->slack = 0;
    if (gs_zone_is_spot(zone))
        return;
    gs_area core = zone->core;
    gs_point limit = gs_last_leg_limit(trip);
    double x = zone->reach / map->step.x + limit.x, y = zone->reach / map->step.y + limit.y;
    gs_tile low = gs_node_near_steps(map, trip->footprint, core.low.x - x, core.low.y - y);
    gs_tile high = gs_node_near_steps(map, trip->footprint, core.high.x + x, core.high.y + y);
    zone->nodes =
        rect_around(zone->nodes, (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1});
    zone->heart_low = gs_node_near(map, trip->footprint, core.low);
    zone->heart_high = gs_node_near(map, trip->footprint, core.high);
    zone->keeps_to_grid = trip->query->mode == GS_PATH_GRID &&
                          gs_point_equals(zone->shape.low, zone->shape.high) &&
                          gs_zone_has_node(destination, zone);
    /* Beside the reach there is the last leg, and half a step from the core to its nodes. */
    double furthest = zone->reach + sqrt(gs_offset_squared(map, limit.x, limit.y));
    double slack = furthest * steepest_cost(&destination->costs, node_distance(destination)) +
                   DIAGONAL_COST / 2;
    zone->slack = (int64_t)fmin(slack + 1, DIAGONAL_COST * 2 * UINT16_MAX);
    if (zone->has_anchor)
        zone->slack = gs_max64(zone->slack, cost_from_heart(&destination->costs, zone,
                                                            zone->anchor.x, zone->anchor.y));
    if (zone->has_twin)
        zone->slack = gs_max64(
            zone->slack, cost_from_heart(&destination->costs, zone, zone->twin.x, zone->twin.y));
}

void gs_destination_find_nodes(gs_destination *destination) {
    destination->costs = costs_of(node_distance(destination));
    size_t count = 0;
    do
        find_zone_nodes(destination, &destination->zones[count++]);
    while (gs_trip_spend(destination->trip, 8) && count < destination->count);
    gs_destination_keep(destination, count);
}

uint64_t gs_destination_most_cost(const gs_destination *destination, double length) {
    double cost = length * steepest_cost(&destination->costs, node_distance(destination));
    return (uint64_t)fmin(cost + DIAGONALS_AT_ENDS * DIAGONAL_COST, 0x1p62);
}

void gs_destination_keep(gs_destination *destination, size_t count) {
    const gs_zone *zones = destination->zones;
    destination->count = count;
    destination->bounds = (gs_rect){0};
    for (size_t i = 0; i < count; i++)
        destination->bounds = rect_around(destination->bounds, zones[i].nodes);
    destination->is_one_node =
        count == 1 && gs_zone_is_spot(zones) && zones->has_anchor && !zones->has_twin;
}

void gs_destination_replace(gs_destination *destination, gs_tile node, int32_t goal) {
    gs_point point = gs_node_point(destination->footprint, node);
    destination->zones[0] = (gs_zone){.core = {point, point},
                                      .shape = {point, point},
                                      .goal = goal,
                                      .nodes = {node.x, node.y, 1, 1},
                                      .has_anchor = true,
                                      .anchor = node,
                                      .heart_low = node,
                                      .heart_high = node};
    destination->needs_sight = false;
    gs_destination_keep(destination, 1);
}

void gs_destination_of_node(gs_destination *destination, gs_trip *trip, gs_footprint footprint,
                            gs_tile node) {
    *destination =
        (gs_destination){.trip = trip, .zones = &destination->only, .footprint = footprint};
    destination->costs = costs_of(node_distance(destination));
    gs_destination_replace(destination, node, 0);
}

bool gs_destination_finish(const gs_destination *destination, gs_tile node, gs_finish *finish) {
    const gs_map *map = destination->trip->mover.view.map;
    gs_point at = gs_node_point(destination->footprint, node);
    double best = INFINITY;
    gs_trip_spend(destination->trip, destination->count / 2);
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        gs_point end;
        if (!gs_rect_contains(zone->nodes, node.x, node.y) ||
            !gs_zone_finish(destination, zone, node, &end))
            continue;
        double squared = gs_distance_squared(map, at, end);
        if (squared < best || (squared == best && zone->goal < finish->goal)) {
            best = squared;
            *finish = (gs_finish){end, zone->goal};
        }
    }
    return !isinf(best);
}

uint64_t gs_destination_leg(const gs_destination *destination, gs_point a, gs_point b) {
    double length = sqrt(gs_distance_squared(destination->trip->mover.view.map, a, b));
    return (uint64_t)(length / diagonal_of(node_distance(destination)) * DIAGONAL_COST);
}

uint64_t gs_destination_last_leg(const gs_destination *destination, int32_t x, int32_t y) {
    gs_finish finish = {0};
    if (destination->is_one_node || !gs_destination_finish(destination, (gs_tile){x, y}, &finish))
        return 0;
    return gs_destination_leg(destination, gs_node_point(destination->footprint, (gs_tile){x, y}),
                              finish.end);
}

uint64_t gs_destination_estimate_zones(const gs_destination *destination, int32_t x, int32_t y) {
    int64_t least = INT64_MAX;
    gs_trip_spend(destination->trip, destination->count);
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        if (!gs_rect_is_empty(zone->nodes))
            least = gs_min64(least, cost_from_heart(&destination->costs, zone, x, y) - zone->slack);
    }
    return least > 0 && least < INT64_MAX ? (uint64_t)least : 0;
}

static int32_t steps_to_node(gs_tile from, gs_tile direction, int32_t limit, gs_tile node) {
    int32_t steps = (node.x - from.x) * direction.x + (node.y - from.y) * direction.y;
    bool is_in_line = direction.x ? node.y == from.y : node.x == from.x;
    return is_in_line && steps >= 1 && steps <= limit ? steps : 0;
}

static int32_t steps_to_zone(const gs_destination *destination, const gs_zone *zone, gs_tile from,
                             gs_tile direction, int32_t limit) {
    gs_point end;
    int32_t to_anchor = zone->has_anchor ? steps_to_node(from, direction, limit, zone->anchor) : 0;
    if (to_anchor && !gs_zone_finish(destination, zone, zone->anchor, &end))
        to_anchor = 0;
    int32_t to_twin =
        zone->has_twin ? steps_to_node(from, direction, to_anchor ? to_anchor : limit, zone->twin)
                       : 0;
    if (to_twin && gs_zone_finish(destination, zone, zone->twin, &end))
        to_anchor = to_twin;
    if (gs_zone_is_spot(zone))
        return to_anchor;
    limit = to_anchor ? to_anchor : limit;
    int32_t start = direction.x ? from.x : from.y, sign = direction.x + direction.y;
    int32_t first = sign > 0 ? start + 1 : start - limit, last = first + limit - 1;
    gs_zone_clip(destination, zone, direction.x ? GS_ROWS : GS_COLUMNS,
                 direction.x ? from.y : from.x, &first, &last);
    int32_t nearest = sign > 0 ? first - start : start - last;
    for (int32_t steps = nearest; steps <= nearest + last - first; steps++) {
        gs_tile node = {from.x + steps * direction.x, from.y + steps * direction.y};
        if (gs_zone_finish(destination, zone, node, &end))
            return steps;
    }
    return to_anchor;
}

int32_t gs_destination_steps(const gs_destination *destination, gs_tile from, gs_tile direction,
                             int32_t limit) {
    if (destination->is_one_node)
        return steps_to_node(from, direction, limit, destination->zones->anchor);
    int32_t found = 0;
    gs_trip_spend(destination->trip, destination->count);
    for (size_t i = 0; i < destination->count && limit > 0; i++) {
        const gs_zone *zone = &destination->zones[i];
        gs_tile to = {from.x + limit * direction.x, from.y + limit * direction.y};
        gs_rect line = rect_around((gs_rect){from.x, from.y, 1, 1}, (gs_rect){to.x, to.y, 1, 1});
        if (gs_rect_is_empty(gs_rect_intersection(line, zone->nodes)))
            continue;
        int32_t steps = steps_to_zone(destination, zone, from, direction, limit);
        if (steps) {
            found = steps;
            limit = steps - 1;
        }
    }
    return found;
}
