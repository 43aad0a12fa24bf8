/* What is known of a path before any search: its start, the straight way, and whether there is a
 * way at all. `path` and `reachable` agree because both get their status here. */
#ifndef GS_CORE_OUTLOOK_H
#define GS_CORE_OUTLOOK_H

#include "core/path/chart.h"
#include "core/path/tight.h"

/* It points into itself, so it must not move. */
typedef struct gs_outlook {
    gs_trip trip;
    gs_destination destination;
    bool may_be_tight; /* true unless the caller, like a flow, can follow only the lattice */

    bool has_straight;        /* a clear line from the trip's origin arrives, at `straight` */
    bool straight_is_nearest; /* and no other goal is nearer */
    gs_finish straight;

    bool can_search; /* from node `start` to what is left of `destination` */
    gs_tile start;
    bool is_tight; /* or else over the chart's cells, by `tight` */
    gs_tight_way tight;
    bool falls_short; /* no goal can be reached, so both ways lead only as near as can be */
    gs_zone wanted;   /* with `nearest`: the goal to come near */
} gs_outlook;

/* Checks the query. Unless it fails, the outlook's destination must be closed. */
gs_status gs_outlook_open(gs_outlook *outlook, const gs_map *map, const gs_path_query *query,
                          const gs_allocator *scratch);

/* Leaves any wall, and sweeps. False if the body has no place to start from. */
bool gs_outlook_set_out(gs_outlook *outlook);

/* Gives the status that the path has if no budget runs out: found, partial or unreachable. Leaves
 * in the destination only what the start's region leads to; if partial, the node nearest to a goal.
 */
gs_path_status gs_outlook_consult(gs_outlook *outlook, gs_chart *chart);

/* Whether `nearest` would rather stay at the start than end at `at`. */
bool gs_outlook_loses_ground(const gs_outlook *outlook, gs_point at);

/* Makes the straight way that which goes nowhere. */
void gs_outlook_stay(gs_outlook *outlook);

#endif
