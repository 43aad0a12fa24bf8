/* A* over jump points, after Harabor and Grastien, "Improving Jump Point Search" (2014).
 *
 * Of all the shortest ways to a node only the one that takes its diagonal steps first is followed.
 * Such a way turns off a straight line only just past a wall's corner, and those places are found
 * 64 nodes at a time from the line and its two neighbours. The turn from a diagonal to a straight
 * line is not queued, so a node is reached from its parent by one diagonal and then one line. A
 * corner that leads only into a notch is passed by. The files in jump/ find a node's successors. */
#include "core/path/jump/jumper.h"

enum {
    LEEWAY = 12,   /* in diagonal steps: a walk this near to the most promising goes on unqueued */
    NODE_WORK = 30 /* the work of expanding a node, beside that of its jumps */
};

/* Whether a line comes to an opening in the line `beside` it, after its first node. */
static bool opens_beside(uint64_t line, uint64_t beside, int sign, bool squeezes) {
    uint64_t open = gs_openings(beside, 0, sign) & (squeezes ? UINT64_MAX : ~line);
    return open && (!line || (gs_first_bit(line, sign) - gs_first_bit(open, sign)) * sign >= 0);
}

/* All of a page's lines are followed at once, by reading the lines across them. */
static gs_entries summarise(const gs_lattice_bits *bits, gs_axis axis, int sign, bool squeezes) {
    const uint64_t *across = bits->lines[!axis] + (sign > 0 ? 1 : GS_PAGE_SIDE);
    gs_entries entries = {0, UINT64_MAX};
    for (int step = 0; step < GS_PAGE_SIDE && entries.passes; step++, across += sign) {
        uint64_t opened = across[-sign] & ~*across, turns = opened << 1 | opened >> 1;
        entries.finds |= entries.passes & (squeezes ? turns : turns & ~*across);
        entries.passes &= ~(turns | *across);
    }
    /* Those do not reach to the far neighbours of the two outer lines. */
    const uint64_t *lines = bits->lines[axis], *last = lines + GS_PAGE_SIDE;
    entries.finds |= (uint64_t)opens_beside(lines[1], lines[0], sign, squeezes) |
                     (uint64_t)opens_beside(last[0], last[1], sign, squeezes) << GS_PAGE_MASK |
                     (entries.passes & gs_may_open_next(lines, sign));
    return entries;
}

void gs_jump_summarise(gs_lattice_page *page, bool squeezes) {
    for (gs_axis axis = GS_ROWS; axis <= GS_COLUMNS; axis++) {
        page->entries[axis][false] = summarise(&page->bits, axis, -1, squeezes);
        page->entries[axis][true] = summarise(&page->bits, axis, 1, squeezes);
    }
}

bool gs_jump_report(gs_jumper *j) {
    uint64_t fresh = j->work + GS_WORK_BETWEEN_REPORTS - j->report_at;
    bool goes_on = gs_meter_add(j->meter, fresh * GS_METERED_PER_WORK);
    if (goes_on)
        j->report_at += fresh;
    return goes_on;
}

/* Adds the way to node `index` to the search's points. */
static void trace_back(gs_search *search, gs_footprint footprint, uint32_t index) {
    size_t first = search->points.count;
    for (const gs_node *node = gs_search_node(search, index);;) {
        const gs_node *parent = gs_search_node(search, node->parent);
        gs_add_point(search, gs_node_point(footprint, (gs_tile){node->x, node->y}));
        if (parent == node)
            break;
        int32_t dx = node->x - parent->x, dy = node->y - parent->y, both = gs_min(abs(dx), abs(dy));
        gs_tile turn = {parent->x + both * gs_sign(dx), parent->y + both * gs_sign(dy)};
        if (both && abs(dx) != abs(dy))
            gs_add_point(search, gs_node_point(footprint, turn));
        node = parent;
    }
    gs_reverse_points(search, first);
}

