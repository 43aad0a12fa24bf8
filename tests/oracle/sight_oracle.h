/* Sight over high ground and fields of view, read straight from their definitions. It shares no
 * code with the library. */
#ifndef TESTS_SIGHT_ORACLE_H
#define TESTS_SIGHT_ORACLE_H

#include <gridsweep/sight.h>

#include "oracle/point_oracle.h"

/* The filter's `ignore` is not read. `heights` may be NULL. */
typedef struct oracle_line {
    const grid *g;
    gs_point from, to;
    const gs_filter *filter;
    const gs_heights *heights;
} oracle_line;

typedef struct oracle_sighting {
    double t;
    bool inside;      /* the start is solid */
    bool through_top; /* only a top that the line comes down into blocks it */
    gs_tile tiles[4]; /* those that block there */
    int tile_count;
} oracle_sighting;

/* `first`, if given, gets the earliest contact. */
bool oracle_hidden(const oracle_line *line, oracle_sighting *first);

/* The tiles of the map that block at a solid point, each with the time of its first. */
size_t oracle_hiding_tiles(const oracle_line *line, oracle_tile *tiles, size_t capacity);

/* One flag a tile of the map, which the caller frees. Ranges are compared in long doubles, so a
 * centre that is exactly at the range needs sizes that binary fractions can hold. */
bool *oracle_fov(const grid *g, const gs_viewer *viewer, const gs_filter *filter);

/* Gives the grid hills of one of several sorts, in whole and half units so that lines are often
 * exactly level with a top. */
void grid_raise(grid *g, rng *r);
/* Heights above the ground to match. */
gs_heights awkward_heights(rng *r);

#endif
