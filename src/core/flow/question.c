#include "core/flow/question.h"

#include "core/flow/identity.h"

/* Above the error of any step's price, so that a way that costs exactly `max_cost` is within it. */
#define MAX_COST_LEEWAY (1 + 2e-5)

enum {
    SMALL_BODY = 16 /* tiles, in width and height together */
};

gs_path_query gs_flow_as_path(const gs_flow_query *query) {
    return (gs_path_query){.body = query->body,
                           .filter = query->filter,
                           .mode = GS_PATH_GRID,
                           .goals = &query->goals,
                           .ignore_costs = query->ignore_costs};
}

static gs_status check_extent(const gs_map *map, const gs_flow_query *query) {
    if ((query->from_count && !query->from) || (unsigned)query->simd > GS_SIMD_AVX512)
        return GS_ERROR_ARGUMENT;
    if (!gs_simd_is_supported(query->simd))
        return GS_ERROR_UNSUPPORTED;
    if (query->has_max_cost && !(query->max_cost >= 0))
        return GS_ERROR_SIZE;
    for (size_t i = 0; i < query->from_count; i++)
        if (!gs_point_in_range(query->from[i]))
            return GS_ERROR_COORDINATE;
    return query->rect.width || query->rect.height ? gs_map_check_rect(map, query->rect) : GS_OK;
}

gs_status gs_question_open(gs_question *question, const gs_map *map, const gs_flow_query *query,
                           const gs_allocator *scratch) {
    if (!query)
        return GS_ERROR_ARGUMENT;
    question->query = query;
    question->is_building = false;
    question->as_path = gs_flow_as_path(query);
    gs_status status = gs_trip_init(&question->trip, map, &question->as_path);
    if (status == GS_OK)
        status = check_extent(map, query);
    if (status == GS_OK)
        status = gs_destination_open(&question->destination, &question->trip, scratch);
    return status;
}

gs_status gs_question_close(gs_question *question, gs_status status) {
    gs_destination_close(&question->destination);
    return gs_meter_has_stopped(question->query->filter.meter) ? GS_ERROR_STOPPED : status;
}

void gs_question_look_at(gs_question *question, const gs_flow *flow) {
    const gs_flow_query *query = question->query;
    question->plain = (gs_filter){.layer = query->filter.layer,
                                  .corners = query->filter.corners,
                                  .meter = query->filter.meter};
    gs_view_init(&question->trip.mover.view, flow->graph.map, &question->plain);
    gs_price any_goal = ((gs_price)1 << flow->graph.goal_bits) - 1;
    question->limit =
        query->has_max_cost
            ? gs_graph_price(&flow->graph, query->max_cost * MAX_COST_LEEWAY) + 2 * any_goal + 1
            : GS_NO_PRICE - 1;
}

gs_status gs_question_open_on(gs_question *question, const gs_flow *flow,
                              const gs_flow_query *query) {
    if (!flow || !query || !gs_identity_matches(query, flow->identity, flow->identity_length))
        return GS_ERROR_ARGUMENT;
    gs_status status = gs_question_open(question, flow->map, query, &flow->allocator);
    if (status == GS_OK)
        gs_question_look_at(question, flow);
    return status;
}

/* Whether the tiles are in the map and open. They are few. */
static bool are_open(const gs_layer *layer, gs_rect tiles) {
    uint64_t closed = 0;
    for (int32_t y = tiles.y; y < tiles.y + tiles.height; y++)
        closed |= gs_layer_bits(layer, tiles.x, y);
    return !(closed & gs_span_bits(0, tiles.width));
}

/* The usual case, in which a unit is clear of walls. It finds what the slow way would. */
static bool enter_in_the_open(gs_trip *trip, const gs_graph *graph, gs_point from,
                              gs_entry *entry) {
    const gs_layer *layer = trip->mover.view.layer;
    if (trip->mover.body.shape == GS_SHAPE_POINT) {
        gs_tile tile = gs_tile_holding(from);
        if (gs_point_on_grid_line(from) || !gs_map_contains(graph->map, tile.x, tile.y))
            return false;
        *entry = (gs_entry){tile, tile, from, gs_graph_point(graph, tile)};
        return !gs_layer_blocks(layer, tile.x, tile.y);
    }
    gs_footprint footprint = graph->footprint;
    gs_tile corner = gs_graph_node_before(graph, from);
    if (footprint.kind != GS_FOOTPRINT_BLOCK || footprint.width + footprint.height > SMALL_BODY ||
        !are_open(layer, (gs_rect){corner.x, corner.y, footprint.width + 1, footprint.height + 1}))
        return false;
    gs_tile node =
        gs_graph_node_before(graph, (gs_point){from.x + GS_ONE / 2, from.y + GS_ONE / 2});
    *entry = (gs_entry){node, node, from, from};
    if (!gs_trip_find_twin(trip, from, node, &entry->twin))
        entry->twin = node;
    return true;
}

gs_entering gs_question_enter(gs_question *question, const gs_flow *flow, gs_point from,
                              gs_entry *entry) {
    gs_trip *trip = &question->trip;
    if (enter_in_the_open(trip, &flow->graph, from, entry))
        return gs_trip_spend(trip, 4) ? GS_ENTERED : GS_NO_ROOM;
    trip->origin = trip->from = from;
    if (!gs_trip_spend(trip, 4) || !gs_trip_set_out(trip))
        return GS_NO_ROOM;
    entry->start = trip->from;
    entry->free_spot = trip->origin;
    bool has_node = gs_trip_find_node(trip, trip->from, &entry->node);
    if (has_node && !gs_trip_find_twin(trip, trip->from, entry->node, &entry->twin))
        entry->twin = entry->node;
    return gs_trip_has_stopped(trip) ? GS_NO_ROOM : has_node ? GS_ENTERED : GS_OFF_LATTICE;
}

double gs_question_cap(const gs_question *question, double cost) {
    const gs_flow_query *query = question->query;
    if (!query->has_max_cost || cost <= query->max_cost)
        return cost;
    return cost <= query->max_cost * MAX_COST_LEEWAY ? query->max_cost : INFINITY;
}
