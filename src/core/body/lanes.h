/* The tiles that a moving body may overlap, as strips across its motion, nearest first.
 *
 * The motion is mirrored so that it runs forward on both axes, u being the one it moves further on
 * and v the other. A lane is the tiles of one u. Its strip holds what the body's box covers while
 * it is in the lane, and a few steps more; touch.h then decides each tile exactly. Lanes whose
 * strips lie in one open square of the skip table are passed over together. */
#ifndef GS_CORE_LANES_H
#define GS_CORE_LANES_H

#include "core/body/body.h"
#include "core/body/strip.h"
#include "core/map/skip.h"
#include "core/sweep/line.h"

#define GS_SLOPE_BITS 31

typedef struct gs_lane_axis {
    int64_t from, length, half; /* in steps */
    int32_t mirror;      /* all ones if the motion is backward; tile ^ mirror maps both ways */
    int32_t first, last; /* the tiles to look at */
} gs_lane_axis;

typedef struct gs_lanes {
    gs_lane_axis u, v; /* u.first is the next lane */
    uint64_t slope;    /* v for each u, rounded down */
    bool vertical;     /* u is x, so that lanes are columns */
    int direction;
} gs_lanes;

/* Looks only at the tiles from 0 to `size` if `clipped`. */
static inline gs_lane_axis gs_lane_axis_of(int32_t from, int64_t delta, int32_t half, int32_t size,
                                           bool clipped) {
    gs_lane_axis axis = {delta < 0 ? -(int64_t)from : from, llabs(delta), half, -(delta < 0), 0, 0};
    axis.first = gs_tile_of(axis.from - half);
    axis.last = gs_tile_of(axis.from + axis.length + half - 1);
    if (clipped) {
        axis.first = gs_max(axis.first, -size & axis.mirror);
        axis.last = gs_min(axis.last, (size & ~axis.mirror) - 1);
    }
    return axis;
}

static inline gs_lanes gs_lanes_of(const gs_mover *mover, const gs_line *line, bool map_only) {
    const gs_map_def *def = &mover->view.map->def;
    bool clipped = map_only || def->outside_open;
    gs_lane_axis x =
        gs_lane_axis_of(line->from.x, line->dx, mover->body.half_width, def->width, clipped);
    gs_lane_axis y =
        gs_lane_axis_of(line->from.y, line->dy, mover->body.half_height, def->height, clipped);
    bool vertical = x.length >= y.length;
    gs_lanes lanes = {vertical ? x : y, vertical ? y : x, 0, vertical,
                      gs_skip_direction(line->dx < 0, line->dy < 0)};
    if (lanes.v.length)
        lanes.slope = ((uint64_t)lanes.v.length << GS_SLOPE_BITS) / (uint64_t)lanes.u.length;
    if (lanes.v.first > lanes.v.last)
        lanes.u.last = lanes.u.first - 1;
    return lanes;
}

/* Leaves out lanes in which the body can enter no tile before time `t`, or none after it. */
static inline void gs_lanes_end_at(gs_lanes *lanes, double t) {
    gs_lane_axis *u = &lanes->u;
    u->last = gs_min(u->last, gs_tile_of(u->from + (int64_t)(t * (double)u->length) + u->half + 1));
}

static inline void gs_lanes_start_at(gs_lanes *lanes, double t) {
    gs_lane_axis *u = &lanes->u;
    u->first =
        gs_max(u->first, gs_tile_of(u->from + (int64_t)(t * (double)u->length) - u->half - 2));
}

/* How many lanes, from the next on, are sure to be open. The next one's strip starts at tile `near`
 * and lasts until the centre has gone `travel` on v. */
static inline int32_t gs_lanes_open(const gs_view *view, const gs_lanes *lanes, int32_t near,
                                    int64_t travel) {
    const gs_lane_axis *u = &lanes->u, *v = &lanes->v;
    gs_strip strip = {.vertical = lanes->vertical, .lane = u->first ^ u->mirror};
    gs_tile tile = gs_strip_tile(&strip, near ^ v->mirror);
    if (!gs_map_contains(view->map, tile.x, tile.y))
        return 0;
    int32_t side = gs_skip_side(view->layer, tile.x, tile.y, lanes->direction);
    int64_t room = gs_tile_start(near + side) - v->from - v->half;
    if (room < travel)
        return 0;
    if (room >= v->length)
        return side;
    uint32_t rise = (uint32_t)(lanes->slope >> (GS_SLOPE_BITS - GS_FRACTION_BITS)) + 2;
    return gs_min(side, (int32_t)((uint32_t)(room - travel) / rise) + 1);
}

/* The next strip that may hold a wall; false after the last. */
static inline bool gs_lanes_next(const gs_view *view, gs_lanes *lanes, gs_strip *strip) {
    gs_lane_axis *u = &lanes->u, *v = &lanes->v;
    while (u->first <= u->last) {
        int64_t edge = gs_tile_start(u->first) - u->from;
        uint64_t enters = (uint64_t)gs_max64(edge - u->half, 0);
        uint64_t leaves = (uint64_t)gs_min64(edge + GS_ONE + u->half, u->length);
        int64_t least = (int64_t)(enters * lanes->slope >> GS_SLOPE_BITS);
        int64_t most =
            gs_min64((int64_t)(leaves * (lanes->slope + 1) >> GS_SLOPE_BITS) + 1, v->length);
        int32_t near = gs_max(gs_tile_of(v->from + least - v->half), v->first);
        int32_t far = gs_min(gs_tile_of(v->from + most + v->half - 1), v->last);
        if (near > v->last)
            return false;
        int32_t open = near > far ? 1 : gs_lanes_open(view, lanes, near, most);
        if (!open) {
            *strip = (gs_strip){lanes->vertical, u->first++ ^ u->mirror, v->mirror ? ~far : near,
                                v->mirror ? ~near : far};
            return true;
        }
        u->first += open;
    }
    return false;
}

#endif
