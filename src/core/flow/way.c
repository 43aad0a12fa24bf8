/* Follows a flow from node to node. */
#include "core/flow/flow.h"
#include "core/flow/moves.h"
#include "core/invariant.h"

enum {
    STEER_TILES = 4,
    MAX_STEER_NODES = 16
};

/* Where several ways are equal, taking straight and diagonal steps by turns keeps between them,
 * which is nearer to the line that a unit would like to take than either. */
static gs_move_set favourites(gs_move_set moves, size_t step) {
    gs_move_set favoured = moves & (step % 2 ? GS_STRAIGHT_MOVES : GS_DIAGONAL_MOVES);
    return favoured ? favoured : moves;
}

/* A node on a rim has some of its moves in each copy. `*cell` becomes one that has the result. */
static gs_move_set choose_among(const gs_cell *cells, int count, size_t step, gs_cell *cell) {
    gs_move_set moves = 0;
    for (int i = 0; i < count; i++)
        moves |= gs_cell_moves(cells[i]);
    moves = favourites(moves, step);
    moves &= (gs_move_set)-moves;
    for (int i = 0; i < count; i++)
        if (gs_cell_moves(cells[i]) & moves)
            *cell = cells[i];
    return moves;
}

/* -1 or 1 on the rim at that end of an axis, else 0. */
static int rim_along(int place) {
    return (place == GS_BLOCK_PITCH) - (place == 0);
}

static gs_move_set choose_moves(const gs_wave *wave, gs_tile node, size_t step, gs_cell *cell) {
    gs_tile rim = {rim_along(cell->index & GS_BLOCK_PITCH), rim_along(cell->index / GS_BLOCK_SIDE)};
    if (!(rim.x | rim.y))
        return favourites(gs_cell_moves(*cell), step);
    gs_cell cells[4];
    if ((rim.x && rim.y) || !node.x || !node.y)
        return choose_among(cells, gs_wave_cells(wave, node, cells), step, cell);
    gs_tile place = cell->block->place;
    cells[0] = *cell;
    cells[1] = (gs_cell){gs_wave_block(wave, (gs_tile){place.x + rim.x, place.y + rim.y}),
                         cell->index - (rim.y * GS_BLOCK_SIDE + rim.x) * GS_BLOCK_PITCH};
    GS_ASSERT(cells[1].block); /* as the node's price is final */
    return choose_among(cells, cells[1].block ? 2 : 1, step, cell);
}

size_t gs_flow_way(const gs_flow *flow, gs_tile node, gs_tile *nodes, size_t most) {
    GS_ASSERT(flow->shared->has_moves && gs_flow_price_at(flow, node) != GS_NO_PRICE);
    const gs_wave *wave = &flow->shared->wave;
    gs_cell cell = gs_wave_cell(wave, node);
    size_t count = 0;
    for (; count < most && cell.block; count++) {
        gs_move_set moves = choose_moves(wave, node, count, &cell);
        if (!moves)
            break;
        gs_tile offset = gs_first_move(moves);
        cell.index += offset.y * GS_BLOCK_SIDE + offset.x;
        node = (gs_tile){node.x + offset.x, node.y + offset.y};
        nodes[count] = node;
    }
    return count;
}

gs_point gs_flow_end(const gs_flow *flow, gs_tile node) {
    int32_t goal = gs_graph_goal(&flow->graph, gs_flow_price_at(flow, node));
    const gs_seed_run *run = gs_seeds_run_of(&flow->seeds, goal, node);
    return run->length == 1 ? run->end : gs_graph_point(&flow->graph, node);
}

/* Of the four nodes round `at`, the nearest that has a price. */
static gs_price nearest_priced(const gs_flow *flow, gs_point at, gs_tile *node) {
    const gs_graph *graph = &flow->graph;
    gs_tile nearest = gs_graph_node_before(
        graph, (gs_point){at.x + graph->spacing.x / 2, at.y + graph->spacing.y / 2});
    gs_point point = gs_graph_point(graph, nearest);
    gs_tile toward = {gs_sign((int64_t)at.x - point.x), gs_sign((int64_t)at.y - point.y)};
    *node = nearest;
    gs_price price = gs_flow_price_at(flow, nearest);
    if (price != GS_NO_PRICE)
        return price;
    /* An open node with no way must not borrow one from beyond a wall's corner. */
    if (gs_node_is_open(&graph->map->layers[graph->layer], graph->footprint, nearest))
        return GS_NO_PRICE;
    for (int i = 1; i < 4 && price == GS_NO_PRICE; i++) {
        *node = (gs_tile){nearest.x + toward.x * (i & 1), nearest.y + toward.y * (i >> 1)};
        price = gs_flow_price_at(flow, *node);
    }
    return price;
}

/* How far along `nodes` to aim. Past the nodes that surround the unit, or it might be sent to and
 * fro between them; then on for as long as the way keeps its heading, so that no turn is cut. */
static size_t steer_ahead(const gs_graph *graph, gs_point at, const gs_tile *nodes, size_t last,
                          bool way_ends) {
    gs_tile corner = gs_graph_node_before(graph, at);
    gs_rect around = {corner.x, corner.y, 2, 2};
    if (way_ends && gs_rect_contains(around, nodes[last].x, nodes[last].y))
        return last;
    size_t ahead = 1;
    while (ahead < last && gs_rect_contains(around, nodes[ahead].x, nodes[ahead].y) &&
           gs_rect_contains(around, nodes[ahead + 1].x, nodes[ahead + 1].y))
        ahead++;
    gs_tile first = {nodes[1].x - nodes[0].x, nodes[1].y - nodes[0].y};
    for (; !graph->has_costs && ahead < last; ahead++) {
        gs_tile step = {nodes[ahead + 1].x - nodes[ahead].x, nodes[ahead + 1].y - nodes[ahead].y};
        if (step.x * first.x + step.y * first.y <= 0)
            break;
    }
    return ahead;
}

gs_heading gs_flow_steer(const gs_flow *flow, gs_point at) {
    gs_heading none = {INFINITY, -1, at};
    if (!flow || !flow->shared->has_moves || !gs_point_in_range(at))
        return none;
    const gs_graph *graph = &flow->graph;
    gs_tile nodes[MAX_STEER_NODES + 1];
    gs_price price = nearest_priced(flow, at, &nodes[0]);
    if (price == GS_NO_PRICE)
        return none;
    size_t most = (size_t)gs_min(STEER_TILES << graph->footprint.split_x, MAX_STEER_NODES);
    size_t count = gs_flow_way(flow, nodes[0], nodes + 1, most);
    size_t ahead = count ? steer_ahead(graph, at, nodes, count, count < most) : 0;
    bool ends = ahead == count && count < most;
    gs_point next = ends ? gs_flow_end(flow, nodes[ahead]) : gs_graph_point(graph, nodes[ahead]);
    return (gs_heading){gs_graph_cost(graph, price), gs_graph_goal(graph, price), next};
}
