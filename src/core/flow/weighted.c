#include "core/flow/weighted.h"

#include <stdalign.h>

#include "core/flow/moves.h"
#include "core/flow/segment.h"
#include "core/invariant.h"

enum {
    WORK_PER_EFFORT = 4, /* as gs_trip_spend */
    STEP_WORK = 8,
    MAX_POOL_BYTES = 3 << 19 /* so that a search still fits the 2 MiB that a daemon keeps */
};

/* The two kinds of step costs round differently, and an estimate must stay below the truth. */
#define ESTIMATE_MARGIN (1 - 1e-4)

/* Lends a wave the search's own memory for as long as that lasts. Fresh memory from the system
 * would take a third as long to touch as the wave takes to fill it. */
typedef struct loan {
    gs_search *search;
    size_t wanted; /* bytes so far; none is lent twice */
} loan;

static void *lend(void *context, size_t size) {
    loan *l = context;
    const gs_list *pool = &l->search->blocks;
    size_t start = l->wanted, padded = size + -size % alignof(max_align_t);
    l->wanted = padded < SIZE_MAX - start ? start + padded : SIZE_MAX;
    return l->wanted <= pool->bytes ? (char *)pool->items + start
                                    : gs_allocate(&l->search->allocator, size);
}

static void take_back(void *context, void *memory, size_t size) {
    gs_search *search = ((loan *)context)->search;
    if ((uintptr_t)memory - (uintptr_t)search->blocks.items >= search->blocks.bytes)
        gs_release(&search->allocator, memory, size);
}

/* Grows the pool to what the last search wanted, which its `count` holds, if there is room. */
static gs_allocator open_loan(loan *l, gs_search *search) {
    gs_list *pool = &search->blocks;
    size_t wanted = pool->count < MAX_POOL_BYTES ? pool->count : MAX_POOL_BYTES;
    if (wanted > pool->bytes) {
        gs_release(&search->allocator, pool->items, pool->bytes);
        pool->items = gs_allocate(&search->allocator, wanted);
        pool->bytes = pool->items ? wanted : 0;
    }
    *l = (loan){search, 0};
    return (gs_allocator){lend, take_back, l};
}

typedef struct planner {
    gs_plan *plan;
    gs_graph graph;
    loan loan;
    gs_wave wave;
    gs_spreader spreader;
    gs_step_costs least_steps; /* over the layer's cheapest ground */
    double estimate_scale;     /* from the destination's costs to those */
    gs_price best;             /* of a way to a goal, so far; it ends at `best_node` */
    gs_tile best_node;
    int32_t best_goal;
} planner;

static gs_price estimate_to_node(void *context, gs_tile node) {
    const planner *p = context;
    gs_rect goal = p->plan->destination->bounds;
    return (gs_price)gs_cost_across(&p->least_steps, goal.x - node.x, goal.y - node.y);
}

static gs_price estimate_to_zones(void *context, gs_tile node) {
    const planner *p = context;
    uint64_t estimate = gs_destination_estimate(p->plan->destination, node.x, node.y);
    return (gs_price)((double)estimate * p->estimate_scale);
}

static void start(planner *p, gs_plan *plan) {
    gs_trip *trip = plan->trip;
    const gs_map *map = trip->mover.view.map;
    int layer = trip->query->filter.layer;
    *p = (planner){.plan = plan, .best = GS_NO_PRICE};
    gs_graph_init(&p->graph, map, layer, trip->footprint, false, 1, plan->effort.meter);
    gs_allocator lender = open_loan(&p->loan, plan->search);
    gs_wave_init(&p->wave, &lender, gs_graph_needs_wide_prices(&p->graph));
    int64_t halves = 2 * map->cost_ranges[layer].lowest;
    gs_step_prices steps = p->graph.steps;
    p->least_steps = (gs_step_costs){halves * steps.x, halves * steps.y, halves * steps.diagonal};
    p->estimate_scale = ESTIMATE_MARGIN * (double)p->least_steps.diagonal /
                        (double)plan->destination->costs.diagonal;
    p->spreader = (gs_spreader){.wave = &p->wave,
                                .graph = &p->graph,
                                .simd = gs_simd_best(),
                                .meter = plan->effort.meter,
                                .estimate = plan->destination->is_one_node ? estimate_to_node
                                                                           : estimate_to_zones,
                                .context = p};
}

