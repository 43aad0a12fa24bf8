/* The operations of rays_kernel.h on 16 lanes. */
#include "core/sweep/batch.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define TARGET __attribute__((target("avx512f,avx512dq,popcnt")))
#define KERNEL TARGET __attribute__((always_inline)) static inline
#define LANES 16

/* Unsigned so that arithmetic may wrap; comparisons and conversions read lanes as signed. */
typedef uint32_t ints __attribute__((vector_size(4 * LANES)));
typedef __m512 floats;
typedef __mmask16 mask;
typedef __mmask16 packing;

KERNEL ints lane_numbers(void) {
    return (ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}

KERNEL mask less(ints a, ints b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

KERNEL mask equal(ints a, ints b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

KERNEL unsigned bits_of(mask lanes) {
    return lanes;
}

KERNEL ints choose(mask condition, ints yes, ints no) {
    return (ints)_mm512_mask_blend_epi32(condition, (__m512i)no, (__m512i)yes);
}

KERNEL ints larger(ints a, ints b) {
    return (ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

KERNEL ints smaller(ints a, ints b) {
    return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

KERNEL floats to_floats(ints value) {
    return _mm512_cvtepi32_ps((__m512i)value);
}

KERNEL ints nearest(floats value) {
    return (ints)_mm512_cvtps_epi32(value);
}

KERNEL floats rough_reciprocal(floats value) {
    return _mm512_rcp14_ps(value);
}

KERNEL packing packing_of(unsigned lanes) {
    return (packing)lanes;
}

/* Stores the chosen lanes side by side, and anything in the rest of a whole vector. The compressing
 * store would spare that, but is microcoded on some processors. */
KERNEL void pack(uint32_t *to, packing lanes, ints value) {
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32((__m512i)value, lanes, (__m512i)value));
}

KERNEL __m256i snap_half(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    const char *bytes = rays->coordinates;
    __m512d world =
        rays->encoding == GS_ENCODING_F64
            ? _mm512_loadu_pd(bytes + at * sizeof(double))
            : _mm512_cvtps_pd(_mm256_loadu_ps((const void *)(bytes + at * sizeof(float))));
    return _mm512_cvtpd_epi32((world - _mm512_setr4_pd(origin.x, origin.y, origin.x, origin.y)) /
                              _mm512_setr4_pd(step.x, step.y, step.x, step.y));
}

/* Snaps LANES coordinates, from number `at` on. */
KERNEL ints snap(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    return (ints)_mm512_inserti64x4(_mm512_castsi256_si512(snap_half(rays, at, origin, step)),
                                    snap_half(rays, at + LANES / 2, origin, step), 1);
}

KERNEL ints every_other(ints a, ints b, uint32_t first) {
    return (ints)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(2 * lane_numbers() + first),
                                           (__m512i)b);
}

/* Turns LANES rays of four coordinates into four vectors of one coordinate each. */
KERNEL void transpose(const ints raw[4], ints *ax, ints *ay, ints *bx, ints *by) {
    ints x01 = every_other(raw[0], raw[1], 0), x23 = every_other(raw[2], raw[3], 0);
    ints y01 = every_other(raw[0], raw[1], 1), y23 = every_other(raw[2], raw[3], 1);
    *ax = every_other(x01, x23, 0);
    *bx = every_other(x01, x23, 1);
    *ay = every_other(y01, y23, 0);
    *by = every_other(y01, y23, 1);
}

#include "core/sweep/rays_kernel.h"

TARGET void gs_batch_run_avx512(gs_batch *batch) {
    run_kernel(batch);
}
#endif
