/* Flows and weighted paths on seeded maps: against a plain Dijkstra, and against each other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/flow_checks.h"
#include "support/path_checks.h"
#include "support/testing.h"

#define PRICE_ERROR 2e-5
#define PROMISED_ERROR 1e-4

static uint64_t scene_count(uint64_t full) {
    return is_sampling() ? full / 5 : full;
}

static gs_point place_point(const cost_walker *walker, gs_tile place) {
    return point_at(place.x + walker->block.width / 2.0, place.y + walker->block.height / 2.0);
}

static gs_tile random_place(rng *r, const grid *g) {
    int32_t x = rng_between(r, 0, g->def.width - 1);
    return (gs_tile){x, rng_between(r, 0, g->def.height - 1)};
}

/* Makes the scene's body a point, or a box of whole tiles. */
static cost_walker choose_walker(flow_scene *scene, rng *r) {
    cost_walker walker = {{&scene->g, 0, 1, 1, false}, scene->costs};
    if (rng_chance(r, 0.5))
        return walker;
    walker.block.width = rng_between(r, 1, 3);
    walker.block.height = rng_between(r, 1, 3);
    scene->query.body = (gs_body){
        GS_SHAPE_BOX, walker.block.width * GS_ONE / 2, walker.block.height * GS_ONE / 2, {0}};
    return walker;
}

static double *costs_to(const cost_walker *walker, gs_tile goal) {
    const gs_map_def *def = &walker->block.g->def;
    double *costs = calloc((size_t)def->width * (size_t)def->height, sizeof *costs);
    for (int32_t i = 0; i < def->width * def->height; i++)
        costs[i] = INFINITY;
    if (oracle_stands(&walker->block, goal))
        costs[goal.y * def->width + goal.x] = 0;
    oracle_spread_costs(walker, costs);
    return costs;
}

static float *read_grid(const flow_scene *scene, gs_simd simd) {
    gs_flow_query query = scene->query;
    query.rect = (gs_rect){0, 0, scene->g.def.width, scene->g.def.height};
    query.simd = simd;
    query.costs_only = true;
    const gs_flow *flow = checked_flow(scene->map, &query, NULL);
    float *costs = calloc((size_t)query.rect.width * (size_t)query.rect.height, sizeof *costs);
    REQUIRE(gs_flow_read_costs(flow, &query, costs) == GS_OK, "cannot read the costs");
    gs_flow_release(flow);
    return costs;
}

static void check_every_place(const flow_scene *scene, const cost_walker *walker,
                              double *const *expected, uint64_t seed) {
    const gs_flow *flow = checked_flow(scene->map, &scene->query, NULL);
    float *read = read_grid(scene, GS_SIMD_AUTO);
    int32_t width = scene->g.def.width;
    for (int32_t i = 0; i < width * scene->g.def.height; i++) {
        gs_tile place = {i % width, i / width};
        if (!oracle_stands(&walker->block, place))
            continue;
        double least = INFINITY;
        for (size_t goal = 0; goal < scene->query.goals.count; goal++)
            least = fmin(least, expected[goal][i]);
        gs_heading heading = heading_at(flow, &scene->query, place_point(walker, place));
        REQUIRE(costs_agree(heading.cost, least, PRICE_ERROR), "seed %d at %d,%d: %f, not %f",
                (int)seed, place.x, place.y, heading.cost, least);
        REQUIRE(isinf(least) ? heading.goal == -1
                             : costs_agree(expected[heading.goal][i], least, 2 * PRICE_ERROR),
                "seed %d: goal %d is not the cheapest", (int)seed, heading.goal);
        int32_t tile = i + (walker->block.height - 1) / 2 * width + (walker->block.width - 1) / 2;
        REQUIRE(costs_agree(read[tile], least, PRICE_ERROR), "seed %d: the grid differs",
                (int)seed);
    }
    free(read);
    gs_flow_release(flow);
}

START_TEST(costs_are_those_of_dijkstra) {
    for (uint64_t seed = 0; seed < scene_count(100); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, seed % 8 ? 40 : 100);
        cost_walker walker = choose_walker(&scene, &r);
        size_t count = scene.query.goals.count = (size_t)rng_between(&r, 1, 3);
        double *expected[3];
        for (size_t i = 0; i < count; i++) {
            gs_tile place = random_place(&r, &scene.g);
            for (int tries = 0; tries < 99 && !oracle_stands(&walker.block, place); tries++)
                place = random_place(&r, &scene.g);
            scene.goals[i] = (gs_goal){.point = place_point(&walker, place)};
            expected[i] = costs_to(&walker, place);
        }
        check_every_place(&scene, &walker, expected, seed);
        for (size_t i = 0; i < count; i++)
            free(expected[i]);
        flow_scene_close(&scene);
    }
}
END_TEST

