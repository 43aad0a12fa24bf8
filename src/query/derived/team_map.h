/* The call's map as one team meets it: without the gates that are open to it. */
#ifndef QUERY_TEAM_MAP_H
#define QUERY_TEAM_MAP_H

#include "query/call.h"

#define NO_TEAM (-1)

/* `*map` lasts as long as the call. It is the call's own map for NO_TEAM, and for a team that no
 * gate is open to. */
gs_status team_map(call *c, int team, const gs_map **map);

/* What a cache key should hold for `team`, whose map is `map`: teams without gates share NO_TEAM's.
 */
static inline int32_t team_key(const call *c, int team, const gs_map *map) {
    return map == c->map ? NO_TEAM : team;
}

void team_maps_release(call *c);

#endif
