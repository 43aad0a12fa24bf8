/* The part of a region that is nearest a point. */
#ifndef GS_CORE_PATH_NEAREST_H
#define GS_CORE_PATH_NEAREST_H

#include "core/path/goal.h"

typedef struct gs_nearest_query {
    const gs_map *map;
    const gs_regions *regions;
    gs_region region;
    gs_point point, from;
    double range;
    /* NULL to look at nodes alone. Otherwise at every place that this box, or point, fits in. */
    const gs_body *box;
} gs_nearest_query;

/* The body can go straight from `node` to `point`. */
typedef struct gs_place {
    gs_tile node;
    gs_point point;
} gs_place;

/* False if no place is within `range`. Ties go to the node nearest `from`, then the lowest row,
 * then the lowest column. */
bool gs_region_nearest(const gs_nearest_query *query, gs_place *place, uint64_t *work);

#endif
