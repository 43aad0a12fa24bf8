/* Small exact arithmetic on snapped coordinates and tile rectangles. */
#ifndef GS_CORE_FIXED_H
#define GS_CORE_FIXED_H

#include <gridsweep/base.h>

#include <math.h>

#define GS_FRACTION_MASK (GS_ONE - 1)
#define GS_MAX_STEPS ((int64_t)GS_MAX_COORDINATE * GS_ONE)

static inline int32_t gs_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t gs_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int gs_sign(int64_t value) {
    return (value > 0) - (value < 0);
}

/* The greatest; 0 only if both are. */
static inline int64_t gs_common_divisor(int64_t a, int64_t b) {
    return b ? gs_common_divisor(b, a % b) : a < 0 ? -a : a;
}

static inline bool gs_steps_in_range(int64_t steps) {
    return (uint64_t)steps + GS_MAX_STEPS <= 2 * (uint64_t)GS_MAX_STEPS;
}

/* `step` is the world size of 1/GS_ONE of a tile. NaN, and all that is far off, gives some number
 * that is not in range. */
static inline int64_t gs_nearest_steps(double world, double origin, double step) {
    /* Adding this leaves no bits below the units, so the addition itself rounds, ties to even. */
    const union {
        double number;
        uint64_t bits;
    } rounder = {0x1.8p52}, sum = {(world - origin) / step + rounder.number};
    return (int64_t)(sum.bits - rounder.bits);
}

static inline bool gs_snap_steps(double world, double origin, double step, int32_t *snapped) {
    int64_t steps = gs_nearest_steps(world, origin, step);
    if (!gs_steps_in_range(steps))
        return false;
    *snapped = (int32_t)steps;
    return true;
}

static inline bool gs_point_in_range(gs_point point) {
    return gs_steps_in_range(point.x) && gs_steps_in_range(point.y);
}

static inline gs_tile gs_tile_holding(gs_point point) {
    return (gs_tile){point.x >> GS_FRACTION_BITS, point.y >> GS_FRACTION_BITS};
}

static inline bool gs_point_on_grid_line(gs_point point) {
    return !(point.x & GS_FRACTION_MASK) || !(point.y & GS_FRACTION_MASK);
}

static inline bool gs_rect_contains(gs_rect rect, int32_t x, int32_t y) {
    return (uint32_t)(x - rect.x) < (uint32_t)rect.width &&
           (uint32_t)(y - rect.y) < (uint32_t)rect.height;
}

/* The width or height of the result is not positive if they share no tile. */
static inline gs_rect gs_rect_intersection(gs_rect a, gs_rect b) {
    int32_t x = gs_max(a.x, b.x), y = gs_max(a.y, b.y);
    return (gs_rect){x, y, gs_min(a.x + a.width, b.x + b.width) - x,
                     gs_min(a.y + a.height, b.y + b.height) - y};
}

/* The smallest rectangle that holds both, neither of which is empty. */
static inline gs_rect gs_rect_union(gs_rect a, gs_rect b) {
    int32_t x = gs_min(a.x, b.x), y = gs_min(a.y, b.y);
    return (gs_rect){x, y, gs_max(a.x + a.width, b.x + b.width) - x,
                     gs_max(a.y + a.height, b.y + b.height) - y};
}

static inline bool gs_rect_is_empty(gs_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

#endif
