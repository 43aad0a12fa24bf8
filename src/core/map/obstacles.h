/* A map's obstacles, by id. They are kept in a plane whose pages are hash buckets, so an edit
 * copies a few short arrays however many obstacles the map has. An obstacle keeps its slot in its
 * bucket for as long as it exists, which lets the lists by place (nearby.h) name it by a small key.
 */
#ifndef GS_CORE_OBSTACLES_H
#define GS_CORE_OBSTACLES_H

#include <gridsweep/edit.h>

#include "core/map/map.h"

#define GS_ID_BUCKET_SIDE 32
#define GS_BUCKET_SLOTS 8192

/* bucket * GS_BUCKET_SLOTS + slot */
typedef uint32_t gs_obstacle_key;
#define GS_NO_OBSTACLE UINT32_MAX

/* An empty slot is all zero; the last is never empty. */
typedef struct gs_bucket {
    const gs_obstacle *slots;
    size_t count;
} gs_bucket;

static inline gs_bucket gs_bucket_at(const gs_map *map, int32_t column, int32_t row) {
    const gs_obstacle *slots = gs_plane_page(&map->obstacles_by_id, column, row);
    return (gs_bucket){slots, slots ? gs_page_size(slots) / sizeof *slots : 0};
}

static inline bool gs_slot_is_empty(const gs_obstacle *slot) {
    return slot->id[0] == '\0';
}

/* NULL if the map has none of that key. */
const gs_obstacle *gs_obstacle_of(const gs_map *map, gs_obstacle_key key);
/* `obstacle` points into the map. */
gs_obstacle_key gs_obstacle_key_of(const gs_map *map, const gs_obstacle *obstacle);
/* GS_NO_OBSTACLE if the map has none of that id. `meter` may be NULL. */
gs_obstacle_key gs_obstacles_find(const gs_map *map, const char *id, gs_meter *meter);

/* These change a fork's buckets and totals, but neither its lists by place nor its tiles.
 * `obstacle` must not point into the fork. After a failure the fork is fit only for release. */
gs_status gs_obstacles_add(gs_map *map, const gs_obstacle *obstacle, gs_meter *meter,
                           gs_obstacle_key *key);
gs_status gs_obstacles_replace(gs_map *map, gs_obstacle_key key, const gs_obstacle *obstacle);
gs_status gs_obstacles_remove(gs_map *map, gs_obstacle_key key);

/* Counts an obstacle into the totals, or with a `sign` of -1 out of them. */
void gs_obstacles_tally(gs_obstacle_totals *totals, const gs_obstacle *obstacle, int sign);

/* Returns whether to go on. */
typedef bool gs_obstacle_visitor(void *context, const gs_obstacle *obstacle);

/* Visits once each obstacle that blocks `layer` and has a tile in `rect`, which may be anywhere.
 * The order does not depend on the map's history. False if the visitor or the meter stopped it. */
bool gs_obstacles_visit(const gs_map *map, int layer, gs_rect rect, gs_meter *meter,
                        gs_obstacle_visitor *visit, void *context);

#endif
