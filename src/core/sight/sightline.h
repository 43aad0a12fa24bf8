/* A segment with a height at each end, and what it meets at one event.
 *
 * The rule is the flat one, applied to the level slice of the world at the line's own height. To
 * the events of line.h it adds the moments when the line is level with a top. */
#ifndef GS_CORE_SIGHTLINE_H
#define GS_CORE_SIGHTLINE_H

#include <gridsweep/sight.h>

#include "core/sweep/contact.h"

/* The top of a tile that never blocks by its height: no line is below it. */
#define GS_NO_TOP INT32_MIN

typedef struct gs_sightline {
    const gs_view *view; /* whose ends are set */
    gs_line line;
    gs_point to;
    int64_t z, dz; /* the height of the start, and the rise to the end */
} gs_sightline;

static inline bool gs_heights_are_valid(const gs_heights *heights) {
    return (uint32_t)heights->from <= GS_MAX_STEPS && (uint32_t)heights->to <= GS_MAX_STEPS;
}

/* The height that an end at `point` is measured from. */
static inline int64_t gs_ground_under(const gs_map *map, gs_point point) {
    gs_tile tile = gs_tile_holding(point);
    return gs_map_contains(map, tile.x, tile.y) ? gs_map_height(map, tile.x, tile.y) : 0;
}

static inline gs_sightline gs_sightline_between(const gs_view *view, gs_point from, gs_point to,
                                                const gs_heights *heights) {
    int64_t z = gs_ground_under(view->map, from) + heights->from;
    return (gs_sightline){view, gs_line_between(from, to), to, z,
                          gs_ground_under(view->map, to) + heights->to - z};
}

/* 1 if `top` is above the line at `time`, 0 if level with it, -1 if below. */
static inline int gs_top_against(const gs_sightline *sight, int32_t top, gs_time time) {
    __int128 reach = (__int128)(top - sight->z) * (int64_t)time.denominator;
    __int128 rise = (__int128)sight->dz * (int64_t)time.numerator;
    return (reach > rise) - (reach < rise);
}

/* The top of a tile, anywhere, as this view has it. */
int32_t gs_view_top(const gs_view *view, gs_tile tile);

typedef struct gs_sight_contact {
    gs_contact sides;  /* with the walls, and the tops that are above the line at the event */
    gs_quarters solid; /* as `sides.solid`, counting the tops that the line comes down into too */
} gs_sight_contact;

gs_sight_contact gs_sightline_contact(const gs_sightline *sight, const gs_event *event);

/* As gs_contact_describe. If `wall` is 0, the line comes down through the top of `tile`. */
void gs_sightline_describe(const gs_sightline *sight, const gs_contact *contact, gs_quarters wall,
                           gs_tile tile, gs_hit *hit);

/* The event after `event`, which is not the end. */
gs_event gs_sightline_next(const gs_sightline *sight, const gs_event *event);

#endif
