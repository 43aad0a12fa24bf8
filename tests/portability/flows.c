#include "portability/flows.h"

#include <gridsweep/gridsweep.h>

#include <stdlib.h>

enum {
    FLOWS = 24,
    UNITS = 16,
    MANY_GOALS = 600 /* enough that prices need 64 bits */
};

static void add_way(const gs_map *map, const gs_path_query *query, void (*add)(double value)) {
    gs_search *search = NULL;
    gs_path path = {0};
    add(gs_search_create(NULL, &search));
    add(gs_path_find(search, map, NULL, query, &path));
    add(path.cost);
    for (size_t i = 0; i < path.count; i++) {
        add(path.points[i].x);
        add(path.points[i].y);
    }
    gs_search_destroy(search);
}

static void add_flow(const gs_map *map, const gs_flow_query *query, void (*add)(double value)) {
    const gs_flow *flow = NULL;
    gs_heading headings[UNITS] = {{0}};
    add(gs_flow_build(map, query, NULL, NULL, &flow));
    add(gs_flow_read(flow, query, headings));
    for (int i = 0; i < UNITS; i++) {
        add(headings[i].cost);
        add(headings[i].goal);
        add(headings[i].next.x);
        add(headings[i].next.y);
        gs_path_query as_path = {
            .from = query->from[i], .body = query->body, .goals = &query->goals};
        if (i < 2)
            add_way(map, &as_path, add);
    }
    add((double)query->filter.meter->work);
    gs_flow_release(flow);
}

void add_flows(const grid *g, const gs_map *plain, void (*add)(double value)) {
    rng r = {2};
    int32_t width = g->def.width, count = width * g->def.height;
    uint8_t *costs = malloc((size_t)count);
    for (int32_t i = 0; i < count; i++)
        costs[i] =
            (uint8_t)(i % width < width / 3 ? rng_between(&r, 1, 255) : 1 + i / width / 9 % 4);
    const gs_map *map = NULL;
    add(gs_map_set_costs(plain, 0, (gs_rect){0, 0, width, g->def.height}, costs, &map));
    gs_body bodies[3] = {0};
    add(gs_body_box(map, (gs_vec2){40, 50}, &bodies[1]));
    add(gs_body_circle(map, 30, &bodies[2]));
    static gs_goal goals[MANY_GOALS];
    gs_point units[UNITS];
    for (int i = 0; i < FLOWS; i++) {
        size_t goal_count = i % 8 ? 1 + (size_t)i % 2 : MANY_GOALS;
        for (size_t goal = 0; goal < goal_count; goal++)
            goals[goal].point = goal < 3 ? awkward_point(&r, g, 0) : goals[0].point;
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] = awkward_point(&r, g, 0);
        gs_meter meter = {.ask_at = UINT64_MAX};
        gs_flow_query query = {.goals = {goals, goal_count, .range = i % 4 == 1 ? 70 : 0},
                               .body = bodies[i % 3],
                               .filter.meter = &meter,
                               .from = units,
                               .from_count = UNITS};
        add_flow(map, &query, add);
    }
    gs_map_release(map);
    free(costs);
}
