/* The fields that name a goal, for path, reachable, flow and a crowd's orders, as rows for a table.
 * `member` is the query's goals_input, or for USE_COSTS_FIELD its costs_input. */
#ifndef QUERY_GOALS_H
#define QUERY_GOALS_H

#include "query/bind/field.h"
#include "query/reply.h"

typedef struct goal_input {
    gs_point point;
    gs_rect rect;
    const char *obstacle;
    bool has_point, has_rect;
} goal_input;

typedef struct goals_input {
    goal_input one;
    const input_value *list;
    double range;
    bool in_sight;
} goals_input;

/* The goals for the library, on the call's map or any team's view of it. Each is a point or a
 * rectangle, and lasts until the query ends. Fails with a problem that names the field. */
bool goals_of(call *c, const goals_input *input, gs_goals *goals);

/* Those of one entry of `goals`. */
extern const field goal_fields[];

typedef struct costs_input {
    bool is_given, is_used;
} costs_input;

static inline bool costs_are_ignored(const costs_input *input) {
    return input->is_given && !input->is_used;
}

// clang-format off
/* For a goal_input that is `start` bytes into the input. */
#define ONE_GOAL_FIELDS(start)                                                                     \
    {"to", FIELD_POINT, (start) + offsetof(goal_input, point),                                     \
     "The goal is this point, in world units.",                                                    \
     .given = (start) + GIVEN(goal_input, has_point)},                                             \
    {"to_rect", FIELD_RECT, (start) + offsetof(goal_input, rect),                                  \
     "The goal is this rectangle of tiles.", .given = (start) + GIVEN(goal_input, has_rect)},      \
    {"to_obstacle", FIELD_NAME, (start) + offsetof(goal_input, obstacle),                          \
     .help = "The goal is the rectangle of the obstacle with this id."}

#define GOALS_OFFSET(type, member, part) (offsetof(type, member) + offsetof(goals_input, part))

#define GOAL_FIELDS(type, member)                                                                  \
    ONE_GOAL_FIELDS(GOALS_OFFSET(type, member, one)),                                              \
    {"goals", FIELD_LIST, GOALS_OFFSET(type, member, list),                                        \
     "The goal is the cheapest to reach of these, of which there may be 1024.",                    \
     .schema = SCHEMA_ARRAY(SCHEMA_NAMED("Goal"))},                                                         \
    {"goal_range", FIELD_NUMBER, GOALS_OFFSET(type, member, range),                                \
     "Stop this near the goal, in world units: a point from the mover's centre, a rectangle from " \
     "its edge.", .max = 1e15},                                                                    \
    {"goal_in_sight", FIELD_FLAG, GOALS_OFFSET(type, member, in_sight),                            \
     .help = "Stop only where los to the goal's nearest point is clear."}

#define USE_COSTS_FIELD(type, member)                                                              \
    {"use_costs", FIELD_FLAG, offsetof(type, member) + offsetof(costs_input, is_used),             \
     "True by default. False asks for the shortest way instead of the cheapest.",                  \
     .given = offsetof(type, member) + GIVEN(costs_input, is_given)}
// clang-format on

#endif
