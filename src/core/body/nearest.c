/* The nearest place where a body fits, by branch and bound over rectangles of snapped points.
 *
 * Only a rectangle's nearest point is tried. If the body does not fit there, the tile in its way
 * rules out a whole extent, and the rectangle is cut in two, if possible along that extent's
 * edge. So a gap that the body fills exactly is found like any other. */
#include "core/body/extent.h"
#include "core/body/strip.h"

enum {
    MAX_EDGE_DEPTH = 32,
    RADII_TO_COVER = 3, /* the side of the largest extent that a few discs are likely to cover */
    WORK_BEFORE_COVERING = 200,
    WORK_OF_A_WORD = 4,
    WORK_OF_A_TRY = 50
};

typedef struct search {
    const gs_mover *mover;
    gs_point at;
    double bound; /* the squared distance of `spot`, or until there is one, of the range */
    gs_spot spot;
} search;

static double squared_distance(const search *s, double x, double y) {
    return gs_offset_squared(s->mover->view.map, x - s->at.x, y - s->at.y);
}

static bool improves(const search *s, gs_point point, double squared) {
    if (squared != s->bound || !s->spot.found)
        return squared <= s->bound;
    return point.y != s->spot.point.y ? point.y < s->spot.point.y : point.x < s->spot.point.x;
}

static void accept(search *s, gs_point point, double squared) {
    s->bound = squared;
    s->spot.found = true;
    s->spot.point = point;
}

/* Whether the tiles round every point of `a` all block, which passes quickly over solid rock. */
static bool is_buried(search *s, gs_extent a) {
    const gs_view *view = &s->mover->view;
    gs_strip row = {false, gs_tile_of(a.y.low - 1), gs_tile_of(a.x.low - 1), gs_tile_of(a.x.high)};
    for (; !gs_view_opens_an_end(view) && row.slice <= gs_tile_of(a.y.high); row.slice++) {
        for (int32_t x = row.first, count; x <= row.last; x += count, s->spot.work++) {
            count = gs_min(x | GS_PAGE_MASK, row.last) - x + 1;
            if (!gs_mover_spend(s->mover, WORK_OF_A_WORD) ||
                gs_strip_word(view, &row, x) != gs_span_bits(x, count))
                return false;
        }
    }
    return !gs_view_opens_an_end(view);
}

/* What keeps the body from a point. */
typedef struct obstruction {
    gs_extent blocked; /* holds the point, and no place where the body fits */
    bool is_round;
    gs_point corner; /* if round: the wall's corner that a circle overlaps */
} obstruction;

static gs_extent around_solid_point(const gs_view *view, gs_point point) {
    gs_tile low = gs_tile_holding((gs_point){point.x - 1, point.y - 1});
    gs_tile high = gs_tile_holding(point);
    if (gs_view_quarters(view, low, high) == GS_ALL_QUARTERS)
        return gs_extent_of_tiles(low, high, -1, -1);
    /* On a wall's border: a vertex, or a stretch of one face. */
    gs_extent border = gs_extent_of_tiles(low, high, -1, -1);
    if (low.x != high.x)
        border.x = (gs_interval){point.x, point.x};
    if (low.y != high.y)
        border.y = (gs_interval){point.y, point.y};
    return border;
}

static obstruction of_circle(const gs_body *body, gs_point point, gs_tile tile) {
    int64_t gap_x = gs_gap_to_tile(point.x, tile.x), gap_y = gs_gap_to_tile(point.y, tile.y);
    /* Half the sides of a box that lies within the circle. */
    int64_t x = body->half_width * 7 / 10, y = body->half_height * 7 / 10;
    if (gap_x <= x && gap_y <= y)
        return (obstruction){.blocked = gs_extent_of_tiles(tile, tile, x, y)};
    if (!gap_x || !gap_y)
        return (obstruction){.blocked =
                                 gs_extent_of_tiles(tile, tile, gap_x ? body->half_width - 1 : 0,
                                                    gap_y ? body->half_height - 1 : 0)};
    gs_point corner = gs_extent_nearest(gs_extent_of_tiles(tile, tile, 0, 0), point);
    return (obstruction){gs_extent_of_tiles(tile, tile, gap_x, gap_y), true, corner};
}

static bool is_obstructed(search *s, gs_point point, obstruction *found) {
    const gs_body *body = &s->mover->body;
    s->spot.work += 4 + (uint64_t)(body->half_height / (GS_ONE / 2));
    if (body->shape == GS_SHAPE_POINT) {
        *found = (obstruction){.blocked = around_solid_point(&s->mover->view, point)};
        return gs_view_point_is_solid(&s->mover->view, point);
    }
    gs_tile tile;
    if (!gs_mover_overlaps(s->mover, point, &tile))
        return false;
    if (body->shape == GS_SHAPE_CIRCLE)
        *found = of_circle(body, point, tile);
    else
        *found = (obstruction){
            .blocked = gs_extent_of_tiles(tile, tile, body->half_width - 1, body->half_height - 1)};
    return true;
}

