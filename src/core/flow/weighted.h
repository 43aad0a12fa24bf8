/* Paths over ground that has costs. */
#ifndef GS_CORE_WEIGHTED_H
#define GS_CORE_WEIGHTED_H

#include "core/path/planner.h"

/* Costs are sums of doubles: those that differ by less than this share are equal. */
#define GS_COST_ROUNDING 1e-13

/* A wave from the start, led by an estimate, and unless the mode is grid, smoothing. Each block
 * that it visits counts as one node expanded. */
bool gs_plan_by_costs(gs_plan *plan);

/* The rest is in weighted_smooth.c. */

double gs_points_cost(const gs_trip *trip, const gs_point *points, size_t count);

/* For a clear line that is the shortest way to any goal: whether the ground nearby shows that no
 * other is cheaper. If not, only a search can tell. */
bool gs_line_is_cheapest(const gs_destination *destination, gs_point from, gs_point to);

/* Takes only such changes to the search's points as make the way no dearer. */
void gs_smooth_by_costs(const gs_plan *plan);

#endif
