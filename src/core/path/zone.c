#include "core/path/zone.h"

#include "core/sweep/trace.h"

/* As gs_trip_spend counts, beside what the sweeps do. */
enum {
    NODE_WORK = 6,
    SIGHT_WORK = 12,
    NEIGHBOURS_WORK = 20,
    CLIP_WORK = 10
};

static const gs_map *map_of(const gs_destination *destination) {
    return destination->trip->mover.view.map;
}

static bool is_in_range(const gs_destination *destination, const gs_zone *zone, gs_point at) {
    return gs_zone_squared(map_of(destination), zone, at) <= zone->reach * zone->reach;
}

static bool sees(const gs_destination *destination, const gs_zone *zone, gs_point at) {
    if (!destination->needs_sight)
        return true;
    gs_trip *trip = destination->trip;
    gs_view_ignore_also(&trip->sight, &zone->obstacle, 1);
    return gs_trip_spend(trip, SIGHT_WORK) &&
           !gs_trace(&trip->sight, at, gs_area_nearest(zone->shape, at), NULL);
}

bool gs_zone_holds(const gs_destination *destination, const gs_zone *zone, gs_point at) {
    return is_in_range(destination, zone, at) && sees(destination, zone, at);
}

static bool arrives(const gs_destination *destination, const gs_zone *zone, gs_point a,
                    gs_point end) {
    gs_trip *trip = destination->trip;
    return gs_point_in_range(end) && is_in_range(destination, zone, end) &&
           gs_trip_sweep(trip, &trip->mover.body, a, end) && sees(destination, zone, end);
}

/* Where a line from `a`, which is out of range, comes into range on its way to `aim`. */
static gs_point first_in_range(const gs_destination *destination, const gs_zone *zone, gs_point a,
                               gs_point aim) {
    const gs_map *map = map_of(destination);
    const gs_body *body = &destination->trip->mover.body;
    double x = (double)a.x - aim.x, y = (double)a.y - aim.y, stop = zone->reach;
    if (zone->is_flush && (x == 0 || y == 0))
        return (gs_point){aim.x + gs_sign((int64_t)x) * body->half_width,
                          aim.y + gs_sign((int64_t)y) * body->half_height};
    if (zone->is_flush)
        stop -= sqrt(gs_offset_squared(map, 1, 1));
    double share = stop / sqrt(gs_offset_squared(map, x, y));
    gs_point near = {(int32_t)(aim.x + llround(x * share)), (int32_t)(aim.y + llround(y * share))};
    while (!is_in_range(destination, zone, near))
        near = (gs_point){near.x - gs_sign((int64_t)near.x - aim.x),
                          near.y - gs_sign((int64_t)near.y - aim.y)};
    return near;
}

/* `*end` is off the line from `a` to `aim` by its rounding, which can be enough to meet a wall that
 * the line only grazes. Tries the points round it, and then the next that is exactly on the line.
 */
static bool arrives_despite_rounding(const gs_destination *destination, const gs_zone *zone,
                                     gs_point a, gs_point aim, gs_point *end) {
    gs_trip *trip = destination->trip;
    const gs_map *map = map_of(destination);
    gs_point rounded = *end;
    gs_hit hit = {0};
    double needed = sqrt(gs_distance_squared(map, a, rounded)) - sqrt(gs_offset_squared(map, 2, 2));
    if (!gs_trip_cast(trip, &trip->mover.body, a, aim, &hit) && hit.distance < needed)
        return false;
    for (int i = 0; i < 9; i++) {
        *end = (gs_point){rounded.x + i % 3 - 1, rounded.y + i / 3 - 1};
        if (arrives(destination, zone, a, *end))
            return true;
    }
    int64_t x = (int64_t)a.x - aim.x, y = (int64_t)a.y - aim.y, parts = gs_common_divisor(x, y);
    int64_t kept = (int64_t)((double)parts * zone->reach / sqrt(gs_distance_squared(map, a, aim)));
    *end = (gs_point){(int32_t)(aim.x + x / parts * kept), (int32_t)(aim.y + y / parts * kept)};
    return arrives(destination, zone, a, *end);
}

static gs_point end_of_approach(const gs_destination *destination, const gs_zone *zone,
                                gs_point a) {
    gs_point aim = gs_area_nearest(zone->core, a);
    if (zone->reach == 0)
        return aim;
    return is_in_range(destination, zone, a) ? a : first_in_range(destination, zone, a, aim);
}

bool gs_zone_try_approach(const gs_destination *destination, const gs_zone *zone, gs_point a,
                          gs_point *end) {
    gs_trip *trip = destination->trip;
    *end = end_of_approach(destination, zone, a);
    return gs_trip_sweep(trip, &trip->mover.body, a, *end) && sees(destination, zone, *end);
}

bool gs_zone_approach(const gs_destination *destination, const gs_zone *zone, gs_point a,
                      gs_point *end) {
    gs_trip *trip = destination->trip;
    *end = end_of_approach(destination, zone, a);
    if (gs_trip_sweep(trip, &trip->mover.body, a, *end))
        return sees(destination, zone, *end);
    gs_point aim = gs_area_nearest(zone->core, a);
    bool is_rounded = zone->reach > 0 && a.x != aim.x && a.y != aim.y && !gs_point_equals(a, *end);
    return is_rounded && arrives_despite_rounding(destination, zone, a, aim, end);
}

/* A point or box can go anywhere that it fits from within half a spacing. A circle also fits in
 * nooks that have no node of their own. */
gs_point gs_last_leg_limit(const gs_trip *trip) {
    int32_t limit = trip->mover.body.shape == GS_SHAPE_CIRCLE ? GS_ONE : GS_ONE / 2;
    return (gs_point){limit, limit};
}

