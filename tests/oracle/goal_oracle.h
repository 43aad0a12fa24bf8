/* Goals from their definition, on every place of a grid four times as fine as the tiles. It shares
 * no code with the library. */
#ifndef TESTS_GOAL_ORACLE_H
#define TESTS_GOAL_ORACLE_H

#include <gridsweep/path.h>

#include "support/grid.h"

enum {
    ORACLE_PLACE_SPACING = GS_ONE / 4
};

typedef struct oracle_places {
    gs_point *items; /* the caller frees them */
    size_t count;
} oracle_places;

/* The places that the body can go to on the first layer, along the axes, from one where it fits.
 * For a box whose half-sizes are multiples of the spacing, they include every corner of where it
 * can go. */
oracle_places oracle_reachable_places(const grid *g, const gs_body *body, gs_corners corners,
                                      gs_point from);

/* What `range` is compared with, in world units; negative if the body overlaps a rectangle. */
double oracle_goal_gap(const grid *g, const gs_body *body, gs_point at, const gs_goal *goal);

/* Whether the goal is seen on the second layer of `g`, which must lack the goal's own obstacle. */
bool oracle_goal_is_seen(const grid *g, gs_corners corners, gs_point at, const gs_goal *goal);

#endif
