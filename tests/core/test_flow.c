/* Flows at their limits, on published scenarios, and as units follow them. */
#include <gridsweep/costs.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/flow_checks.h"
#include "support/path_checks.h"
#include "support/scenarios.h"
#include "support/testing.h"

static gs_point centre_of(gs_tile tile) {
    return point_at(tile.x + 0.5, tile.y + 0.5);
}

static const gs_map *map_costing(const grid *g, int cost) {
    uint8_t *costs = costs_in_patches(&(rng){0}, g, GS_MAX_SIDE, cost, cost);
    const gs_map *map = grid_to_costly_map(g, costs);
    free(costs);
    return map;
}

/* One corridor that winds through every other row. Its way is many times too dear for 32 bits, and
 * every block holds parts of it that are far apart. */
START_TEST(the_longest_maze_at_the_highest_cost_does_not_overflow) {
    const int32_t width = is_sampling() ? 257 : 1025, height = 257;
    grid g = grid_new(width, height);
    for (int32_t y = 1; y < height; y += 2)
        grid_fill(&g, (gs_rect){y % 4 == 3, y, width - 1, 1}, 1);
    const gs_map *map = map_costing(&g, GS_MAX_COST);
    gs_goal goal = {.point = centre_of((gs_tile){0, 0})};
    gs_point from = centre_of((gs_tile){width - 1, height - 1});
    gs_flow_query query = {.goals = {.list = &goal, .count = 1}, .from = &from, .from_count = 1};
    const gs_flow *flow = checked_flow(map, &query, NULL);
    int32_t steps = (height + 1) / 2 * (width - 1) + height - 1;
    ck_assert(heading_at(flow, &query, from).cost == (double)steps * GS_MAX_COST);
    ck_assert_double_eq_tol(follow_flow(map, flow, &query, from).length, steps, 1e-6);

    gs_search *search;
    gs_search_create(NULL, &search);
    gs_path_query as_path = path_query_of(&query, from, GS_PATH_GRID);
    ck_assert(checked_path(search, map, NULL, &as_path).cost == (double)steps * GS_MAX_COST);
    gs_search_destroy(search);
    gs_flow_release(flow);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* The most goals, the longest side and the thinnest tiles each take bits from a price. */
START_TEST(extreme_maps_keep_their_precision) {
    static const gs_vec2 sizes[] = {{1, 1},      {1e6, 1e6}, {1e-6, 1e-6},
                                    {1000.3, 1}, {1, 1e5},   {M_PI, M_E}};
    static gs_goal goals[GS_MAX_GOALS];
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        grid g = grid_new(GS_MAX_SIDE, 3);
        g.def.tile_size = sizes[i];
        const gs_map *map = map_costing(&g, GS_MAX_COST);
        gs_flow_query query = {.goals = {.list = goals, .count = i % 2 ? 1 : GS_MAX_GOALS}};
        for (size_t goal = 0; goal < GS_MAX_GOALS; goal++)
            goals[goal].point = centre_of((gs_tile){goal + 1 == query.goals.count, 0});
        const gs_flow *flow = checked_flow(map, &query, NULL);
        gs_heading heading = heading_at(flow, &query, centre_of((gs_tile){GS_MAX_SIDE - 1, 2}));
        double length = 2 * hypot(sizes[i].x, sizes[i].y) + (GS_MAX_SIDE - 4) * sizes[i].x;
        REQUIRE(costs_agree(heading.cost, GS_MAX_COST * length, 2e-5), "size %zu", i);
        ck_assert_int_eq(heading.goal, (int32_t)query.goals.count - 1);
        gs_flow_release(flow);
        gs_map_release(map);
        grid_free(&g);
    }
}
END_TEST

static bool count_tile(void *context, gs_tile tile, double cost) {
    (void)tile;
    (void)cost;
    ++*(int *)context;
    return true;
}

