#include "core/path/outlook.h"

#include "core/path/nearest.h"
#include "core/path/zone.h"

gs_status gs_outlook_open(gs_outlook *outlook, const gs_map *map, const gs_path_query *query,
                          const gs_allocator *scratch) {
    outlook->has_straight = outlook->straight_is_nearest = outlook->can_search = false;
    outlook->falls_short = false;
    gs_status status = gs_trip_init(&outlook->trip, map, query);
    if (status != GS_OK)
        return status;
    return gs_destination_open(&outlook->destination, &outlook->trip, scratch);
}

/* The zone nearest to the start; the first of equals. */
static const gs_zone *nearest_zone(const gs_outlook *outlook) {
    const gs_destination *destination = &outlook->destination;
    const gs_map *map = outlook->trip.mover.view.map;
    const gs_zone *nearest = destination->zones;
    for (size_t i = 1; i < destination->count; i++)
        if (gs_zone_distance(map, &destination->zones[i], outlook->trip.origin) <
            gs_zone_distance(map, nearest, outlook->trip.origin))
            nearest = &destination->zones[i];
    return nearest;
}

static bool try_straight(gs_outlook *outlook, const gs_zone *zone) {
    gs_point end;
    if (!gs_zone_approach(&outlook->destination, zone, outlook->trip.origin, &end))
        return false;
    outlook->has_straight = true;
    outlook->straight = (gs_finish){end, zone->goal};
    return true;
}

static void find_straight(gs_outlook *outlook) {
    gs_trip *trip = &outlook->trip;
    const gs_zone *nearest = nearest_zone(outlook);
    outlook->straight_is_nearest = try_straight(outlook, nearest);
    if (outlook->straight_is_nearest)
        return;
    double best = INFINITY;
    for (size_t i = 0; i < outlook->destination.count && !gs_trip_has_stopped(trip); i++) {
        const gs_zone *zone = &outlook->destination.zones[i];
        double distance = gs_zone_distance(trip->mover.view.map, zone, trip->origin);
        if (zone != nearest && distance < best && try_straight(outlook, zone))
            best = distance;
    }
}

bool gs_outlook_set_out(gs_outlook *outlook) {
    if (!gs_trip_set_out(&outlook->trip))
        return false;
    if (outlook->trip.query->mode != GS_PATH_GRID)
        find_straight(outlook);
    return true;
}

/* Keeps the zones that the region reaches. If there is none, returns false and keeps all. */
static bool keep_reached(gs_destination *destination, const gs_regions *regions, gs_region region) {
    size_t count = 0;
    for (size_t i = 0; i < destination->count && !gs_trip_has_stopped(destination->trip); i++)
        if (gs_region_reaches(destination, regions, region, &destination->zones[i]))
            destination->zones[count++] = destination->zones[i];
    if (count)
        gs_destination_keep(destination, count);
    return count > 0;
}

/* Returns whether any zone had kept to the grid. */
static bool allow_last_legs(gs_destination *destination) {
    bool changed = false;
    for (size_t i = 0; i < destination->count; i++) {
        changed |= destination->zones[i].keeps_to_grid;
        destination->zones[i].keeps_to_grid = false;
    }
    return changed;
}

bool gs_outlook_loses_ground(const gs_outlook *outlook, gs_point at) {
    const gs_map *map = outlook->trip.mover.view.map;
    return gs_zone_squared(map, &outlook->wanted, at) >
           gs_zone_squared(map, &outlook->wanted, outlook->trip.origin);
}

void gs_outlook_stay(gs_outlook *outlook) {
    outlook->has_straight = outlook->straight_is_nearest = true;
    outlook->straight = (gs_finish){outlook->trip.origin, outlook->wanted.goal};
}

/* Makes for the region's node that is nearest to a goal, unless the start is as near. */
static void go_near(gs_outlook *outlook, const gs_regions *regions, gs_region region) {
    gs_trip *trip = &outlook->trip;
    const gs_map *map = trip->mover.view.map;
    outlook->falls_short = true;
    double best = gs_zone_distance(map, &outlook->wanted, trip->origin);
    gs_tile best_node = {0}, node;
    for (size_t i = 0; region != GS_NO_REGION && i < outlook->destination.count; i++) {
        const gs_zone *zone = &outlook->destination.zones[i];
        if (!gs_region_nearest(trip, regions, region, zone, best + zone->reach, &node))
            continue;
        double distance = gs_zone_distance(map, zone, gs_node_point(trip->footprint, node));
        if (distance < best) {
            best = distance;
            best_node = node;
            outlook->wanted = *zone;
            outlook->can_search = true;
        }
    }
    if (!outlook->can_search) {
        gs_outlook_stay(outlook);
        return;
    }
    gs_destination_replace(&outlook->destination, best_node, outlook->wanted.goal);
    if (trip->query->mode != GS_PATH_GRID)
        find_straight(outlook);
}

/* Grid mode leaves the grid if it must, so as to have a way whenever the other modes do. Only a
 * diagonal join stops it alone. */
static void look_off_grid(gs_outlook *outlook, const gs_regions *regions, gs_region region) {
    const gs_path_query *query = outlook->trip.query;
    if (region != GS_NO_REGION && allow_last_legs(&outlook->destination))
        outlook->can_search = keep_reached(&outlook->destination, regions, region);
    bool squeezes =
        query->body.shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_SQUEEZE;
    if (!outlook->can_search && !squeezes)
        find_straight(outlook);
}

gs_path_status gs_outlook_consult(gs_outlook *outlook, const gs_regions *regions) {
    gs_trip *trip = &outlook->trip;
    gs_region region = GS_NO_REGION;
    if (gs_trip_find_node(trip, trip->from, &outlook->start)) {
        region = gs_region_at(regions, outlook->start);
        gs_destination_find_nodes(&outlook->destination);
        outlook->can_search = keep_reached(&outlook->destination, regions, region);
    }
    if (!outlook->can_search && trip->query->mode == GS_PATH_GRID)
        look_off_grid(outlook, regions, region);
    if (trip->query->nearest)
        outlook->wanted = *nearest_zone(outlook);
    if (outlook->can_search || outlook->has_straight)
        return GS_PATH_FOUND;
    if (!trip->query->nearest)
        return GS_PATH_UNREACHABLE;
    go_near(outlook, regions, region);
    return GS_PATH_PARTIAL;
}
