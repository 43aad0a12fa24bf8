#include "core/sight/sightline.h"

static bool is_tile(gs_tile a, gs_tile b) {
    return a.x == b.x && a.y == b.y;
}

int32_t gs_view_top(const gs_view *view, gs_tile tile) {
    if (!gs_map_contains(view->map, tile.x, tile.y) ||
        (view->filter->ignore_start && is_tile(tile, view->start)) ||
        (view->filter->ignore_end && is_tile(tile, view->end)))
        return GS_NO_TOP;
    return gs_map_height(view->map, tile.x, tile.y);
}

/* Whether the motion goes on into this quarter of its surroundings. */
static bool is_ahead(const gs_line *line, gs_quarters quarter) {
    return (quarter & GS_LEFT_HALF ? line->dx <= 0 : line->dx >= 0) &&
           (quarter & GS_TOP_HALF ? line->dy <= 0 : line->dy >= 0);
}

static bool is_upright(const gs_line *line) {
    return !line->dx && !line->dy;
}

/* `blocking` if it makes a point solid, else 0. The walls among it count on their own too, so that
 * high ground beside a diagonal join does not open it. */
static gs_quarters solid_at(gs_quarters blocking, gs_quarters walls, gs_corners corners) {
    return gs_quarters_are_solid(blocking, corners) || gs_quarters_are_solid(walls, corners)
               ? blocking
               : 0;
}

/* Straight after an event only the tiles ahead surround a moving point, and it is on no vertex. */
static gs_quarters solid_ahead(gs_quarters blocking, gs_quarters ahead, gs_corners corners) {
    return (blocking & ahead) == ahead || corners == GS_CORNERS_STRICT ? blocking & ahead : 0;
}

gs_sight_contact gs_sightline_contact(const gs_sightline *sight, const gs_event *event) {
    const gs_view *view = sight->view;
    gs_quarters walls = gs_view_quarters(view, event->low, event->high);
    gs_quarters around = walls, level = 0, ahead = 0;
    for (gs_quarters quarter = GS_TOP_LEFT; quarter <= GS_BOTTOM_RIGHT; quarter <<= 1) {
        int32_t top = gs_view_top(view, gs_quarter_tile(event, quarter));
        int order = gs_top_against(sight, top, event->time);
        around |= order > 0 ? quarter : 0;
        level |= order == 0 ? quarter : 0;
        ahead |= is_ahead(&sight->line, quarter) ? quarter : 0;
    }

    gs_corners corners = view->filter->corners;
    gs_contact sides = {*event, around, solid_at(around, walls, corners), false};
    sides.starts_inside = sides.solid && event->time.numerator == 0;
    if (gs_time_is_end(event->time))
        return (gs_sight_contact){sides, sides.solid};
    gs_quarters next = around | (sight->dz < 0 ? level : 0);
    if (is_upright(&sight->line))
        return (gs_sight_contact){sides, sides.solid | solid_at(next, walls, corners)};
    sides.solid |= solid_ahead(around, ahead, corners);
    return (gs_sight_contact){sides, sides.solid | solid_ahead(next, ahead, corners)};
}

void gs_sightline_describe(const gs_sightline *sight, const gs_contact *contact, gs_quarters wall,
                           gs_tile tile, gs_hit *hit) {
    gs_contact_describe(sight->view, &sight->line, contact, wall, tile, hit);
    if (!wall || (is_upright(&sight->line) && !contact->starts_inside)) {
        hit->side = GS_SIDE_NONE;
        hit->normal = (gs_vec2){0, 0};
    }
}

/* Rounds as gs_axis_at does, for a time whose terms may pass 32 bits. */
static int32_t coordinate_at(int32_t from, int64_t delta, gs_time time) {
    __int128 twice = 2 * (__int128)llabs(delta) * time.numerator + time.denominator - 1;
    return (int32_t)(from + gs_sign(delta) * (int64_t)(twice / (2 * (__int128)time.denominator)));
}

gs_event gs_sightline_next(const gs_sightline *sight, const gs_event *event) {
    const gs_line *line = &sight->line;
    gs_event next = gs_line_next(line, event);
    /* Rising past a top blocks nothing new, unless it leaves a join round an upright line. */
    const int heading = gs_sign(sight->dz);
    if (heading == 0 || (heading > 0 && !is_upright(line)))
        return next;

    /* The tiles around the point until `next`. */
    gs_event stretch = *event;
    if (line->dx)
        stretch.low.x = stretch.high.x = line->dx > 0 ? event->high.x : event->low.x;
    if (line->dy)
        stretch.low.y = stretch.high.y = line->dy > 0 ? event->high.y : event->low.y;
    for (gs_quarters quarter = GS_TOP_LEFT; quarter <= GS_BOTTOM_RIGHT; quarter <<= 1) {
        int32_t top = gs_view_top(sight->view, gs_quarter_tile(&stretch, quarter));
        if (gs_top_against(sight, top, event->time) != heading ||
            gs_top_against(sight, top, next.time) != -heading)
            continue;
        next = stretch;
        next.time = (gs_time){(uint64_t)llabs(top - sight->z), (uint64_t)llabs(sight->dz)};
        next.point = (gs_point){coordinate_at(line->from.x, line->dx, next.time),
                                coordinate_at(line->from.y, line->dy, next.time)};
    }
    return next;
}
