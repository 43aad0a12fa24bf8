/* A* over the corners of walls, for the shortest way of a point or box.
 *
 * Nothing is prepared: a corner's successors are those that its cone sights (cone.h). Cones wait in
 * the same queue as corners, so none is carried much further than the shortest way could go. */
#include <string.h>

#include "core/invariant.h"
#include "core/path/queue.h"
#include "core/path/shortest/arrival.h"
#include "core/path/shortest/ends.h"

#define IS_CONE (1U << 31) /* in the queue, with an index into `waiting` */

enum {
    START = 0,
    NODE_OFFSET = 2 * GS_MAX_BODY, /* beyond an open edge, nodes are negative */
    ROUNDING = 256,                /* of a length, in units of its last bit */
    BUCKET_BITS = GS_FRACTION_BITS - 1,
    LEEWAY = 8 * GS_ONE, /* a cone this near to being the most promising is not worth queueing */
    RESERVE_SHARE = 8,   /* a search from the goal leaves one part in this many of its work */
    EXPANSION_WORK = 100,
    CORNER_WORK = 50,
    CONE_WORK = 60,
    ZONE_WORK = 8
};

typedef struct planner {
    gs_scanner scanner;
    gs_search *search;
    const gs_destination *destination;
    const gs_map *map;
    gs_point start;
    gs_arrival best;
    double scale; /* from lengths to the queue's estimates, which are in steps */
    double level; /* cones are carried on while their estimate is within this */
} planner;

/* Lengths are not negative, so their bits are in the same order as they are. */
static uint64_t key_of(double length) {
    uint64_t key;
    memcpy(&key, &length, sizeof key);
    return key;
}

static double length_of(uint64_t key) {
    double length;
    memcpy(&length, &key, sizeof length);
    return length;
}

static uint16_t pack(int32_t node, int away) {
    return (uint16_t)((node + NODE_OFFSET) * 2 + (away > 0));
}

static gs_corner corner_of(const gs_node *node) {
    return (gs_corner){{node->x / 2 - NODE_OFFSET, node->y / 2 - NODE_OFFSET},
                       node->x % 2 * 2 - 1,
                       node->y % 2 * 2 - 1};
}

static gs_point point_of(const planner *p, uint32_t node) {
    if (node == START)
        return p->start;
    return gs_corner_point(&p->scanner.outline, corner_of(gs_search_node(p->search, node)));
}

static inline bool spend(planner *p, uint64_t work) {
    return gs_scanner_spend(&p->scanner, work + ZONE_WORK * (uint64_t)p->destination->count);
}

static uint64_t place_in_queue(const planner *p, double length) {
    return isinf(length) ? UINT64_MAX : (uint64_t)(int64_t)(length * p->scale);
}

static inline void queue(const planner *p, double estimate, uint32_t item) {
    gs_queue_add(p->search, place_in_queue(p, estimate), item);
}

/* Whether a way to a corner is better than the known one. Where rounding could hide which is the
 * shorter, it is that which can go on in more directions. */
static bool betters(const planner *p, uint64_t cost, const gs_cone *cone, const gs_node *known) {
    if (!known || cost + ROUNDING < known->cost)
        return true;
    if (cost > known->cost + ROUNDING)
        return false;
    gs_cone other;
    gs_cone_round(&p->scanner.outline, corner_of(known), point_of(p, known->parent), &other);
    return cone->quadrant.axis == other.quadrant.axis &&
           gs_slope_excess(other.low, cone->low.u, cone->low.v) < 0;
}

