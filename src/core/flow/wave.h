/* The prices of the cheapest ways from some seeds, spread outward a block at a time.
 *
 * A block waits in the queue under the lowest price that has changed in it. Visiting it settles all
 * its nodes at once, and passes its rim to its neighbours. No later visit can give a node a price
 * below the first in the queue, the horizon, so prices below that are final. Only blocks that the
 * wave has reached exist, and they are found by hashing: the map's size plays no part. */
#ifndef GS_CORE_WAVE_H
#define GS_CORE_WAVE_H

#include <gridsweep/rays.h>

#include "core/flow/kernel.h"

typedef struct gs_block {
    gs_tile place;  /* in blocks */
    gs_price waits; /* its key in the queue, or GS_NO_PRICE */
    uint8_t entry;  /* the gs_block_side that `waits` came through */
    bool has_moves; /* since its prices were last settled */
    _Alignas(GS_PRICES_ALIGNMENT) gs_move_set moves[GS_BLOCK_NODES];
    /* Its prices follow. A node on the rim has a copy in each block that it is in. */
} gs_block;

typedef struct gs_block_slot {
    uint32_t place;
    gs_block *block; /* NULL if the slot is free */
} gs_block_slot;

typedef struct gs_waiting {
    gs_price key;
    gs_block *block; /* if it waits under another key, this entry is out of date */
} gs_waiting;

typedef struct gs_wave {
    bool is_wide;
    size_t count; /* of blocks */
    char **chunks;
    size_t chunk_room;
    gs_block_slot *slots;
    int slot_bits;
    gs_waiting *queue; /* a heap whose first entry is never out of date */
    size_t queue_count, queue_room;
    size_t bytes;
    gs_allocator allocator;
} gs_wave;

/* In blocks.c. Those that return false or NULL are out of memory. */

void gs_wave_init(gs_wave *wave, const gs_allocator *allocator, bool is_wide);
void gs_wave_clear(gs_wave *wave);

/* In the order in which they were added. */
gs_block *gs_wave_block_at(const gs_wave *wave, size_t index);

/* Adds a block that is not there yet. Its prices are the caller's to write. */
gs_block *gs_wave_add_block(gs_wave *wave, gs_tile place);

/* Has the block visited no later than at `key`. */
bool gs_wave_enqueue(gs_wave *wave, gs_block *block, gs_price key, gs_block_side entry);
gs_block *gs_wave_dequeue(gs_wave *wave);

static inline gs_price gs_wave_horizon(const gs_wave *wave) {
    return wave->queue_count ? wave->queue[0].key : GS_NO_PRICE;
}

static inline uint32_t gs_packed_place(gs_tile place) {
    return (uint32_t)place.y << 16 | (uint32_t)place.x;
}

/* That of the block, or else the free one that it would take. */
static inline gs_block_slot *gs_wave_slot(const gs_wave *wave, gs_tile place) {
    uint32_t packed = gs_packed_place(place), mask = (1U << wave->slot_bits) - 1;
    uint32_t i = (uint32_t)(packed * 0x9e3779b97f4a7c15U >> (64 - wave->slot_bits));
    while (wave->slots[i].place != packed && wave->slots[i].block)
        i = (i + 1) & mask;
    return &wave->slots[i];
}

/* NULL if the wave has not reached it. */
static inline gs_block *gs_wave_block(const gs_wave *wave, gs_tile place) {
    return wave->count ? gs_wave_slot(wave, place)->block : NULL;
}

static inline void *gs_block_prices(const gs_block *block) {
    return (void *)(block + 1);
}

static inline gs_price gs_block_price(const gs_wave *wave, const gs_block *block, int cell) {
    if (wave->is_wide) {
        uint64_t wide = ((const uint64_t *)gs_block_prices(block))[cell];
        return wide == GS_WIDE_NONE ? GS_NO_PRICE : wide;
    }
    uint32_t narrow = ((const uint32_t *)gs_block_prices(block))[cell];
    return narrow == GS_NARROW_NONE ? GS_NO_PRICE : narrow;
}

static inline void gs_block_set_price(const gs_wave *wave, gs_block *block, int cell,
                                      gs_price price) {
    if (wave->is_wide)
        ((uint64_t *)gs_block_prices(block))[cell] = price < GS_WIDE_NONE ? price : GS_WIDE_NONE;
    else
        ((uint32_t *)gs_block_prices(block))[cell] =
            price < GS_NARROW_NONE ? (uint32_t)price : GS_NARROW_NONE;
}

static inline gs_tile gs_block_node(const gs_block *block, int cell) {
    return (gs_tile){block->place.x * GS_BLOCK_PITCH + (cell & GS_BLOCK_PITCH),
                     block->place.y * GS_BLOCK_PITCH + (int)((unsigned)cell / GS_BLOCK_SIDE)};
}

/* One copy of a node. */
typedef struct gs_cell {
    gs_block *block; /* NULL if the wave has not reached it */
    int index;
} gs_cell;

/* The copy of a node, which is not negative, that is not on its block's right or bottom rim. */
static inline gs_cell gs_wave_cell(const gs_wave *wave, gs_tile node) {
    uint32_t x = (uint32_t)node.x, y = (uint32_t)node.y;
    gs_tile place = {(int32_t)(x / GS_BLOCK_PITCH), (int32_t)(y / GS_BLOCK_PITCH)};
    return (gs_cell){gs_wave_block(wave, place),
                     (int)(y % GS_BLOCK_PITCH * GS_BLOCK_SIDE + x % GS_BLOCK_PITCH)};
}

/* Lists the copies of a node that exist, and returns how many. */
int gs_wave_cells(const gs_wave *wave, gs_tile node, gs_cell cells[4]);

/* The price so far of a node, which is not negative. */
static inline gs_price gs_wave_price(const gs_wave *wave, gs_tile node) {
    gs_cell cell = gs_wave_cell(wave, node);
    return cell.block ? gs_block_price(wave, cell.block, cell.index) : GS_NO_PRICE;
}

/* In wave.c. Those that return false or NULL are out of memory, or their meter has stopped. */

/* What a wave is spread with. */
typedef struct gs_spreader {
    gs_wave *wave;
    const gs_graph *graph;
    gs_simd simd;
    gs_meter *meter;
    uint64_t work;
    /* If not NULL, blocks wait under their prices plus this, which is never above the price of the
     * rest of the way. Then only the cheapest way to where that leads becomes final. */
    gs_price (*estimate)(void *context, gs_tile node);
    void *context;
} gs_spreader;

/* Whether even single steps are too dear for narrow prices. */
bool gs_graph_needs_wide_prices(const gs_graph *graph);

/* Offers a price to an open node. */
bool gs_wave_seed(gs_spreader *spreader, gs_tile node, gs_price price);

/* Visits the first block in the queue, which is not empty, and returns it. Blocks may move. */
gs_block *gs_wave_advance(gs_spreader *spreader);

bool gs_wave_find_moves(gs_spreader *spreader, gs_block *block);

/* Fills the spreader's wave, which is empty and no narrower, with the prices of `from` that are
 * below `limit`. Unless that is GS_NO_PRICE, it is at most the horizon, and becomes the new one. */
bool gs_wave_copy(gs_spreader *spreader, const gs_wave *from, gs_price limit);

/* GS_NO_PRICE if an edit has left the block with no way. */
gs_price gs_block_lowest(const gs_wave *wave, const gs_block *block);

#endif
