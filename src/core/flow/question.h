/* A flow's query as a trip in grid mode, so that its units and goals meet the lattice exactly where
 * those of a path do. */
#ifndef GS_CORE_QUESTION_H
#define GS_CORE_QUESTION_H

#include "core/flow/flow.h"

/* It points into itself, so it must not move. */
typedef struct gs_question {
    const gs_flow_query *query;
    gs_path_query as_path;
    gs_filter plain; /* without `ignore` */
    gs_trip trip;
    gs_destination destination;
    bool is_building;
    gs_price limit; /* once it looks at a flow: the highest within `max_cost` */
} gs_question;

gs_path_query gs_flow_as_path(const gs_flow_query *query);

/* Checks the query. Unless it fails, the question must be closed. */
gs_status gs_question_open(gs_question *question, const gs_map *map, const gs_flow_query *query,
                           const gs_allocator *scratch);
/* Returns GS_ERROR_STOPPED if the meter has stopped, and otherwise `status`. */
gs_status gs_question_close(gs_question *question, gs_status status);

/* From now on the trip is on the flow's graph. The rest needs this call. */
void gs_question_look_at(gs_question *question, const gs_flow *flow);

/* Both, for reading a flow that must be the one that the query asks for. */
gs_status gs_question_open_on(gs_question *question, const gs_flow *flow,
                              const gs_flow_query *query);

/* How a unit gets onto the lattice. */
typedef struct gs_entry {
    gs_tile node;
    gs_tile twin;       /* see gs_trip_find_twin; `node` again if there is none */
    gs_point free_spot; /* its own place, unless that is in a wall */
    gs_point start;     /* where its cost is counted from */
} gs_entry;

typedef enum gs_entering {
    GS_NO_ROOM, /* it has no free spot either */
    GS_OFF_LATTICE,
    GS_ENTERED
} gs_entering;

gs_entering gs_question_enter(gs_question *question, const gs_flow *flow, gs_point from,
                              gs_entry *entry);

/* The node on which a body stands for a tile. It may be outside the lattice. */
static inline gs_tile gs_node_of_tile(const gs_graph *graph, gs_tile tile) {
    gs_point centre = {tile.x * GS_ONE + GS_ONE / 2, tile.y * GS_ONE + GS_ONE / 2};
    return gs_graph_node_before(
        graph, (gs_point){centre.x + graph->spacing.x / 2, centre.y + graph->spacing.y / 2});
}

/* Whether the flow reaches far enough for every question about places within `max_cost`. */
static inline bool gs_question_is_covered(const gs_question *question, const gs_flow *flow) {
    return gs_wave_horizon(&flow->shared->wave) > question->limit;
}

/* Whether the flow, so far, has the price of an open node or knows that it is too high. */
static inline bool gs_question_knows(const gs_question *question, const gs_flow *flow,
                                     gs_tile node) {
    return gs_question_is_covered(question, flow) || gs_flow_price_at(flow, node) != GS_NO_PRICE;
}

static inline bool gs_question_knows_entry(const gs_question *question, const gs_flow *flow,
                                           const gs_entry *entry) {
    return gs_question_knows(question, flow, entry->node) &&
           gs_question_knows(question, flow, entry->twin);
}

/* The same for any tile, but it may say false of one whose node is closed. */
static inline bool gs_question_knows_tile(const gs_question *question, const gs_flow *flow,
                                          gs_tile tile) {
    return gs_rect_contains(flow->known_tiles, tile.x, tile.y) ||
           gs_question_knows(question, flow, gs_node_of_tile(&flow->graph, tile));
}

/* `cost` as it is answered: INFINITY if it is beyond `max_cost` by more than prices can be off. */
double gs_question_cap(const gs_question *question, double cost);

#endif
