/* Straightens a way over ground that has costs.
 *
 * Where a stretch of it lies on even ground, pulling that taut is tried, and kept unless it is
 * dearer. Elsewhere the best place for a turn is not a wall's corner, so turns are dropped, or
 * moved in ever smaller steps, for as long as that pays. */
#include "core/flow/segment.h"
#include "core/flow/weighted.h"
#include "core/path/smooth.h"
#include "core/path/zone.h"

enum {
    LARGEST_NUDGE = 4 * GS_ONE,
    SMALLEST_NUDGE = GS_ONE / 2, /* which reaches the corners of tiles from their centres */
    MAX_NUDGES = 8,              /* of one size, for one turn */
    MAX_WORK = 1 << 24           /* as gs_path.work. Past it, turns stay as they are. */
};

typedef struct smoother {
    const gs_plan *plan;
    gs_trip *trip;
    gs_list way, result; /* of gs_point; the search's own points are left to gs_smooth */
    uint64_t max_work;
} smoother;

double gs_points_cost(const gs_trip *trip, const gs_point *points, size_t count) {
    double cost = 0;
    for (size_t i = 1; i < count; i++)
        cost += gs_segment_cost(&trip->mover.view, points[i - 1], points[i]);
    return cost;
}

/* Any way is at least as long as the line, and spends that much of its length near the start; or,
 * if it must end where the line does, half of it near each end. */
bool gs_line_is_cheapest(const gs_destination *destination, gs_point from, gs_point to) {
    const gs_view *view = &destination->trip->mover.view;
    double length = sqrt(gs_distance_squared(view->map, from, to));
    if (length == 0)
        return true;
    double mean = gs_segment_cost(view, from, to) / length * (1 - GS_COST_ROUNDING);
    if (destination->count > 1 || !gs_zone_is_spot(destination->zones))
        return gs_ground_costs_at_least(view, from, length, mean);
    return gs_ground_costs_at_least(view, from, length / 2, mean) &&
           gs_ground_costs_at_least(view, to, length / 2, mean);
}

static bool may_go_on(const smoother *s) {
    return s->trip->work < s->max_work && !gs_trip_has_stopped(s->trip) &&
           !s->plan->search->out_of_memory;
}

static double leg_cost(const smoother *s, gs_point a, gs_point b) {
    s->trip->work += (uint64_t)gs_tile_of(llabs((int64_t)a.x - b.x) + llabs((int64_t)a.y - b.y));
    return gs_segment_cost(&s->trip->mover.view, a, b);
}

static bool is_clear(const smoother *s, gs_point a, gs_point b) {
    return gs_trip_sweep(s->trip, &s->trip->mover.body, a, b);
}

static void append(const smoother *s, gs_list *list, const gs_point *points, size_t count) {
    if (!gs_list_reserve(s->plan->search, list, list->count + count, sizeof *points))
        return;
    for (size_t i = 0; i < count; i++)
        ((gs_point *)list->items)[list->count++] = points[i];
}

/* Leaves the taut form of the way's points from `first` to `last` in the search's points. */
static bool is_no_dearer_taut(const smoother *s, size_t first, size_t last) {
    const gs_point *points = (const gs_point *)s->way.items + first;
    gs_list *taut = &s->plan->search->points;
    taut->count = 0;
    append(s, taut, points, last - first + 1);
    /* Only the last stretch may end early, where it comes into range. */
    gs_plan part = *s->plan;
    gs_destination fixed_end = *part.destination;
    fixed_end.zones = &fixed_end.only;
    gs_destination_replace(&fixed_end, part.start, part.goal);
    if (last + 1 < s->way.count)
        part.destination = &fixed_end;
    if (may_go_on(s))
        gs_smooth(&part);
    return may_go_on(s) &&
           gs_points_cost(s->trip, taut->items, taut->count) <=
               gs_points_cost(s->trip, points, last - first + 1) * (1 + GS_COST_ROUNDING);
}

/* Adds to the result all but the first point of a stretch. Returns whether it is taut as a whole.
 */
static bool tighten(smoother *s, size_t first, size_t last) {
    const gs_list *taut = &s->plan->search->points;
    bool can_change = last - first > 1 || last + 1 == s->way.count;
    if (can_change && may_go_on(s) && is_no_dearer_taut(s, first, last)) {
        append(s, &s->result, (const gs_point *)taut->items + 1, taut->count - 1);
        return true;
    }
    if (last - first > 2 && may_go_on(s)) {
        tighten(s, first, (first + last + 1) / 2);
        tighten(s, (first + last + 1) / 2, last);
    } else {
        append(s, &s->result, (const gs_point *)s->way.items + first + 1, last - first);
    }
    return false;
}

