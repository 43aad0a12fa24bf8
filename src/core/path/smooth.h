/* What is done to a search's points before they are handed out. */
#ifndef GS_CORE_SMOOTH_H
#define GS_CORE_SMOOTH_H

#include "core/path/planner.h"

/* Drops each point that repeats the one before, or lies in line with its neighbours. */
void gs_drop_needless_points(gs_search *search);

/* Pulls the points taut, and stops them as soon as they can arrive at the plan's goal. */
void gs_smooth(const gs_plan *plan);

#endif