START_TEST(a_range_includes_a_tile_at_exactly_its_cost) {
    grid g = grid_new(40, 40);
    g.def.tile_size = (gs_vec2){0.3, 0.4};
    const gs_map *map = grid_to_map(&g);
    gs_goal goal = {.point = centre_of((gs_tile){15, 15})};
    static const struct {
        double max_cost;
        int tiles;
    } cases[] = {{0, 1}, {0.299, 1}, {0.3, 3}, {0.4, 5}, {0.499, 5}, {0.5, 9}, {INFINITY, 1600}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gs_flow_query query = {.goals = {.list = &goal, .count = 1},
                               .has_max_cost = true,
                               .max_cost = cases[i].max_cost};
        const gs_flow *flow = checked_flow(map, &query, NULL);
        int count = 0;
        ck_assert_int_eq(gs_flow_visit(flow, &query, count_tile, &count), GS_OK);
        ck_assert_int_eq(count, cases[i].tiles);
        gs_flow_release(flow);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    grid g = grid_new(200, 200);
    const gs_map *map = grid_to_map(&g);
    gs_goal goal = {.point = centre_of((gs_tile){1, 1})};
    gs_point far = centre_of((gs_tile){199, 199}), invalid = {INT32_MAX, 0};
    const struct {
        gs_flow_query query;
        gs_status status;
    } cases[] = {{{.goals = {.list = NULL, .count = 1}}, GS_ERROR_ARGUMENT},
                 {{.goals = {.list = &goal, .count = 0}}, GS_ERROR_SIZE},
                 {{.goals = {.list = &goal, .count = GS_MAX_GOALS + 1}}, GS_ERROR_SIZE},
                 {{.goals = {.list = &goal, .count = 1}, .from_count = 1}, GS_ERROR_ARGUMENT},
                 {{.goals = {.list = &goal, .count = 1}, .from = &invalid, .from_count = 1},
                  GS_ERROR_COORDINATE},
                 {{.goals = {.list = &goal, .count = 1}, .rect = {199, 0, 2, 1}}, GS_ERROR_OFF_MAP},
                 {{.goals = {.list = &goal, .count = 1}, .has_max_cost = true, .max_cost = NAN},
                  GS_ERROR_SIZE},
                 {{.goals = {.list = &goal, .count = 1}, .filter.layer = 2}, GS_ERROR_LAYER}};
    const gs_flow *flow = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_int_eq(gs_flow_build(map, &cases[i].query, NULL, NULL, &flow), cases[i].status);

    /* Reading beyond what was computed, or with another query, fails and does not guess. */
    gs_flow_query query = {
        .goals = {.list = &goal, .count = 1}, .from = &goal.point, .from_count = 1};
    flow = checked_flow(map, &query, NULL);
    gs_heading heading;
    query.ignore_costs = true;
    ck_assert_int_eq(gs_flow_read(flow, &query, &heading), GS_ERROR_ARGUMENT);
    query = (gs_flow_query){.goals = {.list = &goal, .count = 1},
                            .from = &far,
                            .from_count = 1,
                            .rect = {0, 199, 1, 1}};
    ck_assert_int_eq(gs_flow_read(flow, &query, &heading), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_flow_read_costs(flow, &query, &(float){0}), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_flow_steer(flow, far).goal, -1);
    gs_flow_release(flow);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(a_unit_that_is_shut_in_comes_as_near_as_it_can) {
    grid g = grid_drawn("...#../...#../...#..");
    const gs_map *map = grid_to_map(&g);
    gs_goal goal = {.point = centre_of((gs_tile){5, 2})};
    gs_flow_query query = {.goals = {.list = &goal, .count = 1}};
    gs_point from = point_at(0.2, 0.3), place;
    ck_assert_int_eq(gs_flow_nearest_place(map, NULL, &query, from, NULL, &place), GS_OK);
    ck_assert_double_lt(world_distance(map, place, centre_of((gs_tile){2, 2})), 1e-9);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

static gs_point step_towards(gs_point from, gs_point to, double tiles) {
    double x = (double)to.x - from.x, y = (double)to.y - from.y;
    double share = fmin(tiles * GS_ONE / hypot(x, y), 1);
    return (gs_point){from.x + (int32_t)lround(x * share), from.y + (int32_t)lround(y * share)};
}

/* Games ask again long before a unit has reached `next`. */
START_TEST(units_that_ask_at_every_small_step_arrive) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 40U : 200U); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 40);
        flow_scene_choose_query(&scene, &r);
        const gs_flow *flow = checked_flow(scene.map, &scene.query, NULL);
        for (int unit = 0; unit < 6; unit++) {
            gs_point at = awkward_point(&r, &scene.g, 0);
            for (int steps = 0;; steps++) {
                gs_point next = unit % 2 ? gs_flow_steer(flow, at).next
                                         : heading_at(flow, &scene.query, at).next;
                if (next.x == at.x && next.y == at.y)
                    break;
                at = step_towards(at, next, 0.3);
                REQUIRE(steps < 5000, "seed %d: unit %d is stuck at %f,%f", (int)seed, unit,
                        (double)at.x / GS_ONE, (double)at.y / GS_ONE);
            }
        }
        gs_flow_release(flow);
        flow_scene_close(&scene);
    }
}
END_TEST

