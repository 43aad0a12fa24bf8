/* Which end to search from. A search that sets out behind a wall is soon round it, but one that
 * ends there first tries everything in front of it. */
#ifndef GS_CORE_ENDS_H
#define GS_CORE_ENDS_H

#include "core/path/planner.h"

/* Whether the goal is one point, and a search from there is likely to be the smaller. It counts
 * its work, but no nodes, in the plan's effort. */
bool gs_is_quicker_backwards(gs_plan *plan);

#endif
