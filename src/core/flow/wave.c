#include "core/flow/wave.h"

#include <string.h>

#include "core/invariant.h"

enum {
    DEAREST_HALVES = 2 * UINT8_MAX, /* the costs of a step's two halves */
    VISIT_WORK = 192,
    MOVES_WORK = 192,
    SEED_WORK = 16,
    COPY_WORK = 192,
    DROP_WORK = 32,
    WIDE_SLOWDOWN = 4
};

static gs_price dearest_step(const gs_graph *graph) {
    return (gs_price)graph->steps.diagonal * (graph->has_costs ? DEAREST_HALVES : 2);
}

bool gs_graph_needs_wide_prices(const gs_graph *graph) {
    return dearest_step(graph) > GS_NARROW_NONE / 2;
}

static const gs_flow_kernel *kernel_for(const gs_wave *wave, gs_simd simd) {
    if (wave->is_wide)
        return &gs_flow_kernel_wide;
#ifdef __x86_64__
    if (simd == GS_SIMD_AVX2 || simd == GS_SIMD_AVX512)
        return &gs_flow_kernel_narrow_avx2;
#endif
    (void)simd;
    return &gs_flow_kernel_narrow;
}

static const gs_flow_kernel *kernel_of(const gs_spreader *spreader) {
    return kernel_for(spreader->wave, spreader->simd);
}

static bool spend(gs_spreader *spreader, uint64_t work) {
    work *= spreader->wave->is_wide ? WIDE_SLOWDOWN : 1;
    spreader->work += work;
    return gs_meter_add(spreader->meter, work);
}

static gs_block *add_unreached_block(gs_wave *wave, gs_tile place) {
    gs_block *block = gs_wave_add_block(wave, place);
    if (block && wave->is_wide)
        for (int i = 0; i < GS_BLOCK_NODES; i++)
            ((uint64_t *)gs_block_prices(block))[i] = GS_WIDE_NONE;
    else if (block)
        for (int i = 0; i < GS_BLOCK_NODES; i++)
            ((uint32_t *)gs_block_prices(block))[i] = GS_NARROW_NONE;
    return block;
}

gs_price gs_block_lowest(const gs_wave *wave, const gs_block *block) {
    gs_price lowest = kernel_for(wave, GS_SIMD_SCALAR)->lowest(gs_block_prices(block));
    return lowest == (wave->is_wide ? GS_WIDE_NONE : GS_NARROW_NONE) ? GS_NO_PRICE : lowest;
}

static bool copy_block(gs_spreader *spreader, const gs_wave *from, const gs_block *block,
                       gs_price limit) {
    gs_wave *wave = spreader->wave;
    const gs_flow_kernel *kernel = kernel_for(from, spreader->simd);
    if (limit != GS_NO_PRICE && kernel->lowest(gs_block_prices(block)) >= limit)
        return spend(spreader, DROP_WORK);
    bool is_whole = from->is_wide == wave->is_wide &&
                    (limit == GS_NO_PRICE || kernel->highest(gs_block_prices(block)) < limit);
    gs_block *copy = gs_wave_add_block(wave, block->place);
    if (!copy || !spend(spreader, COPY_WORK))
        return false;
    copy->has_moves = block->has_moves;
    if (block->has_moves)
        memcpy(copy->moves, block->moves, sizeof copy->moves);
    if (is_whole)
        memcpy(gs_block_prices(copy), gs_block_prices(block),
               GS_BLOCK_NODES * (wave->is_wide ? sizeof(uint64_t) : sizeof(uint32_t)));
    for (int i = 0; !is_whole && i < GS_BLOCK_NODES; i++) {
        gs_price price = gs_block_price(from, block, i);
        gs_block_set_price(wave, copy, i, price < limit ? price : GS_NO_PRICE);
    }
    bool waits = block->waits != GS_NO_PRICE || !is_whole;
    gs_price key = block->waits < limit ? block->waits : limit;
    return !waits || gs_wave_enqueue(wave, copy, key, block->entry);
}

bool gs_wave_copy(gs_spreader *spreader, const gs_wave *from, gs_price limit) {
    GS_ASSERT(!spreader->wave->count && spreader->wave->is_wide >= from->is_wide);
    GS_ASSERT(limit == GS_NO_PRICE || limit <= gs_wave_horizon(from));
    for (size_t i = 0; i < from->count; i++)
        if (!copy_block(spreader, from, gs_wave_block_at(from, i), limit))
            return false;
    return true;
}

