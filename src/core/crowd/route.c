#include "core/crowd/route.h"

#include "core/flow/flow.h"
#include "core/path/domain.h"
#include "core/path/zone.h"

enum {
    MAX_SIZES = 8, /* of one order; any more get flows of their own */
    MAX_EXACT_ASKS = 3,
    MAX_ASKS = 128, /* more than any price takes; only a faulty source gets here */
    WORK_OF_A_ROUTE = 100,
    WORK_OF_A_FETCH = 300,
    WORK_OF_A_GOAL = 20,
    WORK_OF_A_UNIT = 6
};

/* For each lattice that an order's units walk, the largest of them. */
typedef struct size_list {
    int count;
    gs_footprint footprints[MAX_SIZES];
    gs_body bodies[MAX_SIZES];
} size_list;

static void drop_flow(gs_route *route, gs_flow_use use) {
    gs_flow_release(route->flows[use]);
    route->flows[use] = NULL;
}

static void close_route(gs_route *route) {
    if (route->is_open)
        gs_destination_close(&route->destination);
    route->is_open = false;
    drop_flow(route, GS_FLOW_OWN);
    drop_flow(route, GS_FLOW_FALLBACK);
    gs_regions_release(route->regions);
    route->regions = NULL;
}

void gs_route_begin(gs_route *route, gs_step *step) {
    route->step = step;
    route->is_open = route->has_sizes = false;
    route->regions = NULL;
    for (int use = 0; use < GS_FLOW_USE_COUNT; use++)
        route->flows[use] = NULL;
}

void gs_route_end(gs_route *route) {
    close_route(route);
    drop_flow(route, GS_FLOW_SHARED);
}

static bool is_same_size(gs_body a, gs_body b) {
    return a.half_width == b.half_width && a.half_height == b.half_height;
}

bool gs_route_choose(gs_route *route, const gs_unit *unit) {
    gs_step *step = route->step;
    bool shares_order = route->is_open && route->order == unit->group && route->view == unit->view;
    if (shares_order && is_same_size(route->query.body, gs_unit_body(unit)))
        return true;
    close_route(route);
    if (!shares_order)
        drop_flow(route, GS_FLOW_SHARED);
    route->shares = false;
    route->order = unit->group;
    route->view = unit->view;
    route->query = (gs_path_query){.body = gs_unit_body(unit),
                                   .filter = step->filter,
                                   .mode = GS_PATH_GRID,
                                   .goals = &step->orders[unit->group].goals,
                                   .ignore_costs = step->army->ignore_costs};
    gs_status status = gs_trip_init(&route->trip, step->movers[unit->view].view.map, &route->query);
    if (status == GS_OK)
        status = gs_destination_open(&route->destination, &route->trip, &step->crowd->allocator);
    route->is_open = status == GS_OK;
    return gs_step_take(step, status) && gs_step_spend(step, WORK_OF_A_ROUTE);
}

/* Asks for the flow as far as `node`. If units keep lying beyond it, it is asked to grow by half,
 * so that even a source that keeps nothing does not search for each of them. */
static void extend_flow(gs_route *route, gs_flow_use use, gs_tile node) {
    gs_step *step = route->step;
    const gs_flow *flow = route->flows[use];
    const gs_point from = gs_node_point(route->trip.footprint, node);
    gs_flow_query query = route->flow_queries[use];
    if (route->asks[use]++ < MAX_EXACT_ASKS || !flow) {
        query.from = &from;
        query.from_count = 1;
    } else {
        query.has_max_cost = true;
        query.max_cost = 1.5 * gs_graph_cost(&flow->graph, gs_wave_horizon(&flow->shared->wave));
    }
    drop_flow(route, use);
    gs_step_take(step, step->source.flow(step->source.context, route->trip.mover.view.map,
                                         step->teams[route->view], &query, &route->flows[use]));
}

/* How often this has to ask depends on what was cached, so it counts no work. */
static const gs_flow *flow_knowing(gs_route *route, gs_flow_use use, gs_tile node) {
    while (route->step->status == GS_OK && route->asks[use] < MAX_ASKS &&
           !(route->flows[use] && gs_flow_knows(route->flows[use], node)))
        extend_flow(route, use, node);
    return route->flows[use];
}

static void choose_flow(gs_route *route, gs_flow_use use, gs_body body, gs_goals goals) {
    gs_step *step = route->step;
    route->flow_queries[use] = (gs_flow_query){.goals = goals,
                                               .body = body,
                                               .filter = step->filter,
                                               .ignore_costs = step->army->ignore_costs};
    route->asks[use] = 0;
    drop_flow(route, use);
    gs_step_spend(step, WORK_OF_A_FETCH + (uint64_t)goals.count * WORK_OF_A_GOAL);
}

/* A block's nodes and steps do not depend on the radius that it notes. */
static gs_footprint lattice_of(gs_footprint footprint) {
    if (footprint.kind == GS_FOOTPRINT_BLOCK)
        footprint.radius = (gs_point){0, 0};
    return footprint;
}

