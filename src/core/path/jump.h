/* The shortest way over a lattice. */
#ifndef GS_CORE_JUMP_H
#define GS_CORE_JUMP_H

#include "core/path/destination.h"
#include "core/path/search.h"

/* The meter's units to one of a planner's `work`. */
#define GS_METERED_PER_WORK 2

typedef struct gs_effort {
    uint64_t expanded, work;
    uint64_t max_expanded, max_work;
    uint64_t max_cost;      /* no way is wanted that costs this much; 0 for no limit */
    uint64_t last_estimate; /* of the whole way, by the node at which it was cut short */
    gs_meter *meter;        /* the search adds its own work to it; may be NULL */
} gs_effort;

/* Sets a page's `entries` from its bits. */
void gs_jump_summarise(gs_lattice_page *page, bool squeezes);

/* Adds to the search's points those where the way turns, from the open node `start` to a goal that
 * it is connected with. If the effort, the meter or memory runs out first, returns false, and the
 * way ends at the expanded node that seemed nearest. With a `twin`, the way may start at either
 * node, and the leg to it from the trip's start counts. */
bool gs_jump_search(gs_search *search, const gs_plane *lattice, gs_tile start, const gs_tile *twin,
                    const gs_destination *goal, gs_effort *effort);

#endif
