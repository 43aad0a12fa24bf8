/* Reads a flow's costs tile by tile. */
#include "core/flow/question.h"

/* Tiles in a row whose nodes are in one block. */
typedef struct stretch {
    int32_t count;
    gs_cell first; /* its block is NULL if the wave has not reached it, or there is none */
} stretch;

static stretch stretch_from(const gs_flow *flow, gs_tile tile, int32_t end) {
    gs_tile node = gs_node_of_tile(&flow->graph, tile);
    if (node.x < 0 || node.y < 0)
        return (stretch){.count = 1};
    int32_t after = GS_BLOCK_PITCH - 1 - node.x % GS_BLOCK_PITCH;
    return (stretch){gs_min((after >> flow->graph.footprint.split_x) + 1, end - tile.x),
                     gs_wave_cell(&flow->shared->wave, node)};
}

/* The question is known to be covered on this tile, so a price within its limit is final. */
static double cost_in(const gs_question *question, const gs_flow *flow, stretch s, int32_t i) {
    gs_price price = s.first.block
                         ? gs_block_price(&flow->shared->wave, s.first.block,
                                          s.first.index + (i << flow->graph.footprint.split_x))
                         : GS_NO_PRICE;
    return price > question->limit ? INFINITY
                                   : gs_question_cap(question, gs_graph_cost(&flow->graph, price));
}

/* Not metered: what it takes depends on how far the flow reaches, and is less than the reading. */
static bool knows_row(const gs_question *question, const gs_flow *flow, gs_rect rect, int32_t y) {
    for (int32_t x = 0; x < rect.width && !gs_question_is_covered(question, flow); x++)
        if (!gs_question_knows_tile(question, flow, (gs_tile){rect.x + x, y}))
            return false;
    return true;
}

static gs_status read_costs(gs_question *question, const gs_flow *flow, float *costs) {
    gs_rect rect = question->query->rect;
    if (!costs || !rect.width)
        return GS_ERROR_ARGUMENT;
    for (gs_tile tile = {0, rect.y}; tile.y < rect.y + rect.height; tile.y++) {
        if (!gs_trip_spend(&question->trip, (uint64_t)rect.width))
            break;
        if (!knows_row(question, flow, rect, tile.y))
            return GS_ERROR_ARGUMENT;
        for (tile.x = rect.x; tile.x < rect.x + rect.width;) {
            stretch s = stretch_from(flow, tile, rect.x + rect.width);
            for (int32_t i = 0; i < s.count; i++)
                *costs++ = (float)cost_in(question, flow, s, i);
            tile.x += s.count;
        }
    }
    return GS_OK;
}

gs_status gs_flow_read_costs(const gs_flow *flow, const gs_flow_query *query, float *costs) {
    gs_question question;
    gs_status status = gs_question_open_on(&question, flow, query);
    return status == GS_OK ? gs_question_close(&question, read_costs(&question, flow, costs))
                           : status;
}

/* Holds every tile that may be within `max_cost`: no tile costs less than 1. */
static gs_rect tiles_in_reach(const gs_question *question, const gs_flow *flow) {
    const gs_flow_query *query = question->query;
    const gs_map *map = flow->map;
    gs_rect wanted = query->rect.width ? query->rect : gs_map_bounds(map);
    if (!query->has_max_cost)
        return wanted;
    gs_rect nodes = flow->seeds.bounds;
    gs_tile low = gs_tile_holding(gs_graph_point(&flow->graph, (gs_tile){nodes.x, nodes.y}));
    gs_tile high = gs_tile_holding(
        gs_graph_point(&flow->graph, (gs_tile){nodes.x + nodes.width, nodes.y + nodes.height}));
    int32_t across = (int32_t)fmin(query->max_cost / map->def.tile_size.x, GS_MAX_SIDE) + 2;
    int32_t down = (int32_t)fmin(query->max_cost / map->def.tile_size.y, GS_MAX_SIDE) + 2;
    return gs_rect_intersection(wanted, (gs_rect){low.x - across, low.y - down,
                                                  high.x - low.x + 2 * across + 1,
                                                  high.y - low.y + 2 * down + 1});
}

static bool visit_row(const gs_question *question, const gs_flow *flow, gs_tile tile, int32_t end,
                      gs_cost_visitor *visit, void *context) {
    while (tile.x < end) {
        stretch s = stretch_from(flow, tile, end);
        for (int32_t i = 0; s.first.block && i < s.count; i++) {
            double cost = cost_in(question, flow, s, i);
            if (!isinf(cost) && !visit(context, (gs_tile){tile.x + i, tile.y}, cost))
                return false;
        }
        tile.x += s.count;
    }
    return true;
}

static gs_status visit_tiles(gs_question *question, const gs_flow *flow, gs_cost_visitor *visit,
                             void *context) {
    gs_rect rect = tiles_in_reach(question, flow);
    if (!visit)
        return GS_ERROR_ARGUMENT;
    for (int32_t y = rect.y; rect.width > 0 && y < rect.y + rect.height; y++) {
        if (!knows_row(question, flow, rect, y))
            return GS_ERROR_ARGUMENT;
        if (!gs_trip_spend(&question->trip, (uint64_t)rect.width / 4 + 1) ||
            !visit_row(question, flow, (gs_tile){rect.x, y}, rect.x + rect.width, visit, context))
            break;
    }
    return GS_OK;
}

gs_status gs_flow_visit(const gs_flow *flow, const gs_flow_query *query, gs_cost_visitor *visit,
                        void *context) {
    gs_question question;
    gs_status status = gs_question_open_on(&question, flow, query);
    return status == GS_OK
               ? gs_question_close(&question, visit_tiles(&question, flow, visit, context))
               : status;
}
