/* kernel.h with a vector lane for each step of a stride; portable.c says it plainly. */
#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,bmi,bmi2,lzcnt")))
#endif

#include "core/path/jump/stride.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

typedef uint64_t words __attribute__((vector_size(8 * GS_STRIDE_STEPS)));
typedef int64_t signed_words __attribute__((vector_size(8 * GS_STRIDE_STEPS)));

/* Line `line` of an axis and the next three by `sign`. Those of steps that leave the page are other
 * members of it. */
SPECIALISED words load_lines(const gs_lattice_bits *bits, gs_axis axis, int32_t line, int sign) {
    _Static_assert(offsetof(gs_lattice_page, bits) >= sizeof(words) &&
                       sizeof(gs_lattice_page) >=
                           offsetof(gs_lattice_page, bits) + sizeof *bits + sizeof(words),
                   "a page has room before and after its bits");
    ptrdiff_t first =
        (ptrdiff_t)axis * (GS_PAGE_SIDE + 2) + line + 1 - (sign < 0) * (GS_STRIDE_STEPS - 1);
    __m256i lines;
    memcpy(&lines, (const char *)bits + first * (ptrdiff_t)sizeof(uint64_t), sizeof lines);
    return (words)(sign > 0 ? lines : _mm256_permute4x64_epi64(lines, _MM_SHUFFLE(0, 1, 2, 3)));
}

/* Bit `first`, and the next three by `sign`; none past the word's end. */
SPECIALISED words bit_of_each_step(int32_t first, int sign) {
    __m256i bit = _mm256_set1_epi64x((int64_t)((uint64_t)1 << first));
    __m256i steps = _mm256_setr_epi64x(0, 1, 2, 3);
    return (words)(sign > 0 ? _mm256_sllv_epi64(bit, steps) : _mm256_srlv_epi64(bit, steps));
}

SPECIALISED unsigned steps_with_any(words bits) {
    return ~(unsigned)_mm256_movemask_pd((__m256d)(bits == 0));
}

/* A line of each step, and the lines beside it. */
typedef struct strip {
    words behind, own, next;
} strip;

SPECIALISED strip load_strip(const gs_lattice_bits *bits, gs_axis axis, int32_t line, int sign) {
    return (strip){load_lines(bits, axis, line - sign, sign), load_lines(bits, axis, line, sign),
                   load_lines(bits, axis, line + sign, sign)};
}

SPECIALISED words openings(words lines, int sign) {
    return (sign > 0 ? lines << 1 : lines >> 1) & ~lines;
}

SPECIALISED unsigned may_find(strip lines, words bit, int sign, words beyond, bool squeezes) {
    words ahead = sign > 0 ? -(bit << 1) : bit - 1, closed = lines.own & ahead;
    words open = (openings(lines.behind, sign) | openings(lines.next, sign)) & ahead;
    if (squeezes)
        closed &= ~open;
    else
        open &= ~closed;
    words opens_first =
        sign > 0 ? open & (closed - 1) : (words)((signed_words)open > (signed_words)closed);
    return steps_with_any(opens_first | ((words)(closed == 0) & beyond));
}

SPECIALISED words wall_ends(words lines, int sign) {
    return lines & ~(sign > 0 ? lines >> 1 : lines << 1);
}

SPECIALISED gs_prospects look_ahead(const gs_stride *stride, int dx, int dy, bool squeezes) {
    strip rows = load_strip(stride->bits, GS_ROWS, stride->y, dy);
    strip columns = load_strip(stride->bits, GS_COLUMNS, stride->x, dx);
    words x = bit_of_each_step(stride->x, dx), y = bit_of_each_step(stride->y, dy);
    words blocked = squeezes ? rows.own & x : ((rows.own | rows.behind) & x) | (columns.behind & y);
    words bends = (wall_ends(rows.behind, dx) & x) | (wall_ends(columns.behind, dy) & y);
    return (gs_prospects){steps_with_any(blocked),
                          {may_find(rows, x, dx, y & stride->beyond[GS_ROWS], squeezes),
                           may_find(columns, y, dy, x & stride->beyond[GS_COLUMNS], squeezes)},
                          squeezes ? steps_with_any(bends) : 0};
}

#include "core/path/jump/kernel.h"

TARGET void gs_jump_expand_avx2(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, false);
}

TARGET void gs_jump_expand_squeezing_avx2(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, true);
}
#endif
