/* A body's lattice with the cost of each step, read a block at a time straight from the map.
 *
 * A block is 16 x 16 nodes, and shares its rim with its neighbours. So every step lies wholly in
 * some block, and whether it is allowed depends on that block's nodes alone. */
#ifndef GS_CORE_GRAPH_H
#define GS_CORE_GRAPH_H

#include <gridsweep/meter.h>

#include "core/path/lattice.h"

enum {
    GS_BLOCK_SIDE = 16,
    GS_BLOCK_PITCH = GS_BLOCK_SIDE - 1, /* from one block to the next, in nodes */
    GS_BLOCK_NODES = GS_BLOCK_SIDE * GS_BLOCK_SIDE
};

/* The cost of a way as a whole number, so that sums are exact and no order of work can change them.
 * Its low bits name the goal that the way leads to: of equal ways, the lowest index wins. */
typedef uint64_t gs_price;
#define GS_NO_PRICE UINT64_MAX

/* Of half a step over ground of cost 1. */
typedef struct gs_step_prices {
    uint32_t x, y, diagonal;
} gs_step_prices;

typedef struct gs_graph {
    const gs_map *map;
    int layer;
    bool has_costs;
    gs_footprint footprint;
    gs_point origin, spacing; /* where node 0,0 is, and how far apart nodes are */
    gs_tile size;             /* in nodes */
    gs_step_prices steps;
    int goal_bits;
    double step_length; /* of the shorter straight step, in world units */
    double step_price;  /* of the same, without the goal's bits */
} gs_graph;

/* `map` must hold no obstacle that the query ignores. */
void gs_graph_init(gs_graph *graph, const gs_map *map, int layer, gs_footprint footprint,
                   bool ignore_costs, size_t goal_count, gs_meter *meter);

static inline double gs_graph_cost(const gs_graph *graph, gs_price price) {
    return (double)(int64_t)(price >> graph->goal_bits) * graph->step_length / graph->step_price;
}

static inline int32_t gs_graph_goal(const gs_graph *graph, gs_price price) {
    return (int32_t)(price & ((1U << graph->goal_bits) - 1));
}

/* The nearest price to a cost that is not negative, with goal 0. It stays below GS_NO_PRICE. */
gs_price gs_graph_price(const gs_graph *graph, double cost);

static inline gs_point gs_graph_point(const gs_graph *graph, gs_tile node) {
    return (gs_point){graph->origin.x + node.x * graph->spacing.x,
                      graph->origin.y + node.y * graph->spacing.y};
}

/* The last node that is not beyond `at` on either axis. It may be outside the lattice. */
static inline gs_tile gs_graph_node_before(const gs_graph *graph, gs_point at) {
    return (gs_tile){(int32_t)(((int64_t)at.x - graph->origin.x) >>
                               (GS_FRACTION_BITS - graph->footprint.split_x)),
                     (int32_t)(((int64_t)at.y - graph->origin.y) >>
                               (GS_FRACTION_BITS - graph->footprint.split_y))};
}

/* A cell is the ground that one node stands in the middle of. Along an axis on which nodes stand on
 * grid lines, there is one cell more, and node n is between cells n and n + 1. */
enum {
    GS_PLOT_CELLS = GS_BLOCK_SIDE + 1,
    GS_PLOT_STRIDE = 32,
    GS_PLOT_MARGIN = 16 /* so that rows can be copied in whole vectors */
};

/* What one block lies on. */
typedef struct gs_plot {
    uint16_t open[GS_BLOCK_SIDE]; /* bit x of open[y] */
    bool squeezes;
    bool between_columns, between_rows; /* nodes stand on those grid lines */
    uint8_t even_cost;                  /* of every cell; or 0, and `costs` has each one's */
    gs_step_prices steps;
    uint8_t costs[GS_PLOT_MARGIN + GS_PLOT_CELLS * GS_PLOT_STRIDE];
} gs_plot;

static inline const uint8_t *gs_plot_row(const gs_plot *plot, int y) {
    return plot->costs + GS_PLOT_MARGIN + y * GS_PLOT_STRIDE;
}

/* `block` counts blocks. Returns the work that it took. */
uint64_t gs_graph_read(const gs_graph *graph, gs_tile block, gs_plot *plot);

/* Whether the graphs have the same nodes and prices wherever their maps have the same tiles. */
bool gs_graphs_are_alike(const gs_graph *a, const gs_graph *b);

/* For graphs that are alike: whether it is known at once that they lie on the same ground, and
 * whether one block does. */
bool gs_graphs_agree(const gs_graph *a, const gs_graph *b);
bool gs_graphs_agree_on(const gs_graph *a, const gs_graph *b, gs_tile block, gs_meter *meter);

#endif