/* Returns how much longer than paths, on average, the ways of units that follow `next` are. */
static double check_scenarios(const grid *g, scenario_list rows, size_t samples) {
    const gs_map *map = grid_to_map(g);
    const gs_regions *regions;
    gs_search *search;
    gs_search_create(NULL, &search);
    ck_assert_int_eq(gs_regions_build(map, &(gs_path_query){0}, NULL, &regions), GS_OK);
    double excess = 0;
    for (size_t i = 1; i <= samples; i++) {
        const scenario *row = &rows.items[i * rows.count / samples - 1];
        gs_goal goal = {.point = centre_of(row->to)};
        gs_point from = centre_of(row->from);
        gs_flow_query query = {.goals = {.list = &goal, .count = 1}};
        const gs_flow *flow = checked_flow(map, &query, NULL);
        double cost = heading_at(flow, &query, from).cost;
        REQUIRE(costs_agree(cost, row->length, 1e-5), "%f, not %f", cost, row->length);
        gs_path_query as_path = scenario_query(row, GS_PATH_ANY_ANGLE);
        excess += follow_flow(map, flow, &query, from).length /
                      checked_path(search, map, regions, &as_path).length -
                  1;
        gs_flow_release(flow);
    }
    gs_search_destroy(search);
    gs_regions_release(regions);
    gs_map_release(map);
    return excess / (double)samples;
}

START_TEST(published_lengths_are_met_and_units_waste_little) {
    static const char *const names[] = {"arena",        "BigGameHunters", "AcrosstheCape",
                                        "TheFrozenSea", "brc202d",        "Berlin_0_512",
                                        "maze512-32-7", "random512-20-0"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char file[64];
        snprintf(file, sizeof file, "movingai/%s.map", names[i]);
        grid g = grid_read_movingai(real_map_path(file));
        snprintf(file, sizeof file, "movingai/%s.map.scen", names[i]);
        scenario_list rows = scenarios_read(real_map_path(file));
        ck_assert(g.tiles && rows.count);
        double excess = check_scenarios(&g, rows, is_sampling() ? 4 : 25);
        REQUIRE(excess <= 0.03, "on %s units go %.1f%% further", names[i], 100 * excess);
        free(rows.items);
        grid_free(&g);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_longest_maze_at_the_highest_cost_does_not_overflow);
    tcase_add_test(tests, extreme_maps_keep_their_precision);
    tcase_add_test(tests, a_range_includes_a_tile_at_exactly_its_cost);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, a_unit_that_is_shut_in_comes_as_near_as_it_can);
    tcase_add_test(tests, units_that_ask_at_every_small_step_arrive);
    if (real_map_path(""))
        tcase_add_test(tests, published_lengths_are_met_and_units_waste_little);
}
