/* Boxes and circles against every tile near their way, straight from the definition of overlap. It
 * shares no code and no method with the library. */
#ifndef TESTS_BODY_ORACLE_H
#define TESTS_BODY_ORACLE_H

#include <gridsweep/body.h>

#include "support/grid.h"

/* When the body first overlaps one tile: -1 if it does at the start, INFINITY if never. */
long double oracle_body_entry(const gs_body *body, gs_point from, gs_point to, gs_tile tile);

/* The tiles that the body could reach, with some to spare. */
gs_rect oracle_body_bounds(const gs_body *body, gs_point from, gs_point to);

/* The least entry of all tiles that block the first layer, those beyond the map included. */
long double oracle_body_first(const grid *g, const gs_body *body, gs_point from, gs_point to);

/* For a point too, under `corners`. */
bool oracle_body_fits(const grid *g, const gs_body *body, gs_corners corners, gs_point at);

/* Often a whole number of half tiles, or one step off; a circle is round on the grid's tiles. */
gs_body awkward_body(rng *r, const grid *g, gs_shape shape, double largest_tiles);

#endif