static void try_node(planner *p, gs_tile node, gs_price price) {
    const gs_destination *destination = p->plan->destination;
    gs_point at = gs_graph_point(&p->graph, node);
    gs_finish finish = {at, destination->zones->goal};
    if (price == GS_NO_PRICE || price > p->best ||
        !(destination->is_one_node || gs_destination_finish(destination, node, &finish)))
        return;
    price += gs_graph_price(&p->graph, gs_segment_cost(&p->plan->trip->mover.view, at, finish.end));
    if (price < p->best || (price == p->best && finish.goal < p->best_goal)) {
        p->best = price;
        p->best_node = node;
        p->best_goal = finish.goal;
    }
}

static void look_for_goals(planner *p, const gs_block *block) {
    const gs_destination *destination = p->plan->destination;
    gs_tile first = gs_block_node(block, 0);
    gs_rect nodes = {first.x, first.y, GS_BLOCK_SIDE, GS_BLOCK_SIDE};
    bool meets_zone = false;
    gs_trip_spend(p->plan->trip, destination->count / 2);
    for (size_t i = 0; i < destination->count && !meets_zone; i++)
        meets_zone = !gs_rect_is_empty(gs_rect_intersection(nodes, destination->zones[i].nodes));
    nodes = gs_rect_intersection(nodes, destination->bounds);
    for (int32_t y = nodes.y; meets_zone && y < nodes.y + nodes.height; y++)
        for (int32_t x = nodes.x; x < nodes.x + nodes.width; x++)
            try_node(p, (gs_tile){x, y},
                     gs_block_price(&p->wave, block, (y - first.y) * GS_BLOCK_SIDE + x - first.x));
}

/* Of several goals that are equally cheap the first must win, so then ties are searched too. */
static bool is_done(const planner *p) {
    gs_price horizon = gs_wave_horizon(&p->wave);
    return horizon == GS_NO_PRICE || horizon > p->best ||
           (horizon == p->best && p->plan->destination->count == 1);
}

static bool has_effort_left(const planner *p) {
    const gs_effort *effort = &p->plan->effort;
    return effort->expanded < effort->max_expanded &&
           effort->work + p->spreader.work / WORK_PER_EFFORT < effort->max_work;
}

static bool seed(planner *p, gs_tile node) {
    const gs_trip *trip = p->plan->trip;
    double leg = gs_segment_cost(&trip->mover.view, trip->from, gs_graph_point(&p->graph, node));
    return gs_wave_seed(&p->spreader, node, gs_graph_price(&p->graph, leg));
}

/* False if out of memory or stopped. */
static bool spread(planner *p) {
    if (!seed(p, p->plan->start) || (p->plan->twin && !seed(p, *p->plan->twin)))
        return false;
    while (!is_done(p) && has_effort_left(p)) {
        const gs_block *block = gs_wave_advance(&p->spreader);
        if (!block)
            return false;
        p->plan->effort.expanded++;
        look_for_goals(p, block);
    }
    return !gs_trip_has_stopped(p->plan->trip);
}

/* For a search that was cut short: the reached node that seems nearest a goal, in the block that
 * does. */
static gs_tile nearest_reached(const planner *p) {
    const gs_destination *destination = p->plan->destination;
    const gs_block *best_block = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < p->wave.count && gs_trip_spend(p->plan->trip, 2); i++) {
        const gs_block *block = gs_wave_block_at(&p->wave, i);
        gs_tile middle = gs_block_node(block, GS_BLOCK_NODES / 2 + GS_BLOCK_SIDE / 2);
        uint64_t estimate = gs_destination_estimate(destination, middle.x, middle.y);
        if (estimate < least) {
            least = estimate;
            best_block = block;
        }
    }
    gs_tile best = p->plan->start;
    least = gs_destination_estimate(destination, best.x, best.y);
    for (int cell = 0; best_block && cell < GS_BLOCK_NODES; cell++) {
        gs_tile node = gs_block_node(best_block, cell);
        uint64_t estimate = gs_destination_estimate(destination, node.x, node.y);
        if (estimate < least && gs_block_price(&p->wave, best_block, cell) != GS_NO_PRICE) {
            least = estimate;
            best = node;
        }
    }
    return best;
}

/* The steps back from a node. Its copies may differ, as the wave has not settled everywhere; the
 * cheapest include that which a step led to. */
