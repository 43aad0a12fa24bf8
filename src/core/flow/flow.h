/* The inside of a flow, and how to read it node by node. */
#ifndef GS_CORE_FLOW_H
#define GS_CORE_FLOW_H

#include <gridsweep/flow.h>

#include <stdatomic.h>

#include "core/flow/seeds.h"
#include "core/flow/wave.h"

/* The prices depend only on the graph and the seeds, so flows on different maps may share them. */
typedef struct gs_shared_wave {
    gs_wave wave;
    bool has_moves; /* in every block */
    atomic_size_t references;
} gs_shared_wave;

struct gs_flow {
    const gs_map *map;
    const gs_map *flat; /* the map without what is ignored; NULL if that is the map itself */
    gs_graph graph;
    gs_seeds seeds;
    gs_shared_wave *shared;
    gs_rect known_tiles; /* each has a final price, or its node is closed */
    gs_allocator allocator;
    atomic_size_t references;
    size_t identity_length;
    uint64_t identity[]; /* see identity.h */
};

/* GS_NO_PRICE if the node, which may be anywhere, is closed, has no way, or is not final. */
static inline gs_price gs_flow_price_at(const gs_flow *flow, gs_tile node) {
    if ((uint32_t)node.x >= (uint32_t)flow->graph.size.x ||
        (uint32_t)node.y >= (uint32_t)flow->graph.size.y)
        return GS_NO_PRICE;
    gs_price price = gs_wave_price(&flow->shared->wave, node);
    return price < gs_wave_horizon(&flow->shared->wave) ? price : GS_NO_PRICE;
}

/* Whether the node's price, or that it has none, is final. */
static inline bool gs_flow_knows(const gs_flow *flow, gs_tile node) {
    return !flow->shared->wave.queue_count || gs_flow_price_at(flow, node) != GS_NO_PRICE;
}

/* The price as a cost, or INFINITY. */
static inline double gs_flow_cost_at(const gs_flow *flow, gs_tile node) {
    gs_price price = gs_flow_price_at(flow, node);
    return price == GS_NO_PRICE ? INFINITY : gs_graph_cost(&flow->graph, price);
}

/* Lists the nodes that follow one with a price, on a cheapest way, and returns how many: fewer than
 * `most` only if the way ends. The flow is not one of `costs_only`. */
size_t gs_flow_way(const gs_flow *flow, gs_tile node, gs_tile *nodes, size_t most);

/* For a node where a way ends: the place, one clear leg from it, at which a unit has arrived. */
gs_point gs_flow_end(const gs_flow *flow, gs_tile node);

#endif
