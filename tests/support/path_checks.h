/* What must hold of every path. */
#ifndef TESTS_PATH_CHECKS_H
#define TESTS_PATH_CHECKS_H

#include <gridsweep/path.h>

double world_distance(const gs_map *map, gs_point a, gs_point b);

/* Fails the test unless the call succeeds, every leg passes the sweep, `length` is their sum, and
 * the start, the end and `expanded` are what the status promises. */
gs_path checked_path(gs_search *search, const gs_map *map, const gs_regions *regions,
                     const gs_path_query *query);

/* Whether all but `work` is the same. */
bool paths_are_equal(const gs_path *a, const gs_path *b);

#endif
