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
        if (gs_zone_distance(map, &destination->zones[i], outlook->trip.from) <
            gs_zone_distance(map, nearest, outlook->trip.from))
            nearest = &destination->zones[i];
    return nearest;
}

static bool try_straight(gs_outlook *outlook, const gs_zone *zone) {
    gs_point end;
    if (!gs_zone_approach(&outlook->destination, zone, outlook->trip.from, &end))
        return false;
    outlook->has_straight = true;
    outlook->straight = (gs_finish){end, zone->goal};
    return true;
}

static void find_straight(gs_outlook *outlook) {
    gs_trip *trip = &outlook->trip;
    if (trip->query->mode == GS_PATH_GRID)
        return;
    const gs_zone *nearest = nearest_zone(outlook);
    outlook->straight_is_nearest = try_straight(outlook, nearest);
    if (outlook->straight_is_nearest)
        return;
    double best = INFINITY;
    for (size_t i = 0; i < outlook->destination.count && !gs_trip_has_stopped(trip); i++) {
        const gs_zone *zone = &outlook->destination.zones[i];
        double distance = gs_zone_distance(trip->mover.view.map, zone, trip->from);
        if (zone != nearest && distance < best && try_straight(outlook, zone))
            best = distance;
    }
}

bool gs_outlook_set_out(gs_outlook *outlook) {
    if (!gs_trip_set_out(&outlook->trip))
        return false;
    find_straight(outlook);
    return true;
}

/* Moves to the front the zones that the region reaches, and counts them. If there is none, all stay
 * as they were. */
static size_t gather_reached(gs_destination *destination, const gs_regions *regions,
                             gs_region region) {
    size_t count = 0;
    for (size_t i = 0; i < destination->count && !gs_trip_has_stopped(destination->trip); i++)
        if (gs_region_reaches(destination, regions, region, &destination->zones[i]))
            destination->zones[count++] = destination->zones[i];
    return count;
}

/* Makes for the region's node that is nearest to a goal, unless the start is as near. */
static void go_near(gs_outlook *outlook, const gs_regions *regions, gs_region region) {
    gs_trip *trip = &outlook->trip;
    const gs_map *map = trip->mover.view.map;
    const gs_zone *best_zone = nearest_zone(outlook);
    double best = gs_zone_distance(map, best_zone, trip->from);
    gs_tile best_node = {0}, node;
    bool gains = false;
    for (size_t i = 0; region != GS_NO_REGION && i < outlook->destination.count; i++) {
        const gs_zone *zone = &outlook->destination.zones[i];
        if (!gs_region_nearest(trip, regions, region, zone, best + zone->reach, &node))
            continue;
        double distance = gs_zone_distance(map, zone, gs_node_point(trip->footprint, node));
        if (distance < best) {
            best = distance;
            best_zone = zone;
            best_node = node;
            gains = true;
        }
    }
    outlook->can_search = gains;
    if (gains) {
        gs_destination_replace(&outlook->destination, best_node, best_zone->goal);
        find_straight(outlook);
    } else {
        outlook->has_straight = outlook->straight_is_nearest = true;
        outlook->straight = (gs_finish){trip->from, best_zone->goal};
    }
}

gs_path_status gs_outlook_consult(gs_outlook *outlook, const gs_regions *regions) {
    gs_trip *trip = &outlook->trip;
    gs_region region = GS_NO_REGION;
    if (gs_trip_find_node(trip, trip->from, &outlook->start)) {
        region = gs_region_at(regions, outlook->start);
        gs_destination_find_nodes(&outlook->destination);
        size_t reached = gather_reached(&outlook->destination, regions, region);
        outlook->can_search = reached > 0;
        if (reached)
            gs_destination_keep(&outlook->destination, reached);
    }
    if (outlook->can_search || outlook->has_straight)
        return GS_PATH_FOUND;
    if (!trip->query->nearest)
        return GS_PATH_UNREACHABLE;
    outlook->falls_short = true;
    go_near(outlook, regions, region);
    return GS_PATH_PARTIAL;
}
