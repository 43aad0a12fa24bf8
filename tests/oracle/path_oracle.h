/* Dijkstra's algorithm over every place of a block of tiles, one step at a time. It shares no code
 * with the library. */
#ifndef TESTS_PATH_ORACLE_H
#define TESTS_PATH_ORACLE_H

#include "support/grid.h"

typedef struct oracle_walker {
    const grid *g;
    int layer;
    int32_t width, height; /* in tiles */
    bool cuts_corners;
} oracle_walker;

/* Whether the block is in the map, on open tiles, with its top left on `place`. */
bool oracle_stands(const oracle_walker *walker, gs_tile place);

/* For each place, row by row, the world distance from `start`, or INFINITY. The caller frees it. */
double *oracle_distances(const oracle_walker *walker, gs_tile start);

#endif