static bool is_open(const gs_destination *destination, int32_t x, int32_t y) {
    return gs_trip_is_open(destination->trip, (gs_tile){x, y});
}

static bool a_step_arrives(const gs_destination *destination, const gs_zone *zone, gs_tile node) {
    gs_footprint footprint = destination->footprint;
    gs_trip_spend(destination->trip, NEIGHBOURS_WORK);
    for (int i = 0; i < 9; i++) {
        gs_tile next = {node.x + i % 3 - 1, node.y + i / 3 - 1};
        gs_point point = gs_node_point(footprint, next);
        if (!is_in_range(destination, zone, point) || !is_open(destination, next.x, next.y))
            continue;
        bool passes =
            footprint.squeezes || next.x == node.x || next.y == node.y ||
            (is_open(destination, next.x, node.y) && is_open(destination, node.x, next.y));
        if (passes && sees(destination, zone, point))
            return true;
    }
    return false;
}

/* As far as the body gets on a straight way. A point keeps one step from walls. */
static gs_point advance(gs_trip *trip, gs_point from, gs_point to) {
    static const gs_body speck = {.shape = GS_SHAPE_BOX, .half_width = 1, .half_height = 1};
    const gs_body *body = trip->mover.body.shape == GS_SHAPE_POINT ? &speck : &trip->mover.body;
    gs_hit hit = {.point = from};
    return gs_trip_cast(trip, body, from, to, &hit) ? to : hit.point;
}

/* Tries straight for the zone, and then the places where the body comes to rest against walls. */
static bool a_leg_arrives(const gs_destination *destination, const gs_zone *zone, gs_point at,
                          gs_point nearest, gs_point *end) {
    gs_trip *trip = destination->trip;
    if (gs_zone_approach(destination, zone, at, end))
        return true;
    *end = nearest;
    if (arrives(destination, zone, at, *end))
        return true;
    gs_point across = advance(trip, at, (gs_point){nearest.x, at.y});
    *end = advance(trip, across, (gs_point){across.x, nearest.y});
    if (arrives(destination, zone, at, *end))
        return true;
    gs_point down = advance(trip, at, (gs_point){at.x, nearest.y});
    *end = advance(trip, down, (gs_point){nearest.x, down.y});
    return arrives(destination, zone, at, *end);
}

bool gs_zone_finish(const gs_destination *destination, const gs_zone *zone, gs_tile node,
                    gs_point *end) {
    gs_trip *trip = destination->trip;
    if (!gs_rect_contains(zone->nodes, node.x, node.y) || !gs_trip_spend(trip, NODE_WORK))
        return false;
    gs_point at = gs_node_point(destination->footprint, node);
    *end = at;
    bool in_range = is_in_range(destination, zone, at);
    if (in_range && sees(destination, zone, at))
        return true;
    if (gs_zone_is_anchored_at(zone, node)) {
        *end = gs_trip_grid_place(trip, zone->core.low);
        return gs_zone_is_spot(zone) || !a_step_arrives(destination, zone, node);
    }
    if (zone->keeps_to_grid || gs_zone_is_spot(zone))
        return false;
    gs_point limit = gs_last_leg_limit(trip);
    gs_area around = {{at.x - limit.x, at.y - limit.y}, {at.x + limit.x, at.y + limit.y}};
    gs_point nearest = gs_area_nearest(around, gs_area_nearest(zone->core, at));
    return !in_range && is_in_range(destination, zone, nearest) &&
           !a_step_arrives(destination, zone, node) &&
           a_leg_arrives(destination, zone, at, nearest, end);
}

void gs_zone_clip(const gs_destination *destination, const gs_zone *zone, gs_axis axis,
                  int32_t line, int32_t *first, int32_t *last) {
    const gs_map *map = map_of(destination);
    gs_trip_spend(destination->trip, CLIP_WORK);
    gs_point limit = gs_last_leg_limit(destination->trip);
    gs_point at = gs_node_point(destination->footprint, (gs_tile){line, line});
    gs_point nearest = gs_area_nearest(zone->core, at);
    double gap = axis == GS_ROWS ? (fabs((double)at.y - nearest.y) - limit.y) * map->step.y
                                 : (fabs((double)at.x - nearest.x) - limit.x) * map->step.x;
    if (gap > zone->reach) {
        *last = *first - 1;
        return;
    }
    double along = gap > 0 ? sqrt(zone->reach * zone->reach - gap * gap) : zone->reach;
    double x = along / map->step.x + limit.x, y = along / map->step.y + limit.y;
    gs_tile low =
        gs_node_near_steps(map, destination->footprint, zone->core.low.x - x, zone->core.low.y - y);
    gs_tile high = gs_node_near_steps(map, destination->footprint, zone->core.high.x + x,
                                      zone->core.high.y + y);
    *first = gs_max(*first, axis == GS_ROWS ? low.x : low.y);
    *last = gs_min(*last, axis == GS_ROWS ? high.x : high.y);
}

bool gs_zone_has_node(const gs_destination *destination, const gs_zone *zone) {
    gs_rect nodes = zone->nodes;
    for (int32_t y = nodes.y; y < nodes.y + nodes.height; y++) {
        int32_t first = nodes.x, last = nodes.x + nodes.width - 1;
        gs_zone_clip(destination, zone, GS_ROWS, y, &first, &last);
        for (gs_tile node = {first, y}; node.x <= last; node.x++)
            if (is_open(destination, node.x, y) &&
                is_in_range(destination, zone, gs_node_point(destination->footprint, node)))
                return true;
        if (gs_trip_has_stopped(destination->trip))
            break;
    }
    return false;
}