static gs_expander *choose_expander(const gs_search *search, gs_footprint footprint) {
#ifdef __x86_64__
    /* Whatever has these has LZCNT, which not every compiler can ask for. */
    if (!search->shuns_vectors && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        return footprint.squeezes ? gs_jump_expand_squeezing_avx2 : gs_jump_expand_avx2;
#endif
    (void)search;
    return footprint.squeezes ? gs_jump_expand_squeezing : gs_jump_expand;
}

/* Sets `*best` to the goal node of the cheapest way. If it returns false it was cut short, and
 * `*best` is the node that seemed nearest. */
static bool search_nodes(gs_jumper *j, gs_effort *effort, uint32_t *best) {
    gs_search *search = j->search;
    gs_expander *expand = choose_expander(search, j->goal->footprint);
    uint64_t least_left = UINT64_MAX, limit = effort->max_cost ? effort->max_cost : UINT64_MAX;
    uint64_t best_cost = limit;
    for (gs_queued next; gs_queue_take(search, best_cost, &next);) {
        const gs_node *node = gs_search_node(search, next.item);
        if (node->is_superseded || next.estimate >= best_cost)
            continue;
        if (gs_destination_contains(j->goal, node->x, node->y)) {
            /* Another goal node may have a shorter last leg. Of equals, the first reached wins. */
            uint64_t cost = node->cost + gs_destination_last_leg(j->goal, node->x, node->y);
            if (cost < best_cost || (cost == best_cost && next.item < *best)) {
                *best = next.item;
                best_cost = cost;
            }
            least_left = 0;
            if (next.estimate >= best_cost)
                continue;
        }
        uint64_t left = next.estimate - node->cost;
        *best = left < least_left ? next.item : *best;
        least_left = left < least_left ? left : least_left;
        effort->last_estimate = next.estimate;
        if (effort->expanded == effort->max_expanded || j->work >= effort->max_work ||
            search->out_of_memory || gs_meter_has_stopped(j->meter) || !gs_jump_may_go_on(j))
            return false;
        effort->expanded++;
        j->work += NODE_WORK;
        j->parent = next.item;
        j->horizon = next.estimate + LEEWAY * (uint64_t)j->costs.diagonal;
        expand(j, (gs_footing){node->x, node->y, node->cost}, node->heading);
    }
    return best_cost < limit;
}

static gs_footing footing_on(const gs_destination *goal, gs_tile node, bool counts_leg) {
    gs_point point = gs_node_point(goal->footprint, node);
    return (gs_footing){node.x, node.y,
                        counts_leg ? gs_destination_leg(goal, goal->trip->from, point) : 0};
}

static uint64_t whole_estimate(const gs_destination *goal, gs_footing at) {
    return at.cost + gs_destination_estimate(goal, at.x, at.y);
}

bool gs_jump_search(gs_search *search, const gs_plane *lattice, gs_tile start, const gs_tile *twin,
                    const gs_destination *goal, gs_effort *effort) {
    if (!gs_search_restart(search))
        return false;
    /* Buckets up to half as wide as the shortest step expand hardly a node more than a heap. */
    uint64_t shortest_step = (uint64_t)gs_min64(goal->costs.x, goal->costs.y);
    gs_footing first = footing_on(goal, start, twin),
               second = twin ? footing_on(goal, *twin, true) : first;
    uint64_t least = whole_estimate(goal, first),
             other = twin ? whole_estimate(goal, second) : least;
    gs_queue_restart(search, other < least ? other : least, 62 - __builtin_clzll(shortest_step));
    gs_jumper j = {.search = search,
                   .pages = lattice->rows + 1,
                   .goal = goal,
                   .bounds = goal->bounds,
                   .costs = goal->costs,
                   .work = effort->work,
                   .report_at = effort->work + GS_WORK_BETWEEN_REPORTS,
                   .meter = effort->meter};
    gs_jump_reach(&j, first, GS_HEADS_ANYWHERE);
    j.parent = 1; /* a start is its own parent */
    if (twin)
        gs_jump_reach(&j, second, GS_HEADS_ANYWHERE);
    uint32_t best = 0;
    bool arrived = search_nodes(&j, effort, &best);
    gs_jump_report(&j);
    effort->work = j.work;
    trace_back(search, goal->footprint, best);
    return arrived;
}
