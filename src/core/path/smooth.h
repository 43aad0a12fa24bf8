/* What is done to a search's points before they are handed out. */
#ifndef GS_CORE_SMOOTH_H
#define GS_CORE_SMOOTH_H

#include "core/path/search.h"
#include "core/path/trip.h"

/* Drops each point that repeats the one before, or lies in line with its neighbours. */
void gs_drop_needless_points(gs_search *search);

/* Pulls the points taut, and with a `goal_range` stops them as soon as they can be in range. */
void gs_smooth(gs_trip *trip, gs_search *search, const gs_plane *lattice);

#endif
