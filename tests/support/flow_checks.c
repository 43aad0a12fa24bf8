#include "support/flow_checks.h"

#include <math.h>
#include <stdlib.h>

#include "support/path_checks.h"
#include "support/testing.h"

void flow_scene_open(flow_scene *scene, rng *r, int32_t largest_side) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1},   {32, 32},      {0.1, 0.1},
                                    {2, 1}, {16, 24}, {1, 1.732051}, {7.3, 0.9}};
    int32_t width = rng_between(r, 3, largest_side), height = rng_between(r, 3, largest_side);
    double noise = rng_chance(r, 0.5) ? 0.02 * rng_unit(r) : 0.3 * rng_unit(r);
    scene->g = grid_random(r, width, height, noise, rng_between(r, 0, 8));
    scene->g.def.tile_size = sizes[rng_between(r, 0, 7)];
    scene->g.def.outside_open = rng_chance(r, 0.2);
    scene->costs = costs_random(r, &scene->g);
    scene->map = grid_to_costly_map(&scene->g, scene->costs);
    scene->query = (gs_flow_query){.goals = {.list = scene->goals}};
}

void flow_scene_close(flow_scene *scene) {
    gs_map_release(scene->map);
    free(scene->costs);
    grid_free(&scene->g);
}

static gs_goal random_goal(rng *r, const grid *g) {
    if (rng_chance(r, 0.6))
        return (gs_goal){.point = awkward_point(r, g, 1)};
    gs_rect rect;
    rect.x = rng_between(r, 0, g->def.width - 3);
    rect.y = rng_between(r, 0, g->def.height - 3);
    rect.width = rng_between(r, 1, 3);
    rect.height = rng_between(r, 1, 3);
    return (gs_goal){.kind = GS_GOAL_RECT, .rect = rect};
}

void flow_scene_choose_query(flow_scene *scene, rng *r) {
    gs_flow_query *query = &scene->query;
    gs_vec2 tile = scene->g.def.tile_size;
    double across = 0.2 + 2.4 * rng_unit(r), down = 0.2 + 2.4 * rng_unit(r);
    int shape = rng_between(r, 0, 3);
    if (shape == GS_SHAPE_BOX)
        gs_body_box(scene->map, (gs_vec2){across * tile.x, down * tile.y}, &query->body);
    else if (shape == GS_SHAPE_CIRCLE)
        gs_body_circle(scene->map, across / 2 * fmin(tile.x, tile.y), &query->body);
    query->filter.corners = (gs_corners)rng_between(r, 0, 2);
    query->ignore_costs = rng_chance(r, 0.1);
    query->goals.count = rng_chance(r, 0.5) ? 1 : (size_t)rng_between(r, 2, MAX_SCENE_GOALS);
    query->goals.range = rng_chance(r, 0.6) ? 0 : 4 * rng_unit(r) * tile.x;
    query->goals.in_sight = rng_chance(r, 0.2);
    query->goals.sight_layer = 1;
    for (size_t i = 0; i < query->goals.count; i++)
        scene->goals[i] = random_goal(r, &scene->g);
}

const gs_flow *checked_flow(const gs_map *map, const gs_flow_query *query, const gs_flow *earlier) {
    const gs_flow *flow = NULL;
    gs_status status = gs_flow_build(map, query, earlier, NULL, &flow);
    REQUIRE(status == GS_OK, "%s", gs_status_text(status));
    return flow;
}

gs_heading heading_at(const gs_flow *flow, const gs_flow_query *query, gs_point from) {
    gs_flow_query one = *query;
    one.from = &from;
    one.from_count = 1;
    gs_heading heading;
    gs_status status = gs_flow_read(flow, &one, &heading);
    REQUIRE(status == GS_OK, "%s", gs_status_text(status));
    return heading;
}

gs_path_query path_query_of(const gs_flow_query *query, gs_point from, gs_path_mode mode) {
    return (gs_path_query){.from = from,
                           .body = query->body,
                           .filter = query->filter,
                           .mode = mode,
                           .goals = &query->goals,
                           .ignore_costs = query->ignore_costs};
}

journey follow_flow(const gs_map *map, const gs_flow *flow, const gs_flow_query *query,
                    gs_point from) {
    const gs_map_def *def = gs_map_describe(map);
    journey j = {.end = from};
    bool fits = gs_overlap(map, &query->body, from, &query->filter, NULL, NULL) == GS_CLEAR;
    for (;; j.legs++) {
        gs_point next = heading_at(flow, query, j.end).next;
        if (next.x == j.end.x && next.y == j.end.y)
            return j;
        REQUIRE((!fits && !j.legs) ||
                    gs_body_sweep(map, &query->body, j.end, next, &query->filter, NULL) == GS_CLEAR,
                "leg %d is blocked", j.legs);
        REQUIRE(j.legs < 4 * def->width * def->height, "the unit never arrives");
        j.length += world_distance(map, j.end, next);
        j.end = next;
    }
}

bool costs_agree(double a, double b, double share) {
    return a == b || (!isinf(a) && !isinf(b) && fabs(a - b) <= share * fmax(a, b));
}
