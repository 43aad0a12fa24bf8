/* Seeded scenes for flows and weighted paths, and what must hold of every flow. */
#ifndef TESTS_FLOW_CHECKS_H
#define TESTS_FLOW_CHECKS_H

#include <gridsweep/flow.h>

#include "oracle/cost_oracle.h"
#include "support/costs.h"

enum {
    MAX_SCENE_GOALS = 5
};

/* It points into itself, so it must not move. */
typedef struct flow_scene {
    grid g;
    uint8_t *costs;
    const gs_map *map;
    gs_goal goals[MAX_SCENE_GOALS];
    gs_flow_query query; /* of the whole flow */
} flow_scene;

/* Walls and costs of any sort, tiles that may not be square, and a point with no goal yet. */
void flow_scene_open(flow_scene *scene, rng *r, int32_t largest_side);
void flow_scene_close(flow_scene *scene);

/* Any body, corner rule, and goals of any kind. */
void flow_scene_choose_query(flow_scene *scene, rng *r);

/* Each fails the test unless its calls succeed. */
const gs_flow *checked_flow(const gs_map *map, const gs_flow_query *query, const gs_flow *earlier);
gs_heading heading_at(const gs_flow *flow, const gs_flow_query *query, gs_point from);

/* The path that a unit of the flow would ask for. */
gs_path_query path_query_of(const gs_flow_query *query, gs_point from, gs_path_mode mode);

typedef struct journey {
    gs_point end;
    double length;
    int legs;
} journey;

/* Follows `next` in a whole flow until the unit stays. Fails the test if a leg is blocked, other
 * than one out of a wall, or if it goes on for ever. */
journey follow_flow(const gs_map *map, const gs_flow *flow, const gs_flow_query *query,
                    gs_point from);

/* Both infinite, or equal to within this share. */
bool costs_agree(double a, double b, double share);

#endif
