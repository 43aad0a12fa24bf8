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

/* For each set of lanes, the numbers of its members, a byte each. */
extern const uint64_t gs_lane_members[1 << LANES] __attribute__((visibility("hidden")));

KERNEL packing packing_of(unsigned lanes) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&gs_lane_members[lanes]));
}

KERNEL void pack(uint32_t *to, packing lanes, ints value) {
    _mm256_storeu_si256((void *)to, _mm256_permutevar8x32_epi32((__m256i)value, lanes));
}

KERNEL __m128i snap_half(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    const char *bytes = rays->coordinates;
    __m256d world = rays->encoding == GS_ENCODING_F64
                        ? _mm256_loadu_pd((const void *)(bytes + at * sizeof(double)))
                        : _mm256_cvtps_pd(_mm_loadu_ps((const void *)(bytes + at * sizeof(float))));
    world -= _mm256_setr_pd(origin.x, origin.y, origin.x, origin.y);
    const __m256d size = _mm256_setr_pd(step.x, step.y, step.x, step.y);
    /* Most tile sizes are powers of two. Negating the exponent inverts those exactly. */
    const __m256i one = (__m256i)_mm256_set1_pd(1), fraction = _mm256_set1_epi64x((1LL << 52) - 1);
    if (_mm256_testz_si256((__m256i)size, fraction))
        return _mm256_cvtpd_epi32(world * (__m256d)(one + (one - (__m256i)size)));
    return _mm256_cvtpd_epi32(world / size);
}

KERNEL ints snap(const gs_rays *rays, size_t at, gs_vec2 origin, gs_vec2 step) {
    return (ints)_mm256_setr_m128i(snap_half(rays, at, origin, step),
                                   snap_half(rays, at + LANES / 2, origin, step));
}

KERNEL void transpose(const ints raw[4], ints *ax, ints *ay, ints *bx, ints *by) {
    const __m256i r04 = _mm256_permute2x128_si256((__m256i)raw[0], (__m256i)raw[2], 0x20);
    const __m256i r15 = _mm256_permute2x128_si256((__m256i)raw[0], (__m256i)raw[2], 0x31);
    const __m256i r26 = _mm256_permute2x128_si256((__m256i)raw[1], (__m256i)raw[3], 0x20);
    const __m256i r37 = _mm256_permute2x128_si256((__m256i)raw[1], (__m256i)raw[3], 0x31);
    const __m256i a01 = _mm256_unpacklo_epi32(r04, r15), a23 = _mm256_unpacklo_epi32(r26, r37);
    const __m256i b01 = _mm256_unpackhi_epi32(r04, r15), b23 = _mm256_unpackhi_epi32(r26, r37);
    *ax = (ints)_mm256_unpacklo_epi64(a01, a23);
    *ay = (ints)_mm256_unpackhi_epi64(a01, a23);
    *bx = (ints)_mm256_unpacklo_epi64(b01, b23);
    *by = (ints)_mm256_unpackhi_epi64(b01, b23);
}

#endif
