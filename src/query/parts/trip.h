/* What `path` and `reachable` share: their input, and the stages that need no search. */
#ifndef QUERY_TRIP_H
#define QUERY_TRIP_H

#include "query/parts/body_fields.h"
#include "query/parts/goals.h"
#include "query/parts/walls.h"

typedef struct trip_input {
    gs_point from;
    goals_input goals;
    body_input body;
    walls_input walls;
    gs_path_mode mode;
    bool nearest;
    costs_input costs;
    int64_t max_nodes;
} trip_input;

extern const char *const path_mode_names[];

// clang-format off
#define TRIP_FIELDS                                                                                \
    {"from", FIELD_POINT, offsetof(trip_input, from), "The start, in world units.",                \
     .required = true},                                                                            \
    GOAL_FIELDS(trip_input, goals),                                                                \
    BODY_FIELDS(trip_input, body),                                                                 \
    WALL_FIELDS(trip_input, walls, NULL),                                                          \
    {"mode", FIELD_CHOICE, offsetof(trip_input, mode),                                             \
     "any_angle, the default, is taut; grid is a cheapest 8-connected path; shortest is the "     \
     "true optimum for a point or box, costs aside.",                                              \
     .choices = path_mode_names}
// clang-format on

typedef struct trip {
    gs_goals goals;
    walls walls;
    gs_path_query asked; /* points into the input */
    const gs_regions *regions;
    gs_path path; /* as gs_path_settle leaves it */
    gs_point ends[2];
} trip;

/* Sweeps and, unless the way is clear, asks the regions. `answer` goes on from there. */
query_outcome trip_run(call *c, const trip_input *in, query_outcome (*answer)(call *c, trip *t));

#endif
