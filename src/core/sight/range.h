/* Which tile centres are within a viewer's range: a circle in world units. */
#ifndef GS_CORE_RANGE_H
#define GS_CORE_RANGE_H

#include <gridsweep/sight.h>

#include "core/distance.h"
#include "core/sight/field.h"

/* The tiles, on one axis of `size` tiles, whose centre is at most `steps` from `at`. */
static inline gs_span gs_centres_within(int32_t at, double steps, int32_t size) {
    int64_t middle = (int64_t)at - GS_ONE / 2, reach = (int64_t)steps;
    gs_span span = {(int32_t)((middle - reach + GS_FRACTION_MASK) >> GS_FRACTION_BITS),
                    (int32_t)((middle + reach) >> GS_FRACTION_BITS)};
    return gs_span_within(span, 0, size - 1);
}

/* The columns in range, in a row of the viewer's bounds. */
static inline gs_span gs_columns_in_range(const gs_map *map, const gs_viewer *viewer, int32_t y) {
    double radius = gs_widened(viewer->range);
    double down = ((y + 0.5) * GS_ONE - viewer->at.y) * map->step.y;
    double square = radius * radius - down * down;
    return gs_centres_within(viewer->at.x, sqrt(square > 0 ? square : 0) / map->step.x,
                             map->def.width);
}

#endif
