/* kernel.h with a vector lane for each of four steps; portable.c says it plainly. */
#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,bmi,bmi2,lzcnt")))
#endif

#include "core/path/jump/stride.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

enum {
    LANES = 4
};

/* Lanes are in the order of their lines, so against that of the steps if those go back. */
typedef uint64_t words __attribute__((vector_size(8 * LANES)));
typedef int64_t signed_words __attribute__((vector_size(8 * LANES)));

/* Line `line` of an axis and the next three by `sign`. Those of steps that leave the page are other
 * members of it. */
SPECIALISED words load_lines(const gs_lattice_bits *bits, gs_axis axis, ptrdiff_t line, int sign) {
    _Static_assert(offsetof(gs_lattice_page, bits) >= sizeof(words) &&
                       sizeof(gs_lattice_page) >=
                           offsetof(gs_lattice_page, bits) + sizeof *bits + sizeof(words),
                   "a page has room before and after its bits");
    ptrdiff_t first = (ptrdiff_t)axis * (GS_PAGE_SIDE + 2) + line + 1 - (sign < 0) * (LANES - 1);
    words lines;
    memcpy(&lines, (const char *)bits + first * (ptrdiff_t)sizeof(uint64_t), sizeof lines);
    return lines;
}

SPECIALISED words shift_on(words bits, int sign, int count) {
    return sign > 0 ? bits << count : bits >> count;
}

/* For each of the first four steps, the bits from its node's on. */
SPECIALISED words bits_from(int32_t first, int sign, int line_sign) {
    __m256i bits = _mm256_set1_epi64x((int64_t)~gs_bits_after(first, -sign));
    __m256i steps = line_sign > 0 ? _mm256_setr_epi64x(0, 1, 2, 3) : _mm256_setr_epi64x(3, 2, 1, 0);
    return (words)(sign > 0 ? _mm256_sllv_epi64(bits, steps) : _mm256_srlv_epi64(bits, steps));
}

SPECIALISED uint64_t top_bits(words lanes) {
    return (unsigned)_mm256_movemask_pd((__m256d)lanes);
}

/* The top bits of the lanes, where they belong in a mask of steps. */
SPECIALISED uint64_t gather(words lanes, ptrdiff_t step, int sign) {
    return top_bits(lanes) << (sign > 0 ? step : GS_PAGE_SIDE - LANES - step);
}

/* A line of each step, and the lines beside it. */
typedef struct strip {
    words behind, own, next;
} strip;

SPECIALISED strip load_strip(const gs_lattice_bits *bits, gs_axis axis, ptrdiff_t line, int sign) {
    return (strip){load_lines(bits, axis, line - sign, sign), load_lines(bits, axis, line, sign),
                   load_lines(bits, axis, line + sign, sign)};
}

SPECIALISED words openings(words lines, int sign) {
    return shift_on(lines, sign, 1) & ~lines;
}

typedef struct outcome {
    words finds, passes; /* in each lane's top bit */
} outcome;

SPECIALISED outcome look_along(strip lines, words ahead, int sign, bool squeezes) {
    words closed = lines.own & ahead;
    words open = (openings(lines.behind, sign) | openings(lines.next, sign)) & ahead;
    if (squeezes)
        closed &= ~open;
    if (sign > 0) {
        words stretch = (closed - 1) & ~closed;
        return (outcome){(words)((signed_words)((open & stretch) >> 1) > 0), stretch};
    }
    signed_words opens_first = (signed_words)(open & ~closed) > (signed_words)closed;
    return (outcome){(words)opens_first, (words)(closed == 0)};
}

SPECIALISED gs_prospects look_ahead(const gs_stride *stride, int dx, int dy, bool squeezes) {
    gs_prospects p = {0};
    words from_x = bits_from(stride->x, dx, dy);
    words after_y = shift_on(bits_from(stride->y, dy, dx), dy, 1);
    uint64_t clear;
    ptrdiff_t step = 0;
    do {
        strip rows = load_strip(stride->bits, GS_ROWS, stride->y + dy * step, dy);
        strip columns = load_strip(stride->bits, GS_COLUMNS, stride->x + dx * step, dx);
        words after_x = shift_on(from_x, dx, 1), x = from_x ^ after_x;
        words behind = shift_on(rows.own, dx, 1);
        outcome row = look_along(rows, after_x, dx, squeezes);
        outcome column = look_along(columns, after_y, dy, squeezes);
        p.finds[GS_ROWS] |= gather(row.finds, step, dy);
        p.passes[GS_ROWS] |= gather(row.passes, step, dy);
        p.finds[GS_COLUMNS] |= gather(column.finds, step, dx);
        p.passes[GS_COLUMNS] |= gather(column.passes, step, dx);
        if (squeezes) {
            words bends = (rows.behind & ~shift_on(rows.behind, -dx, 1)) |
                          (behind & ~shift_on(rows.next, dx, 1));
            p.bends |= gather((words)((bends & x) != 0), step, dy);
        }
        words blocks = squeezes ? rows.own : rows.own | rows.behind | behind;
        clear = top_bits((words)((blocks & x) == 0));
        from_x = shift_on(from_x, dx, LANES);
        after_y = shift_on(after_y, dy, LANES);
        step += LANES;
    } while (clear == (1 << LANES) - 1 && step < stride->count);
    uint64_t blocked = ~(dy > 0 ? clear : clear << (GS_PAGE_SIDE - LANES));
    int32_t made = (int32_t)step - LANES + gs_bit_of_step(gs_first_bit(blocked, dy), dy);
    p.steps = gs_min(made, stride->count);
    return p;
}

#include "core/path/jump/kernel.h"

TARGET void gs_jump_expand_avx2(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, false);
}

TARGET void gs_jump_expand_squeezing_avx2(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, true);
}
#endif
