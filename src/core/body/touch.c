/* The centre is traced against the tile grown by the body: an open rectangle for a box, and for a
 * circle the same with round corners. A line that enters the rectangle beside a corner can reach
 * the rounded shape only through that corner's arc (Ericson, Real-Time Collision Detection, 5.5.7).
 * Verdicts use integers only; floating point gives just the time on an arc. */
#include "core/body/touch.h"

/* How far the centre must go on one axis to enter and to leave the grown tile. */
typedef struct slab {
    int64_t enter, leave, length;
} slab;

static inline slab slab_of(int32_t from, int64_t delta, int32_t half, int32_t tile) {
    int64_t gap = delta < 0 ? from - gs_tile_start(tile + 1) : gs_tile_start(tile) - from;
    return (slab){gap - half, gap + GS_ONE + half, llabs(delta)};
}

/* Whether `a` is left no later than `b` is entered, supposing that both are met. */
static inline bool is_left_before(slab a, slab b) {
    return a.leave < a.length && b.enter > 0 &&
           (uint64_t)a.leave * (uint64_t)b.length <= (uint64_t)b.enter * (uint64_t)a.length;
}

static inline gs_time entry_time(slab s) {
    return (gs_time){(uint64_t)s.enter, (uint64_t)s.length};
}

static inline bool touch_box(const gs_body *body, const gs_line *line, gs_tile tile,
                             gs_touch *touch) {
    slab x = slab_of(line->from.x, line->dx, body->half_width, tile.x);
    slab y = slab_of(line->from.y, line->dy, body->half_height, tile.y);
    if (x.leave <= 0 || y.leave <= 0 || x.enter >= x.length || y.enter >= y.length ||
        is_left_before(x, y) || is_left_before(y, x))
        return false;
    *touch = (gs_touch){.kind = GS_TOUCH_INSIDE, .tile = tile, .time = GS_TIME_START};
    if (x.enter < 0 && y.enter < 0)
        return true;
    if (y.enter < 0 || (x.enter >= 0 && gs_time_before(entry_time(y), entry_time(x))))
        touch->kind = GS_TOUCH_X;
    else if (x.enter < 0 || gs_time_before(entry_time(x), entry_time(y)))
        touch->kind = GS_TOUCH_Y;
    else
        touch->kind = GS_TOUCH_TIP;
    touch->time = entry_time(touch->kind == GS_TOUCH_Y ? y : x);
    touch->t = (double)(int64_t)touch->time.numerator / (double)(int64_t)touch->time.denominator;
    return true;
}

/* Where the centre is on one axis at `time`: -1 before the tile, 1 past it, else 0. */
static int beside(int32_t from, int64_t delta, gs_time time, int32_t tile) {
    int64_t scale = (int64_t)time.denominator;
    gs_wide offset =
        (gs_wide)(from - gs_tile_start(tile)) * scale + (gs_wide)delta * (int64_t)time.numerator;
    return offset < 0 ? -1 : offset > (gs_wide)scale * GS_ONE;
}

/* Scaling x by the half-height and y by the half-width makes the body round. Then |p + t d| = r. */
static bool touch_arc(const gs_body *body, const gs_line *line, gs_touch *touch) {
    int64_t x = gs_tile_start(touch->vertex.x) - line->from.x;
    int64_t y = gs_tile_start(touch->vertex.y) - line->from.y;
    gs_wide excess = gs_circle_excess(body, x, y);
    if (excess < 0)
        return true; /* so it began in the grown rectangle, and is already marked as inside */

    int64_t across = line->dx * body->half_height, down = line->dy * body->half_width;
    gs_wide speed = (gs_wide)across * across + (gs_wide)down * down;
    gs_wide approach =
        (gs_wide)across * (x * body->half_height) + (gs_wide)down * (y * body->half_width);
    /* The line meets the grown rectangle, so this is under 2^58. */
    int64_t miss = (int64_t)((gs_wide)line->dx * y - (gs_wide)line->dy * x);
    gs_wide depth = speed - (gs_wide)miss * miss;
    if (approach <= 0 || depth <= 0 ||
        (approach >= speed && gs_circle_excess(body, x - line->dx, y - line->dy) >= 0))
        return false;
    double radius = (double)body->half_width * body->half_height;
    double t = (double)excess / ((double)approach + radius * sqrt((double)depth));
    touch->kind = GS_TOUCH_ROUND;
    touch->t = t < 1 ? t : 1;
    return true;
}

