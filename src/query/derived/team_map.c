#include "query/derived/team_map.h"

#include <gridsweep/teams.h>

typedef struct team_need {
    const gs_map *map;
    int team;
} team_need;

static bool serves(const void *item, const void *context) {
    const team_need *need = context;
    return gs_map_is_for_team(item, need->map, need->team);
}

static gs_status build(const void *context, const void *earlier, gs_meter *meter,
                       const void **item) {
    const team_need *need = context;
    const gs_map *map = NULL;
    gs_status status = gs_map_for_team(need->map, need->team, earlier, meter, &map);
    *item = map;
    return status;
}

static void retain(const void *item) {
    gs_map_retain(item);
}

static void release(const void *item) {
    gs_map_release(item);
}

static size_t bytes(const void *item) {
    return gs_map_team_bytes(item);
}

static gs_status fetch(call *c, int team) {
    static const derived_type type = {serves, build, retain, release, bytes, .is_fleeting = false};
    const void *item = NULL;
    gs_status status = call_derive(c, &type, &team, sizeof team, &(team_need){c->map, team}, &item);
    c->team_maps[team] = item;
    return status;
}

gs_status team_map(call *c, int team, const gs_map **map) {
    *map = c->map;
    if (team == NO_TEAM || !(gs_map_gate_teams(c->map) >> team & 1))
        return GS_OK;
    if (!c->team_maps) {
        c->team_maps = gs_allocate(c->scratch, TEAM_COUNT * sizeof(const gs_map *));
        if (!c->team_maps)
            return GS_ERROR_MEMORY;
        memset(c->team_maps, 0, TEAM_COUNT * sizeof(const gs_map *));
    }
    gs_status status = c->team_maps[team] ? GS_OK : fetch(c, team);
    if (status == GS_OK)
        *map = c->team_maps[team];
    return status;
}

void team_maps_release(call *c) {
    if (!c->team_maps)
        return;
    for (int team = 0; team < TEAM_COUNT; team++)
        gs_map_release(c->team_maps[team]);
    gs_release(c->scratch, c->team_maps, TEAM_COUNT * sizeof(const gs_map *));
    c->team_maps = NULL;
}
