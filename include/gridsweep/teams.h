/* Gates: obstacles that are open to some teams (`open_to` in edit.h).
 *
 * To ask anything for a team, ask it of that team's view: an ordinary map from which the team's
 * gates are absent. Keep the view for as long as gs_map_is_for_team holds. */
#ifndef GRIDSWEEP_TEAMS_H
#define GRIDSWEEP_TEAMS_H

#include "map.h"
#include "meter.h"

#define GS_MAX_TEAMS 32

/* Bit n tells whether some obstacle is open to team n. */
GS_API uint32_t gs_map_gate_teams(const gs_map *map);

/* Makes the view of `team`, from 0 to GS_MAX_TEAMS - 1; for a team without gates that is `map`
 * itself. The view keeps `map` alive, and the caller owns one reference to it.
 *
 * `earlier` may be NULL, or any map. If it is this team's view of a map that `map` shares memory
 * with, only what differs is looked at, and regions and flows of `earlier` stay useful. The result
 * answers the same either way. `meter` may be NULL. */
GS_API gs_status gs_map_for_team(const gs_map *map, int team, const gs_map *earlier,
                                 gs_meter *meter, const gs_map **view);

/* Whether `view`, which may be NULL, is what gs_map_for_team gives for this map and team. */
GS_API bool gs_map_is_for_team(const gs_map *view, const gs_map *map, int team);

/* The bytes that a view needs beside those of its map; 0 for any other map. */
GS_API size_t gs_map_team_bytes(const gs_map *view);

#endif
