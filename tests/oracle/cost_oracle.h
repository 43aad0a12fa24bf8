/* Costs worked out the slow way, in doubles, sharing no code with the library. */
#ifndef TESTS_COST_ORACLE_H
#define TESTS_COST_ORACLE_H

#include "oracle/path_oracle.h"

/* A block of tiles that walks over ground with costs. */
typedef struct cost_walker {
    oracle_walker block;
    const uint8_t *costs; /* of each tile, row by row */
} cost_walker;

/* What the straight way between two points, given in tiles, costs. */
double oracle_segment_cost(const cost_walker *walker, gs_vec2 a, gs_vec2 b);

/* Dijkstra's algorithm. `costs` has an entry for each place of the block, row by row: 0 at the
 * goals and INFINITY elsewhere. Each becomes the cost of the cheapest way from there. */
void oracle_spread_costs(const cost_walker *walker, double *costs);

#endif