static bool widen(gs_spreader *spreader) {
    gs_wave narrow = *spreader->wave;
    gs_wave_init(spreader->wave, &narrow.allocator, true);
    bool is_copied = gs_wave_copy(spreader, &narrow, GS_NO_PRICE);
    gs_wave_clear(&narrow);
    return is_copied;
}

/* Whether a step from a node of this price might be too dear to record. */
static bool is_too_dear(const gs_spreader *spreader, gs_price price) {
    return !spreader->wave->is_wide && price >= GS_NARROW_NONE - dearest_step(spreader->graph);
}

static gs_price key_of(const gs_spreader *spreader, gs_tile node, gs_price price) {
    return spreader->estimate ? price + spreader->estimate(spreader->context, node) : price;
}

bool gs_wave_seed(gs_spreader *spreader, gs_tile node, gs_price price) {
    gs_wave *wave = spreader->wave;
    if (!spend(spreader, SEED_WORK) || (is_too_dear(spreader, price) && !widen(spreader)))
        return false;
    gs_cell cell = gs_wave_cell(wave, node);
    if (!cell.block)
        cell.block =
            add_unreached_block(wave, (gs_tile){node.x / GS_BLOCK_PITCH, node.y / GS_BLOCK_PITCH});
    if (!cell.block)
        return false;
    if (price >= gs_block_price(wave, cell.block, cell.index))
        return true;
    gs_block_set_price(wave, cell.block, cell.index, price);
    return gs_wave_enqueue(wave, cell.block, key_of(spreader, node, price), GS_BLOCK_TOP);
}

static gs_price lowest_key(const gs_spreader *spreader, const gs_block *block, gs_block_side side,
                           unsigned nodes) {
    gs_price lowest = GS_NO_PRICE;
    for (; nodes; nodes &= nodes - 1) {
        int cell = gs_rim_cell(side, __builtin_ctz(nodes));
        gs_price key = key_of(spreader, gs_block_node(block, cell),
                              gs_block_price(spreader->wave, block, cell));
        lowest = key < lowest ? key : lowest;
    }
    return lowest;
}

static bool has_reached_rim(const gs_wave *wave, const gs_block *block, gs_block_side side) {
    for (int i = 0; i < GS_BLOCK_SIDE; i++)
        if (gs_block_price(wave, block, gs_rim_cell(side, i)) != GS_NO_PRICE)
            return true;
    return false;
}

static bool pass_rim(gs_spreader *spreader, const gs_flow_kernel *kernel, const gs_block *block,
                     gs_block_side side) {
    static const gs_tile offsets[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    gs_wave *wave = spreader->wave;
    gs_tile place = {block->place.x + offsets[side].x, block->place.y + offsets[side].y};
    if (place.x < 0 || place.y < 0)
        return true;
    gs_block *beyond = gs_wave_block(wave, place);
    if (!beyond && !has_reached_rim(wave, block, side))
        return true;
    if (!beyond)
        beyond = add_unreached_block(wave, place);
    if (!beyond)
        return false;
    gs_price key;
    unsigned changed =
        kernel->pass_rim(gs_block_prices(block), side, gs_block_prices(beyond), &key);
    if (!changed)
        return true;
    if (spreader->estimate)
        key = lowest_key(spreader, block, side, changed);
    return gs_wave_enqueue(wave, beyond, key, side ^ 1);
}

gs_block *gs_wave_advance(gs_spreader *spreader) {
    gs_block *block = gs_wave_dequeue(spreader->wave);
    gs_tile place = block->place;
    gs_plot plot;
    uint64_t work = VISIT_WORK + gs_graph_read(spreader->graph, place, &plot);
    const gs_flow_kernel *kernel = kernel_of(spreader);
    work += kernel->settle(gs_block_prices(block), &plot, block->entry);
    block->has_moves = false;
    if (is_too_dear(spreader, kernel->highest(gs_block_prices(block)))) {
        if (!widen(spreader))
            return NULL;
        kernel = kernel_of(spreader);
        block = gs_wave_block(spreader->wave, place);
        work += kernel->settle(gs_block_prices(block), &plot, block->entry);
    }
    for (gs_block_side side = GS_BLOCK_TOP; side <= GS_BLOCK_RIGHT; side++)
        if (!pass_rim(spreader, kernel, block, side))
            return NULL;
    return spend(spreader, work) ? block : NULL;
}

bool gs_wave_find_moves(gs_spreader *spreader, gs_block *block) {
    if (block->has_moves)
        return true;
    gs_plot plot;
    uint64_t work = MOVES_WORK + gs_graph_read(spreader->graph, block->place, &plot);
    kernel_of(spreader)->find_moves(gs_block_prices(block), &plot, block->moves);
    block->has_moves = true;
    return spend(spreader, work);
}
