/* Ground with costs, for tests and benchmarks. Each array has a cost for each tile of its grid, row
 * by row, and is the caller's to free. */
#ifndef TESTS_COSTS_H
#define TESTS_COSTS_H

#include "support/grid.h"

/* Squares of `side` tiles, each with one cost from `lowest` to `highest`. */
uint8_t *costs_in_patches(rng *r, const grid *g, int32_t side, int lowest, int highest);

/* One of several sorts: all 1, all the same, patches, noise, or a few roads and swamps. */
uint8_t *costs_random(rng *r, const grid *g);

/* With these costs on the first layer. */
const gs_map *grid_to_costly_map(const grid *g, const uint8_t *costs);

#endif
