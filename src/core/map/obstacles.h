/* The two indexes of a map's obstacles. Both are planes whose pages are unordered arrays of
 * gs_obstacle: by place, a page lists those that reach into its tiles; by id, it is a hash bucket.
 * An edit thus copies a few short lists, however many obstacles the map has. */
#ifndef GS_CORE_OBSTACLES_H
#define GS_CORE_OBSTACLES_H

#include <gridsweep/edit.h>

#include "core/map/map.h"

#define GS_ID_BUCKET_SIDE 32

typedef struct gs_obstacle_list {
    const gs_obstacle *items;
    size_t count;
} gs_obstacle_list;

static inline gs_obstacle_list gs_obstacles_in(const gs_plane *index, int32_t column, int32_t row) {
    const gs_obstacle *items = gs_plane_page(index, column, row);
    return (gs_obstacle_list){items, items ? gs_page_size(items) / sizeof *items : 0};
}

/* These change the indexes only, not the tiles; `obstacle` must not point into them. After a
 * failure the map is fit only for release. */
gs_status gs_obstacles_add(gs_map *map, const gs_obstacle *obstacle);
gs_status gs_obstacles_remove(gs_map *map, const gs_obstacle *obstacle);

#endif
