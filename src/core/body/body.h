/* A body in a view: what the queries on bodies share. */
#ifndef GS_CORE_BODY_H
#define GS_CORE_BODY_H

#include <gridsweep/move.h>

#include <stdlib.h>

#include "core/distance.h"
#include "core/invariant.h"
#include "core/sweep/view.h"

#define GS_MAX_HALF_SIZE (GS_MAX_BODY / 2 * GS_ONE)

/* Half-sizes are at most 2^23 and offsets under 2^33, so a square of their product fits. */
typedef __int128 gs_wide;

typedef struct gs_mover {
    gs_view view;
    gs_body body;
} gs_mover;

/* Counts work; false once the meter has stopped. From then on every function here returns soon,
 * with a result that is safe to use and means nothing. */
static inline bool gs_mover_spend(const gs_mover *mover, uint64_t work) {
    return gs_meter_add(mover->view.filter->meter, work);
}

static inline bool gs_mover_has_stopped(const gs_mover *mover) {
    return gs_meter_has_stopped(mover->view.filter->meter);
}

/* What a query answers once its work is over. */
static inline gs_status gs_mover_status(const gs_mover *mover) {
    return gs_mover_has_stopped(mover) ? GS_ERROR_STOPPED : GS_OK;
}

static inline gs_verdict gs_mover_verdict(const gs_mover *mover, bool is_blocked) {
    if (gs_mover_has_stopped(mover))
        return GS_INVALID;
    return is_blocked ? GS_BLOCKED : GS_CLEAR;
}

static inline gs_status gs_body_status(const gs_body *body) {
    if ((unsigned)body->shape > GS_SHAPE_CIRCLE)
        return GS_ERROR_ARGUMENT;
    if (body->shape == GS_SHAPE_POINT)
        return body->half_width || body->half_height ? GS_ERROR_SIZE : GS_OK;
    bool fits = (uint32_t)body->half_width - 1 < GS_MAX_HALF_SIZE &&
                (uint32_t)body->half_height - 1 < GS_MAX_HALF_SIZE;
    return fits ? GS_OK : GS_ERROR_SIZE;
}

/* Gives a mover that has a view its body, which may be NULL, and its ends, and checks them. */
static inline gs_status gs_mover_set(gs_mover *mover, const gs_body *body, gs_point from,
                                     gs_point to) {
    if (!gs_point_in_range(from) || !gs_point_in_range(to))
        return GS_ERROR_COORDINATE;
    gs_view_set_ends(&mover->view, from, to);
    mover->body = body ? *body : (gs_body){0};
    return gs_body_status(&mover->body);
}

/* Checks the arguments of a query. `body` and `filter` may be NULL. */
static inline gs_status gs_mover_init(gs_mover *mover, const gs_map *map, const gs_body *body,
                                      gs_point from, gs_point to, const gs_filter *filter) {
    gs_status status = gs_view_init(&mover->view, map, filter);
    return status == GS_OK ? gs_mover_set(mover, body, from, to) : status;
}

static inline int64_t gs_min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t gs_max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t gs_clamp64(int64_t value, int64_t low, int64_t high) {
    return gs_min64(gs_max64(value, low), high);
}

static inline bool gs_point_equals(gs_point a, gs_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline int64_t gs_tile_start(int32_t tile) {
    return (int64_t)tile * GS_ONE;
}

static inline int32_t gs_tile_of(int64_t steps) {
    return (int32_t)(steps >> GS_FRACTION_BITS);
}

/* How far a coordinate is from a column or row of tiles; 0 within it or on its border. */
static inline int64_t gs_gap_to_tile(int32_t at, int32_t tile) {
    return llabs(at - gs_clamp64(at, gs_tile_start(tile), gs_tile_start(tile + 1)));
}

/* The tiles that a box of the body's size overlaps anywhere between two corners. */
static inline gs_rect gs_body_tiles(const gs_body *body, gs_point low, gs_point high) {
    int32_t x = gs_tile_of((int64_t)low.x - body->half_width);
    int32_t y = gs_tile_of((int64_t)low.y - body->half_height);
    return (gs_rect){x, y, gs_tile_of((int64_t)high.x + body->half_width - 1) - x + 1,
                     gs_tile_of((int64_t)high.y + body->half_height - 1) - y + 1};
}

/* Negative if the offset from a circle's centre is inside it, and 0 if it is on the rim. */
static inline gs_wide gs_circle_excess(const gs_body *body, int64_t x, int64_t y) {
    int64_t across = x * body->half_height, down = y * body->half_width;
    int64_t radius = (int64_t)body->half_width * body->half_height;
    return (gs_wide)across * across + (gs_wide)down * down - (gs_wide)radius * radius;
}

/* For a box or circle: whether it overlaps a blocking tile. If so, `tile` is one near its centre.
 */
bool gs_mover_overlaps(const gs_mover *mover, gs_point at, gs_tile *tile);

/* Whether `at` is a legal place for the mover, whatever its shape. */
static inline bool gs_mover_fits(const gs_mover *mover, gs_point at) {
    gs_tile tile;
    return mover->body.shape == GS_SHAPE_POINT ? !gs_view_point_is_solid(&mover->view, at)
                                               : !gs_mover_overlaps(mover, at, &tile);
}

static inline gs_status gs_manner_status(gs_response response, double skin) {
    if ((unsigned)response > GS_RESPONSE_BOUNCE)
        return GS_ERROR_ARGUMENT;
    return skin >= 0 && isfinite(skin) ? GS_OK : GS_ERROR_SIZE;
}

#define GS_WORK_OF_A_MOVE 16 /* apart from its sweeps */

/* gs_move, on checked arguments. */
void gs_mover_move(const gs_mover *mover, const gs_motion *motion, gs_moved *moved);

/* gs_nearest_free, on checked arguments. */
gs_spot gs_mover_nearest_free(const gs_mover *mover, gs_point at, double range);

/* Where a mover that does not fit at `at` goes: see gs_moved.pushed_out. */
gs_spot gs_mover_push_out(const gs_mover *mover, gs_point at);

/* As gs_overlap_obstacles, whether or not the body fits; returns the count. */
size_t gs_body_obstacles(const gs_view *view, const gs_body *body, gs_point at,
                         const gs_obstacle **obstacles, size_t capacity);

#endif
