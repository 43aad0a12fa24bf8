/* The operations of the vector kernels on 8 lanes; rays_avx512.c says what each does. */
#ifndef GS_CORE_LANES_AVX2_H
#define GS_CORE_LANES_AVX2_H

#include <gridsweep/rays.h>

#include <immintrin.h>
#include <string.h>

#define TARGET __attribute__((target("avx2,popcnt")))
#define KERNEL TARGET __attribute__((always_inline)) static inline
#define LANES 8

typedef uint32_t ints __attribute__((vector_size(4 * LANES)));
typedef __m256 floats;
typedef __m256i mask;
typedef __m256i packing;

KERNEL ints lane_numbers(void) {
    return (ints){0, 1, 2, 3, 4, 5, 6, 7};
}

KERNEL mask less(ints a, ints b) {
    return _mm256_cmpgt_epi32((__m256i)b, (__m256i)a);
}

KERNEL mask equal(ints a, ints b) {
    return _mm256_cmpeq_epi32((__m256i)a, (__m256i)b);
}

KERNEL unsigned bits_of(mask lanes) {
    return (unsigned)_mm256_movemask_ps((__m256)lanes);
}

KERNEL ints choose(mask condition, ints yes, ints no) {
    return (ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)condition);
}

KERNEL ints larger(ints a, ints b) {
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

KERNEL ints smaller(ints a, ints b) {
    return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

KERNEL floats to_floats(ints value) {
    return _mm256_cvtepi32_ps((__m256i)value);
}

KERNEL ints nearest(floats value) {
    return (ints)_mm256_cvtps_epi32(value);
}

KERNEL floats rough_reciprocal(floats value) {
    return _mm256_rcp_ps(value);
}

/* For each set of four lanes, the numbers of its members, a byte each. */
static const uint32_t members[16] = {0,      0,        0x01,     0x0100,    0x02,   0x0200,
                                     0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                     0x0302, 0x030200, 0x030201, 0x03020100};

KERNEL packing packing_of(unsigned lanes) {
    uint64_t upper = members[lanes >> 4] + 0x04040404U;
    uint64_t order = members[lanes & 15] | upper << 8 * __builtin_popcount(lanes & 15);
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)order));
}

KERNEL void pack(uint32_t *to, packing lanes, ints value) {
    _mm256_storeu_si256((void *)to, _mm256_permutevar8x32_epi32((__m256i)value, lanes));
}

KERNEL __m128i snap_half(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    const char *bytes = rays->coordinates;
    __m256d world = rays->encoding == GS_ENCODING_F64
                        ? _mm256_loadu_pd((const void *)(bytes + at * sizeof(double)))
                        : _mm256_cvtps_pd(_mm_loadu_ps((const void *)(bytes + at * sizeof(float))));
    return _mm256_cvtpd_epi32((world - _mm256_setr_pd(origin.x, origin.y, origin.x, origin.y)) /
                              _mm256_setr_pd(step.x, step.y, step.x, step.y));
}

KERNEL ints snap(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    return (ints)_mm256_setr_m128i(snap_half(rays, at, origin, step),
                                   snap_half(rays, at + LANES / 2, origin, step));
}

KERNEL ints in_ray_order(__m256i even_then_odd) {
    return (ints)_mm256_permutevar8x32_epi32(even_then_odd,
                                             _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

KERNEL void transpose(const ints raw[4], ints *ax, ints *ay, ints *bx, ints *by) {
    __m256i a01 = _mm256_unpacklo_epi32((__m256i)raw[0], (__m256i)raw[1]);
    __m256i a23 = _mm256_unpacklo_epi32((__m256i)raw[2], (__m256i)raw[3]);
    __m256i b01 = _mm256_unpackhi_epi32((__m256i)raw[0], (__m256i)raw[1]);
    __m256i b23 = _mm256_unpackhi_epi32((__m256i)raw[2], (__m256i)raw[3]);
    *ax = in_ray_order(_mm256_unpacklo_epi64(a01, a23));
    *ay = in_ray_order(_mm256_unpackhi_epi64(a01, a23));
    *bx = in_ray_order(_mm256_unpacklo_epi64(b01, b23));
    *by = in_ray_order(_mm256_unpackhi_epi64(b01, b23));
}

#endif
