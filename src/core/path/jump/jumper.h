/* What the parts of jump point search share: its state, and jumps along a row or column. */
#ifndef GS_CORE_JUMPER_H
#define GS_CORE_JUMPER_H

#include "core/path/jump.h"
#include "core/path/queue.h"

/* A file may define this first, for instructions that not every processor has. */
#ifndef TARGET
#define TARGET
#endif

/* Callers give these constant directions, so that no branch on a direction is left. */
#define SPECIALISED TARGET __attribute__((always_inline)) static inline

/* A node's `heading` says how it was reached. Along an axis it also has a bit for each side where a
 * wall has just ended; for a squeezing mover, is about to end. */
enum {
    GS_OPENS_LOW = 1,
    GS_OPENS_HIGH = 2,
    GS_HEADS_FORWARD = 4, /* in the positive direction; on a diagonal, of x */
    GS_HEADS_DOWN = 8,    /* along a column; on a diagonal, in the positive direction of y */
    GS_HEADS_DIAGONALLY = 16,
    GS_HEADS_ANYWHERE = 32
};

enum {
    GS_WORK_BETWEEN_REPORTS = 4096
};

typedef struct gs_jumper {
    gs_search *search;
    void **const *pages; /* the lattice's rows, from the first within its frame */
    const gs_destination *goal;
    gs_rect bounds;      /* the goal's */
    gs_step_costs costs; /* likewise */
    uint32_t parent;     /* the node being expanded */
    uint64_t work, report_at;
    gs_meter *meter;
} gs_jumper;

/* A node on the way from the parent, and the cost from the start to there. */
typedef struct gs_footing {
    int32_t x, y;
    uint64_t cost;
} gs_footing;

/* Each reaches the successors of a node. One with vectors does the same work, in the same order, as
 * its twin without. */
typedef void gs_expander(gs_jumper *j, gs_footing at, unsigned heading);
gs_expander gs_jump_expand, gs_jump_expand_avx2, gs_jump_expand_squeezing,
    gs_jump_expand_squeezing_avx2;

/* Queues a node, or returns by how much a way that is known already is cheaper. */
TARGET __attribute__((noinline)) static uint64_t gs_jump_reach(gs_jumper *j, gs_footing at,
                                                               unsigned heading) {
    gs_search *search = j->search;
    if (!gs_search_make_room(search))
        return 0;
    gs_slot *slot = gs_search_slot(search, (uint32_t)at.x, (uint32_t)at.y);
    const gs_node *known = gs_search_known(search, slot);
    if (known && known->cost <= at.cost)
        return at.cost - known->cost;
    uint32_t index = gs_search_put(search, slot, at.cost, j->parent, heading);
    gs_queue_add(search, at.cost + gs_destination_estimate(j->goal, at.x, at.y), index);
    return 0;
}

/* Tells the meter of the work since the last report; false if it has stopped. */
bool gs_jump_report(gs_jumper *j);

static inline bool gs_jump_may_go_on(gs_jumper *j) {
    return j->work < j->report_at || gs_jump_report(j);
}

SPECIALISED const gs_lattice_page *gs_jump_page(const gs_jumper *j, ptrdiff_t column,
                                                ptrdiff_t row) {
    return j->pages[row][column + 1];
}

SPECIALISED const gs_lattice_bits *gs_bits_under(const gs_jumper *j, gs_footing at) {
    return &gs_jump_page(j, at.x >> GS_PAGE_BITS, at.y >> GS_PAGE_BITS)->bits;
}

SPECIALISED gs_footing gs_step_diagonally(const gs_jumper *j, gs_footing at, int dx, int dy,
                                          int32_t steps) {
    return (gs_footing){at.x + dx * steps, at.y + dy * steps,
                        at.cost + (uint64_t)(j->costs.diagonal * steps)};
}

SPECIALISED unsigned gs_diagonal_heading(int dx, int dy) {
    return GS_HEADS_DIAGONALLY | (dx > 0 ? GS_HEADS_FORWARD : 0U) | (dy > 0 ? GS_HEADS_DOWN : 0U);
}

SPECIALISED uint64_t gs_shift_on(uint64_t bits, int sign, int count) {
    return sign > 0 ? bits << count : bits >> count;
}

/* Where, going by `sign`, a line opens after a closed node. `before` is its previous word. */
SPECIALISED uint64_t gs_openings(uint64_t line, uint64_t before, int sign) {
    return (gs_shift_on(line, sign, 1) | gs_shift_on(before, -sign, GS_PAGE_MASK)) & ~line;
}

