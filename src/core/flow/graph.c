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

/* The rows of a page from row `y` on; NULL beyond the map. */
static const uint64_t *rows_from(const gs_layer *layer, int32_t column, int32_t y) {
    if (column >= layer->pages.width || y >> GS_PAGE_BITS >= layer->pages.height)
        return NULL;
    return gs_layer_page_at(layer, column * GS_PAGE_SIDE, y)->rows + (y & GS_PAGE_MASK);
}

/* As gs_layer_bits, for `count` rows. Only the first `width` bits are certain. */
static void read_words(const gs_layer *layer, gs_tile first, int32_t width, int32_t count,
                       uint64_t *words) {
    int32_t column = first.x >> GS_PAGE_BITS, shift = first.x & GS_PAGE_MASK;
    memset(words, 0, (size_t)count * sizeof *words);
    for (int32_t y = first.y, rows; count > 0; y += rows, words += rows, count -= rows) {
        rows = gs_min(count, GS_PAGE_SIDE - (y & GS_PAGE_MASK));
        const uint64_t *left = rows_from(layer, column, y);
        for (int32_t i = 0; i < rows; i++)
            words[i] |= (left ? left[i] : UINT64_MAX) >> shift;
        if (shift + width <= GS_PAGE_SIDE)
            continue;
        const uint64_t *right = rows_from(layer, column + 1, y);
        for (int32_t i = 0; i < rows; i++)
            words[i] |= (right ? right[i] : UINT64_MAX) << (GS_PAGE_SIDE - shift);
    }
}

/* Closes each node that has a blocking tile among the `span` from its own on, in any of `height`
 * rows. They fit a word. */
static void close_under(const gs_layer *layer, gs_tile first, int32_t span, int32_t height,
                        uint16_t open[GS_BLOCK_SIDE]) {
    uint64_t words[GS_BLOCK_SIDE + GS_MAX_BODY];
    int32_t count = GS_BLOCK_PITCH + height;
    read_words(layer, first, GS_BLOCK_PITCH + span, count, words);
    for (int32_t done = 1; done < span; done *= 2)
        for (int32_t y = 0; y < count; y++)
            words[y] |= words[y] >> gs_min(done, span - done);
    for (int32_t done = 1; done < height; done *= 2) {
        int32_t down = gs_min(done, height - done);
        for (int32_t y = 0; y + down < count; y++)
            words[y] |= words[y + down];
    }
    for (int32_t y = 0; y < GS_BLOCK_SIDE && y < count; y++)
        open[y] &= (uint16_t)~words[y];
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
    const int32_t most = GS_PAGE_SIDE - GS_BLOCK_PITCH;
    memset(open, 0xff, GS_BLOCK_SIDE * sizeof *open);
    for (int32_t x = 0; x < footprint.width; x += most)
        close_under(layer, (gs_tile){nodes.x + x, nodes.y}, gs_min(footprint.width - x, most),
                    footprint.height, open);
    return (uint64_t)((GS_BLOCK_PITCH + footprint.height) * (footprint.width / 16 + 1)) * ROW_WORK;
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

/* A page's costs; NULL where all are 1, as they are beyond the map. */
static const uint8_t *costs_of_page(const gs_graph *graph, int32_t column, int32_t y) {
    if (!gs_map_contains(graph->map, column * GS_PAGE_SIDE, y))
        return NULL;
    const gs_cost_page *page = gs_cost_page_at(graph->map, graph->layer, column, y >> GS_PAGE_BITS);
    return page ? page->costs : NULL;
}

/* Copies GS_PLOT_MARGIN costs of each row, from a tile on, to column `x` of the plot. They are in
 * one column of pages. */
static void copy_strip(const gs_graph *graph, gs_tile first, int32_t rows, gs_plot *plot,
                       int32_t x) {
    uint8_t *to = plot->costs + GS_PLOT_MARGIN + x;
    const uint8_t *costs = NULL;
    for (int32_t y = first.y; y < first.y + rows; y++, to += GS_PLOT_STRIDE) {
        if (y == first.y || !(y & GS_PAGE_MASK))
            costs = costs_of_page(graph, first.x >> GS_PAGE_BITS, y);
        if (costs)
            memcpy(to, costs + gs_page_cell(first.x, y), GS_PLOT_MARGIN);
        else
            memset(to, 1, GS_PLOT_MARGIN);
    }
}

/* Where several cells share a tile, the tiles' costs are spread out, from the far end. */
static void spread_costs(const gs_graph *graph, gs_rect nodes, gs_rect tiles, gs_plot *plot) {
    int32_t columns[GS_PLOT_CELLS];
    for (int32_t x = 0; x < GS_PLOT_CELLS; x++)
        columns[x] = cell_tile(graph->origin.x, graph->spacing.x, nodes.x + x) - tiles.x;
    for (int32_t y = GS_BLOCK_SIDE; y >= 0; y--) {
        int32_t row = cell_tile(graph->origin.y, graph->spacing.y, nodes.y + y) - tiles.y;
        const uint8_t *from = gs_plot_row(plot, row);
        uint8_t *to = plot->costs + GS_PLOT_MARGIN + y * GS_PLOT_STRIDE;
        for (int32_t x = GS_BLOCK_SIDE; x >= 0; x--)
            to[x] = from[columns[x]];
    }
}

/* Two strips cover the 17 columns: they meet at a page's edge, or else overlap. */
static void read_costs(const gs_graph *graph, gs_rect nodes, gs_rect tiles, gs_plot *plot) {
    int32_t in_page = GS_PAGE_SIDE - (tiles.x & GS_PAGE_MASK);
    int32_t first = gs_min(in_page - GS_PLOT_MARGIN, 0);
    int32_t second = in_page < GS_PLOT_CELLS ? in_page : 1;
    copy_strip(graph, (gs_tile){tiles.x + first, tiles.y}, tiles.height, plot, first);
    copy_strip(graph, (gs_tile){tiles.x + second, tiles.y}, tiles.height, plot, second);
    if (graph->footprint.split_x || graph->footprint.split_y)
        spread_costs(graph, nodes, tiles, plot);
}

uint64_t gs_graph_read(const gs_graph *graph, gs_tile block, gs_plot *plot) {
    gs_rect nodes = nodes_of(block), tiles = cell_tiles(graph, nodes);
    plot->squeezes = graph->footprint.squeezes;
    plot->between_columns = !(graph->origin.x & (graph->spacing.x - 1));
    plot->between_rows = !(graph->origin.y & (graph->spacing.y - 1));
    plot->steps = graph->steps;
    plot->even_cost = even_cost_of_pages(graph, tiles);
    if (!plot->even_cost)
        read_costs(graph, nodes, tiles, plot);
    return READ_WORK + read_open(graph, nodes, plot->open);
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
