/* The swath of a moving body: the tiles that it may overlap, as strips across its motion, nearest
 * first.
 *
 * The motion is mirrored so that it runs forward on both axes, u being the one it moves further on
 * and v the other. A slice is the tiles of one u. Its strip holds what the body's box covers while
 * it is in the slice, and a few steps more; touch.h then decides each tile exactly. Slices whose
 * strips lie in one open square of the skip table are passed over together. */
#ifndef GS_CORE_SWATH_H
#define GS_CORE_SWATH_H

#include "core/body/body.h"
#include "core/body/strip.h"
#include "core/map/skip.h"
#include "core/sweep/line.h"

#define GS_SLOPE_BITS 31
#define GS_WORK_OF_A_SLICE 12

typedef struct gs_swath_axis {
    int64_t from, length, half; /* in steps */
    int32_t mirror;      /* all ones if the motion is backward; tile ^ mirror maps both ways */
    int32_t first, last; /* the tiles to look at */
} gs_swath_axis;

typedef struct gs_swath {
    gs_swath_axis u, v; /* u.first is the next slice */
    uint64_t slope;     /* v for each u, rounded down */
    bool vertical;      /* u is x, so that slices are columns */
    int direction;
} gs_swath;

/* Looks only at the tiles from 0 to `size` if `clipped`. */
static inline gs_swath_axis gs_swath_axis_of(int32_t from, int64_t delta, int32_t half,
                                             int32_t size, bool clipped) {
    gs_swath_axis axis = {
        delta < 0 ? -(int64_t)from : from, llabs(delta), half, -(delta < 0), 0, 0};
    axis.first = gs_tile_of(axis.from - half);
    axis.last = gs_tile_of(axis.from + axis.length + half - 1);
    if (clipped) {
        axis.first = gs_max(axis.first, -size & axis.mirror);
        axis.last = gs_min(axis.last, (size & ~axis.mirror) - 1);
    }
    return axis;
}

static inline gs_swath gs_swath_of(const gs_mover *mover, const gs_line *line, bool map_only) {
    const gs_map_def *def = &mover->view.map->def;
    bool clipped = map_only || def->outside_open;
    gs_swath_axis x =
        gs_swath_axis_of(line->from.x, line->dx, mover->body.half_width, def->width, clipped);
    gs_swath_axis y =
        gs_swath_axis_of(line->from.y, line->dy, mover->body.half_height, def->height, clipped);
    bool vertical = x.length >= y.length;
    gs_swath swath = {vertical ? x : y, vertical ? y : x, 0, vertical,
                      gs_skip_direction(line->dx < 0, line->dy < 0)};
    if (swath.v.length)
        swath.slope = ((uint64_t)swath.v.length << GS_SLOPE_BITS) / (uint64_t)swath.u.length;
    if (swath.v.first > swath.v.last)
        swath.u.last = swath.u.first - 1;
    return swath;
}

/* Leaves out slices in which the body can enter no tile before time `t`, or none after it. */
static inline void gs_swath_end_at(gs_swath *swath, double t) {
    gs_swath_axis *u = &swath->u;
    u->last = gs_min(u->last, gs_tile_of(u->from + (int64_t)(t * (double)u->length) + u->half + 1));
}

static inline void gs_swath_start_at(gs_swath *swath, double t) {
    gs_swath_axis *u = &swath->u;
    u->first =
        gs_max(u->first, gs_tile_of(u->from + (int64_t)(t * (double)u->length) - u->half - 2));
}

/* How many slices, from the next on, are sure to be open. The next one's strip starts at tile
 * `near` and lasts until the centre has gone `travel` on v. */
static inline int32_t gs_swath_open(const gs_view *view, const gs_swath *swath, int32_t near,
                                    int64_t travel) {
    const gs_swath_axis *u = &swath->u, *v = &swath->v;
    gs_strip strip = {.vertical = swath->vertical, .slice = u->first ^ u->mirror};
    gs_tile tile = gs_strip_tile(&strip, near ^ v->mirror);
    if (!gs_map_contains(view->map, tile.x, tile.y))
        return 0;
    int32_t side = gs_skip_side(view->layer, tile.x, tile.y, swath->direction);
    int64_t room = gs_tile_start(near + side) - v->from - v->half;
    if (room < travel)
        return 0;
    if (room >= v->length)
        return side;
    uint32_t rise = (uint32_t)(swath->slope >> (GS_SLOPE_BITS - GS_FRACTION_BITS)) + 2;
    return gs_min(side, (int32_t)((uint32_t)(room - travel) / rise) + 1);
}

/* The next strip that may hold a wall; false after the last. */
static inline bool gs_swath_next(const gs_view *view, gs_swath *swath, gs_strip *strip) {
    gs_swath_axis *u = &swath->u, *v = &swath->v;
    while (u->first <= u->last && gs_meter_add(view->filter->meter, GS_WORK_OF_A_SLICE)) {
        int64_t edge = gs_tile_start(u->first) - u->from;
        uint64_t enters = (uint64_t)gs_max64(edge - u->half, 0);
        uint64_t leaves = (uint64_t)gs_min64(edge + GS_ONE + u->half, u->length);
        int64_t least = (int64_t)(enters * swath->slope >> GS_SLOPE_BITS);
        int64_t most =
            gs_min64((int64_t)(leaves * (swath->slope + 1) >> GS_SLOPE_BITS) + 1, v->length);
        int32_t near = gs_max(gs_tile_of(v->from + least - v->half), v->first);
        int32_t far = gs_min(gs_tile_of(v->from + most + v->half - 1), v->last);
        if (near > v->last)
            return false;
        int32_t open = near > far ? 1 : gs_swath_open(view, swath, near, most);
        if (!open) {
            *strip = (gs_strip){swath->vertical, u->first++ ^ u->mirror, v->mirror ? ~far : near,
                                v->mirror ? ~near : far};
            return true;
        }
        u->first += open;
    }
    return false;
}

#endif