static void queue_sighted(planner *p, gs_point root, uint32_t parent, double so_far) {
    gs_search *search = p->search;
    const gs_corner *corners = search->sighted.items;
    for (size_t i = 0; i < search->sighted.count && spend(p, CORNER_WORK); i++) {
        gs_corner corner = corners[i];
        gs_cone cone;
        gs_cone_round(&p->scanner.outline, corner, root, &cone);
        if (gs_cone_is_dead_end(&p->scanner, &cone))
            continue;
        double length = so_far + gs_leg_length(p->map, root, cone.root);
        double estimate = length + gs_arrival_bound(p->destination, cone.root);
        if (estimate > p->best.length || !gs_search_make_room(search))
            continue;
        gs_slot *slot = gs_search_slot(search, pack(corner.node.x, corner.away_x),
                                       pack(corner.node.y, corner.away_y));
        if (betters(p, key_of(length), &cone, gs_search_known(search, slot)))
            queue(p, estimate, gs_search_put(search, slot, key_of(length), parent, 0));
    }
    search->sighted.count = 0;
}

static void put_off(const planner *p, const gs_cone *cone, double estimate) {
    gs_search *search = p->search;
    gs_cone *waiting = gs_list_add(search, &search->waiting, sizeof *waiting);
    if (!waiting)
        return;
    *waiting = *cone;
    queue(p, estimate, IS_CONE | (uint32_t)(search->waiting.count - 1));
}

/* Carries on the parts of a node's cone while no way is more promising, and queues the rest. */
static void settle_cones(planner *p, uint32_t node, gs_point root) {
    gs_search *search = p->search;
    double so_far = length_of(gs_search_node(search, node)->cost);
    while (search->cones.count && spend(p, CONE_WORK)) {
        gs_cone cone = ((const gs_cone *)search->cones.items)[--search->cones.count];
        double estimate =
            so_far + gs_arrival_bound_through(&p->scanner.outline, p->destination, &cone);
        if (estimate <= p->level)
            gs_cone_advance(&p->scanner, &cone, false);
        else if (estimate <= p->best.length)
            put_off(p, &cone, estimate);
    }
    queue_sighted(p, root, node, so_far);
}

static void expand_start(planner *p) {
    /* Each has one of the four rays along the axes. */
    static const gs_quadrant quadrants[] = {
        {GS_ROWS, 1, 1}, {GS_COLUMNS, 1, -1}, {GS_ROWS, -1, -1}, {GS_COLUMNS, -1, 1}};
    gs_cone cone = {.root = p->start, .low = {0, 1}, .node = START};
    gs_arrival_try(&p->scanner, p->destination, &cone, false, 0, &p->best);
    for (int i = 0; i < 4; i++) {
        cone.quadrant = quadrants[i];
        gs_cone_advance(&p->scanner, &cone, true);
    }
    settle_cones(p, START, p->start);
}

static void expand(planner *p, uint32_t index) {
    const gs_node *node = gs_search_node(p->search, index);
    gs_cone cone;
    gs_cone_round(&p->scanner.outline, corner_of(node), point_of(p, node->parent), &cone);
    cone.node = index;
    gs_arrival_try(&p->scanner, p->destination, &cone, true, length_of(node->cost), &p->best);
    gs_cone_advance(&p->scanner, &cone, true);
    settle_cones(p, index, cone.root);
}

static bool is_superseded(const planner *p, uint32_t node) {
    return gs_search_node(p->search, node)->is_superseded;
}

static void resume(planner *p, uint32_t index) {
    const gs_cone cone = ((const gs_cone *)p->search->waiting.items)[index];
    if (is_superseded(p, cone.node))
        return;
    gs_cone_advance(&p->scanner, &cone, false);
    settle_cones(p, cone.node, cone.root);
}

/* False if it was cut short. `*nearest` is then the expanded node that came nearest to a goal. */
static bool search_corners(planner *p, gs_effort *effort, uint32_t *nearest) {
    gs_search *search = p->search;
    const double leeway = LEEWAY / p->scale;
    double least_left = INFINITY;
    for (gs_queued next; gs_queue_take(search, place_in_queue(p, p->best.length), &next);) {
        if (!spend(p, EXPANSION_WORK) || search->out_of_memory)
            return false;
        if (next.estimate > place_in_queue(p, p->best.length))
            continue;
        uint32_t item = next.item;
        double estimate = (double)(int64_t)next.estimate / p->scale;
        p->level = estimate + leeway < p->best.length ? estimate + leeway : p->best.length;
        if (item & IS_CONE) {
            resume(p, item & ~IS_CONE);
        } else if (!is_superseded(p, item)) {
            double left = estimate - length_of(gs_search_node(search, item)->cost);
            *nearest = left < least_left ? item : *nearest;
            least_left = left < least_left ? left : least_left;
            if (effort->expanded == effort->max_expanded)
                return false;
            effort->expanded++;
            if (item == START)
                expand_start(p);
            else
                expand(p, item);
        }
    }
    return spend(p, 0) && !search->out_of_memory;
}

