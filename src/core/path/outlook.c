#include "core/path/outlook.h"

#include "core/path/domain.h"
#include "core/path/zone.h"

gs_status gs_outlook_open(gs_outlook *outlook, const gs_map *map, const gs_path_query *query,
                          const gs_allocator *scratch) {
    outlook->has_straight = outlook->straight_is_nearest = outlook->can_search = false;
    outlook->falls_short = outlook->is_tight = false;
    outlook->may_be_tight = true;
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

/* Keeps the zones that the domain reaches. If there is none, returns false and keeps all. */
static bool keep_reached(gs_destination *destination, const gs_domain *domain) {
    size_t count = 0;
    gs_tile node;
    for (size_t i = 0; i < destination->count && !gs_trip_has_stopped(destination->trip); i++)
        if (gs_domain_reaches(destination, domain, &destination->zones[i], &node))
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

/* Whether the body is wholly within the map, as it must be to be in a cell. */
static bool is_within_map(const gs_trip *trip, gs_point at) {
    gs_rect tiles = gs_body_tiles(&trip->mover.body, at, at);
    return gs_map_check_rect(trip->mover.view.map, tiles) == GS_OK;
}

static gs_tile cell_at(const gs_trip *trip, const gs_regions *cells, gs_point at) {
    return gs_node_near(trip->mover.view.map, cells->footprint, at);
}

/* Whether the zone is a point in the map at which the circle has arrived. */
static bool is_place(const gs_outlook *outlook, const gs_zone *zone) {
    gs_point point = zone->shape.low;
    return gs_point_equals(point, zone->shape.high) && is_within_map(&outlook->trip, point) &&
           gs_mover_fits(&outlook->trip.mover, point) &&
           gs_zone_holds(&outlook->destination, zone, point);
}

/* Even on a lattice that loses no gap, a circle may stand in a nook from which no straight leg
 * leads to a node. That is so rare that the cells are then made for the one query. */
static bool cells_may_know_more(const gs_outlook *outlook, const gs_domain *walked) {
    const gs_trip *trip = &outlook->trip;
    if (trip->mover.body.shape != GS_SHAPE_CIRCLE)
        return false;
    if (gs_footprint_needs_cells(trip->footprint) || walked->region == GS_NO_REGION)
        return true;
    const gs_destination *destination = &outlook->destination;
    for (size_t i = 0; i < destination->count; i++)
        if (!destination->zones[i].has_anchor && is_place(outlook, &destination->zones[i]))
            return true;
    return false;
}

/* Widens a circle's domain to all that its cells connect; false if it cannot enter them. */
static bool enter_cells(gs_outlook *outlook, gs_chart *chart, gs_domain *domain) {
    gs_trip *trip = &outlook->trip;
    bool is_within = is_within_map(trip, trip->from);
    if ((!is_within && domain->region == GS_NO_REGION) || !gs_chart_cells(chart, trip))
        return false;
    outlook->tight.entry = is_within ? trip->from : gs_node_point(trip->footprint, outlook->start);
    domain->cells = chart->cells;
    domain->region =
        gs_region_at(domain->cells, cell_at(trip, domain->cells, outlook->tight.entry));
    return true;
}

/* A pocket may lie wholly within one cell, which then counts as closed. */
static bool cells_lead_to(const gs_outlook *outlook, const gs_domain *domain, gs_point place) {
    gs_tile cell = cell_at(&outlook->trip, domain->cells, place);
    if (domain->region != GS_NO_REGION)
        return gs_region_at(domain->cells, cell) == domain->region;
    gs_tile entry = cell_at(&outlook->trip, domain->cells, outlook->tight.entry);
    return cell.x == entry.x && cell.y == entry.y;
}

/* Finds where a tight way would end in the zone, if any does. */
static bool find_exit(gs_outlook *outlook, const gs_domain *domain, const gs_zone *zone) {
    gs_trip *trip = &outlook->trip;
    gs_point point = zone->shape.low, end;
    if (is_place(outlook, zone) && cells_lead_to(outlook, domain, point)) {
        outlook->tight.exit = outlook->tight.end = point;
        return true;
    }
    gs_tile node;
    if (domain->region == GS_NO_REGION ||
        !gs_domain_reaches(&outlook->destination, domain, zone, &node))
        return false;
    outlook->tight.exit = gs_node_point(trip->footprint, node);
    bool is_goal_node = gs_zone_finish(&outlook->destination, zone, node, &end);
    outlook->tight.end = is_goal_node ? end : point; /* an anchor may have yielded to a neighbour */
    return true;
}

/* Keeps the nearest zone that a tight way leads to, if there is one. */
static void find_tight_way(gs_outlook *outlook, const gs_domain *domain) {
    gs_destination *destination = &outlook->destination;
    const gs_zone *chosen = NULL;
    double best = INFINITY;
    for (size_t i = 0; i < destination->count && !gs_trip_has_stopped(&outlook->trip); i++) {
        const gs_zone *zone = &destination->zones[i];
        double distance = gs_zone_distance(outlook->trip.mover.view.map, zone, outlook->trip.from);
        if (distance < best && find_exit(outlook, domain, zone)) {
            best = distance;
            chosen = zone;
        }
    }
    if (!chosen)
        return;
    destination->zones[0] = *chosen;
    gs_destination_keep(destination, 1);
    outlook->can_search = outlook->is_tight = true;
}

/* Makes for the node of `domain` that is nearest to a goal, unless the start is as near. `walked`
 * is the part of it that the lattice connects. */
static void go_near(gs_outlook *outlook, const gs_domain *domain, const gs_domain *walked) {
    gs_trip *trip = &outlook->trip;
    const gs_map *map = trip->mover.view.map;
    outlook->falls_short = true;
    double best = gs_zone_distance(map, &outlook->wanted, trip->origin);
    gs_tile best_node = {0}, node;
    for (size_t i = 0; domain->region != GS_NO_REGION && i < outlook->destination.count; i++) {
        const gs_zone *zone = &outlook->destination.zones[i];
        if (!gs_domain_nearest(trip, domain, zone, best + zone->reach, &node))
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
    outlook->is_tight = !gs_domain_holds(walked, best_node);
    outlook->tight.exit = outlook->tight.end = gs_node_point(trip->footprint, best_node);
    gs_destination_replace(&outlook->destination, best_node, outlook->wanted.goal);
    if (trip->query->mode != GS_PATH_GRID)
        find_straight(outlook);
}

/* Grid mode leaves the grid if it must, so as to have a way whenever the other modes do. Only a
 * diagonal join stops it alone. */
static void look_off_grid(gs_outlook *outlook, const gs_domain *domain) {
    const gs_path_query *query = outlook->trip.query;
    if (allow_last_legs(&outlook->destination) && domain->region != GS_NO_REGION)
        outlook->can_search = keep_reached(&outlook->destination, domain);
    bool squeezes =
        query->body.shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_SQUEEZE;
    if (!outlook->can_search && !squeezes)
        find_straight(outlook);
}

static bool has_way(const gs_outlook *outlook) {
    return outlook->can_search || outlook->has_straight;
}

gs_path_status gs_outlook_consult(gs_outlook *outlook, gs_chart *chart) {
    gs_trip *trip = &outlook->trip;
    gs_domain walked = {.regions = chart->regions, .region = GS_NO_REGION};
    gs_destination_find_nodes(&outlook->destination);
    if (gs_trip_find_node(trip, trip->from, &outlook->start)) {
        walked.region = gs_region_at(chart->regions, outlook->start);
        outlook->can_search = keep_reached(&outlook->destination, &walked);
    }
    if (!outlook->can_search && trip->query->mode == GS_PATH_GRID)
        look_off_grid(outlook, &walked);
    gs_domain whole = walked;
    if (!has_way(outlook) && outlook->may_be_tight && cells_may_know_more(outlook, &walked) &&
        enter_cells(outlook, chart, &whole))
        find_tight_way(outlook, &whole);
    if (trip->query->nearest)
        outlook->wanted = *nearest_zone(outlook);
    if (has_way(outlook))
        return GS_PATH_FOUND;
    if (!trip->query->nearest)
        return GS_PATH_UNREACHABLE;
    go_near(outlook, &whole, &walked);
    return GS_PATH_PARTIAL;
}
