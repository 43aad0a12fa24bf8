/* What the vector kernels share, on top of the operations of one width. */
#ifndef GS_CORE_LANES_H
#define GS_CORE_LANES_H

#include "core/sweep/batch.h"

enum {
    HALF = 16, /* a tile, or a count of tiles, is packed as x | y << HALF */
    LOW_HALF = (1 << HALF) - 1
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

/* Out of range and NaN become INT32_MIN, which is in no map. */
KERNEL ends read_ends(const gs_batch *batch, size_t first) {
    const gs_map *map = batch->view.map;
    ints raw[4];
    for (size_t i = 0; i < 4; i++) {
        size_t at = 4 * first + i * LANES;
        if (batch->rays.encoding == GS_ENCODING_SNAPPED)
            raw[i] = load((const char *)batch->rays.coordinates + at * sizeof(int32_t));
        else
            raw[i] = snap(&batch->rays, at, map->def.origin, map->step);
    }
    ends e;
    transpose(raw, &e.ax, &e.ay, &e.bx, &e.by);
    return e;
}

KERNEL unsigned both_within(ints a, ints b, int32_t tiles) {
    return bits_of(less(all(0), smaller(a, b)) & less(larger(a, b), all((uint32_t)tiles * GS_ONE)));
}

#endif
