/* Compilers do not put comparisons of doubles on every vector unit, so these loops gather bits. */
#include "query/bind/bulk.h"

#include <float.h>
#include <math.h>

#include "query/bind/field_value.h"

#define EXPONENT_BITS ((uint64_t)0x7ff << 52)
#define LARGEST_INTEGER 0x1p50
#define ROUNDER 0x1.8p52 /* a sum with this has the nearest integer in its low bits */

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool are_within_bounds(const field *f, const double *numbers, size_t count) {
    double max = f->kind == FIELD_INTEGER ? LARGEST_INTEGER : DBL_MAX, min = -max;
    if (f->min != 0 || f->max != 0) {
        min = fmax(min, f->above_min ? f->min + fabs(f->min) * DBL_EPSILON + DBL_MIN : f->min);
        max = fmin(max, f->max);
    }
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t sign_unless_finite = (bits_of(numbers[i]) & EXPONENT_BITS) + (1ULL << 52);
        signs |= sign_unless_finite | bits_of(numbers[i] - min) | bits_of(max - numbers[i]);
    }
    return !(signs >> 63);
}

static bool store_integers(const double *restrict numbers, size_t count,
                           int64_t *restrict integers) {
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        const double sum = numbers[i] + ROUNDER;
        integers[i] = (int64_t)(bits_of(sum) - bits_of(ROUNDER));
        differences |= bits_of(sum - ROUNDER) ^ bits_of(numbers[i]);
    }
    return !differences;
}

bool bulk_store(const gs_map *map, const field *f, const double *numbers, size_t count,
                void *entries) {
    if (f->kind == FIELD_POINT)
        return gs_map_snap_all(map, (const gs_vec2 *)numbers, count, entries) == GS_OK;
    count *= field_number_count(f);
    if (f->kind == FIELD_HEIGHT || !are_within_bounds(f, numbers, count))
        return false;
    if (f->kind == FIELD_INTEGER)
        return store_integers(numbers, count, entries);
    memcpy(entries, numbers, count * sizeof *numbers);
    return true;
}