START_TEST(every_processor_path_gives_the_same_bytes_and_work) {
    for (uint64_t seed = 0; seed < scene_count(60); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 80);
        flow_scene_choose_query(&scene, &r);
        gs_meter meters[2] = {{.ask_at = UINT64_MAX}, {.ask_at = UINT64_MAX}};
        float *costs[2];
        journey journeys[2];
        gs_point from = awkward_point(&r, &scene.g, 0);
        for (int i = 0; i < 2; i++) {
            scene.query.filter.meter = &meters[i];
            scene.query.simd = i ? GS_SIMD_SCALAR : GS_SIMD_AUTO;
            costs[i] = read_grid(&scene, scene.query.simd);
            const gs_flow *flow = checked_flow(scene.map, &scene.query, NULL);
            journeys[i] = follow_flow(scene.map, flow, &scene.query, from);
            gs_flow_release(flow);
        }
        size_t size = (size_t)scene.g.def.width * (size_t)scene.g.def.height * sizeof(float);
        REQUIRE(memcmp((void *)costs[0], (void *)costs[1], size) == 0, "seed %d", (int)seed);
        REQUIRE(journeys[0].length == journeys[1].length, "seed %d: the ways differ", (int)seed);
        REQUIRE(meters[0].work == meters[1].work, "seed %d: the work differs", (int)seed);
        free(costs[0]);
        free(costs[1]);
        flow_scene_close(&scene);
    }
}
END_TEST

/* A flow need only find the ways of a circle a tenth wider, where a path finds all. */
static bool is_too_tight(gs_search *search, const gs_map *map, gs_path_query query) {
    if (query.body.shape != GS_SHAPE_CIRCLE)
        return false;
    query.body.half_width += query.body.half_width / 10;
    query.body.half_height += query.body.half_height / 10;
    gs_path path = checked_path(search, map, NULL, &query);
    return path.status == GS_PATH_UNREACHABLE || path.pushed_out;
}

static void check_unit(gs_search *search, const flow_scene *scene, const gs_flow *flow,
                       gs_point from, uint64_t seed) {
    gs_heading heading = heading_at(flow, &scene->query, from);
    gs_path_query query = path_query_of(&scene->query, from, GS_PATH_GRID);
    gs_path path = checked_path(search, scene->map, NULL, &query);
    double expected = path.status == GS_PATH_UNREACHABLE ? INFINITY : path.cost;
    if (isinf(heading.cost) && is_too_tight(search, scene->map, query))
        return;
    REQUIRE(costs_agree(heading.cost, expected, PROMISED_ERROR),
            "seed %d from %f,%f: %f, but the path costs %f", (int)seed, (double)from.x / GS_ONE,
            (double)from.y / GS_ONE, heading.cost, expected);
    journey j = follow_flow(scene->map, flow, &scene->query, from);
    if (isinf(expected)) {
        REQUIRE(j.legs == 0, "seed %d: a unit with no way moves", (int)seed);
        return;
    }
    query = path_query_of(&scene->query, j.end, GS_PATH_ANY_ANGLE);
    path = checked_path(search, scene->map, NULL, &query);
    REQUIRE(path.status == GS_PATH_DIRECT && path.length == 0,
            "seed %d from %f,%f: the unit stops %f short, status %d", (int)seed,
            (double)from.x / GS_ONE, (double)from.y / GS_ONE, path.length, path.status);
}

START_TEST(units_pay_what_a_grid_path_does_and_arrive) {
    gs_search *search;
    gs_search_create(NULL, &search);
    for (uint64_t seed = 0; seed < scene_count(600); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, seed % 8 ? 24 : 70);
        flow_scene_choose_query(&scene, &r);
        const gs_flow *flow = checked_flow(scene.map, &scene.query, NULL);
        for (int unit = 0; unit < 8; unit++)
            check_unit(search, &scene, flow, awkward_point(&r, &scene.g, 1), seed);
        gs_flow_release(flow);
        flow_scene_close(&scene);
    }
    gs_search_destroy(search);
}
END_TEST

