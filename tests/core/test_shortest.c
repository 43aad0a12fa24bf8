/* GS_PATH_SHORTEST with the other options of a path, and at its limits. */
#include <gridsweep/edit.h>
#include <gridsweep/goal.h>

#include <math.h>

#include "support/counting_allocator.h"
#include "support/grid.h"
#include "support/literals.h"
#include "support/path_checks.h"
#include "support/testing.h"

#define YARD "......../...#..../...#..../...#.###/.....#../.....#.."

static const gs_map *map;
static gs_search *search;

static void use_grid(grid g) {
    map = grid_to_map(&g);
    grid_free(&g);
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
}

static void use_noise(void) {
    rng r = {7};
    grid g = grid_random(&r, 200, 200, 0.15, 0);
    grid_fill(&g, (gs_rect){0, 0, 4, 4}, 0);
    grid_fill(&g, (gs_rect){196, 146, 4, 4}, 0);
    use_grid(g);
}

static void let_go(void) {
    gs_search_destroy(search);
    gs_map_release(map);
}

static gs_path_query between(double x, double y, double to_x, double to_y) {
    return (gs_path_query){
        .from = point_at(x, y), .to = point_at(to_x, to_y), .mode = GS_PATH_SHORTEST};
}

static gs_path find(gs_path_query query) {
    return checked_path(search, map, NULL, &query);
}

START_TEST(takes_the_shorter_side_either_way) {
    use_grid(grid_drawn(".#.#./...##/..#.#/...../#.#../....."));
    ck_assert_double_eq_tol(find(between(2.5, 1.5, 3.5, 5.5)).length, 4.70246, 1e-5);
    ck_assert_double_eq_tol(find(between(3.5, 5.5, 2.5, 1.5)).length, 4.70246, 1e-5);
}
END_TEST

START_TEST(goes_as_near_as_it_can_and_leaves_walls) {
    use_grid(grid_drawn(YARD));
    gs_path_query query = between(1, 2, 7, 5);
    ck_assert_int_eq(find(query).status, GS_PATH_UNREACHABLE);
    query.nearest = true;
    gs_path path = find(query);
    ck_assert_int_eq(path.status, GS_PATH_PARTIAL);
    ck_assert_double_eq_tol(path.length, hypot(2, 2) + hypot(1.5, 0.5), 1e-12);
    path = find(between(3.25, 2, 6, 2));
    ck_assert(path.pushed_out);
    ck_assert_double_eq_tol(path.length, 2 + hypot(2, 1), 1e-12);
}
END_TEST

/* The range reaches through the wall, and the nearest place in it is where it meets the wall. */
START_TEST(ends_where_a_range_meets_a_wall) {
    use_grid(grid_drawn("....#../....#../....#../....#../....#../....#.."));
    gs_path_query query = between(3.5, 0, 5.5, 4);
    query.goal_range = 2.5;
    ck_assert_int_eq(find(query).status, GS_PATH_FOUND);
    ck_assert_double_eq_tol(find(query).length, hypot(0.5, 2), 1e-4);
}
END_TEST

START_TEST(passes_what_it_ignores) {
    use_grid(grid_drawn(YARD));
    const gs_map *plain = map;
    gs_edit place = {.op = GS_EDIT_PLACE, .id = "gate", .rect = {3, 0, 1, 1}};
    ck_assert_int_eq(gs_map_edit(plain, &place, 1, &map, NULL), GS_OK);
    gs_map_release(plain);
    gs_path_query query = between(1, 2, 6, 2);
    ck_assert_double_eq_tol(find(query).length, 2 * hypot(2, 2) + 1, 1e-12);
    query.filter.ignore = &place.id;
    query.filter.ignore_count = 1;
    ck_assert_double_eq_tol(find(query).length, 2 * hypot(2, 1) + 1, 1e-12);
}
END_TEST

START_TEST(refuses_circles_and_goals_in_sight) {
    use_grid(grid_drawn(YARD));
    gs_path path;
    gs_path_query query = between(1, 2, 1, 3);
    query.goals = &(gs_goals){.list = &(gs_goal){.point = query.to}, .count = 1, .in_sight = true};
    ck_assert_int_eq(gs_path_find(search, map, NULL, &query, &path), GS_ERROR_ARGUMENT);
    query.goals = NULL;
    query.body = (gs_body)CIRCLE(0.25);
    ck_assert_int_eq(gs_path_find(search, map, NULL, &query, &path), GS_ERROR_ARGUMENT);
}
END_TEST

/* A body wider than two words hangs over the edge, and the start is as far off as can be. */
START_TEST(goes_round_an_open_edge) {
    grid g = grid_new(400, 400);
    g.def.outside_open = true;
    grid_fill(&g, (gs_rect){200, 0, 1, 260}, 1);
    use_grid(g);
    gs_path_query query = between(100, 70, 301, 70);
    query.body = (gs_body)BOX(131, 131);
    ck_assert_double_eq_tol(find(query).length, 2 * hypot(34.5, 135.5) + 132, 1e-9);
    ck_assert_double_eq_tol(find(between(-32767, 32767, 202, 250)).length,
                            hypot(32968, 32507) + hypot(1, 10), 1e-9);
}
END_TEST

START_TEST(a_budget_leaves_a_legal_start_of_a_way) {
    use_noise();
    gs_path_query query = between(1, 1, 198, 148);
    gs_path whole = find(query);
    ck_assert_int_eq(whole.status, GS_PATH_FOUND);
    query.max_nodes = whole.expanded;
    ck_assert_int_eq(find(query).status, GS_PATH_FOUND);
    query.max_nodes = whole.expanded / 2;
    gs_path part = find(query);
    ck_assert_int_eq(part.status, GS_PATH_BUDGET);
    ck_assert_uint_eq(part.expanded, query.max_nodes);
    ck_assert_double_gt(part.length, 20);
    query.max_nodes = 0;
    query.max_work = whole.work / 3;
    part = find(query);
    ck_assert_int_eq(part.status, GS_PATH_BUDGET);
    ck_assert_uint_lt(part.expanded, whole.expanded / 2);
}
END_TEST

