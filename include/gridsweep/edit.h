/* Changing terrain and placing obstacles. */
#ifndef GRIDSWEEP_EDIT_H
#define GRIDSWEEP_EDIT_H

#include "map.h"
#include "meter.h"

#define GS_MAX_OBSTACLES (1 << 18)
#define GS_MAX_OBSTACLES_NEARBY 8192 /* that reach into one aligned block of 64 x 64 tiles */

/* A rectangle that lies over the terrain. Obstacles may overlap. Only the library makes these, so
 * once the reserved bytes are used, a function can tell whatever more there is to know of one. */
typedef struct gs_obstacle {
    gs_rect rect;
    gs_layers blocks;
    char id[GS_MAX_NAME + 1];
    uint8_t reserved_byte;
    uint32_t open_to; /* bit n: it is absent for team n (teams.h) */
    uint8_t reserved[8];
} gs_obstacle;

typedef enum gs_edit_op {
    GS_EDIT_FILL,  /* sets the terrain of `rect`: any of its layers, height and cost */
    GS_EDIT_PLACE, /* puts obstacle `id` on `rect`, moving it if it exists */
    GS_EDIT_REMOVE /* takes obstacle `id` away, if it exists */
} gs_edit_op;

typedef struct gs_edit {
    gs_edit_op op;
    gs_rect rect;
    bool sets_blocks; /* if not, a fill keeps each tile's layers and an obstacle blocks them all */
    bool sets_height; /* fill only */
    gs_layers blocks;
    int32_t height; /* in 1/GS_ONE units */
    const char *id;
    uint32_t open_to;      /* place only; bit n: the obstacle is absent for team n */
    gs_layers cost_layers; /* fill only: the layers on which the tiles get `cost` */
    uint8_t cost;          /* from 1 to GS_MAX_COST */
    uint8_t reserved;
    const void *extension; /* NULL */
} gs_edit;

/* Makes the map that results from applying `edits` in order, at a cost that follows their area and
 * not the map's. `map` itself stays as it is, so a failure changes nothing; `*failed`, if given, is
 * then the index of the edit at fault. The caller owns one reference to `*edited`. */
GS_API gs_status gs_map_edit(const gs_map *map, const gs_edit *edits, size_t count,
                             const gs_map **edited, size_t *failed);
/* The same, counting its work on `meter`, which may stop it or be NULL. */
GS_API gs_status gs_map_edit_metered(const gs_map *map, const gs_edit *edits, size_t count,
                                     gs_meter *meter, const gs_map **edited, size_t *failed);

/* Obstacles are valid while the map is. */
GS_API size_t gs_map_obstacle_count(const gs_map *map);
/* The most obstacles that reach into one block of 64 x 64 tiles, rounded down to a power of two. */
GS_API size_t gs_map_obstacle_crowding(const gs_map *map);
/* NULL if there is none of that id. */
GS_API const gs_obstacle *gs_map_find_obstacle(const gs_map *map, const char *id);
/* Fills gs_map_obstacle_count entries, ordered by id as strcmp orders them. */
GS_API void gs_map_list_obstacles(const gs_map *map, const gs_obstacle **obstacles);

#endif
