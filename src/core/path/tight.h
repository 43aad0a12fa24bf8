/* A circle's way through gaps that are too tight for its lattice. */
#ifndef GS_CORE_TIGHT_H
#define GS_CORE_TIGHT_H

#include "core/path/planner.h"

/* The trip's start and `end` are each one clear leg from a place where the circle is wholly within
 * the map, and those two are connected. */
typedef struct gs_tight_way {
    gs_point entry, exit, end;
} gs_tight_way;

/* As a gs_planner, for a plan whose lattice is the circle's cells and which has one goal. Costs
 * play no part, and the way is smoothed in every mode. */
bool gs_plan_tight_way(gs_plan *plan, const gs_tight_way *way);

#endif