bool gs_touch_tile(const gs_body *body, const gs_line *line, gs_tile tile, gs_touch *touch) {
    if (!touch_box(body, line, tile, touch))
        return false;
    if (body->shape == GS_SHAPE_BOX)
        return true;
    int x = beside(line->from.x, line->dx, touch->time, tile.x);
    int y = beside(line->from.y, line->dy, touch->time, tile.y);
    if (!x || !y)
        return true;
    touch->vertex = (gs_tile){tile.x + (x > 0), tile.y + (y > 0)};
    return touch_arc(body, line, touch);
}

static gs_vec2 unit(gs_vec2 v) {
    double length = sqrt(v.x * v.x + v.y * v.y);
    return (gs_vec2){v.x / length, v.y / length};
}

gs_vec2 gs_touch_round_normal(const gs_mover *mover, const gs_line *line, const gs_touch *touch) {
    double x =
        (double)(line->from.x - gs_tile_start(touch->vertex.x)) + touch->t * (double)line->dx;
    double y =
        (double)(line->from.y - gs_tile_start(touch->vertex.y)) + touch->t * (double)line->dy;
    double width = mover->body.half_width, height = mover->body.half_height;
    gs_vec2 step = mover->view.map->step;
    return unit((gs_vec2){x / (width * width * step.x), y / (height * height * step.y)});
}

static gs_point centre_at(const gs_line *line, const gs_touch *touch) {
    if (touch->kind != GS_TOUCH_ROUND)
        return gs_line_at(line, touch->time).point;
    return (gs_point){(int32_t)(line->from.x + llrint(touch->t * (double)line->dx)),
                      (int32_t)(line->from.y + llrint(touch->t * (double)line->dy))};
}

void gs_touch_describe(const gs_mover *mover, const gs_line *line, const gs_touch *touch,
                       unsigned kinds, gs_vec2 round_normals, gs_hit *hit) {
    gs_vec2 step = mover->view.map->step;
    gs_vec2 motion = {(double)line->dx * step.x, (double)line->dy * step.y};
    *hit = (gs_hit){.t = touch->t,
                    .distance = touch->t * sqrt(motion.x * motion.x + motion.y * motion.y),
                    .point = centre_at(line, touch),
                    .side = GS_SIDE_INSIDE};
    gs_view_name_tile(&mover->view, touch->tile, hit);
    if (kinds == GS_TOUCH_INSIDE)
        return;

    /* Beside a face that is touched too, a tip is only a seam. */
    kinds = kinds == GS_TOUCH_TIP ? GS_TOUCH_X | GS_TOUCH_Y : kinds & ~(unsigned)GS_TOUCH_TIP;
    int x = kinds & GS_TOUCH_X ? -gs_sign(line->dx) : 0;
    int y = kinds & GS_TOUCH_Y ? -gs_sign(line->dy) : 0;
    hit->normal = (gs_vec2){round_normals.x + x, round_normals.y + y};
    if (kinds == GS_TOUCH_X) {
        hit->side = x < 0 ? GS_SIDE_LEFT : GS_SIDE_RIGHT;
    } else if (kinds == GS_TOUCH_Y) {
        hit->side = y < 0 ? GS_SIDE_TOP : GS_SIDE_BOTTOM;
    } else {
        hit->side = GS_SIDE_CORNER;
        hit->normal =
            kinds & GS_TOUCH_ROUND ? unit(hit->normal) : (gs_vec2){x * M_SQRT1_2, y * M_SQRT1_2};
    }
}
