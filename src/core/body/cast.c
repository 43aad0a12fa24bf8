#include "core/body/cast.h"

#include "core/body/swath.h"

enum {
    WORK_OF_A_HIT = 80
};

/* The touches of the earliest instant so far. */
typedef struct earliest {
    gs_touch touch; /* the one whose tile the tie rule names */
    unsigned kinds;
    gs_vec2 round_normals;
} earliest;

/* A corner that another tile adjoins is never met first, though rounded times could say so. */
static bool is_seam(const gs_view *view, const gs_touch *touch) {
    gs_tile tile = touch->tile;
    return gs_view_blocks(view, touch->vertex.x > tile.x ? tile.x + 1 : tile.x - 1, tile.y) ||
           gs_view_blocks(view, tile.x, touch->vertex.y > tile.y ? tile.y + 1 : tile.y - 1);
}

static void gather(const gs_mover *mover, const gs_line *line, const gs_touch *touch,
                   earliest *first) {
    int order = first->kinds ? gs_touch_compare(touch, &first->touch) : -1;
    if (order > 0 || (touch->kind == GS_TOUCH_ROUND && is_seam(&mover->view, touch)))
        return;
    const gs_map *map = mover->view.map;
    if (order < 0)
        *first = (earliest){.touch = *touch};
    else if (gs_tile_rank(map, line, touch->tile) < gs_tile_rank(map, line, first->touch.tile))
        first->touch = *touch;
    first->kinds |= touch->kind;
    if (touch->kind == GS_TOUCH_ROUND) {
        gs_vec2 normal = gs_touch_round_normal(mover, line, touch);
        first->round_normals.x += normal.x;
        first->round_normals.y += normal.y;
    }
}

/* Tries the snapped points round an offset from the line's start, nearest first. */
static bool rest_around(const gs_mover *mover, const gs_line *line, gs_vec2 offset,
                        gs_point *rest) {
    int64_t x = llrint(offset.x), y = llrint(offset.y);
    gs_vec2 error = {offset.x - (double)x, offset.y - (double)y};
    int other_x = (error.x > 0) - (error.x < 0), other_y = (error.y > 0) - (error.y < 0);
    bool x_first = fabs(error.x) >= fabs(error.y);
    for (int i = 0; i < 4; i++) {
        *rest = (gs_point){(int32_t)(line->from.x + x + (i & (x_first ? 1 : 2) ? other_x : 0)),
                           (int32_t)(line->from.y + y + (i & (x_first ? 2 : 1) ? other_y : 0))};
        if (gs_mover_fits(mover, *rest))
            return true;
    }
    return false;
}

gs_point gs_cast_rest(const gs_mover *mover, const gs_line *line, double t) {
    /* In the wedge between two corners, the nearest snapped point may lie some way back. */
    int64_t length = gs_max64(llabs(line->dx), llabs(line->dy));
    for (int64_t back = 0; (double)back < t * (double)length; back += 1 + back / 4) {
        double share = t - (double)back / (double)length;
        gs_point rest;
        if (rest_around(mover, line, (gs_vec2){share * (double)line->dx, share * (double)line->dy},
                        &rest))
            return rest;
    }
    return line->from;
}

/* Whether a circle that meets a face does so at the very end of the wall. */
static bool is_at_end_of_face(const gs_view *view, const gs_line *line, const earliest *first) {
    gs_event event = gs_line_at(line, first->touch.time);
    gs_tile tile = first->touch.tile;
    if (first->kinds == GS_TOUCH_X)
        return !gs_view_blocks(view, tile.x, event.low.y) ||
               !gs_view_blocks(view, tile.x, event.high.y);
    return !gs_view_blocks(view, event.low.x, tile.y) ||
           !gs_view_blocks(view, event.high.x, tile.y);
}

static void describe(const gs_mover *mover, const gs_line *line, const earliest *first,
                     gs_hit *hit) {
    gs_touch_describe(mover, line, &first->touch, first->kinds, first->round_normals, hit);
    /* A box's limits are whole steps, so rounding cannot take it past one. A circle's are not. */
    if (mover->body.shape == GS_SHAPE_BOX || first->kinds == GS_TOUCH_INSIDE)
        return;
    if (!gs_mover_fits(mover, hit->point))
        hit->point = gs_cast_rest(mover, line, hit->t);
    if (hit->side != GS_SIDE_CORNER && is_at_end_of_face(&mover->view, line, first))
        hit->side = GS_SIDE_CORNER;
}

/* Apart, so that the open case does not pay for its stack frame. */
__attribute__((noinline)) static unsigned scan(const gs_mover *mover, gs_point from, gs_point to,
                                               gs_hit *hit) {
    gs_line line = gs_line_between(from, to);
    gs_swath swath = gs_swath_of(mover, &line, false);
    earliest first = {0};
    for (gs_strip strip; gs_swath_next(&mover->view, &swath, &strip);) {
        for (gs_tile tile; gs_strip_take_first(&mover->view, &strip, &tile);) {
            gs_touch touch;
            if (!gs_mover_spend(mover, GS_WORK_OF_A_TOUCH))
                return 0;
            if (!gs_touch_tile(&mover->body, &line, tile, &touch))
                continue;
            if (!hit)
                return touch.kind;
            gather(mover, &line, &touch, &first);
            if (first.kinds)
                gs_swath_end_at(&swath, first.touch.t);
        }
    }
    if (!first.kinds || !gs_mover_spend(mover, WORK_OF_A_HIT))
        return 0;
    describe(mover, &line, &first, hit);
    return first.kinds;
}

unsigned gs_cast(const gs_mover *mover, gs_point from, gs_point to, gs_hit *hit) {
    gs_mover_spend(mover, GS_WORK_OF_A_CAST);
    return gs_is_plainly_open(&mover->view, gs_tiles_on_way(&mover->body, from, to))
               ? 0
               : scan(mover, from, to, hit);
}

gs_verdict gs_body_sweep(const gs_map *map, const gs_body *body, gs_point from, gs_point to,
                         const gs_filter *filter, gs_hit *hit) {
    gs_mover mover;
    if (gs_mover_init(&mover, map, body, from, to, filter) != GS_OK)
        return GS_INVALID;
    if (mover.body.shape == GS_SHAPE_POINT)
        return gs_mover_verdict(&mover, gs_trace(&mover.view, from, to, hit));
    return gs_mover_verdict(&mover, gs_cast(&mover, from, to, hit));
}

gs_verdict gs_body_sweep_polyline(const gs_map *map, const gs_body *body, const gs_point *points,
                                  size_t count, const gs_filter *filter, size_t *leg, gs_hit *hit) {
    gs_mover mover;
    if (!points || !count ||
        gs_mover_init(&mover, map, body, points[0], points[count - 1], filter) != GS_OK)
        return GS_INVALID;
    for (size_t i = 0; i < count; i++)
        if (!gs_point_in_range(points[i]) || !gs_mover_spend(&mover, 1))
            return GS_INVALID;
    size_t leg_count = count > 1 ? count - 1 : 1;
    for (size_t i = 0; i < leg_count && gs_mover_spend(&mover, GS_WORK_OF_A_CAST); i++) {
        gs_point from = points[i], to = points[count > 1 ? i + 1 : 0];
        if (mover.body.shape == GS_SHAPE_POINT ? gs_trace(&mover.view, from, to, hit)
                                               : gs_cast(&mover, from, to, hit)) {
            if (leg)
                *leg = i;
            return gs_mover_verdict(&mover, true);
        }
    }
    return gs_mover_verdict(&mover, false);
}
