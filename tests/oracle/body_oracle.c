/* A box overlaps a tile during the common part of two open intervals, taken here in integers over
 * one denominator. A circle overlaps it while its distance is under the radius; that distance is
 * convex in time, so its least value and first crossing are searched for in 64-bit mantissas. */
#include "oracle/body_oracle.h"

#include <math.h>

#include "oracle/point_oracle.h"

typedef __int128 wide;

static wide span(int32_t a, int32_t b) {
    return a == b ? 1 : a < b ? (wide)b - a : (wide)a - b;
}

/* Narrows the open interval to when the two overlap on one axis; time `whole` is the end. */
static void narrow(int32_t from, int32_t to, int32_t half, int32_t tile, wide whole, wide *first,
                   wide *last) {
    wide low = (wide)tile * GS_ONE - half - from, high = low + GS_ONE + 2 * half;
    if (from == to) {
        *last = low < 0 && high > 0 ? *last : -whole;
        return;
    }
    wide scale = whole / ((wide)to - from);
    wide enters = (scale > 0 ? low : high) * scale, leaves = (scale > 0 ? high : low) * scale;
    *first = enters > *first ? enters : *first;
    *last = leaves < *last ? leaves : *last;
}

static long double box_entry(const gs_body *body, gs_point from, gs_point to, gs_tile tile) {
    wide whole = span(from.x, to.x) * span(from.y, to.y), first = -whole, last = 2 * whole;
    narrow(from.x, to.x, body->half_width, tile.x, whole, &first, &last);
    narrow(from.y, to.y, body->half_height, tile.y, whole, &first, &last);
    if (first >= last || last <= 0 || first >= whole)
        return INFINITY;
    return first < 0 ? -1 : (long double)first / (long double)whole;
}

static long double gap(int32_t from, int32_t to, long double t, int32_t tile) {
    long double at = (from - (long double)tile * GS_ONE) + t * ((long double)to - from);
    return at < 0 ? -at : at > GS_ONE ? at - GS_ONE : 0;
}

/* The squared distance from the centre to the tile, in radii. */
static long double clearance(const gs_body *body, gs_point from, gs_point to, gs_tile tile,
                             long double t) {
    long double x = gap(from.x, to.x, t, tile.x) / body->half_width;
    long double y = gap(from.y, to.y, t, tile.y) / body->half_height;
    return x * x + y * y;
}

static long double circle_entry(const gs_body *body, gs_point from, gs_point to, gs_tile tile) {
    /* Nearer to 1 than this is taken for touching. */
    const long double rim = 1 - 1e-16L;
    if (clearance(body, from, to, tile, 0) < rim)
        return -1;
    long double low = 0, high = 1, deep = 1, least;
    double speed = hypot(((double)to.x - from.x) / body->half_width,
                         ((double)to.y - from.y) / body->half_height);
    for (int i = 0; (least = clearance(body, from, to, tile, deep)) >= rim; i++) {
        if (i == 100 || sqrtl(least) - speed * (high - low) > 1.001)
            return INFINITY;
        long double a = low + (high - low) / 3, b = high - (high - low) / 3;
        if (clearance(body, from, to, tile, a) < clearance(body, from, to, tile, b))
            high = b;
        else
            low = a;
        deep = (low + high) / 2;
    }
    low = 0;
    for (int i = 0; i < 56; i++) {
        long double middle = (low + deep) / 2;
        *(clearance(body, from, to, tile, middle) < rim ? &deep : &low) = middle;
    }
    return low;
}

long double oracle_body_entry(const gs_body *body, gs_point from, gs_point to, gs_tile tile) {
    long double entry = box_entry(body, from, to, tile);
    return body->shape == GS_SHAPE_BOX || entry > 1 ? entry : circle_entry(body, from, to, tile);
}

gs_rect oracle_body_bounds(const gs_body *body, gs_point from, gs_point to) {
    int32_t x = (int32_t)floor((fmin(from.x, to.x) - body->half_width - 1) / GS_ONE);
    int32_t y = (int32_t)floor((fmin(from.y, to.y) - body->half_height - 1) / GS_ONE);
    return (gs_rect){x, y, (int32_t)ceil((fmax(from.x, to.x) + body->half_width + 1) / GS_ONE) - x,
                     (int32_t)ceil((fmax(from.y, to.y) + body->half_height + 1) / GS_ONE) - y};
}

long double oracle_body_first(const grid *g, const gs_body *body, gs_point from, gs_point to) {
    gs_rect bounds = oracle_body_bounds(body, from, to);
    if (g->def.outside_open) {
        int32_t right = (int32_t)fmin(bounds.x + bounds.width, g->def.width);
        int32_t bottom = (int32_t)fmin(bounds.y + bounds.height, g->def.height);
        bounds.x = bounds.x < 0 ? 0 : bounds.x;
        bounds.y = bounds.y < 0 ? 0 : bounds.y;
        bounds.width = right - bounds.x;
        bounds.height = bottom - bounds.y;
    }
    long double first = INFINITY;
    for (gs_tile tile = {0, bounds.y}; tile.y < bounds.y + bounds.height; tile.y++) {
        for (tile.x = bounds.x; tile.x < bounds.x + bounds.width; tile.x++) {
            /* A circle enters no sooner than its box, so most tiles need no search. */
            if (grid_blocks(g, 0, tile.x, tile.y) && box_entry(body, from, to, tile) < first)
                first = fminl(first, oracle_body_entry(body, from, to, tile));
        }
    }
    return first;
}

bool oracle_body_fits(const grid *g, const gs_body *body, gs_corners corners, gs_point at) {
    if (body->shape == GS_SHAPE_POINT)
        return !oracle_blocked(g, at, at, &(gs_filter){.corners = corners}, NULL);
    gs_rect bounds = oracle_body_bounds(body, at, at);
    for (int32_t y = bounds.y; y < bounds.y + bounds.height; y++) {
        for (int32_t x = bounds.x; x < bounds.x + bounds.width; x++) {
            if (!grid_blocks(g, 0, x, y))
                continue;
            wide w = body->half_width, h = body->half_height;
            wide across = (int64_t)gap(at.x, at.x, 0, x) * h;
            wide down = (int64_t)gap(at.y, at.y, 0, y) * w;
            if (body->shape == GS_SHAPE_BOX ? across < w * h && down < w * h
                                            : across * across + down * down < w * h * w * h)
                return false;
        }
    }
    return true;
}

static int32_t awkward_half(rng *r, double largest_tiles) {
    int32_t largest = (int32_t)(largest_tiles * GS_ONE / 2), kind = rng_between(r, 0, 9);
    if (kind < 3)
        return rng_between(r, 1, kind ? largest : 4);
    return rng_between(r, 1, largest / (GS_ONE / 4)) * (GS_ONE / 4) + (kind == 3) - (kind == 4);
}

gs_body awkward_body(rng *r, const grid *g, gs_shape shape, double largest_tiles) {
    gs_body body = {.shape = shape};
    if (shape == GS_SHAPE_POINT)
        return body;
    body.half_width = awkward_half(r, largest_tiles);
    double round = fmax(rint(body.half_width * g->def.tile_size.x / g->def.tile_size.y), 1);
    body.half_height = shape == GS_SHAPE_BOX ? awkward_half(r, largest_tiles) : (int32_t)round;
    return body;
}
