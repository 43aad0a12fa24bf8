/* A price stands for as long as one of its node's moves is still allowed, is no dearer, and leads
 * to a price that stands. The others are withdrawn, and the wave spreads into the gap. Most nodes
 * have several moves, so a building usually costs a thin shadow. Where it costs much more, as in a
 * choke, it is quicker to keep only the prices below the first that the edit can have changed. */
#include "core/flow/mend.h"

#include <string.h>

#include "core/flow/moves.h"

enum {
    MOST_WITHDRAWN_A_BLOCK = 12, /* on average: about half the time of spreading anew */
    WITHDRAW_WORK = 32
};

typedef struct mender {
    gs_spreader *spreader;
    gs_tile *withdrawn; /* nodes whose neighbours may still have moves to them */
    size_t count;
    size_t allowed; /* how many more may be withdrawn */
} mender;

void gs_changes_find(gs_changes *changes, const gs_wave *wave, const gs_graph *before,
                     const gs_graph *after, gs_meter *meter) {
    changes->first = GS_NO_PRICE;
    changes->count = 0;
    if (gs_graphs_agree(after, before))
        return;
    for (size_t i = 0; i < wave->count && !gs_meter_has_stopped(meter); i++) {
        const gs_block *block = gs_wave_block_at(wave, i);
        if (gs_graphs_agree_on(after, before, block->place, meter))
            continue;
        gs_meter_add(meter, GS_BLOCK_NODES);
        gs_price lowest = gs_block_lowest(wave, block);
        changes->first = lowest < changes->first ? lowest : changes->first;
        if (changes->count < GS_MOST_CHANGED_BLOCKS)
            changes->places[changes->count] = block->place;
        changes->count++;
    }
    if (changes->first != GS_NO_PRICE && changes->first > gs_wave_horizon(wave))
        changes->first = gs_wave_horizon(wave);
}

/* For a copy of a node that has lost its last move. A seed is withdrawn too, and planted again. */
static void review(mender *m, gs_cell cell) {
    const gs_wave *wave = m->spreader->wave;
    if (!m->allowed || gs_block_price(wave, cell.block, cell.index) == GS_NO_PRICE)
        return;
    const gs_tile node = gs_block_node(cell.block, cell.index);
    gs_cell copies[4];
    const int count = gs_wave_cells(wave, node, copies);
    for (int i = 0; i < count; i++)
        if (gs_cell_moves(copies[i]))
            return;
    for (int i = 0; i < count; i++) {
        gs_block_set_price(wave, copies[i].block, copies[i].index, GS_NO_PRICE);
        copies[i].block->has_moves = false;
    }
    m->withdrawn[m->count++] = node;
    m->allowed--;
}

static void take_moves_to(mender *m, gs_cell cell) {
    const gs_tile within = {cell.index % GS_BLOCK_SIDE, cell.index / GS_BLOCK_SIDE};
    for (unsigned move = 1; move <= GS_MOVE_UP_RIGHT; move *= 2) {
        const gs_tile offset = gs_first_move((gs_move_set)move);
        const gs_tile from = {within.x - offset.x, within.y - offset.y};
        if ((uint32_t)(from.x | from.y) >= GS_BLOCK_SIDE)
            continue;
        const gs_cell neighbour = {cell.block, from.y * GS_BLOCK_SIDE + from.x};
        gs_move_set *moves = &cell.block->moves[neighbour.index];
        const bool was_last = *moves == move;
        *moves &= (gs_move_set)~move;
        if (was_last)
            review(m, neighbour);
    }
}

static bool follow_up(mender *m) {
    while (m->count && m->allowed) {
        gs_cell copies[4];
        const int count = gs_wave_cells(m->spreader->wave, m->withdrawn[--m->count], copies);
        for (int i = 0; i < count; i++)
            take_moves_to(m, copies[i]);
        if (!gs_meter_add(m->spreader->meter, WITHDRAW_WORK))
            return false;
    }
    return true;
}

static bool review_block(mender *m, gs_block *block) {
    gs_move_set before[GS_BLOCK_NODES];
    memcpy(before, block->moves, sizeof before);
    block->has_moves = false;
    if (!gs_wave_find_moves(m->spreader, block))
        return false;
    block->has_moves = false;
    for (int i = 0; i < GS_BLOCK_NODES; i++)
        if (before[i] && !block->moves[i])
            review(m, (gs_cell){block, i});
    return follow_up(m);
}

/* Each block that is touched loses `has_moves`. */
static bool withdraw(gs_spreader *spreader, const gs_changes *changes, bool *is_finished) {
    gs_wave *wave = spreader->wave;
    const size_t most = (wave->count + GS_BLOCK_SIDE) * MOST_WITHDRAWN_A_BLOCK;
    mender m = {spreader, gs_allocate(&wave->allocator, most * sizeof(gs_tile)), .allowed = most};
    bool goes_on = m.withdrawn != NULL;
    for (size_t i = 0; goes_on && m.allowed && i < changes->count; i++) {
        gs_block *block = gs_wave_block(wave, changes->places[i]);
        goes_on = !block || review_block(&m, block);
    }
    gs_release(&wave->allocator, m.withdrawn, most * sizeof(gs_tile));
    *is_finished = m.allowed > 0;
    return goes_on;
}

static bool queue_touched_blocks(gs_wave *wave) {
    for (size_t i = 0; i < wave->count; i++) {
        gs_block *block = gs_wave_block_at(wave, i);
        if (!block->has_moves &&
            !gs_wave_enqueue(wave, block, gs_block_lowest(wave, block), GS_BLOCK_TOP))
            return false;
    }
    return true;
}

bool gs_wave_mend(gs_spreader *spreader, const gs_wave *from, bool from_has_moves,
                  const gs_changes *changes) {
    const gs_price horizon = gs_wave_horizon(from);
    if (from_has_moves && changes->first < horizon && changes->count <= GS_MOST_CHANGED_BLOCKS) {
        /* Only below the horizon do all copies of a node agree. */
        bool is_finished;
        if (!gs_wave_copy(spreader, from, horizon) || !withdraw(spreader, changes, &is_finished))
            return false;
        if (is_finished)
            return queue_touched_blocks(spreader->wave);
        gs_wave_clear(spreader->wave);
    }
    return gs_wave_copy(spreader, from, changes->first);
}