static bool find_moves_back(planner *p, gs_tile node, gs_move_set *moves) {
    gs_cell cells[4];
    int count = gs_wave_cells(&p->wave, node, cells);
    gs_price lowest = GS_NO_PRICE;
    *moves = 0;
    for (int i = 0; i < count; i++) {
        gs_price price = gs_block_price(&p->wave, cells[i].block, cells[i].index);
        if (price > lowest)
            continue;
        if (!gs_wave_find_moves(&p->spreader, cells[i].block))
            return false;
        *moves = (gs_move_set)(gs_cell_moves(cells[i]) | (price == lowest ? *moves : 0));
        lowest = price;
    }
    return gs_trip_spend(p->plan->trip, STEP_WORK / WORK_PER_EFFORT);
}

static void reverse(gs_point *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        gs_point kept = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = kept;
    }
}

/* Adds the turns of the way from the start to `node`. It goes straight on wherever it can. */
static bool add_way(planner *p, gs_tile node) {
    gs_search *search = p->plan->search;
    size_t first = search->points.count;
    for (gs_move_set heading = 0, moves;;) {
        if (!find_moves_back(p, node, &moves))
            return false;
        if (!(moves & heading)) {
            gs_add_point(search, gs_graph_point(&p->graph, node));
            heading = moves & (gs_move_set)-moves;
        }
        if (!heading)
            break;
        gs_tile offset = gs_first_move(heading);
        node = (gs_tile){node.x + offset.x, node.y + offset.y};
    }
    GS_ASSERT(p->plan->twin || (node.x == p->plan->start.x && node.y == p->plan->start.y));
    reverse((gs_point *)search->points.items + first, search->points.count - first);
    return true;
}

static bool plan_by_wave(gs_plan *plan) {
    planner p;
    start(&p, plan);
    bool has_spread = spread(&p);
    bool arrives = has_spread && is_done(&p);
    GS_ASSERT(!arrives || p.best != GS_NO_PRICE);
    bool has_way =
        has_spread && add_way(&p, p.best != GS_NO_PRICE ? p.best_node : nearest_reached(&p));
    plan->effort.work += p.spreader.work / WORK_PER_EFFORT;
    gs_wave_clear(&p.wave);
    plan->search->blocks.count = p.loan.wanted;
    if (!has_way)
        plan->search->out_of_memory |= !gs_trip_has_stopped(plan->trip);
    else if (p.best != GS_NO_PRICE)
        gs_plan_finish(plan);
    return has_way && arrives;
}

/* The shortest way is also the cheapest if it keeps to the layer's cheapest ground, and it is found
 * far sooner. That is worth a try where the start's whole page is such ground. It has a share of
 * the effort, and unless it succeeds, leaves the plan as it was. */
static bool shortest_is_cheapest(gs_plan *plan) {
    const gs_map *map = plan->trip->mover.view.map;
    int layer = plan->trip->query->filter.layer;
    gs_tile tile = gs_tile_holding(gs_node_point(plan->trip->footprint, plan->start));
    const gs_cost_page *page =
        gs_cost_page_at(map, layer, tile.x >> GS_PAGE_BITS, tile.y >> GS_PAGE_BITS);
    uint8_t lowest = map->cost_ranges[layer].lowest;
    bool outside_is_cheaper = map->def.outside_open && lowest > 1; /* for a last leg */
    if (gs_page_cost_range(page).highest > lowest || outside_is_cheaper)
        return false;
    gs_plan trial = *plan;
    trial.effort.max_work /= 2;
    gs_list *points = &plan->search->points;
    bool is_cheapest = gs_jump_search(plan->search, plan->lattice, plan->start, plan->twin,
                                      plan->destination, &trial.effort);
    if (is_cheapest)
        gs_plan_finish(&trial);
    is_cheapest = is_cheapest && gs_points_cost(plan->trip, points->items, points->count) <=
                                     lowest * gs_points_length(map, points->items, points->count) *
                                         (1 + GS_COST_ROUNDING);
    plan->effort.work = trial.effort.work;
    if (is_cheapest) {
        plan->effort.expanded = trial.effort.expanded;
        plan->goal = trial.goal;
    } else {
        points->count = 1;
    }
    return is_cheapest;
}

bool gs_plan_by_costs(gs_plan *plan) {
    bool arrives = shortest_is_cheapest(plan) || plan_by_wave(plan);
    if (plan->trip->query->mode != GS_PATH_GRID && !plan->search->out_of_memory &&
        !gs_trip_has_stopped(plan->trip))
        gs_smooth_by_costs(plan);
    return arrives;
}
