#include "core/path/planner.h"

#include "core/invariant.h"
#include "core/path/smooth.h"
#include "core/path/zone.h"

enum {
    MAX_RIVALS = 8
};

void gs_plan_finish(gs_plan *plan) {
    gs_search *search = plan->search;
    if (search->out_of_memory)
        return;
    gs_point last = ((const gs_point *)search->points.items)[search->points.count - 1];
    gs_tile node = gs_node_near(plan->trip->mover.view.map, plan->trip->footprint, last);
    gs_finish finish = {last, plan->goal};
    bool is_goal = gs_destination_finish(plan->destination, node, &finish);
    GS_ASSERT(is_goal || gs_trip_has_stopped(plan->trip));
    gs_add_point(search, finish.end);
    plan->goal = finish.goal;
}

const gs_zone *gs_plan_zone(const gs_plan *plan) {
    const gs_zone *zone = plan->destination->zones;
    while (zone->goal != plan->goal)
        zone++;
    GS_ASSERT(zone < plan->destination->zones + plan->destination->count);
    return zone;
}

static bool jump_and_smooth(gs_plan *plan) {
    bool arrived = gs_jump_search(plan->search, plan->lattice, plan->start, plan->twin,
                                  plan->destination, &plan->effort);
    if (arrived)
        gs_plan_finish(plan);
    bool is_wanted = arrived || !plan->effort.max_cost;
    if (is_wanted && plan->trip->query->mode != GS_PATH_GRID && !plan->search->out_of_memory)
        gs_smooth(plan);
    return arrived;
}

double gs_points_length(const gs_map *map, const gs_point *points, size_t count) {
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += sqrt(gs_distance_squared(map, points[i - 1], points[i]));
    return length;
}

static double length_of(const gs_plan *plan) {
    const gs_list *points = &plan->search->points;
    return gs_points_length(plan->trip->mover.view.map, points->items, points->count);
}

/* Keeps the goals but `tried` to which a way could be shorter than `length`; false if none is. */
static bool keep_rivals(gs_plan *plan, int32_t tried, double length) {
    gs_destination *destination = plan->destination;
    size_t count = 0;
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        if (zone->goal != tried &&
            gs_zone_distance(plan->trip->mover.view.map, zone, plan->trip->from) < length)
            destination->zones[count++] = *zone;
    }
    gs_destination_keep(destination, count);
    return count > 0;
}

static void swap_lists(gs_list *a, gs_list *b) {
    gs_list kept = *a;
    *a = *b;
    *b = kept;
}

/* The goal that is nearest by steps need not be so once the way is taut, so those that come close
 * are tried too. */
static void try_rivals(gs_plan *plan) {
    gs_search *search = plan->search;
    gs_list best = {0};
    double best_length = length_of(plan);
    int32_t best_goal = plan->goal;
    swap_lists(&best, &search->points);
    for (int i = 0; i < MAX_RIVALS && keep_rivals(plan, plan->goal, best_length); i++) {
        plan->effort.max_cost = gs_destination_most_cost(plan->destination, best_length);
        plan->goal = plan->destination->zones->goal;
        search->points.count = 0;
        gs_add_point(search, plan->trip->from);
        if (!jump_and_smooth(plan) || search->out_of_memory)
            break;
        if (length_of(plan) < best_length) {
            best_length = length_of(plan);
            best_goal = plan->goal;
            swap_lists(&best, &search->points);
        }
    }
    swap_lists(&best, &search->points);
    gs_release(&search->allocator, best.items, best.bytes);
    plan->goal = best_goal;
}

bool gs_plan_by_jumps(gs_plan *plan) {
    if (!jump_and_smooth(plan))
        return false;
    if (plan->destination->count > 1 && plan->trip->query->mode != GS_PATH_GRID &&
        !plan->search->out_of_memory)
        try_rivals(plan);
    return true;
}
