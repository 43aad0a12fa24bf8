/* The kernel for AVX2, on prices of 32 bits. rows_portable.h says what each operation does. */
#include "core/flow/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

typedef uint32_t price;
#define NONE GS_NARROW_NONE
#define KERNEL gs_flow_kernel_narrow_avx2
#define TARGET __attribute__((target("avx2")))
#define INLINE TARGET __attribute__((always_inline)) static inline

typedef struct __attribute__((may_alias)) row {
    __m256i low, high;
} row;

INLINE row row_of(price value) {
    __m256i all = _mm256_set1_epi32((int)value);
    return (row){all, all};
}

INLINE row row_widen(const uint8_t *bytes) {
    return (row){_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes)),
                 _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes + 8)))};
}

INLINE void row_narrow(row a, uint8_t *bytes) {
    __m256i words = _mm256_permute4x64_epi64(_mm256_packus_epi32(a.low, a.high), 0xd8);
    _mm_storeu_si128((__m128i *)bytes, _mm_packus_epi16(_mm256_castsi256_si128(words),
                                                        _mm256_extracti128_si256(words, 1)));
}

INLINE __m256i half_column(const price *top) {
    const int *at = (const int *)top;
    const int down = GS_BLOCK_SIDE;
    return _mm256_setr_epi32(at[0], at[down], at[2 * down], at[3 * down], at[4 * down],
                             at[5 * down], at[6 * down], at[7 * down]);
}

INLINE row row_of_column(const price *top) {
    return (row){half_column(top), half_column(top + GS_BLOCK_NODES / 2)};
}

INLINE row row_add(row a, row b) {
    return (row){_mm256_add_epi32(a.low, b.low), _mm256_add_epi32(a.high, b.high)};
}

INLINE row row_times(row a, price factor) {
    __m256i all = _mm256_set1_epi32((int)factor);
    return (row){_mm256_mullo_epi32(a.low, all), _mm256_mullo_epi32(a.high, all)};
}

INLINE row row_min(row a, row b) {
    return (row){_mm256_min_epu32(a.low, b.low), _mm256_min_epu32(a.high, b.high)};
}

INLINE row row_max(row a, row b) {
    return (row){_mm256_max_epu32(a.low, b.low), _mm256_max_epu32(a.high, b.high)};
}

/* Each lane's bit is shifted up to the sign, which the blend reads. */
INLINE __m256i half_keep(__m256i a, __m256i lanes, __m256i shifts) {
    __m256 signs = _mm256_castsi256_ps(_mm256_sllv_epi32(lanes, shifts));
    __m256 none = _mm256_castsi256_ps(_mm256_set1_epi32((int)NONE));
    return _mm256_castps_si256(_mm256_blendv_ps(none, _mm256_castsi256_ps(a), signs));
}

INLINE row row_keep(row a, unsigned lanes) {
    __m256i all = _mm256_set1_epi32((int)lanes);
    return (row){half_keep(a.low, all, _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)),
                 half_keep(a.high, all, _mm256_setr_epi32(23, 22, 21, 20, 19, 18, 17, 16))};
}

/* Each lane takes the value of that four to its right, round the end. */
INLINE row rotate_by_four(row a) {
    return (row){_mm256_permute2x128_si256(a.low, a.high, 0x21),
                 _mm256_permute2x128_si256(a.high, a.low, 0x21)};
}

INLINE row row_from_left(row a) {
    row rotated = rotate_by_four(a);
    return (row){_mm256_alignr_epi8(a.low, rotated.high, 12),
                 _mm256_alignr_epi8(a.high, rotated.low, 12)};
}

INLINE row row_from_right(row a) {
    row rotated = rotate_by_four(a);
    return (row){_mm256_alignr_epi8(rotated.low, a.low, 4),
                 _mm256_alignr_epi8(rotated.high, a.high, 4)};
}

INLINE row row_note_change(row changes, row before, row after) {
    return (row){changes.low | (before.low ^ after.low), changes.high | (before.high ^ after.high)};
}

INLINE bool row_any(row a) {
    __m256i any = a.low | a.high;
    return !_mm256_testz_si256(any, any);
}

INLINE row row_note_move(row moves, row own, row offer, price move) {
    __m256i name = _mm256_set1_epi32((int)move);
    row lower = row_min(own, offer);
    return (row){moves.low | (_mm256_cmpeq_epi32(lower.low, offer.low) & name),
                 moves.high | (_mm256_cmpeq_epi32(lower.high, offer.high) & name)};
}

INLINE unsigned half_below(__m256i a, __m256i b) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(b, a)));
}

INLINE unsigned row_below(row a, row b) {
    return half_below(a.low, b.low) | half_below(a.high, b.high) << 8;
}

INLINE price row_lowest(row a) {
    __m256i eight = _mm256_min_epu32(a.low, a.high);
    __m128i four = _mm_min_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_min_epu32(four, _mm_shuffle_epi32(four, 0x4e));
    return (price)_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32(two, 0xb1)));
}

/* Four lanes of a row beside the same four of the row four below it. */
INLINE __m256i two_quarters(const price *at) {
    return _mm256_loadu2_m128i((const __m128i *)(at + 4 * GS_BLOCK_SIDE), (const __m128i *)at);
}

/* From 8 rows of 4 lanes to 4 rows of 8. */
INLINE void transpose_strip(const price *from, price *to) {
    const int down = GS_BLOCK_SIDE;
    __m256i a = two_quarters(from), b = two_quarters(from + down);
    __m256i c = two_quarters(from + 2 * down), d = two_quarters(from + 3 * down);
    __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
    __m256i cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
    _mm256_store_si256((__m256i *)to, _mm256_unpacklo_epi64(ab_low, cd_low));
    _mm256_store_si256((__m256i *)(to + down), _mm256_unpackhi_epi64(ab_low, cd_low));
    _mm256_store_si256((__m256i *)(to + 2 * down), _mm256_unpacklo_epi64(ab_high, cd_high));
    _mm256_store_si256((__m256i *)(to + 3 * down), _mm256_unpackhi_epi64(ab_high, cd_high));
}

TARGET static void rows_transpose(const row *from, row *to) {
    for (int x = 0; x < GS_BLOCK_SIDE; x += 4) {
        transpose_strip((const price *)from + x, (price *)(to + x));
        transpose_strip((const price *)(from + 8) + x, (price *)(to + x) + 8);
    }
}

#include "core/flow/kernel_body.h"
#endif
