/* Tells each unit what its way costs, and where to go next. */
#include "core/body/cast.h"
#include "core/flow/question.h"
#include "core/path/corners.h"
#include "core/path/zone.h"

enum {
    AHEAD_TILES = 12,
    MAX_AHEAD_NODES = 48,
    UNIT_WORK = 24
};

/* A unit's way, as far ahead as it is looked at. */
typedef struct way {
    gs_point from;
    gs_tile nodes[MAX_AHEAD_NODES + 1]; /* from that of its entry */
    size_t last;
    double first_leg_cost;   /* from `from`, if the graph has costs */
    const gs_seed_run *seed; /* of the last node, if the way ends there */
} way;

/* If so, `*goal` becomes one that it is at, unless it is that already. The way from the centre of a
 * point's tile may lead to another. */
static bool has_arrived(const gs_question *question, const gs_flow *flow, gs_point at,
                        int32_t *goal) {
    const gs_destination *destination = &question->destination;
    gs_rect bounds = flow->seeds.bounds;
    gs_tile node = gs_graph_node_before(&flow->graph, at);
    /* A goal may lie beyond the lattice, so only a node within it can be ruled out. */
    bool is_inside =
        gs_rect_contains((gs_rect){0, 0, flow->graph.size.x, flow->graph.size.y}, node.x, node.y);
    if (is_inside &&
        !gs_rect_contains((gs_rect){bounds.x - MAX_AHEAD_NODES, bounds.y - MAX_AHEAD_NODES,
                                    bounds.width + 2 * MAX_AHEAD_NODES,
                                    bounds.height + 2 * MAX_AHEAD_NODES},
                          node.x, node.y))
        return false;
    gs_trip_spend(destination->trip, destination->count);
    bool is_at_any = false;
    const int32_t ahead = *goal;
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        if ((!is_at_any || zone->goal == ahead) && gs_zone_holds(destination, zone, at)) {
            is_at_any = true;
            *goal = zone->goal;
        }
    }
    return is_at_any;
}

/* Whether the straight way to `to` is clear, and no dearer than the flow's by way of that node. */
static bool is_shortcut(gs_question *question, const gs_flow *flow, const way *w, gs_tile node,
                        gs_point to) {
    const gs_graph *graph = &flow->graph;
    gs_trip *trip = &question->trip;
    if (graph->has_costs) {
        gs_price steps = gs_flow_price_at(flow, w->nodes[0]) - gs_flow_price_at(flow, node);
        double along = w->first_leg_cost + gs_graph_cost(graph, steps) +
                       gs_leg_cost(graph, trip, gs_graph_point(graph, node), to);
        if (gs_leg_cost(graph, trip, w->from, to) > along * (1 + 1e-4))
            return false;
    }
    return gs_mover_passes(&trip->mover, w->from, to);
}

/* Each result is a node with a lower price than the unit's own, or that node if the unit is not on
 * it, or the end. That is why a unit always arrives. */
static gs_point next_point(gs_question *question, const gs_flow *flow, const way *w) {
    const gs_graph *graph = &flow->graph;
    gs_point own = gs_graph_point(graph, w->nodes[0]);
    bool is_on_node = gs_point_equals(own, w->from);
    if (w->seed) {
        gs_point end = gs_flow_end(flow, w->nodes[w->last]);
        if ((is_on_node && !w->last) || is_shortcut(question, flow, w, w->nodes[w->last], end))
            return end;
    }
    for (size_t ahead = w->last; ahead > is_on_node; ahead /= 2) {
        gs_point to = gs_graph_point(graph, w->nodes[ahead]);
        if (is_shortcut(question, flow, w, w->nodes[ahead], to))
            return to;
    }
    return is_on_node ? gs_graph_point(graph, w->nodes[1]) : own;
}

/* Like a grid path, a unit with no way over the lattice takes a straight one if there is one, to
 * the nearest goal that has one. Only a diagonal join stops it. */
static gs_heading heading_off_lattice(gs_question *question, const gs_flow *flow, gs_point from) {
    const gs_destination *destination = &question->destination;
    gs_trip *trip = &question->trip;
    gs_heading heading = {INFINITY, -1, from};
    if (trip->mover.body.shape == GS_SHAPE_POINT && question->plain.corners == GS_CORNERS_SQUEEZE)
        return heading;
    double nearest = INFINITY;
    for (size_t i = 0; i < destination->count && gs_trip_spend(trip, 2); i++) {
        const gs_zone *zone = &destination->zones[i];
        double distance = gs_zone_distance(flow->map, zone, from);
        gs_point end;
        if (distance < nearest && gs_zone_approach(destination, zone, from, &end)) {
            nearest = distance;
            heading = (gs_heading){gs_leg_cost(&flow->graph, trip, from, end), zone->goal, end};
        }
    }
    return heading;
}

