#include "core/flow/graph.h"

#include <gridsweep/body.h>

#include <string.h>

#include "core/map/costs.h"
#include "core/path/round.h"

enum {
    /* Finer steps would leave too little of 32 bits for long ways, and larger ones too little of
     * 64 for the longest maze. Each bit for goals comes out of the fineness, down to a floor. */
    FINE_STEP = 2048,
    COARSE_STEP = 408,
    MAX_STEP = 1 << 18,
    CLOSE_TRIES = 4096,
    READ_WORK = 64,
    ROW_WORK = 2
};

/* Relative errors of a step's length. Tiles whose sides have a simple ratio soon meet the first. */
#define CLOSE_ERROR 2e-6
#define TOLERABLE_ERROR 1e-5

typedef struct whole_steps {
    uint32_t shorter, longer, diagonal;
} whole_steps;

static double rounding_error(double value) {
    return fabs((double)(int32_t)(value + 0.5) - value) / value;
}

/* Whole numbers in nearly the proportions of the steps. `ratio` is at least 1. */
static whole_steps find_whole_steps(double ratio, int32_t least, gs_meter *meter) {
    ratio = fmin(ratio, MAX_STEP);
    double diagonal = sqrt(1 + ratio * ratio), best_error = INFINITY;
    int32_t last = (int32_t)(MAX_STEP / ratio), first = gs_max((int32_t)(least / ratio), 1);
    int32_t best = first, step = first;
    for (; step <= last; step++) {
        double longer_error = rounding_error(step * ratio);
        double diagonal_error = rounding_error(step * diagonal);
        double error = longer_error > diagonal_error ? longer_error : diagonal_error;
        if (error < best_error) {
            best_error = error;
            best = step;
        }
        if (best_error <= (step - first < CLOSE_TRIES ? CLOSE_ERROR : TOLERABLE_ERROR))
            break;
    }
    gs_meter_add(meter, 4 * (uint64_t)(step - first));
    return (whole_steps){(uint32_t)best, (uint32_t)(best * ratio + 0.5),
                         (uint32_t)(best * diagonal + 0.5)};
}

static void set_prices(gs_graph *graph, gs_meter *meter) {
    gs_vec2 size = {graph->map->step.x * graph->spacing.x, graph->map->step.y * graph->spacing.y};
    graph->step_length = fmin(size.x, size.y);
    int bits = graph->goal_bits;
    whole_steps steps = find_whole_steps(fmax(size.x, size.y) / graph->step_length,
                                         gs_max(FINE_STEP >> bits, COARSE_STEP), meter);
    graph->step_price = 2.0 * steps.shorter;
    graph->steps = (gs_step_prices){(size.x < size.y ? steps.shorter : steps.longer) << bits,
                                    (size.x < size.y ? steps.longer : steps.shorter) << bits,
                                    steps.diagonal << bits};
}

void gs_graph_init(gs_graph *graph, const gs_map *map, int layer, gs_footprint footprint,
                   bool ignore_costs, size_t goal_count, gs_meter *meter) {
    *graph = (gs_graph){.map = map,
                        .layer = layer,
                        .has_costs = !ignore_costs && gs_layer_has_costs(map, layer),
                        .footprint = footprint,
                        .origin = gs_node_point(footprint, (gs_tile){0, 0}),
                        .spacing = gs_node_spacing(footprint),
                        .size = gs_lattice_size(map, footprint)};
    while ((size_t)1 << graph->goal_bits < goal_count)
        graph->goal_bits++;
    set_prices(graph, meter);
}

gs_price gs_graph_price(const gs_graph *graph, double cost) {
    double most = (double)((uint64_t)1 << (63 - graph->goal_bits));
    double price = fmin(cost / graph->step_length * graph->step_price + 0.5, most);
    return (gs_price)price << graph->goal_bits;
}

static gs_rect nodes_of(gs_tile block) {
    return (gs_rect){block.x * GS_BLOCK_PITCH, block.y * GS_BLOCK_PITCH, GS_BLOCK_SIDE,
                     GS_BLOCK_SIDE};
}

/* Bit n of the low 16 tells whether any of `width` tiles blocks, from tile (x + n, y) on. */
static uint64_t closed_along(const gs_layer *layer, int32_t x, int32_t y, int32_t width) {
    const int32_t most = GS_PAGE_SIDE - GS_BLOCK_PITCH;
    uint64_t closed = 0;
    for (; width > 0; width -= most, x += most) {
        uint64_t bits = gs_layer_bits(layer, x, y);
        int32_t span = gs_min(width, most);
        for (int32_t done = 1; done < span; done *= 2)
            bits |= bits >> gs_min(done, span - done);
        closed |= bits;
    }
    return closed;
}

static uint64_t read_round(const gs_layer *layer, gs_footprint footprint, gs_rect nodes,
                           uint16_t open[GS_BLOCK_SIDE]) {
    uint64_t closed[GS_BLOCK_SIDE];
    uint64_t work = gs_round_read_rows(layer, footprint, nodes, closed);
    for (int32_t y = 0; y < GS_BLOCK_SIDE; y++)
        open[y] = (uint16_t)~closed[y];
    return work;
}

