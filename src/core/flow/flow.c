/* Builds a flow, keeping what it can of an earlier one. */
#include <string.h>

#include "core/flow/identity.h"
#include "core/flow/mend.h"
#include "core/flow/question.h"

enum {
    LEAST_GROWTH_DIVISOR = 4,
    MAX_SERVES_WORK = 1 << 16,
    SERVES_WORK_PER_UNIT = 256
};

static bool wants_everything(const gs_flow_query *query) {
    return !query->from_count && !query->rect.width;
}

/* Without a spreader, these three only tell whether there is nothing to do. */
static bool advance(gs_spreader *spreader) {
    return spreader && gs_wave_advance(spreader);
}

static bool is_closed(gs_question *question, const gs_flow *flow, gs_tile tile) {
    return question->is_building &&
           !gs_trip_is_open(&question->trip, gs_node_of_tile(&flow->graph, tile));
}

static bool cover_rect(gs_question *question, const gs_flow *flow, gs_spreader *spreader) {
    gs_rect rect = question->query->rect;
    for (gs_tile tile = {0, rect.y}; tile.y < rect.y + rect.height; tile.y++) {
        for (tile.x = rect.x; tile.x < rect.x + rect.width; tile.x++) {
            if (gs_question_is_covered(question, flow))
                return true;
            if (!gs_trip_spend(&question->trip, 2))
                return false;
            if (gs_question_knows_tile(question, flow, tile) || is_closed(question, flow, tile))
                continue;
            while (!gs_question_knows_tile(question, flow, tile))
                if (!advance(spreader))
                    return false;
        }
    }
    return true;
}

static bool cover(gs_question *question, const gs_flow *flow, gs_spreader *spreader) {
    const gs_flow_query *query = question->query;
    while (wants_everything(query) && !gs_question_is_covered(question, flow))
        if (!advance(spreader))
            return false;
    for (size_t i = 0; i < query->from_count && !gs_question_is_covered(question, flow); i++) {
        gs_entry entry;
        bool has_entered = gs_question_enter(question, flow, query->from[i], &entry) == GS_ENTERED;
        if (gs_trip_has_stopped(&question->trip))
            return false;
        while (has_entered && !gs_question_knows_entry(question, flow, &entry))
            if (!advance(spreader))
                return false;
    }
    return cover_rect(question, flow, spreader);
}

static bool is_enough(gs_question *question, const gs_flow *flow) {
    return (question->query->costs_only || flow->shared->has_moves) && cover(question, flow, NULL);
}

static bool is_same_flow(const gs_flow *flow, const gs_map *map, const gs_flow_query *query) {
    return flow && query && flow->map == map &&
           gs_identity_matches(query, flow->identity, flow->identity_length);
}

bool gs_flow_serves(const gs_flow *flow, const gs_map *map, const gs_flow_query *query) {
    if (!is_same_flow(flow, map, query))
        return false;
    /* What this takes depends on the flow, so it must not show on the caller's meter. */
    gs_meter own = {.ask_at = MAX_SERVES_WORK + (uint64_t)query->from_count * SERVES_WORK_PER_UNIT};
    /* The goals are known to be valid, and one needs no memory. */
    gs_flow_query bounded = *query;
    bounded.filter.meter = &own;
    bounded.goals.count = 1;
    gs_question question;
    if (gs_question_open(&question, map, &bounded, NULL) != GS_OK)
        return false;
    gs_question_look_at(&question, flow);
    bool serves = is_enough(&question, flow);
    return gs_question_close(&question, GS_OK) == GS_OK && serves;
}

static size_t size_of_flow(size_t identity_length) {
    return sizeof(gs_flow) + identity_length * sizeof(uint64_t);
}

static void release_wave(gs_shared_wave *shared) {
    if (!shared || atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) != 1)
        return;
    gs_allocator allocator = shared->wave.allocator;
    gs_wave_clear(&shared->wave);
    gs_release(&allocator, shared, sizeof *shared);
}

static bool share_wave(gs_question *question, gs_flow *flow, const gs_flow *earlier) {
    if (memcmp(&flow->allocator, &earlier->allocator, sizeof flow->allocator) != 0)
        return false;
    flow->shared = earlier->shared;
    if (!is_enough(question, flow)) {
        flow->shared = NULL;
        return false;
    }
    atomic_fetch_add_explicit(&flow->shared->references, 1, memory_order_relaxed);
    return true;
}

static bool find_all_moves(gs_spreader *spreader) {
    for (size_t i = 0; i < spreader->wave->count; i++)
        if (!gs_wave_find_moves(spreader, gs_wave_block_at(spreader->wave, i)))
            return false;
    return true;
}

/* Goes further than is asked, so that the next question need not copy the wave again. An extension
 * adds a share; after an edit, about as much is spent on getting back to where the wave was. */
