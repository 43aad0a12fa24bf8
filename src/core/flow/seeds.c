#include "core/flow/seeds.h"

#include <string.h>

#include "core/flow/segment.h"
#include "core/invariant.h"
#include "core/path/zone.h"

typedef struct finder {
    gs_seeds *seeds;
    const gs_destination *destination;
    const gs_graph *graph;
    const gs_allocator *allocator;
} finder;

double gs_leg_cost(const gs_graph *graph, const gs_trip *trip, gs_point a, gs_point b) {
    return graph->has_costs ? gs_segment_cost(&trip->mover.view, a, b)
                            : sqrt(gs_distance_squared(graph->map, a, b));
}

static bool add_run(const finder *f, gs_seed_run run) {
    gs_seeds *seeds = f->seeds;
    if (!seeds->runs || seeds->count == seeds->room) {
        size_t room = 2 * seeds->room + 1;
        gs_seed_run *runs =
            room <= SIZE_MAX / sizeof run ? gs_allocate(f->allocator, room * sizeof run) : NULL;
        if (!runs)
            return false;
        if (seeds->runs)
            memcpy(runs, seeds->runs, seeds->count * sizeof run);
        gs_release(f->allocator, seeds->runs, seeds->room * sizeof run);
        seeds->runs = runs;
        seeds->room = room;
    }
    seeds->runs[seeds->count++] = run;
    return true;
}

static bool add_node(const finder *f, const gs_zone *zone, gs_tile node, gs_point end,
                     bool is_last_resort) {
    gs_trip *trip = f->destination->trip;
    gs_point at = gs_graph_point(f->graph, node);
    gs_seed_run run = {node,          1, zone->goal, gs_leg_cost(f->graph, trip, at, end), end,
                       is_last_resort};
    /* On the grid a point stops at the centre of the goal's tile, but a unit goes all the way. */
    bool is_anchor = gs_zone_is_anchored_at(zone, node);
    if (is_anchor && !gs_zone_holds(f->destination, zone, end) &&
        gs_trip_sweep(trip, &trip->mover.body, at, zone->core.low))
        run.end = zone->core.low;
    gs_seed_run *last = f->seeds->count ? &f->seeds->runs[f->seeds->count - 1] : NULL;
    bool joins_last = last && last->goal == run.goal && last->first.y == node.y &&
                      last->first.x + last->length == node.x && gs_point_equals(run.end, at) &&
                      gs_point_equals(last->end, gs_graph_point(f->graph, last->first));
    if (!joins_last)
        return add_run(f, run);
    last->length++;
    return true;
}

/* False if out of memory. */
static bool try_node(const finder *f, const gs_zone *zone, gs_tile node) {
    gs_point end;
    if (gs_zone_finish(f->destination, zone, node, &end))
        return add_node(f, zone, node, end, false);
    if (!zone->keeps_to_grid)
        return true;
    gs_zone loosened = *zone;
    loosened.keeps_to_grid = false;
    return !gs_zone_finish(f->destination, &loosened, node, &end) ||
           add_node(f, zone, node, end, true);
}

static bool find_in_row(const finder *f, const gs_zone *zone, int32_t y) {
    gs_trip *trip = f->destination->trip;
    int32_t first = zone->nodes.x, last = first + zone->nodes.width - 1;
    bool holds_anchor =
        (zone->has_anchor && zone->anchor.y == y) || (zone->has_twin && zone->twin.y == y);
    if (!holds_anchor)
        gs_zone_clip(f->destination, zone, GS_ROWS, y, &first, &last);
    for (gs_tile node = {first, y}; node.x <= last; node.x++) {
        if ((gs_trip_is_open(trip, node) && !try_node(f, zone, node)) || gs_trip_has_stopped(trip))
            return false;
    }
    return gs_trip_spend(trip, 8);
}