static bool covers(gs_interval outer, gs_interval inner) {
    return outer.low <= inner.low && outer.high >= inner.high;
}

static int64_t furthest(gs_interval whole, int32_t from) {
    return gs_max64(from - whole.low, whole.high - from);
}

static bool is_ruled_out(const search *s, gs_extent a, const obstruction *found) {
    if (covers(found->blocked.x, a.x) && covers(found->blocked.y, a.y))
        return true;
    return found->is_round && gs_circle_excess(&s->mover->body, furthest(a.x, found->corner.x),
                                               furthest(a.y, found->corner.y)) < 0;
}

/* The nearest point of an extent at which a circle just touches a corner. */
typedef struct rim {
    gs_extent within;
    gs_point corner;
    gs_vec2 offset;
    double squared;
} rim;

static void try_rim(const search *s, rim *r, double x, double y) {
    const double slack = 1e-3; /* steps; more than any rounding error */
    gs_vec2 point = {r->corner.x + x, r->corner.y + y};
    double squared = squared_distance(s, point.x, point.y);
    if (squared < r->squared && point.x + slack >= (double)r->within.x.low &&
        point.x - slack <= (double)r->within.x.high && point.y + slack >= (double)r->within.y.low &&
        point.y - slack <= (double)r->within.y.high) {
        r->offset = (gs_vec2){x, y};
        r->squared = squared;
    }
}

/* That point is straight out from the corner, or else where the rim crosses the extent's border. */
static rim nearest_on_rim(const search *s, gs_extent a, gs_point corner) {
    rim r = {a, corner, {0, 0}, INFINITY};
    double width = s->mover->body.half_width, height = s->mover->body.half_height;
    gs_vec2 out = {((double)s->at.x - corner.x) / width, ((double)s->at.y - corner.y) / height};
    double length = sqrt(out.x * out.x + out.y * out.y);
    out = length > 0 ? (gs_vec2){out.x / length, out.y / length} : (gs_vec2){0, -1};
    try_rim(s, &r, out.x * width, out.y * height);
    for (int i = 0; i < 4; i++) {
        double x = (double)(i & 1 ? a.x.high : a.x.low) - corner.x;
        double y = (double)(i & 1 ? a.y.high : a.y.low) - corner.y;
        double sign = i & 2 ? 1 : -1;
        if (fabs(x) <= width)
            try_rim(s, &r, x, sign * height * sqrt((width - x) * (width + x)) / width);
        if (fabs(y) <= height)
            try_rim(s, &r, sign * width * sqrt((height - y) * (height + y)) / height, y);
    }
    return r;
}

/* Settles an extent on an arc if it can, which saves following the arc step by step. The bound
 * becomes that of the exact point, so that the snapped points beside it do not compete. */
static bool settle_on_rim(search *s, gs_extent a, gs_point corner) {
    rim r = nearest_on_rim(s, a, corner);
    if (r.squared >= s->bound * (1 - 1e-9))
        return true;
    double x = corner.x + copysign(ceil(fabs(r.offset.x)), r.offset.x);
    double y = corner.y + copysign(ceil(fabs(r.offset.y)), r.offset.y);
    gs_point point = {(int32_t)gs_clamp64((int64_t)x, a.x.low, a.x.high),
                      (int32_t)gs_clamp64((int64_t)y, a.y.low, a.y.high)};
    obstruction other;
    if (is_obstructed(s, point, &other))
        return is_ruled_out(s, a, &other);
    accept(s, point, r.squared);
    return true;
}

static bool covers_an_end(gs_interval cut, gs_interval whole) {
    return cut.low <= whole.low || cut.high >= whole.high;
}

/* Takes off and returns the end of `whole` that `cut` covers. */
static gs_interval take_end(gs_interval *whole, gs_interval cut) {
    gs_interval end = {gs_max64(whole->low, cut.low), gs_min64(whole->high, cut.high)};
    if (cut.low <= whole->low)
        whole->low = cut.high + 1;
    else
        whole->high = cut.low - 1;
    return end;
}

/* Takes off and returns the half that is nearer to `at`. */
static gs_interval take_half(gs_interval *whole, int32_t at) {
    int64_t middle = whole->low + (whole->high - whole->low) / 2;
    return take_end(whole, at <= middle ? (gs_interval){whole->low, middle}
                                        : (gs_interval){middle + 1, whole->high});
}

/* Takes off and returns a part of `a`, on the side of the obstruction. Following an arc by its edge
 * would advance one step at a time, and halving bounds the depth. */
