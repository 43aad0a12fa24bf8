/* The parts of a map's checksum. Each row of terrain, height and obstacle hashes by itself and the
 * results are summed, so an edit subtracts what it removes and adds what it writes. Stored maps are
 * verified against their checksum: these functions must never change. */
#ifndef GS_CORE_HASH_H
#define GS_CORE_HASH_H

#include <stdint.h>

static inline uint64_t gs_hash_mix(uint64_t hash, uint64_t value) {
    /* The constants are those of Steele, Lea and Flood's SplitMix64. */
    hash = (hash ^ value) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
    return hash ^ hash >> 31;
}

static inline uint64_t gs_hash_pair(uint64_t hash, int32_t a, int32_t b) {
    return gs_hash_mix(hash, (uint64_t)(uint32_t)a << 32 | (uint32_t)b);
}

static inline uint64_t gs_hash_text(uint64_t hash, const char *text) {
    do
        hash = gs_hash_mix(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

/* Zero adds nothing, so an empty map needs no hashing. */
static inline uint64_t gs_hash_at(int32_t x, int32_t y, uint64_t value) {
    return value ? gs_hash_mix(gs_hash_pair(0, x, y), value) : 0;
}

#endif