static bool plant_run(const gs_seed_run *run, gs_spreader *spreader) {
    gs_price price = gs_graph_price(spreader->graph, run->leg_cost) | (gs_price)run->goal;
    for (gs_tile node = run->first; node.x < run->first.x + run->length; node.x++)
        if (!gs_wave_seed(spreader, node, price))
            return false;
    return true;
}

/* Spreads a trial wave from the other seeds, and drops each last resort that it reaches. */
static bool drop_reached_resorts(gs_seeds *seeds, gs_spreader *trial) {
    for (size_t i = 0; i < seeds->count; i++)
        if (!seeds->runs[i].is_last_resort && !plant_run(&seeds->runs[i], trial))
            return false;
    size_t kept = 0;
    for (size_t i = 0; i < seeds->count; i++) {
        gs_seed_run run = seeds->runs[i];
        bool is_reached = false;
        while (run.is_last_resort) {
            is_reached = gs_wave_price(trial->wave, run.first) != GS_NO_PRICE;
            if (is_reached || !trial->wave->queue_count)
                break;
            if (!gs_wave_advance(trial))
                return false;
        }
        if (!is_reached)
            seeds->runs[kept++] = run;
    }
    seeds->count = kept;
    return true;
}

static bool settle_last_resorts(const finder *f) {
    bool has_resort = false;
    for (size_t i = 0; i < f->seeds->count; i++)
        has_resort |= f->seeds->runs[i].is_last_resort;
    if (!has_resort)
        return true;
    gs_wave wave;
    gs_wave_init(&wave, f->allocator, gs_graph_needs_wide_prices(f->graph));
    gs_spreader trial = {.wave = &wave,
                         .graph = f->graph,
                         .simd = gs_simd_best(),
                         .meter = f->destination->trip->query->filter.meter};
    bool is_settled = drop_reached_resorts(f->seeds, &trial);
    gs_wave_clear(&wave);
    return is_settled;
}

bool gs_seeds_find(gs_seeds *seeds, gs_destination *destination, const gs_graph *graph,
                   const gs_allocator *allocator) {
    gs_destination_find_nodes(destination);
    if (gs_trip_has_stopped(destination->trip))
        return false;
    seeds->bounds = destination->bounds;
    finder f = {seeds, destination, graph, allocator};
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        for (int32_t y = zone->nodes.y; y < zone->nodes.y + zone->nodes.height; y++)
            if (!find_in_row(&f, zone, y))
                return false;
    }
    return settle_last_resorts(&f);
}

void gs_seeds_clear(gs_seeds *seeds, const gs_allocator *allocator) {
    gs_release(allocator, seeds->runs, seeds->room * sizeof *seeds->runs);
    *seeds = (gs_seeds){0};
}

bool gs_seeds_equal(const gs_seeds *a, const gs_seeds *b) {
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const gs_seed_run *one = &a->runs[i], *other = &b->runs[i];
        if (one->first.x != other->first.x || one->first.y != other->first.y ||
            one->length != other->length || one->goal != other->goal ||
            one->leg_cost != other->leg_cost)
            return false;
    }
    return true;
}

static bool starts_after(const gs_seed_run *run, int32_t goal, gs_tile node) {
    if (run->goal != goal)
        return run->goal > goal;
    return run->first.y != node.y ? run->first.y > node.y : run->first.x > node.x;
}

const gs_seed_run *gs_seeds_run_of(const gs_seeds *seeds, int32_t goal, gs_tile node) {
    size_t low = 0, high = seeds->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (starts_after(&seeds->runs[middle], goal, node))
            high = middle;
        else
            low = middle;
    }
    const gs_seed_run *run = &seeds->runs[low];
    GS_ASSERT(run->goal == goal && run->first.y == node.y && run->first.x <= node.x &&
              node.x < run->first.x + run->length);
    return run;
}

bool gs_seeds_plant(const gs_seeds *seeds, gs_spreader *spreader) {
    for (size_t i = 0; i < seeds->count; i++)
        if (!plant_run(&seeds->runs[i], spreader))
            return false;
    return true;
}