static double oracle_path_cost(const cost_walker *walker, const gs_path *path) {
    double cost = 0;
    for (size_t i = 1; i < path->count; i++) {
        gs_point a = path->points[i - 1], b = path->points[i];
        cost += oracle_segment_cost(walker, (gs_vec2){(double)a.x / GS_ONE, (double)a.y / GS_ONE},
                                    (gs_vec2){(double)b.x / GS_ONE, (double)b.y / GS_ONE});
    }
    return cost;
}

static void check_paths(gs_search *search, const flow_scene *scene, const cost_walker *walker,
                        gs_path_query query, double cheapest) {
    for (query.mode = GS_PATH_ANY_ANGLE; query.mode <= GS_PATH_GRID; query.mode++) {
        gs_path path = checked_path(search, scene->map, NULL, &query);
        if (isinf(cheapest))
            continue;
        REQUIRE(path.status == GS_PATH_DIRECT || path.status == GS_PATH_FOUND, "no way");
        double summed = oracle_path_cost(walker, &path);
        REQUIRE(costs_agree(path.cost, summed, 1e-9), "cost %f, legs %f", path.cost, summed);
        REQUIRE(path.cost <= cheapest * (1 + PRICE_ERROR), "%f, not %f", path.cost, cheapest);
        REQUIRE(query.mode != GS_PATH_GRID || path.cost >= cheapest * (1 - 1e-9), "too cheap");
    }
}

START_TEST(a_grid_path_is_the_cheapest_and_smoothing_is_no_dearer) {
    gs_search *search;
    gs_search_create(NULL, &search);
    for (uint64_t seed = 0; seed < scene_count(120); seed++) {
        rng r = {seed + 1000};
        flow_scene scene;
        flow_scene_open(&scene, &r, seed % 8 ? 40 : 100);
        cost_walker walker = choose_walker(&scene, &r);
        gs_tile goal = random_place(&r, &scene.g);
        double *expected = costs_to(&walker, goal);
        for (int unit = 0; unit < 12; unit++) {
            gs_tile place = random_place(&r, &scene.g);
            gs_path_query query = {.from = place_point(&walker, place),
                                   .to = place_point(&walker, goal),
                                   .body = scene.query.body,
                                   .filter.corners = (gs_corners)(unit % 3)};
            check_paths(search, &scene, &walker, query,
                        expected[place.y * scene.g.def.width + place.x]);
        }
        free(expected);
        flow_scene_close(&scene);
    }
    gs_search_destroy(search);
}
END_TEST

/* The oracle prices detours by way of random points, none of which may beat a line that was found
 * direct without a search. */
START_TEST(no_detour_beats_a_line_that_needs_no_search) {
    int direct = 0;
    for (uint64_t seed = 0; seed < scene_count(300); seed++) {
        rng r = {seed + 2000};
        flow_scene scene;
        flow_scene_open(&scene, &r, 20);
        cost_walker walker = {{&scene.g, 0, 1, 1, false}, scene.costs};
        gs_point ends[2], points[3];
        for (int i = 0; i < 3; i += 2)
            points[i] = awkward_point(&r, &scene.g, 1);
        gs_path_query query = {.from = points[0], .to = points[2]};
        gs_path path, detour = {.points = points, .count = 3};
        REQUIRE(gs_path_settle(scene.map, NULL, &query, ends, &path) == GS_OK, "it failed");
        direct += path.status == GS_PATH_DIRECT;
        for (int i = 0; i < 100 && path.status == GS_PATH_DIRECT; i++) {
            points[1] = awkward_point(&r, &scene.g, 1);
            if (gs_sweep(scene.map, points[0], points[1], NULL, NULL) == GS_CLEAR &&
                gs_sweep(scene.map, points[1], points[2], NULL, NULL) == GS_CLEAR)
                REQUIRE(path.cost <= oracle_path_cost(&walker, &detour) * (1 + 1e-9), "seed %d",
                        (int)seed);
        }
        flow_scene_close(&scene);
    }
    ck_assert_int_gt(direct, 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, costs_are_those_of_dijkstra);
    tcase_add_test(tests, every_processor_path_gives_the_same_bytes_and_work);
    tcase_add_test(tests, units_pay_what_a_grid_path_does_and_arrive);
    tcase_add_test(tests, a_grid_path_is_the_cheapest_and_smoothing_is_no_dearer);
    tcase_add_test(tests, no_detour_beats_a_line_that_needs_no_search);
}
