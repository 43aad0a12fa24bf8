/* New plans for the units whose last is used up: straight to a goal if that is clear and cheapest,
 * and otherwise towards the furthest place on the flow's way that a sweep reaches. So steering
 * never disagrees with the flow about what is passable. */
#include "core/body/cast.h"
#include "core/crowd/route.h"
#include "core/flow/flow.h"
#include "core/flow/segment.h"
#include "core/map/costs.h"
#include "core/path/zone.h"

enum {
    FIRST_LOOK = 8, /* nodes */
    FURTHEST_LOOK = 32,
    REFINEMENTS = 2,
    VIEW_BITS = 6,
    SIZE_BITS = 24,
    WORK_OF_A_PLAN = 100,
    WORK_OF_A_NODE = 3
};

typedef struct planning {
    gs_step *step;
    gs_route *route;
    gs_unit *unit;
    bool has_costs;
    gs_tile node; /* where it steps onto the lattice */
    const gs_flow *flow;
} planning;

static const gs_mover *mover_of(const planning *p) {
    return &p->route->trip.mover;
}

static double length_to(const planning *p, gs_point end) {
    return sqrt(gs_distance_squared(mover_of(p)->view.map, p->unit->at, end));
}

/* Whether no way that is as long could be cheaper. */
static bool is_on_cheapest_ground(const planning *p, gs_point end) {
    const gs_view *view = &mover_of(p)->view;
    return !p->has_costs ||
           gs_segment_cost(view, p->unit->at, end) <=
               length_to(p, end) * view->map->cost_ranges[view->filter->layer].lowest * (1 + 1e-9);
}

/* Whether going straight to `end` costs no more than the flow's way there, which costs `cost`. */
static bool is_no_dearer(const planning *p, gs_point end, double cost) {
    if (!p->has_costs)
        return true;
    const gs_view *view = &mover_of(p)->view;
    double onto_lattice =
        gs_segment_cost(view, p->unit->at, gs_node_point(p->route->trip.footprint, p->node));
    return gs_segment_cost(view, p->unit->at, end) <= (onto_lattice + cost) * (1 + 1e-4);
}

static bool finds_straight_way(const planning *p, uint16_t goal, gs_point *end) {
    const gs_destination *destination = &p->route->destination;
    return gs_zone_approach(destination, &destination->zones[goal], p->unit->at, end);
}

static void go_straight(const planning *p, uint16_t goal, gs_point end) {
    gs_unit *unit = p->unit;
    gs_unit_wake(unit);
    unit->state.has_no_way = false;
    gs_unit_measure(p->step, unit, goal);
    gs_unit_go_straight(p->step, unit, end);
}

static bool takes_shortcut(const planning *p, gs_tile node) {
    gs_point point = gs_node_point(p->route->trip.footprint, node);
    return gs_mover_passes(mover_of(p), p->unit->at, point) &&
           (!p->has_costs ||
            is_no_dearer(p, point,
                         gs_flow_cost_at(p->flow, p->node) - gs_flow_cost_at(p->flow, node)));
}

/* The furthest node of the way that is found to be in a clear line; `*is_last` if the way ends
 * there. It looks twice as far each time, and then narrows down. */
static gs_tile look_ahead(const planning *p, bool *is_last) {
    gs_tile way[FURTHEST_LOOK + 1];
    way[0] = p->node;
    size_t known = 0, clear = 0, blocked = 0;
    bool has_ended = false;
    for (size_t look = FIRST_LOOK; look <= FURTHEST_LOOK && !blocked && !has_ended; look *= 2) {
        known += gs_flow_way(p->flow, way[known], way + known + 1, look - known);
        has_ended = known < look;
        if (known == clear || takes_shortcut(p, way[known]))
            clear = known;
        else
            blocked = known;
    }
    for (int tries = 0; blocked > clear + 1 && (tries < REFINEMENTS || !clear); tries++) {
        size_t middle = (clear + blocked) / 2;
        if (takes_shortcut(p, way[middle]))
            clear = middle;
        else
            blocked = middle;
    }
    gs_step_spend(p->step, (uint64_t)known * WORK_OF_A_NODE);
    *is_last = has_ended && clear == known;
    return way[clear];
}

static gs_point waypoint_on_flow(const planning *p, bool *is_end) {
    gs_tile node = look_ahead(p, is_end);
    gs_point point = gs_node_point(p->route->trip.footprint, node);
    if (*is_end) {
        gs_point end = gs_flow_end(p->flow, node);
        *is_end = gs_mover_passes(mover_of(p), p->unit->at, end);
        return *is_end ? end : point;
    }
    /* With no clear line ahead, a unit that is level with its node slides on towards the next. In a
     * door that it just fills, a crush would never let it stand exactly on the node. */
    if (node.x != p->node.x || node.y != p->node.y || !gs_flow_way(p->flow, p->node, &node, 1))
        return point;
    gs_point next = gs_node_point(p->route->trip.footprint, node);
    bool is_level = gs_xy_dot(gs_step_offset(p->step, point, p->unit->at),
                              gs_step_offset(p->step, point, next)) >= 0;
    return is_level ? next : point;
}

