/* Seeded numbers that are the same everywhere. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

/* SplitMix64. */
static inline uint64_t rng_next(rng *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

/* Both ends included. */
static inline int32_t rng_between(rng *r, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)(rng_next(r) % (uint64_t)((int64_t)high - low + 1)));
}

/* From 0 up to, not including, 1. */
static inline double rng_unit(rng *r) {
    return (double)(rng_next(r) >> 11) * 0x1p-53;
}

static inline bool rng_chance(rng *r, double probability) {
    return rng_unit(r) < probability;
}

#endif
