/* What the parts of jump point search share: its state, and how it reads a lattice. */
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
    uint64_t horizon;    /* a walk whose estimate is beyond this can wait its turn */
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

/* The words, round node `along`, of the lines before `across`, at it and after it. */
SPECIALISED const uint64_t *gs_lines_at(const gs_jumper *j, gs_axis axis, int32_t along,
                                        int32_t across) {
    ptrdiff_t word = along >> GS_PAGE_BITS, band = across >> GS_PAGE_BITS;
    const gs_lattice_page *page =
        axis == GS_ROWS ? gs_jump_page(j, word, band) : gs_jump_page(j, band, word);
    return page->bits.lines[axis] + (across & GS_PAGE_MASK);
}

/* Whether the goal's bounds meet the `count` places along an axis from `first` on, by `sign`. */
SPECIALISED bool gs_meets_goal(const gs_jumper *j, gs_axis axis, int32_t first, int sign,
                               int32_t count) {
    int32_t highest = sign > 0 ? first + count - 1 : first;
    int32_t start = axis == GS_ROWS ? j->bounds.x : j->bounds.y;
    int32_t length = axis == GS_ROWS ? j->bounds.width : j->bounds.height;
    return __builtin_expect((uint32_t)(highest - start) < (uint32_t)(length + count - 1), 0);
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

/* An outer line of a page has a neighbour in another. These are those of `lines`, the page's along
 * one axis, whose neighbour is closed where they leave, and so may open as they enter the next. */
SPECIALISED uint64_t gs_may_open_next(const uint64_t *lines, int sign) {
    int last = sign > 0 ? GS_PAGE_MASK : 0;
    return (lines[0] >> last & 1) | lines[GS_PAGE_SIDE + 1] >> last << GS_PAGE_MASK;
}

/* Going by `sign`. There is one. */
SPECIALISED int32_t gs_first_bit(uint64_t bits, int sign) {
    return sign > 0 ? __builtin_ctzll(bits) : GS_PAGE_MASK - __builtin_clzll(bits);
}

#endif
