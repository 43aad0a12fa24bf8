/* Dijkstra's algorithm over the whole visibility graph of a map's corners, with every edge decided
 * by the point or body oracle. It shares no code with the library. */
#ifndef TESTS_SHORTEST_ORACLE_H
#define TESTS_SHORTEST_ORACLE_H

#include <gridsweep/body.h>

#include "support/grid.h"

/* The ways from one start. `g` must outlive it. */
typedef struct oracle_ways {
    const grid *g;
    gs_body body; /* a point or box */
    gs_corners corners;
    size_t count;
    gs_point *places;  /* the start, and every corner where the body fits */
    double *distances; /* to each place, in world units */
} oracle_ways;

oracle_ways oracle_ways_from(const grid *g, gs_body body, gs_corners corners, gs_point start);
void oracle_ways_free(oracle_ways *ways);

/* INFINITY if there is no way. */
double oracle_shortest(const oracle_ways *ways, gs_point to);

#endif
