/* Ranges in whole tiles, rounded up, for learning cheaply that a viewer adds nothing to a fog. */
#ifndef GS_CORE_DISC_H
#define GS_CORE_DISC_H

#include "core/sight/scene.h"

enum {
    GS_DISC_RADIUS = 31, /* at most, in tiles */
    GS_DISC_COUNT = 8    /* an army has few different ranges */
};

/* The tiles that are in range of some point of the middle one. */
typedef struct gs_disc {
    double range;
    uint64_t rows[2 * GS_DISC_RADIUS + 4]; /* three are empty, for a vector to end in */
} gs_disc;

/* Only `count` needs a value at the start, which is 0. */
typedef struct gs_discs {
    int count;
    gs_disc items[GS_DISC_COUNT];
} gs_discs;

/* NULL if the range is too long, or there are too many. */
const gs_disc *gs_disc_for(gs_discs *discs, gs_vec2 tile, double range);

/* May take tiles that are out of range out of `wanted`. False if it is sure that none is left. */
bool gs_discs_crop_wanted(gs_discs *discs, const gs_map *map, double range, gs_scene *scene);

#endif