/* False if the flow does not bring this unit to a goal. */
static bool follow(planning *p, const gs_flow *flow) {
    gs_unit *unit = p->unit;
    const gs_destination *destination = &p->route->destination;
    p->flow = flow;
    if (!flow || isinf(gs_flow_cost_at(flow, p->node)))
        return false;
    uint16_t goal = 0;
    gs_point end;
    if (destination->count > 1)
        goal = (uint16_t)gs_max(
            gs_flow_steer(flow, gs_node_point(p->route->trip.footprint, p->node)).goal, 0);
    if ((destination->count > 1 || p->has_costs) && finds_straight_way(p, goal, &end) &&
        is_no_dearer(p, end, gs_flow_cost_at(flow, p->node))) {
        go_straight(p, goal, end);
        return true;
    }
    bool is_end;
    gs_point waypoint = waypoint_on_flow(p, &is_end);
    bool arrives = is_end && gs_zone_holds(destination, &destination->zones[goal], waypoint);
    if (is_end && !arrives) {
        /* The flow is that of a larger unit, which stops further off. */
        if (!gs_zone_approach(destination, &destination->zones[goal], waypoint, &end))
            return false;
        arrives = gs_mover_passes(mover_of(p), unit->at, end);
        waypoint = arrives ? end : waypoint;
    }
    gs_unit_wake(unit);
    unit->state.has_no_way = false;
    gs_unit_measure(p->step, unit, goal);
    gs_unit_go_by(p->step, unit, waypoint);
    unit->round.finishes = arrives && unit->round.lands;
    return true;
}

static void give_up(gs_unit *unit) {
    unit->state.has_no_way = true;
    unit->round.remaining = 0;
    if (unit->state.phase != GS_PHASE_RESTING)
        gs_unit_rest(unit);
}

static void fall_back(planning *p) {
    gs_unit *unit = p->unit;
    p->flow = gs_route_fallback_flow(p->route, p->node);
    double cost = p->flow ? gs_flow_cost_at(p->flow, p->node) : INFINITY;
    if (isinf(cost)) {
        give_up(unit);
        return;
    }
    bool is_end;
    gs_point waypoint = waypoint_on_flow(p, &is_end);
    float remaining = (float)((is_end ? length_to(p, waypoint) : cost) * p->step->steps_per_unit);
    unit->round =
        (gs_round){.is_walled = unit->round.is_walled, .seeks_spot = true, .remaining = remaining};
    if (unit->state.phase == GS_PHASE_RESTING && unit->state.has_no_way &&
        !gs_unit_is_displaced(p->step, unit))
        return;
    gs_unit_wake(unit);
    unit->state.has_no_way = true;
    gs_unit_go_by(p->step, unit, waypoint);
    unit->round.finishes = is_end && unit->round.lands;
}

/* Its range is not tested again, as a unit at rest may have been nudged a little beyond that. */
static bool rests_in_sight(const planning *p) {
    const gs_unit_state *state = &p->unit->state;
    const gs_destination *destination = &p->route->destination;
    if (state->phase != GS_PHASE_RESTING || state->has_no_way)
        return false;
    gs_zone at_any_range = destination->zones[state->plan];
    at_any_range.reach = INFINITY;
    return gs_zone_holds(destination, &at_any_range, p->unit->at);
}

static void plan_unit(planning *p) {
    gs_route *route = p->route;
    gs_point end;
    if (rests_in_sight(p))
        return;
    if (route->destination.count == 1 && finds_straight_way(p, 0, &end) &&
        is_on_cheapest_ground(p, end))
        go_straight(p, 0, end);
    else if (!gs_trip_find_node(&route->trip, p->unit->at, &p->node))
        give_up(p->unit);
    else if (!follow(p, gs_route_shared_flow(route, p->node)) &&
             !follow(p, gs_route_own_flow(route, p->node)))
        fall_back(p);
}

void gs_step_plan(gs_step *step, gs_keyed *planners, uint32_t count) {
    uint64_t used = 1;
    for (uint32_t i = 0; i < count; i++) {
        const gs_unit *unit = &step->units[planners[i].index];
        uint64_t route = (uint64_t)unit->group << VIEW_BITS | unit->view;
        used |= planners[i].key =
            route << SIZE_BITS | (uint32_t)gs_max(unit->half_width, unit->half_height);
    }
    planners = gs_step_sort(step, planners, count, 64 - __builtin_clzll(used));
    gs_route route;
    gs_route_begin(&route, step);
    planning p = {step, &route,
                  .has_costs = !step->army->ignore_costs &&
                               gs_layer_has_costs(step->map, step->filter.layer)};
    for (uint32_t i = 0; i < count && gs_step_spend(step, WORK_OF_A_PLAN); i++) {
        p.unit = &step->units[planners[i].index];
        if (gs_route_choose(&route, p.unit))
            plan_unit(&p);
    }
    gs_route_end(&route);
}
