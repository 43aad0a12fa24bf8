#include "core/path/shortest/ends.h"

#include "core/path/zone.h"

enum {
    TRIAL_NODES = 12
};

/* Begins a jump point search, which is quick. Returns the least that it then knows the way to cost,
 * or 0 if it has arrived. */
static uint64_t try_from(gs_plan *plan, gs_tile from, gs_tile to) {
    gs_destination end;
    gs_destination_of_node(&end, plan->trip, plan->trip->footprint, to);
    gs_effort trial = plan->effort;
    trial.max_expanded = trial.expanded + TRIAL_NODES;
    size_t points = plan->search->points.count;
    bool arrived = gs_jump_search(plan->search, plan->lattice, from, NULL, &end, &trial);
    plan->search->points.count = points;
    plan->effort.work = trial.work;
    return arrived ? 0 : trial.last_estimate;
}

bool gs_is_quicker_backwards(gs_plan *plan) {
    const gs_zone *zone = plan->destination->zones;
    if (plan->destination->count > 1 || !gs_zone_is_spot(zone) || !zone->has_anchor)
        return false;
    uint64_t forwards = try_from(plan, plan->start, zone->anchor);
    if (!forwards)
        return false;
    uint64_t backwards = try_from(plan, zone->anchor, plan->start);
    return !backwards || backwards > forwards;
}
