/* Shadow casting, a row of bits at a time, downward and then upward.
 *
 * A beam is a range of lines from the eye that have entered no wall so far. It runs on through rows
 * where it touches no wall. Any other row is a series of gaps between walls. A gap is convex, so a
 * line that enters it reaches every centre of the gap that it aims at, and goes on to the next row
 * if it also leaves within the gap. The beam follows the first gap at once, and the rest of the row
 * waits on a stack. The cost follows the number of beams and rows, not of tiles.
 *
 * Slopes are rounded, but never out of order, so no beam is lost. The rounding moves an edge by
 * less than MARGIN, and a centre that is so near to an edge is left unsure. */
#include <stdlib.h>

#include "core/invariant.h"
#include "core/sight/scene.h"

/* A slope is in 1/2^SLOPE_BITS, so a place in a row is in 1/2^PLACE_BITS of a tile. */
#define SLOPE_BITS 24
#define PLACE_BITS (SLOPE_BITS + GS_FRACTION_BITS)
#define TILE ((int64_t)1 << PLACE_BITS)
#define MARGIN ((int64_t)2 * GS_MAX_VIEW_RANGE * GS_ONE)
/* No line to a centre in range, beyond the eye's own row, is as shallow as this. */
#define SHALLOWEST ((int64_t)4 * GS_MAX_VIEW_RANGE << SLOPE_BITS)

enum {
    ROW_WORK = 4,
    GAP_WORK = 12
};

/* The rows on one side of the eye. Number 0 is the eye's own. */
typedef struct half {
    const uint64_t *walls; /* these three point to row 0 */
    uint64_t *seen, *unsure;
    ptrdiff_t stride;
    int32_t width, last_row;
    int32_t eye;   /* in steps along the row */
    int32_t depth; /* in steps, of the far edge of row 0 */
} half;

static inline int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t slope_of(int32_t run, int32_t depth) {
    return (int64_t)((double)run * (1 << SLOPE_BITS) / depth);
}

static inline int32_t centre_depth(const half *h, int32_t row) {
    return h->depth + row * GS_ONE - GS_ONE / 2;
}

/* Where a line crosses the middle of a row, counted so that the centre of column 0 is at 0. */
static inline int64_t place_of(const half *h, int64_t slope, int32_t row) {
    return slope * centre_depth(h, row) + (int64_t)(h->eye - GS_ONE / 2) * (1 << SLOPE_BITS);
}

/* The whole numbers from one place to another. */
static inline gs_span centres_between(int64_t low, int64_t high) {
    return (gs_span){(int32_t)(low >> PLACE_BITS) + 1, (int32_t)(high >> PLACE_BITS)};
}

/* The first column of `span` that is a wall, or with `flip` all ones is open; else one past it. */
GS_SPECIALIZED int32_t find_in(const uint64_t *walls, uint64_t flip, gs_span span, int32_t words) {
    if (words == 1)
        return __builtin_ctzll(((*walls ^ flip) & -gs_bit(span.first)) | gs_bit(span.last + 1));
    int32_t base = span.first & -GS_WORD_BITS;
    uint64_t found = (walls[base / GS_WORD_BITS] ^ flip) & -gs_bit(span.first);
    while (!found && (base += GS_WORD_BITS) <= span.last)
        found = walls[base / GS_WORD_BITS] ^ flip;
    return found ? gs_min(base + __builtin_ctzll(found), span.last + 1) : span.last + 1;
}

GS_SPECIALIZED bool has_wall(const uint64_t *walls, gs_span span, int32_t words) {
    if (words == 1)
        return *walls & gs_short_span(span);
    return find_in(walls, 0, span, words) <= span.last;
}

/* Fills the part of any span that is within `limits`. */
GS_SPECIALIZED void fill_within(uint64_t *row, gs_span span, gs_span limits, int32_t words) {
    span.first = gs_min(gs_max(span.first, limits.first), limits.last + 1);
    span.last = gs_max(gs_min(span.last, limits.last), limits.first - 1);
    gs_row_fill(row, span, words);
}

static inline bool is_near_centre(int64_t place) {
    return ((place + MARGIN) & (TILE - 1)) < 2 * MARGIN;
}

/* Takes a beam through the rows where it touches no wall. Returns false if it ends so; otherwise
 * `touched` has the columns that it touches in the row where it stops. */
