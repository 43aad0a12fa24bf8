/* What a straight way costs: its length times the cost of the ground under it, summed along it.
 *
 * Along a grid line that is the cheaper of the two tiles, not counting one that blocks. So a way
 * may follow the very edge of a swamp, but gains nothing by brushing a wall. Tiles beyond the map
 * cost 1. */
#ifndef GS_CORE_SEGMENT_H
#define GS_CORE_SEGMENT_H

#include "core/sweep/view.h"

/* Counts its work on the view's meter. */
double gs_segment_cost(const gs_view *view, gs_point a, gs_point b);

/* Whether no open tile that is within `reach` of `at` on both axes costs less than `cost`. */
bool gs_ground_costs_at_least(const gs_view *view, gs_point at, double reach, double cost);

#endif