static bool spread_ahead(gs_spreader *spreader, const gs_wave *earlier, bool was_edited) {
    const gs_wave *wave = spreader->wave;
    const size_t share = earlier->count / LEAST_GROWTH_DIVISOR;
    for (size_t visits = 0; wave->queue_count; visits++) {
        if (was_edited ? visits > share || gs_wave_horizon(wave) >= gs_wave_horizon(earlier)
                       : wave->count >= earlier->count + share)
            break;
        if (!advance(spreader))
            return false;
    }
    return true;
}

/* Starts from `earlier`, if that and its changes are given. */
static bool spread_wave(gs_question *question, gs_flow *flow, const gs_shared_wave *earlier,
                        const gs_changes *changes) {
    const gs_flow_query *query = question->query;
    flow->shared = gs_allocate(&flow->allocator, sizeof *flow->shared);
    if (!flow->shared)
        return false;
    gs_wave *wave = &flow->shared->wave;
    gs_wave_init(wave, &flow->allocator,
                 gs_graph_needs_wide_prices(&flow->graph) || (earlier && earlier->wave.is_wide));
    flow->shared->has_moves = !query->costs_only;
    atomic_init(&flow->shared->references, 1);
    gs_spreader spreader = {.wave = wave,
                            .graph = &flow->graph,
                            .simd = query->simd == GS_SIMD_AUTO ? gs_simd_best() : query->simd,
                            .meter = query->filter.meter};
    if (earlier && !gs_wave_mend(&spreader, &earlier->wave, earlier->has_moves, changes))
        return false;
    if (!gs_seeds_plant(&flow->seeds, &spreader) || !cover(question, flow, &spreader))
        return false;
    if (earlier && !spread_ahead(&spreader, &earlier->wave, changes->first != GS_NO_PRICE))
        return false;
    return query->costs_only || find_all_moves(&spreader);
}

static bool fill(gs_question *question, gs_flow *flow, const gs_flow *earlier) {
    const gs_flow_query *query = question->query;
    gs_meter *meter = query->filter.meter;
    if (gs_view_flatten(&question->trip.mover.view, &flow->allocator, &flow->flat) != GS_OK)
        return false;
    gs_graph_init(&flow->graph, flow->flat ? flow->flat : flow->map, query->filter.layer,
                  question->trip.footprint, query->ignore_costs, query->goals.count, meter);
    gs_question_look_at(question, flow);
    if (!gs_seeds_find(&flow->seeds, &question->destination, &flow->graph, &flow->allocator))
        return false;
    if (!earlier || !gs_graphs_are_alike(&flow->graph, &earlier->graph) ||
        !gs_seeds_equal(&flow->seeds, &earlier->seeds))
        return spread_wave(question, flow, NULL, NULL);
    gs_changes changes;
    gs_changes_find(&changes, &earlier->shared->wave, &earlier->graph, &flow->graph, meter);
    if (changes.first == GS_NO_PRICE && share_wave(question, flow, earlier))
        return true;
    return spread_wave(question, flow, earlier->shared, &changes);
}

gs_status gs_flow_build(const gs_map *map, const gs_flow_query *query, const gs_flow *earlier,
                        const gs_allocator *allocator, const gs_flow **flow) {
    if (!map || !flow)
        return GS_ERROR_ARGUMENT;
    if (!allocator)
        allocator = &map->allocator;
    gs_question question;
    gs_status status = gs_question_open(&question, map, query, allocator);
    if (status != GS_OK)
        return status;
    question.is_building = true;
    size_t length = gs_identity_write(query, NULL);
    gs_flow *made = gs_allocate(allocator, size_of_flow(length));
    if (!made)
        return gs_question_close(&question, GS_ERROR_MEMORY);
    *made =
        (gs_flow){.map = gs_map_retain(map), .allocator = *allocator, .identity_length = length};
    atomic_init(&made->references, 1);
    gs_identity_write(query, made->identity);
    bool is_filled = fill(&question, made, earlier);
    if (is_filled && query->rect.width && !gs_question_is_covered(&question, made))
        made->known_tiles = query->rect;
    status = gs_question_close(&question, is_filled ? GS_OK : GS_ERROR_MEMORY);
    if (status == GS_OK)
        *flow = made;
    else
        gs_flow_release(made);
    return status;
}

size_t gs_flow_bytes(const gs_flow *flow) {
    if (!flow)
        return 0;
    return size_of_flow(flow->identity_length) + flow->seeds.room * sizeof(gs_seed_run) +
           sizeof *flow->shared + flow->shared->wave.bytes;
}

const gs_flow *gs_flow_retain(const gs_flow *flow) {
    if (flow)
        atomic_fetch_add_explicit(&((gs_flow *)flow)->references, 1, memory_order_relaxed);
    return flow;
}

void gs_flow_release(const gs_flow *flow) {
    gs_flow *last = (gs_flow *)flow;
    if (!last || atomic_fetch_sub_explicit(&last->references, 1, memory_order_acq_rel) != 1)
        return;
    gs_allocator allocator = last->allocator;
    release_wave(last->shared);
    gs_seeds_clear(&last->seeds, &allocator);
    gs_map_release(last->flat); /* first, as it borrows pages of the map's allocator */
    gs_map_release(last->map);
    gs_release(&allocator, last, size_of_flow(last->identity_length));
}
