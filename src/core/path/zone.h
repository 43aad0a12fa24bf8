/* One goal: whether the body has arrived at it, and the straight ways to do so. */
#ifndef GS_CORE_ZONE_H
#define GS_CORE_ZONE_H

#include "core/path/destination.h"

/* The square of the distance from `at` to the zone's core. */
static inline double gs_zone_squared(const gs_map *map, const gs_zone *zone, gs_point at) {
    return gs_distance_squared(map, at, gs_area_nearest(zone->core, at));
}

/* How far the body's centre is from being in range, which no way there is shorter than. It is
 * negative within range. */
static inline double gs_zone_distance(const gs_map *map, const gs_zone *zone, gs_point at) {
    return sqrt(gs_zone_squared(map, zone, at)) - zone->reach;
}

/* A point with no range, which only its anchor leads to. */
static inline bool gs_zone_is_spot(const gs_zone *zone) {
    return zone->reach == 0 && gs_point_equals(zone->core.low, zone->core.high);
}

static inline bool gs_zone_is_anchored_at(const gs_zone *zone, gs_tile node) {
    return (zone->has_anchor && node.x == zone->anchor.x && node.y == zone->anchor.y) ||
           (zone->has_twin && node.x == zone->twin.x && node.y == zone->twin.y);
}

/* Whether `at` is in range, and in sight if that is asked for. */
bool gs_zone_holds(const gs_destination *destination, const gs_zone *zone, gs_point at);

/* Whether the body arrives by going straight from `a` towards the zone; if so, at `*end`. */
bool gs_zone_approach(const gs_destination *destination, const gs_zone *zone, gs_point a,
                      gs_point *end);

/* The same with one sweep, where it is no loss if the rounding of `*end` blocks the way. */
bool gs_zone_try_approach(const gs_destination *destination, const gs_zone *zone, gs_point a,
                          gs_point *end);

/* How far a last leg goes from its node, on each axis, in steps. */
gs_point gs_last_leg_limit(const gs_trip *trip);

/* Whether an open node is one of the zone's goal nodes; if so, the way ends at `*end`. */
bool gs_zone_finish(const gs_destination *destination, const gs_zone *zone, gs_tile node,
                    gs_point *end);

/* Narrows `*first` and `*last`, which count nodes along a row or column of the lattice, to those
 * that may be goal nodes, the anchor aside. They cross if none is. */
void gs_zone_clip(const gs_destination *destination, const gs_zone *zone, gs_axis axis,
                  int32_t line, int32_t *first, int32_t *last);

/* Whether any open node is in range. */
bool gs_zone_has_node(const gs_destination *destination, const gs_zone *zone);

#endif
