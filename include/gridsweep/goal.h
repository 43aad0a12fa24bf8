/* Where a path, a flow or an order leads. */
#ifndef GRIDSWEEP_GOAL_H
#define GRIDSWEEP_GOAL_H

#include "base.h"

#define GS_MAX_GOALS 1024

typedef enum gs_goal_kind {
    GS_GOAL_POINT,
    GS_GOAL_RECT,
    GS_GOAL_OBSTACLE /* its rectangle; GS_ERROR_NAME if the map has no such obstacle */
} gs_goal_kind;

typedef struct gs_goal {
    gs_goal_kind kind;
    gs_point point;
    gs_rect rect; /* within the map */
    /* An id. A rectangle may have one too, if it is that of an obstacle which the caller has looked
     * up: a team's view of a map lacks that team's gates. */
    const char *obstacle;
    const void *extension; /* NULL */
} gs_goal;

/* Any one of a list of goals: that which is cheapest to reach. */
typedef struct gs_goals {
    const gs_goal *list;
    size_t count; /* from 1 to GS_MAX_GOALS */
    /* How near to come, in world units: to a point, with the body's centre; to a rectangle, edge to
     * edge, so that 0 means touching. */
    double range;
    /* The end must also have a clear gs_los, on `sight_layer`, to the goal's nearest point. A
     * goal's own obstacle does not hide it. */
    bool in_sight;
    int sight_layer;
    const void *extension; /* NULL */
} gs_goals;

#endif
