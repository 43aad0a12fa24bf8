#include "core/body/impact.h"

#include "core/body/cast.h"
#include "core/sweep/trace.h"

static gs_event event_of(const gs_line *line, const gs_hit *hit) {
    bool crosses_column = hit->side == GS_SIDE_CORNER
                              ? line->dx != 0
                              : hit->side == GS_SIDE_LEFT || hit->side == GS_SIDE_RIGHT;
    return gs_line_at(
        line, crosses_column ? gs_time_at_line(line->from.x, line->dx, gs_tile_of(hit->point.x))
                             : gs_time_at_line(line->from.y, line->dy, gs_tile_of(hit->point.y)));
}

static int32_t off_the_border(int32_t at, int64_t delta, int32_t tile) {
    return delta ? (int32_t)gs_clamp64(at, gs_tile_start(tile) + 1, gs_tile_start(tile + 1) - 1)
                 : at;
}

static void describe_point(const gs_view *view, const gs_line *line, gs_impact *impact) {
    const gs_hit *hit = &impact->hit;
    gs_event event = event_of(line, hit);
    gs_tile behind = {line->dx > 0 ? event.low.x : event.high.x,
                      line->dy > 0 ? event.low.y : event.high.y};
    /* Back into the tile that it came through, or it could leave a diagonal join on the far side.
     */
    if (gs_view_point_is_solid(view, hit->point))
        impact->rest = (gs_point){off_the_border(hit->point.x, line->dx, behind.x),
                                  off_the_border(hit->point.y, line->dy, behind.y)};
    if (hit->side != GS_SIDE_CORNER) {
        impact->bars_x = hit->normal.x != 0;
        impact->bars_y = hit->normal.y != 0;
    } else if (line->dx && line->dy) {
        impact->bars_x = gs_view_blocks(view, behind.x + gs_sign(line->dx), behind.y);
        impact->bars_y = gs_view_blocks(view, behind.x, behind.y + gs_sign(line->dy));
    } else {
        impact->bars_x = line->dx != 0;
        impact->bars_y = line->dy != 0;
    }
}

bool gs_impact_find(const gs_mover *mover, gs_point from, gs_point to, gs_impact *impact) {
    bool is_point = mover->body.shape == GS_SHAPE_POINT;
    unsigned kinds = is_point ? gs_trace(&mover->view, from, to, &impact->hit)
                              : gs_cast(mover, from, to, &impact->hit);
    if (!kinds || gs_mover_has_stopped(mover))
        return false;
    impact->rest = impact->hit.point;
    impact->is_round = kinds & GS_TOUCH_ROUND;
    impact->bars_x = kinds & GS_TOUCH_X;
    impact->bars_y = kinds & GS_TOUCH_Y;
    if (is_point && impact->hit.side != GS_SIDE_INSIDE) {
        gs_line line = gs_line_between(from, to);
        describe_point(&mover->view, &line, impact);
    }
    return true;
}
