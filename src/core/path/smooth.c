/* Pulls a path taut like a string.
 *
 * A turn at `b`, between `a` and `c`, stays if it goes round a wall's corner, and is dropped if `c`
 * is in sight of `a`. Otherwise walls reach into the triangle, and the string comes to rest on the
 * convex hull of their corners. Each change shortens the path and has the turn before it looked at
 * again. Points that are settled so far are on the stack `behind`, and those to come on `ahead`.
 * Only a leg that the sweep has passed is ever taken, so the path is legal at every moment. */
#include "core/path/smooth.h"

#include "core/path/corners.h"
#include "core/path/zone.h"

/* Only a maze with thousands of long legs needs more. Past it, turns stay as they are. */
#define MAX_SMOOTHING_WORK (1U << 24)
#define LEAST_GAIN 0.02 /* of a circle's radius */

enum {
    MAX_HALVINGS = 12,
    NEAR_ENOUGH = GS_ONE / 16,
    POINT_WORK = 20 /* on the meter */
};

typedef struct smoother {
    gs_trip *trip;
    gs_search *search;
    const gs_plane *lattice;
    gs_body body;
    uint64_t max_work;
    double least_gain; /* for a circle: what is worth one more turn, in world units */
} smoother;

/* `depth` is 0 for the top. */
static gs_bend peek(const gs_list *stack, size_t depth) {
    return ((const gs_bend *)stack->items)[stack->count - 1 - depth];
}

static bool is_clear(const smoother *s, gs_point a, gs_point b) {
    return gs_trip_sweep(s->trip, &s->body, a, b);
}

static bool may_go_on(const smoother *s) {
    return s->trip->work < s->max_work && !gs_trip_has_stopped(s->trip);
}

static gs_point midpoint(gs_point a, gs_point b) {
    return (gs_point){(int32_t)(((int64_t)a.x + b.x) / 2), (int32_t)(((int64_t)a.y + b.y) / 2)};
}

static bool is_near(gs_point a, gs_point b) {
    return llabs((int64_t)a.x - b.x) + llabs((int64_t)a.y - b.y) <= NEAR_ENOUGH;
}

static double distance(const smoother *s, gs_point a, gs_point b) {
    return sqrt(gs_distance_squared(s->trip->mover.view.map, a, b));
}

static bool wraps_wall(const gs_turn *turn, gs_bend bend) {
    return gs_side_of_wall(turn->a, turn->b, bend) == turn->inside &&
           gs_side_of_wall(turn->b, turn->c, bend) == turn->inside;
}

/* Going back from `at` towards `a`: the next corner of the hull, or `a` itself. */
static gs_bend hull_before(const smoother *s, const gs_turn *turn, gs_point at) {
    const gs_map *map = s->trip->mover.view.map;
    const gs_bend *corners = s->search->corners.items;
    gs_bend best = {.point = turn->a};
    for (size_t i = 0; i < s->search->corners.count; i++) {
        int side = gs_side_of(at, best.point, corners[i].point);
        if (side == turn->inside || (!side && gs_distance_squared(map, at, corners[i].point) >
                                                  gs_distance_squared(map, at, best.point)))
            best = corners[i];
    }
    gs_trip_spend(s->trip, s->search->corners.count);
    return best;
}

/* Puts the hull on `ahead`, to take the place of `b`; false if `b` has to stay. */
static bool rest_on_hull(const smoother *s, const gs_turn *turn) {
    gs_list *ahead = &s->search->ahead;
    size_t count = ahead->count;
    gs_list_corners(s->trip, s->search, s->lattice, &s->body, turn);
    /* A circle's corners may lie just outside the triangle, and so make the way longer. */
    double left =
        s->body.shape == GS_SHAPE_CIRCLE
            ? distance(s, turn->a, turn->b) + distance(s, turn->b, turn->c) - s->least_gain / 16
            : INFINITY;
    for (gs_point at = turn->c; may_go_on(s);) {
        gs_bend next = hull_before(s, turn, at);
        left -= isinf(left) ? 0 : distance(s, next.point, at);
        if (gs_point_equals(next.point, turn->b) || left <= 0 || !is_clear(s, next.point, at))
            break;
        if (gs_point_equals(next.point, turn->a))
            return true;
        gs_add_bend(s->search, ahead, next);
        at = next.point;
    }
    ahead->count = count;
    return false;
}

