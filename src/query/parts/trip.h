/* What `path` and `reachable` share: their input, and the stages that need no search. */
#ifndef QUERY_TRIP_H
#define QUERY_TRIP_H

#include "query/parts/body_fields.h"
#include "query/parts/walls.h"

typedef struct trip_input {
    gs_point from, to;
    body_input body;
    walls_input walls;
    gs_path_mode mode;
    bool nearest;
    double goal_range;
    int64_t max_nodes;
} trip_input;

typedef struct trip {
    walls walls;
    gs_path_query asked; /* points into the input */
    const gs_regions *regions;
    gs_path path; /* as gs_path_settle leaves it */
    gs_point ends[2];
} trip;

/* Sweeps and, unless the way is clear, asks the regions. Whatever the outcome, call trip_end. */
query_outcome trip_begin(trip *t, call *c, const trip_input *in);
void trip_end(trip *t);

#endif
