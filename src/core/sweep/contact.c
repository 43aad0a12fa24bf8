#include "core/sweep/contact.h"

enum {
    HIT_WORK = 50
};

/* The quarters that a motion goes into. */
static gs_quarters quarters_ahead(const gs_line *line) {
    gs_quarters behind = (line->dx > 0 ? GS_LEFT_HALF : 0U) | (line->dx < 0 ? GS_RIGHT_HALF : 0U) |
                         (line->dy > 0 ? GS_TOP_HALF : 0U) | (line->dy < 0 ? GS_BOTTOM_HALF : 0U);
    return GS_ALL_QUARTERS & ~behind;
}

gs_contact gs_contact_at(const gs_view *view, const gs_line *line, const gs_event *event) {
    gs_contact contact = {*event, gs_view_quarters(view, event->low, event->high), 0, false};
    if (gs_quarters_are_solid(contact.around, view->filter->corners)) {
        contact.solid = contact.around;
        contact.starts_inside = event->time.numerator == 0;
    } else if (!gs_time_is_end(event->time)) {
        /* Straight after the event only the tiles ahead surround the point. It is on no vertex,
         * and under strict the event itself would have been solid, so all of them must block. */
        gs_quarters ahead = quarters_ahead(line);
        contact.solid = (contact.around & ahead) == ahead ? ahead : 0;
    }
    return contact;
}

gs_quarters gs_contact_pick(const gs_view *view, const gs_line *line, const gs_event *event,
                            gs_quarters candidates) {
    if (!(candidates & (candidates - 1)))
        return candidates;
    gs_quarters best = 0;
    int best_score = INT32_MIN;
    for (gs_quarters quarter = GS_TOP_LEFT; quarter <= GS_BOTTOM_RIGHT; quarter <<= 1) {
        gs_tile tile = gs_quarter_tile(event, quarter);
        int progress = tile.x * gs_sign(line->dx) + tile.y * gs_sign(line->dy);
        int score = 2 * progress + gs_map_contains(view->map, tile.x, tile.y);
        if (candidates & quarter && score > best_score) {
            best = quarter;
            best_score = score;
        }
    }
    return best;
}

/* Along one axis, which way is out of the wall: -1, 1, or 0 if it is as much on both sides. */
static int outward(gs_quarters wall, gs_quarters low_half) {
    static const int8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return gs_sign(counts[wall & low_half] - counts[wall & ~low_half]);
}

/* `x` and `y` lead out of the wall, and are both 0 at a diagonal join. */
static inline void describe(const gs_view *view, const gs_line *line, const gs_event *event, int x,
                            int y, gs_tile tile, gs_hit *hit) {
    static const gs_side sides[3][3] = {{GS_SIDE_CORNER, GS_SIDE_TOP, GS_SIDE_CORNER},
                                        {GS_SIDE_LEFT, GS_SIDE_CORNER, GS_SIDE_RIGHT},
                                        {GS_SIDE_CORNER, GS_SIDE_BOTTOM, GS_SIDE_CORNER}};
    gs_vec2 motion = {(double)line->dx * view->map->step.x, (double)line->dy * view->map->step.y};
    double length = sqrt(motion.x * motion.x + motion.y * motion.y);
    double t = (double)(int64_t)event->time.numerator / (double)(int64_t)event->time.denominator;
    double scale = x & y & 1 ? M_SQRT1_2 : 1;
    *hit = (gs_hit){.t = t,
                    .distance = t * length,
                    .normal = {x * scale, y * scale},
                    .point = event->point,
                    .side = sides[y + 1][x + 1]};
    if ((x | y) == 0 && length > 0)
        hit->normal = (gs_vec2){0 - motion.x / length, 0 - motion.y / length};
    gs_meter_add(view->filter->meter, HIT_WORK);
    gs_view_name_tile(view, tile, hit);
}

void gs_contact_describe(const gs_view *view, const gs_line *line, const gs_contact *contact,
                         gs_quarters wall, gs_tile tile, gs_hit *hit) {
    describe(view, line, &contact->event, outward(wall, GS_LEFT_HALF), outward(wall, GS_TOP_HALF),
             tile, hit);
    if (contact->starts_inside) {
        hit->side = GS_SIDE_INSIDE;
        hit->normal = (gs_vec2){0, 0};
    }
}

bool gs_contact_describe_face(const gs_view *view, const gs_line *line, gs_tile tile, bool upright,
                              gs_hit *hit) {
    /* Which face it is cannot be predicted, so this selects with a mask instead of branching. */
    int32_t is_x = -(int32_t)upright;
    int64_t delta = (line->dx & is_x) | (line->dy & ~is_x), sign = gs_sign(delta);
    int64_t grid_line = ((tile.x & is_x) | (tile.y & ~is_x)) + (delta < 0);
    int64_t travel = (grid_line * GS_ONE - ((line->from.x & is_x) | (line->from.y & ~is_x))) * sign;
    if (travel <= 0 || travel > delta * sign)
        return false;
    gs_event event = gs_line_at(line, (gs_time){(uint64_t)travel, (uint64_t)(delta * sign)});
    describe(view, line, &event, (int)-sign & is_x, (int)-sign & ~is_x, tile, hit);
    return true;
}

bool gs_contact_test(const gs_view *view, const gs_line *line, gs_time time, gs_hit *hit) {
    gs_event event = gs_line_at(line, time);
    gs_contact contact = gs_contact_at(view, line, &event);
    if (contact.solid && hit) {
        gs_tile tile = gs_quarter_tile(&event, gs_contact_pick(view, line, &event, contact.solid));
        gs_contact_describe(view, line, &contact, contact.around, tile, hit);
    }
    return contact.solid != 0;
}