static uint64_t read_open(const gs_graph *graph, gs_rect nodes, uint16_t open[GS_BLOCK_SIDE]) {
    const gs_layer *layer = &graph->map->layers[graph->layer];
    gs_footprint footprint = graph->footprint;
    if (footprint.kind == GS_FOOTPRINT_ROUND)
        return read_round(layer, footprint, nodes, open);
    uint16_t closed[GS_BLOCK_SIDE + GS_MAX_BODY];
    int32_t count = GS_BLOCK_PITCH + footprint.height;
    for (int32_t y = 0; y < GS_BLOCK_SIDE || y < count; y++)
        closed[y] = (uint16_t)closed_along(layer, nodes.x, nodes.y + y, footprint.width);
    for (int32_t y = 0; y < GS_BLOCK_SIDE; y++)
        open[y] = (uint16_t)~closed[y];
    for (int32_t down = 1; down < footprint.height; down++)
        for (int32_t y = 0; y < GS_BLOCK_SIDE; y++)
            open[y] &= (uint16_t)~closed[y + down];
    return (uint64_t)(count * (footprint.width / 16 + 1)) * ROW_WORK;
}

/* The tile of the cell that holds a node, or ends at it. It may be beyond the map. */
static int32_t cell_tile(int32_t origin, int32_t spacing, int32_t node) {
    return (origin + node * spacing - 1) >> GS_FRACTION_BITS;
}

/* The tiles of a block's cells. They may reach beyond the map. */
static gs_rect cell_tiles(const gs_graph *graph, gs_rect nodes) {
    int32_t x = cell_tile(graph->origin.x, graph->spacing.x, nodes.x);
    int32_t y = cell_tile(graph->origin.y, graph->spacing.y, nodes.y);
    return (gs_rect){x, y,
                     cell_tile(graph->origin.x, graph->spacing.x, nodes.x + GS_BLOCK_SIDE) - x + 1,
                     cell_tile(graph->origin.y, graph->spacing.y, nodes.y + GS_BLOCK_SIDE) - y + 1};
}

static const gs_cost_page *cost_page(const gs_graph *graph, int32_t column, int32_t row) {
    return graph->has_costs ? gs_cost_page_at(graph->map, graph->layer, column, row) : NULL;
}

/* The cost of every tile, if the pages alone tell that there is only one; else 0. */
static uint8_t even_cost_of_pages(const gs_graph *graph, gs_rect tiles) {
    tiles = gs_rect_intersection(tiles, gs_map_bounds(graph->map));
    if (!graph->has_costs || gs_rect_is_empty(tiles))
        return 1;
    uint8_t cost = 0;
    for (gs_parts p = gs_parts_of(tiles); gs_parts_next(&p);) {
        gs_cost_range range = gs_page_cost_range(cost_page(graph, p.column, p.row));
        if (range.lowest != range.highest || (cost && cost != range.lowest))
            return 0;
        cost = range.lowest;
    }
    return cost;
}

/* A row of 64 costs; beyond the map, and where there is no page, they are 1. */
static const uint8_t *cost_row(const gs_graph *graph, int32_t column, int32_t y) {
    static const uint8_t ones[GS_PAGE_SIDE] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    if (!gs_map_contains(graph->map, column * GS_PAGE_SIDE, y))
        return ones;
    const gs_cost_page *page = gs_cost_page_at(graph->map, graph->layer, column, y >> GS_PAGE_BITS);
    return page ? page->costs + gs_page_cell(0, y) : ones;
}

/* Copies 17 tiles' costs, and may write into the margins beside them. */
static void copy_costs(const gs_graph *graph, int32_t x, int32_t y, uint8_t *to) {
    const uint8_t *row = cost_row(graph, x >> GS_PAGE_BITS, y);
    int32_t in_page = GS_PAGE_SIDE - (x & GS_PAGE_MASK);
    if (in_page >= GS_PLOT_CELLS) {
        memcpy(to, row + (x & GS_PAGE_MASK), GS_PLOT_CELLS);
        return;
    }
    memcpy(to + in_page - GS_PLOT_MARGIN, row + GS_PAGE_SIDE - GS_PLOT_MARGIN, GS_PLOT_MARGIN);
    memcpy(to + in_page, cost_row(graph, (x >> GS_PAGE_BITS) + 1, y), GS_PLOT_MARGIN);
}

static void read_costs(const gs_graph *graph, gs_rect nodes, int32_t first_x, gs_plot *plot) {
    for (int32_t y = 0; y < GS_PLOT_CELLS; y++) {
        uint8_t *row = plot->costs + GS_PLOT_MARGIN + y * GS_PLOT_STRIDE;
        copy_costs(graph, first_x, cell_tile(graph->origin.y, graph->spacing.y, nodes.y + y), row);
        /* Where several cells share a tile, the row is spread out from its far end. */
        for (int32_t x = GS_BLOCK_SIDE; graph->footprint.split_x && x > 0; x--)
            row[x] = row[cell_tile(graph->origin.x, graph->spacing.x, nodes.x + x) - first_x];
    }
}

