/* Offsets between units, in steps of the longer side of a tile, so that circles are round.
 *
 * Positions stay snapped integers; only short offsets are floats. They meet nothing but addition,
 * multiplication, division and square roots, in a fixed order. IEEE 754 rounds each of those one
 * way, so a step gives the same bytes everywhere. */
#ifndef GS_CORE_CROWD_XY_H
#define GS_CORE_CROWD_XY_H

#include <math.h>

typedef struct gs_xy {
    float x, y;
} gs_xy;

static inline gs_xy gs_xy_plus(gs_xy a, gs_xy b) {
    return (gs_xy){a.x + b.x, a.y + b.y};
}

static inline gs_xy gs_xy_minus(gs_xy a, gs_xy b) {
    return (gs_xy){a.x - b.x, a.y - b.y};
}

static inline gs_xy gs_xy_times(gs_xy a, float factor) {
    return (gs_xy){a.x * factor, a.y * factor};
}

static inline float gs_xy_dot(gs_xy a, gs_xy b) {
    return a.x * b.x + a.y * b.y;
}

static inline float gs_xy_length(gs_xy a) {
    return sqrtf(gs_xy_dot(a, a));
}

/* A quarter turn to the right, where y points down. */
static inline gs_xy gs_xy_right(gs_xy a) {
    return (gs_xy){-a.y, a.x};
}

static inline gs_xy gs_xy_at_most(gs_xy a, float length) {
    float squared = gs_xy_dot(a, a);
    return squared > length * length ? gs_xy_times(a, length / sqrtf(squared)) : a;
}

/* Unlike fminf and fmaxf, these are one instruction. */
static inline float gs_lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float gs_greater(float a, float b) {
    return a > b ? a : b;
}

/* The value, or 0 if it is negative. A comparison with 0 would become a branch, and a hard one. */
static inline float gs_positive(float value) {
    return (value + fabsf(value)) * 0.5F;
}

static inline float gs_within(float value, float low, float high) {
    return gs_lesser(gs_greater(value, low), high);
}

#endif