/* Where a circle is too near a wall for the hull, cuts across the turn as far out as it can. */
static bool cut_across(const smoother *s, const gs_turn *turn) {
    gs_point b = turn->b, before = turn->a, after = turn->c;
    while (may_go_on(s)) {
        if (distance(s, before, b) > distance(s, b, after))
            before = midpoint(before, b);
        else
            after = midpoint(after, b);
        if (distance(s, before, b) + distance(s, b, after) - distance(s, before, after) <=
                s->least_gain ||
            is_near(before, after))
            break;
        if (!is_clear(s, before, after) || !is_clear(s, turn->a, before) ||
            !is_clear(s, after, turn->c))
            continue;
        if (!gs_point_equals(after, turn->c))
            gs_add_bend(s->search, &s->search->ahead, (gs_bend){.point = after});
        if (!gs_point_equals(before, turn->a))
            gs_add_bend(s->search, &s->search->ahead, (gs_bend){.point = before});
        return true;
    }
    return false;
}

/* Whether the last point behind can go, perhaps for others that are now ahead. */
static bool gives_way(const smoother *s) {
    gs_bend bend = peek(&s->search->behind, 0);
    gs_turn turn = {peek(&s->search->behind, 1).point, bend.point, peek(&s->search->ahead, 0).point,
                    0};
    turn.inside = gs_side_of(turn.a, turn.b, turn.c);
    if (!turn.inside)
        return true;
    if (!may_go_on(s) || wraps_wall(&turn, bend))
        return false;
    if (is_clear(s, turn.a, turn.c))
        return true;
    return rest_on_hull(s, &turn) || (s->body.shape == GS_SHAPE_CIRCLE && cut_across(s, &turn));
}

static void pull_taut(const smoother *s) {
    gs_search *search = s->search;
    gs_point *points = search->points.items;
    search->ahead.count = search->behind.count = 0;
    gs_mover_spend(&s->trip->mover, POINT_WORK * (uint64_t)search->points.count);
    while (search->points.count)
        gs_add_bend(search, &search->ahead, (gs_bend){.point = points[--search->points.count]});
    while (search->ahead.count && !search->out_of_memory) {
        if (search->behind.count >= 2 && gives_way(s)) {
            search->behind.count--;
        } else {
            gs_add_bend(search, &search->behind, peek(&search->ahead, 0));
            search->ahead.count--;
        }
    }
    for (size_t depth = search->behind.count; depth-- > 0;)
        gs_add_point(search, peek(&search->behind, depth).point);
}

/* Ends the path with the first straight way to arrive from one of its turns, if there is one. */
static bool cut_at_turn(const smoother *s, const gs_destination *destination, const gs_zone *zone) {
    gs_search *search = s->search;
    for (size_t i = 0; i + 1 < search->points.count && may_go_on(s); i++) {
        gs_point end;
        if (gs_zone_try_approach(destination, zone, ((gs_point *)search->points.items)[i], &end)) {
            search->points.count = i + 1;
            gs_add_point(search, end);
            return true;
        }
    }
    return false;
}

/* The same from as early on the last leg as halving it finds. */
static bool cut_last_leg(const smoother *s, const gs_destination *destination,
                         const gs_zone *zone) {
    gs_list *list = &s->search->points;
    if (list->count < 2)
        return false;
    gs_point *last = (gs_point *)list->items + list->count - 1;
    gs_point early = last[-1], late = *last, end = late, other_end;
    for (int i = 0; i < MAX_HALVINGS && !is_near(early, late) && may_go_on(s); i++) {
        gs_point middle = midpoint(early, late);
        if (gs_zone_try_approach(destination, zone, middle, &other_end) &&
            is_clear(s, last[-1], middle)) {
            late = middle;
            end = other_end;
        } else {
            early = middle;
        }
    }
    if (gs_point_equals(late, *last))
        return false;
    *last = late;
    gs_add_point(s->search, end);
    return true;
}

static void arrive_early(const smoother *s, const gs_destination *destination,
                         const gs_zone *zone) {
    if (!cut_at_turn(s, destination, zone)) {
        if (!cut_last_leg(s, destination, zone))
            return;
        pull_taut(s);
        if (!cut_at_turn(s, destination, zone))
            return;
    }
    pull_taut(s);
}

void gs_smooth(const gs_plan *plan) {
    gs_trip *trip = plan->trip;
    double radius = trip->mover.body.half_width * trip->mover.view.map->step.x;
    smoother s = {trip,
                  plan->search,
                  plan->lattice,
                  gs_cornering_body(trip->query),
                  trip->work + MAX_SMOOTHING_WORK,
                  radius * LEAST_GAIN};
    pull_taut(&s);
    if (!gs_zone_is_spot(gs_plan_zone(plan)))
        arrive_early(&s, plan->destination, gs_plan_zone(plan));
}

void gs_drop_needless_points(gs_search *search) {
    gs_point *points = search->points.items;
    size_t kept = 0;
    for (size_t i = 0; i < search->points.count; i++) {
        while (kept >= 2 && !gs_side_of(points[kept - 2], points[kept - 1], points[i]))
            kept--;
        if (!kept || !gs_point_equals(points[kept - 1], points[i]))
            points[kept++] = points[i];
    }
    search->points.count = kept;
}
