/* glance_kernel.h on four rows at a time; glance_portable.c says what each operation does. */
#include "core/sight/glance.h"

#ifdef __x86_64__
#include <immintrin.h>

#include "core/sight/bitmap.h"

#define TARGET __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define KERNEL TARGET __attribute__((always_inline)) static inline
#define LANES 4

typedef uint64_t words __attribute__((vector_size(8 * LANES)));
typedef __m256d reals;

KERNEL reals lane_numbers(void) {
    return (reals){0, 1, 2, 3};
}

KERNEL words at_least(reals a, double b) {
    return (words)(a >= b);
}

KERNEL words choose(words condition, words yes, words no) {
    return (words)_mm256_blendv_pd((reals)no, (reals)yes, (reals)condition);
}

KERNEL reals magnitude(reals value) {
    return (reals)((words)value & INT64_MAX);
}

KERNEL reals root(reals value) {
    return _mm256_sqrt_pd(value);
}

KERNEL reals whole_part(reals value) {
    return _mm256_round_pd(value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

KERNEL words columns_from(reals place) {
    /* Adding this leaves the nearest integer in the low bits. */
    const reals rounder = _mm256_set1_pd(0x1p52);
    const words first = (words)_mm256_max_pd(place + rounder, rounder) ^ (words)rounder;
    return (words)_mm256_sllv_epi64(_mm256_set1_epi64x(-1), (__m256i)first);
}

KERNEL void draw_wedge(const gs_wedge *wedge, uint64_t *rows, ptrdiff_t row, ptrdiff_t last,
                       int32_t direction) {
    const ptrdiff_t bottom = direction < 0 ? row : last;
    ptrdiff_t at = (direction < 0 ? last : row) & -LANES;
    reals depths = (lane_numbers() + (double)(at - row)) * (double)direction + wedge->depth;
    for (; at <= bottom; at += LANES, depths += (double)(LANES * direction)) {
        const words between = columns_from(wedge->low.slope * depths + wedge->low.x) &
                              ~columns_from(wedge->high.slope * depths + wedge->high.x);
        const words behind = (words)(depths > wedge->depth) |
                             (at_least(depths, wedge->depth) & wedge->first_columns);
        *(__m256i *)(rows + at) |= (__m256i)(between & behind);
    }
}

KERNEL words read_rows(const uint8_t *bytes, ptrdiff_t stride) {
    return (words){gs_read_word(bytes), gs_read_word(bytes + stride),
                   gs_read_word(bytes + 2 * stride), gs_read_word(bytes + 3 * stride)};
}

KERNEL uint64_t lanes_in_use(words value) {
    return (unsigned)_mm256_movemask_pd((reals)(value == 0)) ^ ((1U << LANES) - 1);
}

KERNEL uint64_t union_of_lanes(words value) {
    const __m128i halves =
        _mm256_castsi256_si128((__m256i)value) | _mm256_extracti128_si256((__m256i)value, 1);
    return (uint64_t)(halves[0] | halves[1]);
}

#include "core/sight/glance_kernel.h"

TARGET bool gs_glance_avx2(const gs_glance *glance) {
    return run_glance(glance);
}
#endif
