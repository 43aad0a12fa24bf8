/* What the vector kernels share, on top of the operations of one width. */
#ifndef GS_CORE_LANES_H
#define GS_CORE_LANES_H

#include "core/prefetch.h"
#include "core/sweep/batch.h"

enum {
    HALF = 16, /* a tile, or a count of tiles, is packed as x | y << HALF */
    LOW_HALF = (1 << HALF) - 1,
    ALL_LANES = (1 << LANES) - 1,
    RAY_SIZE = 2 * sizeof(gs_point)
};

typedef struct ends {
    ints ax, ay, bx, by;
} ends;

KERNEL ints all(uint32_t value) {
    return (ints){0} + value;
}

KERNEL ints load(const void *from) {
    ints value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL mask is_zero(ints value) {
    return equal(value, all(0));
}

KERNEL void store(uint32_t *to, ints value) {
    memcpy(to, &value, sizeof value);
}

/* A bit for each lane of the vector at `at` that is among the first `count`. */
KERNEL unsigned live_lanes(size_t at, size_t count) {
    return count - at >= LANES ? ALL_LANES : (1U << (count - at)) - 1;
}

/* The coordinates of `count` rays, a multiple of LANES, in steps: in `room` unless they came so.
 * Out of range and NaN become INT32_MIN, which is in no map. */
KERNEL const void *snap_rays(const gs_batch *batch, size_t first, size_t count, uint32_t *room) {
    const gs_rays rays = batch->rays;
    const gs_vec2 origin = batch->view.map->def.origin, step = batch->view.map->step;
    if (rays.encoding == GS_ENCODING_SNAPPED)
        return (const char *)rays.coordinates + first * RAY_SIZE;
#pragma GCC unroll 2
    for (size_t i = 0; i < 4 * count; i += LANES)
        store(room + i, snap(&rays, 4 * first + i, origin, step));
    return room;
}

KERNEL ends read_ends(const void *snapped, size_t first) {
    ends e;
    ints raw[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        raw[i] = load((const char *)snapped + first * RAY_SIZE + i * sizeof *raw);
    transpose(raw, &e.ax, &e.ay, &e.bx, &e.by);
    return e;
}

/* Where a vector of tiles is stored, for scalar code to read. */
typedef struct places {
    uint32_t page_x[LANES], page_y[LANES], cell[LANES];
} places;

KERNEL void find_places(places *to, ints x, ints y) {
    store(to->page_x, x >> GS_PAGE_BITS);
    store(to->page_y, y >> GS_PAGE_BITS);
    store(to->cell, (x & GS_PAGE_MASK) | (y & GS_PAGE_MASK) << GS_PAGE_BITS);
    __asm__("" : "+m"(*to)); /* or the compiler extracts lanes, which is slower than loads */
}

KERNEL unsigned both_within(ints a, ints b, int32_t tiles) {
    return bits_of(less(all(0), smaller(a, b)) & less(larger(a, b), all((uint32_t)tiles * GS_ONE)));
}

#endif