static gs_extent take_part(const search *s, gs_extent *a, const obstruction *found, int depth) {
    gs_extent part = *a, blocked = found->blocked;
    bool by_edge = !found->is_round && depth < MAX_EDGE_DEPTH;
    bool on_x = a->x.high - a->x.low >= a->y.high - a->y.low;
    if (!found->is_round && (covers(blocked.x, a->x) || covers(blocked.y, a->y))) {
        on_x = covers(blocked.y, a->y);
        by_edge = true;
    }
    gs_interval *whole = on_x ? &a->x : &a->y, cut = on_x ? blocked.x : blocked.y;
    *(on_x ? &part.x : &part.y) = by_edge && covers_an_end(cut, *whole)
                                      ? take_end(whole, cut)
                                      : take_half(whole, on_x ? s->at.x : s->at.y);
    return part;
}

/* Most searches end at once, and are spared the attempt. */
static bool is_covered(const search *s, gs_extent a, const obstruction *found) {
    return found->is_round && s->spot.work > WORK_BEFORE_COVERING &&
           a.x.high - a.x.low <= RADII_TO_COVER * (int64_t)s->mover->body.half_width &&
           a.y.high - a.y.low <= RADII_TO_COVER * (int64_t)s->mover->body.half_height &&
           gs_extent_is_covered(s->mover, a, found->corner);
}

static void explore(search *s, gs_extent a, int depth) {
    while (a.x.low <= a.x.high && a.y.low <= a.y.high) {
        gs_point point = gs_extent_nearest(a, s->at);
        double squared = squared_distance(s, point.x, point.y);
        obstruction found;
        if (!improves(s, point, squared) || !gs_mover_spend(s->mover, WORK_OF_A_TRY))
            return;
        if (!is_obstructed(s, point, &found)) {
            accept(s, point, squared);
            return;
        }
        if (is_ruled_out(s, a, &found) || is_covered(s, a, &found) ||
            (found.is_round ? settle_on_rim(s, a, found.corner) : is_buried(s, a)))
            return;
        gs_extent part = take_part(s, &a, &found, depth);
        if (!is_ruled_out(s, part, &found))
            explore(s, part, depth + 1);
    }
}

static gs_spot result_of(search *s) {
    if (s->spot.found)
        s->spot.distance = sqrt(squared_distance(s, s->spot.point.x, s->spot.point.y));
    return s->spot;
}

gs_spot gs_extent_nearest_free(const gs_mover *mover, gs_extent extent, gs_point at, double bound) {
    search s = {mover, at, bound, {0}};
    explore(&s, extent, 0);
    return result_of(&s);
}

/* Where on one axis the body can fit at all. The filter may open a tile beyond the map. */
static gs_interval room(const gs_view *view, int32_t size, int32_t half) {
    if (view->map->def.outside_open)
        return (gs_interval){-GS_MAX_STEPS, GS_MAX_STEPS};
    int64_t margin = gs_view_opens_an_end(view) ? GS_ONE : 0;
    return (gs_interval){half - margin, gs_tile_start(size) - half + margin};
}

static gs_interval window(gs_interval whole, int32_t centre, int32_t tiles) {
    return (gs_interval){gs_max64(whole.low, centre - gs_tile_start(tiles)),
                         gs_min64(whole.high, centre + gs_tile_start(tiles))};
}

gs_spot gs_mover_nearest_free(const gs_mover *mover, gs_point at, double range) {
    if (gs_mover_fits(mover, at))
        return (gs_spot){.found = true, .point = at, .work = 1};
    const gs_map *map = mover->view.map;
    /* Snapping `at` and the body can each have added half a step to the way. */
    double step = fmin(map->step.x, map->step.y), limit = range > 0 ? range + step : 0;
    search s = {mover, at, limit * limit, {0}};
    gs_extent whole = {room(&mover->view, map->def.width, mover->body.half_width),
                       room(&mover->view, map->def.height, mover->body.half_height)};
    gs_point centre = gs_extent_nearest(whole, at);
    /* Growing windows, so that no far extent is searched before a near one has set the bound. */
    for (int32_t tiles = 1; tiles <= GS_MAX_REACH; tiles *= 4) {
        explore(&s, (gs_extent){window(whole.x, centre.x, tiles), window(whole.y, centre.y, tiles)},
                0);
        if (sqrt(s.bound) <= tiles * step * GS_ONE)
            break;
    }
    return result_of(&s);
}

gs_status gs_nearest_free(const gs_map *map, const gs_body *body, gs_point at, double range,
                          const gs_filter *filter, gs_spot *spot) {
    gs_mover mover;
    gs_status status = spot ? gs_mover_init(&mover, map, body, at, at, filter) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    if (!(range >= 0))
        return GS_ERROR_SIZE;
    *spot = gs_mover_nearest_free(&mover, at, range);
    return gs_mover_status(&mover);
}
