/* The corner rules, read straight from their definition with no walk and no skipping. It shares no
 * code with the library. */
#ifndef TESTS_POINT_ORACLE_H
#define TESTS_POINT_ORACLE_H

#include <gridsweep/sweep.h>

#include "support/grid.h"

typedef struct oracle_tile {
    gs_tile tile;
    double t;
} oracle_tile;

/* The filter's `ignore` is not read: leave such obstacles out of the grid. `hit`, if given, gets
 * t, side, tile and outside, and for its normal the signs of the components (0,0 at a join). */
bool oracle_blocked(const grid *g, gs_point from, gs_point to, const gs_filter *filter,
                    gs_hit *hit);

/* The blocking tiles of the map that touch a solid point, each with the time of its first. */
size_t oracle_all(const grid *g, gs_point from, gs_point to, const gs_filter *filter,
                  oracle_tile *tiles, size_t capacity);

#endif