static int find_size(const size_list *sizes, gs_footprint footprint) {
    int i = 0;
    while (i < sizes->count && !gs_footprint_equals(sizes->footprints[i], footprint))
        i++;
    return i;
}

static void add_size(size_list *sizes, const gs_map *map, const gs_path_query *query) {
    for (int i = 0; i < sizes->count; i++)
        if (is_same_size(sizes->bodies[i], query->body))
            return;
    gs_footprint footprint = lattice_of(gs_footprint_for(map, query));
    int i = find_size(sizes, footprint);
    if (i == MAX_SIZES)
        return;
    if (i == sizes->count)
        sizes->footprints[sizes->count++] = footprint;
    else if (query->body.half_width + query->body.half_height <
             sizes->bodies[i].half_width + sizes->bodies[i].half_height)
        return;
    sizes->bodies[i] = query->body;
}

static const size_list *list_sizes(gs_route *route) {
    gs_step *step = route->step;
    size_t order_count = step->army->order_count;
    size_list *lists = gs_step_reserve(step, GS_BUFFER_SIZES, order_count * sizeof *lists, 0);
    if (!lists || route->has_sizes)
        return lists;
    route->has_sizes = true;
    for (size_t i = 0; i < order_count; i++)
        lists[i].count = 0;
    gs_path_query query = route->query;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++) {
        const gs_unit *unit = &step->units[i];
        if ((size_t)unit->group >= order_count ||
            (i && unit[-1].group == unit->group &&
             is_same_size(gs_unit_body(unit - 1), gs_unit_body(unit))))
            continue;
        query.body = gs_unit_body(unit);
        add_size(&lists[unit->group], step->map, &query);
    }
    return lists;
}

static gs_body shared_body(gs_route *route) {
    const size_list *lists = list_sizes(route);
    if (!lists)
        return route->query.body;
    const size_list *sizes = &lists[route->order];
    int i = find_size(sizes, lattice_of(route->trip.footprint));
    return i < sizes->count ? sizes->bodies[i] : route->query.body;
}

const gs_flow *gs_route_shared_flow(gs_route *route, gs_tile node) {
    if (!route->shares) {
        gs_body body = shared_body(route);
        if (!route->flows[GS_FLOW_SHARED] ||
            !is_same_size(route->flow_queries[GS_FLOW_SHARED].body, body))
            choose_flow(route, GS_FLOW_SHARED, body, *route->query.goals);
    }
    route->shares = true;
    return flow_knowing(route, GS_FLOW_SHARED, node);
}

const gs_flow *gs_route_own_flow(gs_route *route, gs_tile node) {
    if (!route->flows[GS_FLOW_OWN]) {
        if (is_same_size(shared_body(route), route->query.body))
            return gs_route_shared_flow(route, node);
        choose_flow(route, GS_FLOW_OWN, route->query.body, *route->query.goals);
    }
    return flow_knowing(route, GS_FLOW_OWN, node);
}

static double least_distance(gs_route *route, gs_tile start) {
    const gs_map *map = route->trip.mover.view.map;
    const gs_destination *destination = &route->destination;
    double least = INFINITY;
    route->trip.from = gs_node_point(route->trip.footprint, start);
    for (const gs_zone *zone = destination->zones; zone < destination->zones + destination->count &&
                                                   gs_step_spend(route->step, WORK_OF_A_GOAL);
         zone++) {
        gs_tile node;
        if (gs_domain_nearest(&route->trip,
                              &(gs_domain){.regions = route->regions, .region = route->region},
                              zone, least + zone->reach, &node))
            least = fmin(least,
                         gs_zone_distance(map, zone, gs_node_point(route->trip.footprint, node)));
    }
    return least;
}

/* The fallback has the same goals, with their range widened until it reaches the region. Of places
 * that are as near as each other, a unit thus takes the one on its own side. */
const gs_flow *gs_route_fallback_flow(gs_route *route, gs_tile node) {
    gs_step *step = route->step;
    const gs_map *map = route->trip.mover.view.map;
    if (!route->regions &&
        !(gs_step_spend(step, WORK_OF_A_FETCH) &&
          gs_step_take(step,
                       step->source.regions(step->source.context, map, step->teams[route->view],
                                            &route->query, &route->regions))))
        return NULL;
    gs_region region = gs_region_at(route->regions, node);
    if (route->flows[GS_FLOW_FALLBACK] && region == route->region)
        return flow_knowing(route, GS_FLOW_FALLBACK, node);
    route->region = region;
    double rounding = 4 * (map->step.x + map->step.y), least = least_distance(route, node);
    route->fallback_range = isfinite(least) ? least + rounding : 0;
    gs_goals goals = *route->query.goals;
    goals.range = fmax(goals.range + route->fallback_range, 0);
    goals.in_sight = false;
    choose_flow(route, GS_FLOW_FALLBACK, route->query.body, goals);
    return flow_knowing(route, GS_FLOW_FALLBACK, node);
}