uint64_t gs_graph_read(const gs_graph *graph, gs_tile block, gs_plot *plot) {
    gs_rect nodes = nodes_of(block), tiles = cell_tiles(graph, nodes);
    plot->squeezes = graph->footprint.squeezes;
    plot->between_columns = !(graph->origin.x & (graph->spacing.x - 1));
    plot->between_rows = !(graph->origin.y & (graph->spacing.y - 1));
    plot->steps = graph->steps;
    plot->even_cost = even_cost_of_pages(graph, tiles);
    if (!plot->even_cost)
        read_costs(graph, nodes, tiles.x, plot);
    return READ_WORK + read_open(graph, nodes, plot->open);
}

/* Swaps the two off-diagonal quarters of ever smaller squares. */
static void transpose_bits(const uint16_t from[GS_BLOCK_SIDE], uint16_t to[GS_BLOCK_SIDE]) {
    memcpy(to, from, GS_BLOCK_SIDE * sizeof *to);
    unsigned mask = 0x00ff;
    for (int half = GS_BLOCK_SIDE / 2; half; half /= 2, mask ^= mask << half) {
        for (int y = 0; y < GS_BLOCK_SIDE; y = (y + half + 1) & ~half) {
            unsigned swapped = ((unsigned)to[y] >> half ^ to[y + half]) & mask;
            to[y] ^= (uint16_t)(swapped << half);
            to[y + half] ^= (uint16_t)swapped;
        }
    }
}

void gs_plot_transpose(const gs_plot *plot, gs_plot *transposed) {
    transpose_bits(plot->open, transposed->open);
    transposed->squeezes = plot->squeezes;
    transposed->between_columns = plot->between_rows;
    transposed->between_rows = plot->between_columns;
    transposed->even_cost = plot->even_cost;
    transposed->steps = (gs_step_prices){plot->steps.y, plot->steps.x, plot->steps.diagonal};
    for (int y = 0; !plot->even_cost && y < GS_PLOT_CELLS; y++)
        for (int x = 0; x < GS_PLOT_CELLS; x++)
            transposed->costs[GS_PLOT_MARGIN + x * GS_PLOT_STRIDE + y] = gs_plot_row(plot, y)[x];
}

bool gs_graphs_are_alike(const gs_graph *a, const gs_graph *b) {
    return gs_footprint_equals(a->footprint, b->footprint) &&
           a->map->def.width == b->map->def.width && a->map->def.height == b->map->def.height &&
           a->steps.x == b->steps.x && a->steps.y == b->steps.y &&
           a->steps.diagonal == b->steps.diagonal && a->goal_bits == b->goal_bits;
}

bool gs_graphs_agree(const gs_graph *a, const gs_graph *b) {
    bool have_same_costs = a->has_costs && b->has_costs
                               ? a->layer == b->layer && a->map->costs.rows == b->map->costs.rows
                               : a->has_costs == b->has_costs;
    return have_same_costs &&
           a->map->layers[a->layer].pages.rows == b->map->layers[b->layer].pages.rows;
}

static bool share_pages(const gs_graph *a, const gs_graph *b, gs_rect tiles) {
    tiles = gs_rect_intersection(tiles, gs_map_bounds(a->map));
    if (gs_rect_is_empty(tiles))
        return true;
    for (gs_parts p = gs_parts_of(tiles); gs_parts_next(&p);)
        if (gs_plane_page(&a->map->layers[a->layer].pages, p.column, p.row) !=
                gs_plane_page(&b->map->layers[b->layer].pages, p.column, p.row) ||
            cost_page(a, p.column, p.row) != cost_page(b, p.column, p.row))
            return false;
    return true;
}

static uint8_t cost_in(const gs_plot *plot, int x, int y) {
    return plot->even_cost ? plot->even_cost : gs_plot_row(plot, y)[x];
}

bool gs_graphs_agree_on(const gs_graph *a, const gs_graph *b, gs_tile block, gs_meter *meter) {
    gs_rect nodes = nodes_of(block);
    gs_meter_add(meter, READ_WORK / 4);
    if (share_pages(a, b, gs_lattice_source(a->footprint, nodes)) &&
        (!(a->has_costs || b->has_costs) || share_pages(a, b, cell_tiles(a, nodes))))
        return true;
    gs_plot one, other;
    gs_meter_add(meter, gs_graph_read(a, block, &one) + gs_graph_read(b, block, &other));
    if (memcmp(one.open, other.open, sizeof one.open) != 0)
        return false;
    if (one.even_cost && other.even_cost)
        return one.even_cost == other.even_cost;
    gs_meter_add(meter, GS_BLOCK_NODES);
    for (int y = 0; y < GS_PLOT_CELLS; y++)
        for (int x = 0; x < GS_PLOT_CELLS; x++)
            if (cost_in(&one, x, y) != cost_in(&other, x, y))
                return false;
    return true;
}