GS_SPECIALIZED bool run_on(const half *h, gs_beam *beam, gs_span *touched, int32_t words) {
    const int64_t low_step = beam->low * GS_ONE, high_step = beam->high * GS_ONE;
    const int64_t low_spread = llabs(low_step) / 2 + MARGIN - TILE / 2;
    const int64_t high_spread = llabs(high_step) / 2 + MARGIN + TILE / 2;
    const gs_span all = {0, h->width - 1};
    int64_t low = place_of(h, beam->low, beam->row), high = place_of(h, beam->high, beam->row);
    for (; beam->row <= h->last_row; beam->row++, low += low_step, high += high_step) {
        const ptrdiff_t row = beam->row * h->stride;
        gs_span inner = centres_between(low + MARGIN, high - MARGIN);
        if (inner.first > h->width + 1 || inner.last < -2)
            return false;
        *touched = (gs_span){gs_max((int32_t)((low - low_spread) >> PLACE_BITS), 0),
                             gs_min((int32_t)((high + high_spread) >> PLACE_BITS), all.last)};
        if (touched->first > touched->last)
            return false;
        if (has_wall(h->walls + row, *touched, words))
            return true;
        fill_within(h->seen + row, inner, all, words);
        if (is_near_centre(low) || is_near_centre(high))
            fill_within(h->unsure + row, centres_between(low - MARGIN, high + MARGIN), all, words);
    }
    return false;
}

/* Only a line of 45 degrees or steeper gets from a tile's near side to its centre. Such a line is
 * always in the tile that it aims at, so of the tiles marked here the open ones are mostly seen. */
GS_SPECIALIZED void strike_walls(const half *h, const gs_beam *beam, int32_t words) {
    const int64_t diagonal = 1 << SLOPE_BITS;
    int64_t low = place_of(h, greater(beam->low, -diagonal), beam->row);
    int64_t high = place_of(h, lesser(beam->high, diagonal), beam->row);
    fill_within(h->unsure + beam->row * h->stride, centres_between(low - MARGIN, high + MARGIN),
                (gs_span){0, h->width - 1}, words);
}

/* Lights a gap, and narrows the beam to the lines that pass it. Returns whether there are any. */
GS_SPECIALIZED bool pass_gap(const half *h, gs_beam *beam, gs_span gap, int32_t words) {
    const int32_t left = gap.first * GS_ONE - h->eye, right = (gap.last + 1) * GS_ONE - h->eye;
    const int32_t far = h->depth + beam->row * GS_ONE, near = far - GS_ONE;
    /* A wall towards the eye hides by its near corner, and one away from it by its far corner. */
    const int64_t low = greater(beam->low, slope_of(left, left > 0 ? near : far));
    const int64_t high = lesser(beam->high, slope_of(right, right < 0 ? near : far));
    const int64_t lit_low = left > 0 ? low : beam->low, lit_high = right < 0 ? high : beam->high;
    if (lit_low > lit_high)
        return false;

    const int64_t from = place_of(h, lit_low, beam->row), to = place_of(h, lit_high, beam->row);
    const gs_span with_ends = {gs_max(gap.first - 1, 0), gs_min(gap.last + 1, h->width - 1)};
    const ptrdiff_t row = beam->row * h->stride;
    fill_within(h->seen + row, centres_between(from + MARGIN, to - MARGIN), gap, words);
    fill_within(h->unsure + row, centres_between(from - MARGIN, to + MARGIN), with_ends, words);
    *beam = (gs_beam){low, high, beam->row + 1, 0};
    return low <= high;
}

/* Follows a beam to its end. What it leaves of a row goes on the stack; returns the new top. */
GS_SPECIALIZED gs_beam *follow(const half *h, gs_beam beam, gs_beam *top, gs_meter *meter,
                               int32_t words) {
    const int32_t first_row = beam.row;
    int32_t gaps = 1;
    for (gs_span touched; run_on(h, &beam, &touched, words); gaps++) {
        const uint64_t *walls = h->walls + beam.row * h->stride;
        if (beam.column == 0)
            strike_walls(h, &beam, words);
        touched.first = gs_max(touched.first, beam.column);
        touched.first = find_in(walls, UINT64_MAX, touched, words);
        if (touched.first > touched.last)
            break;
        const gs_span gap = {touched.first, find_in(walls, 0, touched, words) - 1};
        touched.first = gap.last + 1;
        *top = (gs_beam){beam.low, beam.high, beam.row, find_in(walls, UINT64_MAX, touched, words)};
        top += top->column <= touched.last;
        if (!pass_gap(h, &beam, gap, words))
            break;
    }
    const int32_t work = (ROW_WORK + words) * (beam.row - first_row) + GAP_WORK * gaps;
    gs_meter_add(meter, (uint64_t)work);
    return top;
}

