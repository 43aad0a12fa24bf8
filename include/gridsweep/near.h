/* The blocking tiles round a point. Allocates nothing. */
#ifndef GRIDSWEEP_NEAR_H
#define GRIDSWEEP_NEAR_H

#include "body.h"

typedef struct gs_near_tile {
    gs_tile tile;
    double distance; /* to its centre, in world units */
} gs_near_tile;

/* Counts the blocking tiles of the map whose centre is within `range` world units of `at` on both
 * axes, and writes the nearest `capacity` of them: nearest first, then by row, then by column.
 * GS_ERROR_SIZE if `range` is negative or beyond GS_MAX_REACH. */
GS_API gs_status gs_near(const gs_map *map, gs_point at, double range, const gs_filter *filter,
                         gs_near_tile *tiles, size_t capacity, size_t *count);

#endif