static double mean_cost(const smoother *s, gs_point a, gs_point b) {
    return leg_cost(s, a, b) / sqrt(gs_distance_squared(s->trip->mover.view.map, a, b));
}

static void swap_lists(gs_list *a, gs_list *b) {
    gs_list kept = *a;
    *a = *b;
    *b = kept;
}

/* Returns whether the whole way was one stretch, and is taut. */
static bool tighten_even_stretches(smoother *s) {
    const gs_point *points = s->way.items;
    size_t first = 0, count = s->way.count;
    s->result.count = 0;
    append(s, &s->result, points, 1);
    double cost = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        double here = mean_cost(s, points[i], points[i + 1]);
        if (i && fabs(here - cost) > cost * GS_COST_ROUNDING) {
            tighten(s, first, i);
            first = i;
        }
        cost = here;
    }
    bool is_taut = count < 2 || (tighten(s, first, count - 1) && !first);
    swap_lists(&s->way, &s->result);
    return is_taut;
}

static bool can_drop(const smoother *s, gs_point a, gs_point b, gs_point c) {
    return may_go_on(s) &&
           leg_cost(s, a, c) <= (leg_cost(s, a, b) + leg_cost(s, b, c)) * (1 + GS_COST_ROUNDING) &&
           is_clear(s, a, c);
}

static void drop_turns(smoother *s) {
    gs_point *points = s->way.items;
    size_t kept = 0;
    for (size_t i = 0; i < s->way.count; i++) {
        while (kept >= 2 && can_drop(s, points[kept - 2], points[kept - 1], points[i]))
            kept--;
        if (!kept || !gs_point_equals(points[kept - 1], points[i]))
            points[kept++] = points[i];
    }
    s->way.count = kept;
}

/* Moves `turn[0]` by `step` if that lowers `*cost`, which is that of its two legs. */
static bool nudge(const smoother *s, gs_point *turn, int32_t step, double *cost) {
    const gs_map *map = s->trip->mover.view.map;
    for (int i = 0; i < 9 && may_go_on(s); i++) {
        int64_t x = turn->x + (int64_t)(i % 3 - 1) * step,
                y = turn->y + (int64_t)(i / 3 - 1) * step;
        if (i == 4 || !gs_map_contains(map, gs_tile_of(x), gs_tile_of(y)))
            continue;
        gs_point moved = {(int32_t)x, (int32_t)y};
        double moved_cost = leg_cost(s, turn[-1], moved) + leg_cost(s, moved, turn[1]);
        if (moved_cost < *cost * (1 - GS_COST_ROUNDING) && is_clear(s, turn[-1], moved) &&
            is_clear(s, moved, turn[1])) {
            *turn = moved;
            *cost = moved_cost;
            return true;
        }
    }
    return false;
}

static void move_turns(smoother *s) {
    gs_point *points = s->way.items;
    for (gs_point *turn = points + 1; turn + 1 < points + s->way.count && may_go_on(s); turn++) {
        double cost = leg_cost(s, turn[-1], *turn) + leg_cost(s, *turn, turn[1]);
        int64_t span =
            llabs((int64_t)turn[1].x - turn[-1].x) + llabs((int64_t)turn[1].y - turn[-1].y);
        for (int32_t step = LARGEST_NUDGE; step >= SMALLEST_NUDGE; step /= 2) {
            bool is_in_scale = step == SMALLEST_NUDGE || step <= span / 8;
            for (int i = 0; is_in_scale && i < MAX_NUDGES && nudge(s, turn, step, &cost);)
                i++;
        }
    }
}

void gs_smooth_by_costs(const gs_plan *plan) {
    gs_search *search = plan->search;
    smoother s = {.plan = plan, .trip = plan->trip, .max_work = plan->trip->work + MAX_WORK};
    gs_drop_needless_points(search);
    append(&s, &s.way, search->points.items, search->points.count);
    if (!search->out_of_memory && !tighten_even_stretches(&s) && !search->out_of_memory) {
        drop_turns(&s);
        move_turns(&s);
        drop_turns(&s);
        tighten_even_stretches(&s);
    }
    if (!search->out_of_memory) {
        search->points.count = 0;
        append(&s, &search->points, s.way.items, s.way.count);
    }
    gs_release(&search->allocator, s.way.items, s.way.bytes);
    gs_release(&search->allocator, s.result.items, s.result.bytes);
}
