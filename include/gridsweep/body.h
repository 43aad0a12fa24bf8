/* Movers with a size. A body is placed by its centre, may touch walls and never overlaps one.
 *
 * Every verdict is exact on the snapped body, for circles too. A filter's `corners` applies to
 * points only. Nothing here allocates. */
#ifndef GRIDSWEEP_BODY_H
#define GRIDSWEEP_BODY_H

#include "edit.h"
#include "sweep.h"

#define GS_MAX_BODY 256  /* tiles across, on each axis */
#define GS_MAX_REACH 256 /* tiles from its centre that a search looks, on each axis */

typedef enum gs_shape {
    GS_SHAPE_POINT,
    GS_SHAPE_BOX,
    GS_SHAPE_CIRCLE
} gs_shape;

/* A null body, like `{0}`, is a point. A body suits every map of the tile size it was made for. */
typedef struct gs_body {
    gs_shape shape;
    /* From the centre to the edge in 1/GS_ONE of a tile: 0 for a point, else at least 1. A circle's
     * radius is snapped on each axis, so the two differ where tiles are not square. */
    int32_t half_width, half_height;
    uint32_t reserved[3];
} gs_body;

/* From a full size or a radius in world units. GS_ERROR_SIZE if half of the body snaps to nothing,
 * or the whole is beyond GS_MAX_BODY. */
GS_API gs_status gs_body_box(const gs_map *map, gs_vec2 size, gs_body *body);
GS_API gs_status gs_body_circle(const gs_map *map, double radius, gs_body *body);

/* Why a query would refuse `body`, or GS_OK. */
GS_API gs_status gs_body_check(const gs_body *body);

/* As gs_sweep, for any body. For a box or circle the hit's `point` is a place where it fits, and
 * the hit describes only the walls that stop it, not those that it glides along. */
GS_API gs_verdict gs_body_sweep(const gs_map *map, const gs_body *body, gs_point from, gs_point to,
                                const gs_filter *filter, gs_hit *hit);

/* Sweeps from each of `count` points to the next; a single point is one leg of no length. If a leg
 * is blocked, `leg` receives the index of the first and `hit` its contact, as gs_body_sweep gives
 * it for that leg alone. Both may be NULL. `ignore_start` and `ignore_end` mean the first and last
 * point. */
GS_API gs_verdict gs_body_sweep_polyline(const gs_map *map, const gs_body *body,
                                         const gs_point *points, size_t count,
                                         const gs_filter *filter, size_t *leg, gs_hit *hit);

/* As gs_sweep_all: visits, in order of `t`, every blocking tile of the map that the body overlaps
 * on its way. */
GS_API gs_verdict gs_body_sweep_all(const gs_map *map, const gs_body *body, gs_point from,
                                    gs_point to, const gs_filter *filter, gs_hit_visitor *visit,
                                    void *context);

/* Receives one tile; returns whether to go on. */
typedef bool gs_tile_visitor(void *context, gs_tile tile);

/* GS_CLEAR if the body fits at `at`. If not, `visit`, which may be NULL, receives the blocking
 * tiles of the map that it overlaps, row by row; for a point, those that it touches. */
GS_API gs_verdict gs_overlap(const gs_map *map, const gs_body *body, gs_point at,
                             const gs_filter *filter, gs_tile_visitor *visit, void *context);

/* Counts the obstacles that block the filter's layer, are not ignored, and have a tile that
 * gs_overlap would visit. If there are at most `capacity`, writes them in strcmp's order of their
 * ids; otherwise ask again with more room. They are valid while the map is. */
GS_API gs_status gs_overlap_obstacles(const gs_map *map, const gs_body *body, gs_point at,
                                      const gs_filter *filter, const gs_obstacle **obstacles,
                                      size_t capacity, size_t *count);

typedef struct gs_spot {
    bool found;
    gs_point point;
    double distance; /* in world units */
    uint64_t work;   /* about how many tiles the search looked at */
    uint64_t reserved[2];
} gs_spot;

/* Finds the place nearest to `at`, which may be `at` itself, where the body fits: of equals, that
 * with the least y, then the least x. Round a wall's corner a circle's place may be 2/GS_ONE of a
 * tile further than the nearest. `range` is a distance in world units and may be INFINITY, but the
 * search ends GS_MAX_REACH from `at`, or from the map's edge if `at` is in a blocking outside. */
GS_API gs_status gs_nearest_free(const gs_map *map, const gs_body *body, gs_point at, double range,
                                 const gs_filter *filter, gs_spot *spot);

/* With `ignore`, a query takes at most about this many steps more for each tile of `area` that it
 * finds under an obstacle; without, none. To bound a query's work, a meter is the better way. */
GS_API uint64_t gs_ignore_cost(const gs_map *map, const gs_filter *filter, gs_rect area);

#endif
