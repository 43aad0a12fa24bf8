/* Snapped coordinates here are under 2^47, so products of their differences fit 128 bits. */
#include <gridsweep/intersect.h>

#include "core/body/body.h"

typedef struct pair {
    int64_t x, y;
} pair;

typedef struct fraction {
    gs_wide numerator, denominator; /* the denominator is positive */
} fraction;

static bool snap(gs_vec2 world, pair *snapped) {
    if (!(fabs(world.x) <= GS_MAX_PLAIN_COORDINATE && fabs(world.y) <= GS_MAX_PLAIN_COORDINATE))
        return false;
    *snapped = (pair){llrint(world.x * GS_ONE), llrint(world.y * GS_ONE)};
    return true;
}

static pair minus(pair a, pair b) {
    return (pair){a.x - b.x, a.y - b.y};
}

static gs_wide cross(pair a, pair b) {
    return (gs_wide)a.x * b.y - (gs_wide)a.y * b.x;
}

static gs_crossing crossing_at(pair from, pair delta, fraction time) {
    double t = (double)time.numerator / (double)time.denominator;
    return (gs_crossing){.intersects = true,
                         .t = t,
                         .point = {(double)(from.x + llrint(t * (double)delta.x)) / GS_ONE,
                                   (double)(from.y + llrint(t * (double)delta.y)) / GS_ONE}};
}

static bool is_less(fraction a, fraction b) {
    return a.numerator * b.denominator < b.numerator * a.denominator;
}

/* Narrows the times to those at which a coordinate has moved by between `a` and `b`. */
static bool clip(int64_t delta, int64_t a, int64_t b, fraction *first, fraction *last) {
    int64_t low = gs_min64(a, b), high = gs_max64(a, b);
    if (delta == 0)
        return low <= 0 && high >= 0;
    fraction enters = {delta > 0 ? low : -high, llabs(delta)};
    fraction leaves = {delta > 0 ? high : -low, llabs(delta)};
    *first = is_less(*first, enters) ? enters : *first;
    *last = is_less(leaves, *last) ? leaves : *last;
    return !is_less(*last, *first);
}

/* With the filled rectangle that has `a` and `b` as opposite corners. */
static gs_crossing cross_box(pair from, pair delta, pair a, pair b) {
    fraction first = {0, 1}, last = {1, 1};
    if (clip(delta.x, a.x - from.x, b.x - from.x, &first, &last) &&
        clip(delta.y, a.y - from.y, b.y - from.y, &first, &last))
        return crossing_at(from, delta, first);
    return (gs_crossing){0};
}

static gs_crossing cross_segment(pair from, pair delta, pair a, pair b) {
    pair along = minus(b, a), apart = minus(a, from);
    gs_wide whole = cross(delta, along), own = cross(apart, along), other = cross(apart, delta);
    /* On one line, the other segment is all that its bounding box holds of that line. */
    if (whole == 0)
        return own == 0 && other == 0 ? cross_box(from, delta, a, b) : (gs_crossing){0};
    int sign = whole < 0 ? -1 : 1;
    whole *= sign;
    own *= sign;
    other *= sign;
    if (own < 0 || own > whole || other < 0 || other > whole)
        return (gs_crossing){0};
    return crossing_at(from, delta, (fraction){own, whole});
}

static gs_status intersect(gs_segment segment, gs_segment other,
                           gs_crossing (*with)(pair from, pair delta, pair a, pair b),
                           gs_crossing *crossing) {
    pair from, to, a, b;
    if (!crossing)
        return GS_ERROR_ARGUMENT;
    if (!snap(segment.from, &from) || !snap(segment.to, &to) || !snap(other.from, &a) ||
        !snap(other.to, &b))
        return GS_ERROR_COORDINATE;
    *crossing = with(from, minus(to, from), a, b);
    return GS_OK;
}

gs_status gs_intersect_segment(gs_segment segment, gs_segment other, gs_crossing *crossing) {
    return intersect(segment, other, cross_segment, crossing);
}

gs_status gs_intersect_rect(gs_segment segment, gs_vec2 corner, gs_vec2 size,
                            gs_crossing *crossing) {
    if (!(size.x > 0 && size.y > 0))
        return GS_ERROR_SIZE;
    gs_segment diagonal = {corner, {corner.x + size.x, corner.y + size.y}};
    return intersect(segment, diagonal, cross_box, crossing);
}