/* A list of goals is always searched from the start. */
static gs_path find_forwards(gs_path_query query) {
    const gs_goal twice[] = {{.point = query.to}, {.point = query.to}};
    const gs_goals goals = {.list = twice, .count = 2};
    query.goals = &goals;
    return find(query);
}

START_TEST(a_search_from_the_goal_finds_as_short_a_way) {
    rng r = {(uint64_t)_i};
    grid g = grid_random(&r, 70, 70, _i == 3 ? 0.04 : 0.25, 4);
    g.def.outside_open = _i == 0;
    map = grid_to_map(&g);
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
    int from_the_goal = 0;
    for (int i = 0; i < 60; i++) {
        gs_path_query query = {.from = awkward_point(&r, &g, 0), .mode = GS_PATH_SHORTEST};
        query.to = awkward_point(&r, &g, 0);
        query.filter.corners = (gs_corners)(_i % 3);
        if (_i == 3)
            ck_assert_int_eq(gs_body_box(map, (gs_vec2){1.5, 1}, &query.body), GS_OK);
        gs_path forwards = find_forwards(query), either = find(query);
        bool is_strict = query.filter.corners == GS_CORNERS_STRICT;
        ck_assert_int_eq(either.status, forwards.status);
        ck_assert_double_eq_tol(either.length, forwards.length, is_strict ? 1e-4 : 1e-9);
        from_the_goal += either.expanded != forwards.expanded;
    }
    ck_assert_int_gt(from_the_goal, 3);
    grid_free(&g);
}
END_TEST

START_TEST(a_search_from_the_goal_that_is_cut_short_still_sets_out) {
    rng r = {7};
    grid g = grid_random(&r, 200, 200, 0.15, 0);
    grid_fill(&g, (gs_rect){0, 98, 4, 4}, 0);
    grid_fill(&g, (gs_rect){180, 90, 20, 20}, 0);
    grid_fill(&g, (gs_rect){185, 60, 1, 80}, 1);
    use_grid(g);
    gs_path_query query = between(1, 100, 187, 100);
    gs_path whole = find(query);
    ck_assert_uint_lt(whole.expanded, find_forwards(query).expanded);
    query.max_nodes = whole.expanded;
    ck_assert_int_eq(find(query).status, GS_PATH_FOUND);
    query.max_nodes = 100;
    gs_path part = find(query);
    ck_assert_int_eq(part.status, GS_PATH_BUDGET);
    ck_assert_uint_eq(part.expanded, query.max_nodes);
    ck_assert_double_gt(part.length, 20);
    query.max_nodes = 0;
    query.max_work = whole.work / 3;
    part = find(query);
    ck_assert_int_eq(part.status, GS_PATH_BUDGET);
    ck_assert_double_gt(part.length, 20);
    ck_assert_uint_lt(part.work, whole.work / 2);
}
END_TEST

START_TEST(the_meter_counts_alike_and_stops_it) {
    use_noise();
    gs_path_query query = between(1, 1, 198, 148);
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    gs_meter meter = {.ask_at = UINT64_MAX};
    query.filter.meter = &meter;
    gs_path path;
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    uint64_t whole = meter.work;
    ck_assert_uint_gt(whole, 100 * (uint64_t)path.expanded);
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    ck_assert_uint_eq(meter.work, 2 * whole);
    for (uint64_t limit = 1; limit < whole; limit += 1 + limit / 2) {
        meter = (gs_meter){.ask_at = limit};
        ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_ERROR_STOPPED);
        ck_assert_uint_lt(meter.work, limit + 25000);
    }
    gs_regions_release(regions);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    use_noise();
    gs_path_query query = between(1, 1, 198, 148);
    query.goal_range = 6;
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    gs_path expected = find(query), path;
    gs_status status = GS_ERROR_MEMORY;
    for (size_t refused = 1; status != GS_OK; refused++) {
        counting_allocator counter;
        counting_allocator_init(&counter);
        gs_search *starved;
        ck_assert_int_eq(gs_search_create(&counter.allocator, &starved), GS_OK);
        counter.countdown = refused;
        status = gs_path_find(starved, map, regions, &query, &path);
        ck_assert(status == GS_OK ? paths_are_equal(&path, &expected) : status == GS_ERROR_MEMORY);
        ck_assert(counter.refused == (status != GS_OK));
        gs_search_destroy(starved);
        ck_assert_uint_eq(counter.bytes, 0);
    }
    gs_regions_release(regions);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, let_go);
    tcase_add_test(tests, takes_the_shorter_side_either_way);
    tcase_add_test(tests, goes_as_near_as_it_can_and_leaves_walls);
    tcase_add_test(tests, ends_where_a_range_meets_a_wall);
    tcase_add_test(tests, passes_what_it_ignores);
    tcase_add_test(tests, refuses_circles_and_goals_in_sight);
    tcase_add_test(tests, goes_round_an_open_edge);
    tcase_add_test(tests, a_budget_leaves_a_legal_start_of_a_way);
    tcase_add_loop_test(tests, a_search_from_the_goal_finds_as_short_a_way, 0, 4);
    tcase_add_test(tests, a_search_from_the_goal_that_is_cut_short_still_sets_out);
    tcase_add_test(tests, the_meter_counts_alike_and_stops_it);
    tcase_add_test(tests, any_allocation_may_fail);
}
