/* The usual field of view, worked out in one go: a short range, no heights, nothing ignored, and an
 * eye that touches no wall. It gives the bits that the passes of scene.h would. */
#ifndef GS_CORE_GLANCE_H
#define GS_CORE_GLANCE_H

#include <gridsweep/rays.h>

#include "core/sight/disc.h"

typedef struct gs_glance {
    const gs_map *map;
    const gs_layer *layer;
    gs_corners corners;
    gs_meter *meter;
    const gs_bitmap *bitmap;
    gs_point eye;
    double range;
    gs_rect bounds;      /* the viewer's */
    const gs_disc *disc; /* of the range, or NULL */
    bool is_plain;       /* without heights or anything ignored */
} gs_glance;

/* A line from the eye past one end of a run of walls. Lengths are in tiles. */
typedef struct gs_edge {
    double slope; /* how far it moves to the right for each row that it gets further away */
    double x;     /* where it starts */
} gs_edge;

/* What a run hides. */
typedef struct gs_wedge {
    gs_edge low, high;
    double depth;           /* from the eye to the centres of the run's row */
    uint64_t first_columns; /* of that row, those that are behind the run */
} gs_wedge;

/* Adds a view to the bitmap. False if the view is not a usual one, and nothing was done. */
bool gs_glance_portable(const gs_glance *glance);
bool gs_glance_avx2(const gs_glance *glance);

/* gs_fov on one processor path. */
gs_status gs_fov_on(gs_simd simd, const gs_map *map, const gs_viewer *viewers, size_t count,
                    const gs_filter *filter, const gs_allocator *allocator, const gs_bitmap *seen);

#endif