/* The last wall before `column`, or -1. */
GS_SPECIALIZED int32_t wall_before(const uint64_t *walls, int32_t column, int32_t words) {
    int32_t word = words == 1 ? 0 : column / GS_WORD_BITS;
    uint64_t found = walls[word] & (gs_bit(column) - 1);
    while (!found && word > 0)
        found = walls[--word];
    return found ? (word + 1) * GS_WORD_BITS - 1 - __builtin_clzll(found) : -1;
}

/* In its own row the eye sees all of the gap that it is in or at the end of, if there is one. */
GS_SPECIALIZED bool leave_first_row(const half *h, gs_beam *beam, int32_t words) {
    const gs_span all = {0, h->width - 1};
    const int32_t column = h->eye >> GS_FRACTION_BITS;
    const gs_span gap = {wall_before(h->walls, column, words) + 1,
                         find_in(h->walls, 0, (gs_span){column, all.last}, words) - 1};
    const int32_t left = gap.first * GS_ONE - h->eye, right = (gap.last + 1) * GS_ONE - h->eye;
    if (gap.last < gap.first || right < 0)
        return false;
    gs_row_fill(h->seen, gap, words);
    fill_within(h->unsure, (gs_span){gap.first - 1, gap.last + 1}, all, words);
    beam->low = greater(beam->low, slope_of(left, h->depth));
    beam->high = lesser(beam->high, slope_of(right, h->depth));
    return beam->low <= beam->high;
}

/* Ends the half at its last wanted row, and returns a beam that holds its wanted centres well
 * within it. Rows have one word. */
static gs_beam aim_at_wanted(half *h, const uint64_t *wanted) {
    gs_beam beam = {SHALLOWEST, -SHALLOWEST, 1, 0};
    const int32_t rows = h->last_row, slack = GS_ONE / 16;
    h->last_row = 0;
    for (int32_t row = 1; row <= rows; row++) {
        const uint64_t bits = wanted[row * h->stride];
        if (!bits)
            continue;
        int32_t first = __builtin_ctzll(bits), last = GS_WORD_BITS - 1 - __builtin_clzll(bits);
        int32_t depth = centre_depth(h, row), middle = h->eye - GS_ONE / 2;
        beam.low = lesser(beam.low, slope_of(first * GS_ONE - middle - slack, depth));
        beam.high = greater(beam.high, slope_of(last * GS_ONE - middle + slack, depth));
        h->last_row = row;
    }
    return beam;
}

GS_SPECIALIZED void cast_half(const gs_scene *scene, int32_t direction, bool wants_little,
                              int32_t words) {
    const int32_t y = (scene->eye.y - (direction < 0)) >> GS_FRACTION_BITS;
    half h = {.walls = scene->walls + y * words,
              .seen = scene->seen + y * words,
              .unsure = scene->unsure + y * words,
              .stride = direction * words,
              .width = scene->window.width,
              .last_row = direction < 0 ? y : scene->window.height - 1 - y,
              .eye = scene->eye.x,
              .depth = ((y + (direction > 0)) * GS_ONE - scene->eye.y) * direction};
    gs_beam *top = scene->waiting;
    *top = (gs_beam){-SHALLOWEST, SHALLOWEST, 1, 0};
    if (wants_little && words == 1)
        *top = aim_at_wanted(&h, scene->wanted + y);
    top += leave_first_row(&h, top, words);
    while (top > scene->waiting && !gs_meter_has_stopped(scene->meter)) {
        top = follow(&h, top[-1], top - 1, scene->meter, words);
        GS_ASSERT(top - scene->waiting <= h.last_row);
    }
}

void gs_scene_cast_shadows(gs_scene *scene, bool wants_little) {
    for (int32_t direction = -1; direction <= 1; direction += 2) {
        if (scene->words == 1)
            cast_half(scene, direction, wants_little, 1);
        else
            cast_half(scene, direction, false, scene->words);
    }
}
