#include "core/path/planner.h"

#include "core/invariant.h"
#include "core/path/smooth.h"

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

bool gs_plan_by_jumps(gs_plan *plan) {
    bool arrived =
        gs_jump_search(plan->search, plan->lattice, plan->start, plan->destination, &plan->effort);
    if (arrived)
        gs_plan_finish(plan);
    if (plan->trip->query->mode != GS_PATH_GRID && !plan->search->out_of_memory)
        gs_smooth(plan);
    return arrived;
}
