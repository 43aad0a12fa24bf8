/* Following a sightline over a map. */
#ifndef GS_CORE_WALK_H
#define GS_CORE_WALK_H

#include "core/sight/tops.h"
#include "core/sweep/trace.h"

/* What the meter is told of a line with heights, beside its trace. */
enum {
    GS_TILE_WALK_WORK = 3,
    GS_SIGHT_EVENT_WORK = 3 * GS_EVENT_WORK
};

/* As gs_trace, by the rule of gs_los. If the meter stops, it may answer false too soon. */
bool gs_sightline_trace(const gs_sightline *sight, gs_hit *hit);

/* Counts a look at the line's tops. */
void gs_sightline_count_tops(const gs_sightline *sight);

/* The verdict for a line that the walls alone are known not to block. The caller counts its tops.
 */
bool gs_sightline_meets_ground(const gs_sightline *sight);

/* As gs_sightline_trace, but without `hit` the walls must be known not to block the line. */
bool gs_sightline_walk(const gs_sightline *sight, gs_hit *hit);

/* The first event on the map or its border, if there is one. */
static inline gs_event gs_sightline_onto_map(const gs_sightline *sight) {
    return gs_line_at(&sight->line, gs_line_entry(&sight->line, gs_map_bounds(sight->view->map)));
}

static inline bool gs_event_is_on_map(const gs_event *event, const gs_map *map) {
    return gs_min(event->high.x, event->high.y) >= 0 && event->low.x < map->def.width &&
           event->low.y < map->def.height;
}

#endif