static gs_heading heading_on_lattice(gs_question *question, const gs_flow *flow,
                                     const gs_entry *entry, gs_price price) {
    const gs_graph *graph = &flow->graph;
    gs_point from = entry->free_spot;
    int32_t goal = gs_graph_goal(graph, price);
    size_t most = (size_t)gs_min(AHEAD_TILES << graph->footprint.split_x, MAX_AHEAD_NODES);
    way w;
    w.from = from;
    w.nodes[0] = entry->node;
    w.last = gs_flow_way(flow, entry->node, w.nodes + 1, most);
    w.seed = w.last < most ? gs_seeds_run_of(&flow->seeds, goal, w.nodes[w.last]) : NULL;
    /* On a short way, the rounding of the last leg to a price would show. */
    double cost = w.seed ? gs_graph_cost(graph, price - gs_flow_price_at(flow, w.nodes[w.last])) +
                               w.seed->leg_cost
                         : gs_graph_cost(graph, price);
    gs_point own = gs_graph_point(graph, entry->node);
    gs_point end = w.seed ? gs_flow_end(flow, w.nodes[w.last]) : own;
    /* Like a path, it does not go out to its node only to come back along the same line. */
    if (w.seed && !w.last && !gs_point_equals(entry->start, own) &&
        !gs_side_of(entry->start, own, end))
        cost = gs_leg_cost(graph, &question->trip, entry->start, end);
    else if (!gs_point_equals(entry->start, own))
        cost += gs_leg_cost(graph, &question->trip, entry->start, own);
    w.first_leg_cost = graph->has_costs ? gs_leg_cost(graph, &question->trip, from, own) : 0;
    bool stays = has_arrived(question, flow, from, &goal);
    return (gs_heading){cost, goal, stays ? from : next_point(question, flow, &w)};
}

/* GS_NO_PRICE unless it is within the limit, beyond which a flow may or may not know it. */
static gs_price price_within_limit(const gs_question *question, const gs_flow *flow, gs_tile node) {
    gs_price price = gs_flow_price_at(flow, node);
    return price <= question->limit ? price : GS_NO_PRICE;
}

/* Makes the entry's node the cheaper of it and its twin, and returns its price. */
static gs_price choose_node(gs_question *question, const gs_flow *flow, gs_entry *entry) {
    const gs_graph *graph = &flow->graph;
    gs_price price = price_within_limit(question, flow, entry->node);
    if (entry->twin.x == entry->node.x && entry->twin.y == entry->node.y)
        return price;
    gs_price twin_price = price_within_limit(question, flow, entry->twin);
    if (twin_price == GS_NO_PRICE)
        return price;
    gs_point own = gs_graph_point(graph, entry->node), twin = gs_graph_point(graph, entry->twin);
    if (price != GS_NO_PRICE &&
        gs_graph_cost(graph, price) + gs_leg_cost(graph, &question->trip, entry->start, own) <=
            gs_graph_cost(graph, twin_price) +
                gs_leg_cost(graph, &question->trip, entry->start, twin))
        return price;
    entry->node = entry->twin;
    return twin_price;
}

/* False if the flow does not reach far enough to tell. */
static bool find_heading(gs_question *question, const gs_flow *flow, gs_point from,
                         gs_heading *heading) {
    gs_entry entry;
    gs_entering entering = gs_question_enter(question, flow, from, &entry);
    if (entering == GS_ENTERED && !gs_question_knows_entry(question, flow, &entry))
        return false;
    gs_price price = entering == GS_ENTERED ? choose_node(question, flow, &entry) : GS_NO_PRICE;
    *heading = (gs_heading){INFINITY, -1, from};
    gs_heading found = *heading;
    if (price != GS_NO_PRICE)
        found = heading_on_lattice(question, flow, &entry, price);
    /* With a `max_cost`, a node may have a way that was not looked for. */
    else if (entering == GS_OFF_LATTICE ||
             (entering == GS_ENTERED && !question->query->has_max_cost))
        found = heading_off_lattice(question, flow, entry.free_spot);
    found.cost = gs_question_cap(question, found.cost);
    if (isinf(found.cost))
        return true;
    *heading = found;
    if (!gs_point_equals(entry.free_spot, from))
        heading->next = entry.free_spot;
    return true;
}

static gs_status read_headings(gs_question *question, const gs_flow *flow, gs_heading *headings) {
    const gs_flow_query *query = question->query;
    for (size_t i = 0; i < query->from_count && gs_trip_spend(&question->trip, UNIT_WORK); i++)
        if (!find_heading(question, flow, query->from[i], &headings[i]))
            return GS_ERROR_ARGUMENT;
    return GS_OK;
}

gs_status gs_flow_read(const gs_flow *flow, const gs_flow_query *query, gs_heading *headings) {
    gs_question question;
    gs_status status = gs_question_open_on(&question, flow, query);
    if (status != GS_OK)
        return status;
    if (query->from_count && (!headings || !flow->shared->has_moves))
        return gs_question_close(&question, GS_ERROR_ARGUMENT);
    return gs_question_close(&question, read_headings(&question, flow, headings));
}
