/* The last leg of a shortest way, and lower bounds on the rest of a way.
 *
 * A zone is convex. So the last leg either makes straight for its nearest point, or ends at a
 * landing: a goal that is a single point, or a place where a wall meets the zone's border. */
#ifndef GS_CORE_ARRIVAL_H
#define GS_CORE_ARRIVAL_H

#include "core/path/shortest/cone.h"
#include "core/path/zone.h"

typedef struct gs_arrival {
    double length; /* of the whole way; infinite until there is one */
    uint32_t node; /* where the last leg starts */
    gs_finish finish;
} gs_arrival;

/* In world units. */
static inline double gs_leg_length(const gs_map *map, gs_point a, gs_point b) {
    double x = ((double)a.x - b.x) * map->step.x, y = ((double)a.y - b.y) * map->step.y;
    return sqrt(x * x + y * y);
}

/* Fills `search->landings`, and sets the scanner's `goals`. */
void gs_arrival_prepare(gs_scanner *scanner, const gs_destination *destination);

/* Tries the last legs from a cone's root, which is `length` along the way, and keeps any that
 * betters `*best`. If `is_taut`, a leg to a landing must lie in the cone. */
void gs_arrival_try(gs_scanner *scanner, const gs_destination *destination, const gs_cone *cone,
                    bool is_taut, double length, gs_arrival *best);

/* No way from `at` to a goal is shorter. */
double gs_arrival_bound(const gs_destination *destination, gs_point at);

/* No way from the cone's root, through the cone as far as it has come, to a goal is shorter. */
double gs_arrival_bound_through(const gs_outline *outline, const gs_destination *destination,
                                const gs_cone *cone);

#endif
