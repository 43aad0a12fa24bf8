/* The steps of a diagonal within one page, looked at together. Most steps find nothing along their
 * row or column, and are passed over with no branch. */
#ifndef GS_CORE_STRIDE_H
#define GS_CORE_STRIDE_H

#include "core/path/jump/straight.h"

typedef struct gs_stride {
    const gs_lattice_bits *bits;
    int32_t x, y;  /* of the first step's node, within the page */
    int32_t count; /* of the steps from that one on that are in the page */
} gs_stride;

/* What the page alone tells. A mask has a bit for each step, in the order of the steps' lines: see
 * gs_bit_of_step. Those of steps that are not made mean nothing. A wall that is behind the first
 * step in its row, and in another page, is left to the caller. */
typedef struct gs_prospects {
    int32_t steps;      /* that can be made */
    uint64_t finds[2];  /* by axis: a jump from the step's node comes to an opening */
    uint64_t passes[2]; /* if it does not, whether it leaves the page */
    uint64_t bends;     /* by row: a squeezing mover may turn round a wall there */
} gs_prospects;

/* For steps onto lines that go by `sign`. It is its own inverse. */
SPECIALISED int32_t gs_bit_of_step(int32_t step, int sign) {
    return sign > 0 ? step : GS_PAGE_MASK - step;
}

/* `count` is from 1 to 64. */
SPECIALISED uint64_t gs_first_steps(int32_t count, int sign) {
    return gs_shift_on(UINT64_MAX, -sign, GS_PAGE_SIDE - count);
}

/* Whether a jump from bit `at` of `lines[1]` comes to an opening within the word. */
SPECIALISED bool gs_opens_first(const uint64_t *lines, int32_t at, int sign, bool squeezes) {
    uint64_t ahead = gs_bits_after(at, sign), closed = lines[1] & ahead;
    uint64_t open = (gs_openings(lines[0], 0, sign) | gs_openings(lines[2], 0, sign)) & ahead;
    if (squeezes)
        closed &= ~open;
    else
        open &= ~closed;
    return sign > 0 ? open & (closed - 1) : open > closed;
}

SPECIALISED bool gs_leaves_word(const uint64_t *lines, int32_t at, int sign) {
    return !(lines[1] & gs_bits_after(at, sign));
}

#endif