/* Adds the way to a node to the search's points. */
static void trace_back(const planner *p, uint32_t index) {
    gs_search *search = p->search;
    size_t first = search->points.count;
    for (; index != START; index = gs_search_node(search, index)->parent)
        gs_add_point(search, point_of(p, index));
    gs_reverse_points(search, first);
}

/* Adds the way from `start`, without that, to the search's points. Sets `*has_arrived`, and returns
 * whether the way is known to be the shortest. */
static bool find_way(gs_plan *plan, gs_point start, const gs_destination *destination,
                     bool *has_arrived) {
    gs_search *search = plan->search;
    gs_trip *trip = plan->trip;
    if (!gs_search_restart(search))
        return false;
    search->sighted.count = search->cones.count = search->waiting.count = 0;
    planner p = {.scanner = gs_scanner_for(plan),
                 .search = search,
                 .destination = destination,
                 .map = trip->mover.view.map,
                 .start = start,
                 .scale = 1 / fmax(trip->mover.view.map->step.x, trip->mover.view.map->step.y),
                 .best.length = INFINITY};
    gs_arrival_prepare(&p.scanner, destination);
    gs_search_put(search, gs_search_slot(search, 0, 0), 0, START, 0); /* no corner is there */
    double least = gs_arrival_bound(p.destination, p.start);
    gs_queue_restart(search, place_in_queue(&p, least), BUCKET_BITS);
    queue(&p, least, START);

    uint32_t nearest = START;
    bool is_complete = search_corners(&p, &plan->effort, &nearest);
    plan->effort.work += p.scanner.spent / GS_METERED_PER_WORK;
    *has_arrived = !isinf(p.best.length);
    GS_ASSERT(*has_arrived || !is_complete);
    trace_back(&p, *has_arrived ? p.best.node : nearest);
    if (*has_arrived) {
        gs_add_point(search, p.best.finish.end);
        plan->goal = p.best.finish.goal;
    }
    return is_complete && *has_arrived;
}

/* The same from the goal, a single point, to the start. */
static bool find_way_back(gs_plan *plan) {
    gs_search *search = plan->search;
    const gs_zone *goal = plan->destination->zones;
    gs_zone start = {.core = {plan->trip->from, plan->trip->from}, .goal = goal->goal};
    gs_destination back = {.trip = plan->trip, .zones = &start, .count = 1};
    gs_effort reserve = plan->effort;
    plan->effort.max_work -= plan->effort.max_work / RESERVE_SHARE;
    search->points.count = 0;
    gs_add_point(search, goal->core.low);
    bool has_arrived = false, is_shortest = find_way(plan, goal->core.low, &back, &has_arrived);
    if (has_arrived) {
        gs_reverse_points(search, 0);
        return is_shortest;
    }
    /* Part of the way from the goal is of no use to the mover, so it gets an any-angle path. */
    gs_plan rest = *plan;
    rest.effort = reserve;
    rest.effort.work = plan->effort.work;
    search->points.count = 0;
    gs_add_point(search, plan->trip->from);
    gs_plan_by_jumps(&rest);
    plan->effort.work = rest.effort.work;
    return false;
}

bool gs_plan_shortest(gs_plan *plan) {
    if (gs_is_quicker_backwards(plan))
        return find_way_back(plan);
    bool has_arrived = false;
    return find_way(plan, plan->trip->from, plan->destination, &has_arrived);
}