/* The bits after bit `at`, going by `sign`. */
SPECIALISED uint64_t gs_bits_after(int32_t at, int sign) {
    return sign > 0 ? ~(uint64_t)1 << at : ~(UINT64_MAX << at);
}

typedef struct gs_stop {
    int32_t steps;
    bool closed;
    unsigned opens; /* GS_OPENS_LOW and GS_OPENS_HIGH */
} gs_stop;

/* The first node after `at` that is closed, or has an opening beside it. If `skips`, an opening
 * beside the very next node does not count. */
SPECIALISED gs_stop gs_jump_scan(gs_jumper *j, const gs_lattice_bits *bits, gs_footing at,
                                 gs_axis axis, int sign, bool skips) {
    ptrdiff_t column = at.x >> GS_PAGE_BITS, row = at.y >> GS_PAGE_BITS;
    int32_t offset = (axis == GS_ROWS ? at.x : at.y) & GS_PAGE_MASK;
    int32_t line = (axis == GS_ROWS ? at.y : at.x) & GS_PAGE_MASK;
    const uint64_t *lines = bits->lines[axis] + line;
    uint64_t ahead = gs_bits_after(offset, sign), counted = gs_shift_on(ahead, sign, skips);
    uint64_t closed = lines[1] & ahead;
    uint64_t low = gs_openings(lines[0], 0, sign) & counted;
    uint64_t high = gs_openings(lines[2], 0, sign) & counted;
    for (bool at_edge = skips && !ahead; !(closed | low | high); at_edge = false) {
        const uint64_t *before = lines;
        *(axis == GS_ROWS ? &column : &row) += sign;
        lines = gs_jump_page(j, column, row)->bits.lines[axis] + line;
        closed = lines[1];
        low = gs_openings(lines[0], at_edge ? 0 : before[0], sign);
        high = gs_openings(lines[2], at_edge ? 0 : before[2], sign);
        offset -= sign * GS_PAGE_SIDE;
        j->work++;
    }
    uint64_t stops = closed | low | high;
    int bit = sign > 0 ? __builtin_ctzll(stops) : 63 - __builtin_clzll(stops);
    return (gs_stop){
        (bit - offset) * sign, closed >> bit & 1,
        (unsigned)((low >> bit & 1) * GS_OPENS_LOW + (high >> bit & 1) * GS_OPENS_HIGH)};
}

/* Reaches the next jump point along an axis, if any. Returns whether a diagonal that has come to
 * `at` may go on, as far as this line can tell. */
SPECIALISED bool gs_jump_straight(gs_jumper *j, const gs_lattice_bits *bits, gs_footing at,
                                  gs_axis axis, int sign, bool squeezes) {
    gs_tile direction = {axis == GS_ROWS ? sign : 0, axis == GS_ROWS ? 0 : sign};
    gs_stop end = gs_jump_scan(j, bits, at, axis, sign, squeezes);
    /* A squeezing mover cuts the corner, so it turns one node before the opening. */
    bool turns = squeezes ? end.opens : !end.closed;
    int32_t steps = end.steps - (squeezes || end.closed);
    if (__builtin_expect(axis == GS_ROWS
                             ? (uint32_t)(at.y - j->bounds.y) < (uint32_t)j->bounds.height
                             : (uint32_t)(at.x - j->bounds.x) < (uint32_t)j->bounds.width,
                         0)) {
        int32_t to_goal = gs_destination_steps(j->goal, (gs_tile){at.x, at.y}, direction, steps);
        if (to_goal && (to_goal < steps || !turns))
            end.opens = 0;
        turns |= to_goal > 0;
        steps = to_goal ? to_goal : steps;
    }
    if (!turns)
        return squeezes || steps > 0;
    uint64_t line_cost = (uint64_t)(steps * (axis == GS_ROWS ? j->costs.x : j->costs.y));
    gs_footing next = {at.x + steps * direction.x, at.y + steps * direction.y, at.cost + line_cost};
    unsigned heading = (sign > 0 ? GS_HEADS_FORWARD : 0U) | (axis == GS_ROWS ? 0U : GS_HEADS_DOWN);
    /* If the known way there, and then back along this line, is cheaper, no shortest way goes
     * through `at` on this diagonal. */
    return gs_jump_reach(j, next, heading | end.opens) <= 2 * line_cost;
}

#endif
