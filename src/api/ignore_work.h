/* What `ignore` adds to a query: walls are then told from ignored obstacles one tile at a time. */
#ifndef API_IGNORE_WORK_H
#define API_IGNORE_WORK_H

#include <gridsweep/body.h>

#include "api/query.h"

/* The area of the obstacles that the filter ignores. */
uint64_t ignored_tiles(const gs_map *map, const gs_filter *filter);

/* The tiles within `margin` of the rectangle that two points span. */
gs_rect tiles_between(gs_point from, gs_point to, int32_t margin);

/* Each of these returns as exchange_spend does. */

/* Before reading up to `tiles` tiles of `area`. */
bool ignore_spend(call *c, const gs_filter *filter, gs_rect area, uint64_t tiles);

/* Before following a line to its first wall, or to its end if `all`. */
bool ignore_spend_on_line(call *c, const gs_filter *filter, gs_point from, gs_point to, bool all);

/* Before following `count` lines, of `tiles` tiles in all, each to its first wall. */
bool ignore_spend_on_lines(call *c, const gs_filter *filter, gs_rect area, uint64_t count,
                           uint64_t tiles);

#endif
