/* What holds for every path, on seeded small maps with awkward ends; and its meter. */
#include <math.h>

#include "oracle/body_oracle.h"
#include "support/counting_allocator.h"
#include "support/literals.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    ORDERS = 40
};

static gs_search *search;

static void create_search(void) {
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
}

static void destroy_search(void) {
    gs_search_destroy(search);
}

/* Returns whether the order was one that the promise is about. */
typedef bool promise(rng *r, const gs_map *map, const gs_regions *regions, gs_path_query query);

static void check_everywhere(promise *check, gs_shape shape) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1}, {64, 32}, {0.1, 0.3}};
    int checked = 0, maps = is_sampling() ? 30 : 300;
    for (int seed = 0; seed < maps; seed++) {
        rng r = {(uint64_t)seed * 3 + shape};
        grid g = grid_random(&r, rng_between(&r, 1, 12), rng_between(&r, 1, 12),
                             0.4 * pow(rng_unit(&r), 2), rng_between(&r, 0, 2));
        g.def.tile_size = sizes[rng_between(&r, 0, 3)];
        g.def.outside_open = rng_chance(&r, 0.5);
        const gs_map *map = grid_to_map(&g);
        gs_path_query query = {.filter.corners = (gs_corners)rng_between(&r, 0, 2)};
        if (shape != GS_SHAPE_POINT)
            query.body = awkward_body(&r, &g, shape, 3);
        const gs_regions *regions;
        REQUIRE(gs_regions_build(map, &query, NULL, &regions) == GS_OK, "no regions");
        for (int order = 0; order < ORDERS; order++) {
            query.from = awkward_point(&r, &g, 1);
            query.to = awkward_point(&r, &g, 1);
            checked += check(&r, map, regions, query);
        }
        gs_regions_release(regions);
        gs_map_release(map);
        grid_free(&g);
    }
    ck_assert_int_gt(checked, maps);
}

static bool nearest_gains(rng *r, const gs_map *map, const gs_regions *regions,
                          gs_path_query query) {
    query.nearest = true;
    query.mode = (gs_path_mode)rng_between(r, 0, GS_PATH_GRID);
    query.max_nodes = (uint32_t)rng_between(r, 0, 1);
    gs_path path = checked_path(search, map, regions, &query);
    if (path.pushed_out || (path.status != GS_PATH_PARTIAL && path.status != GS_PATH_BUDGET))
        return false;
    double before = world_distance(map, query.from, query.to);
    double after = world_distance(map, path.points[path.count - 1], query.to);
    REQUIRE(after <= before * (1 + 1e-12), "went from %f to %f away", before, after);
    return true;
}

START_TEST(nearest_never_ends_further_than_it_starts) {
    check_everywhere(nearest_gains, (gs_shape)_i);
}
END_TEST

static bool stays_direct(rng *r, const gs_map *map, const gs_regions *regions,
                         gs_path_query query) {
    if (gs_body_sweep(map, &query.body, query.from, query.to, &query.filter, NULL) != GS_CLEAR)
        return false;
    for (int i = 0; i < 8; i++) {
        query.goal_range = rng_unit(r) * world_distance(map, query.from, query.to);
        gs_path path = checked_path(search, map, regions, &query);
        REQUIRE(path.status == GS_PATH_DIRECT, "a range made it %d", path.status);
    }
    return true;
}

START_TEST(a_range_loses_no_direct_path) {
    check_everywhere(stays_direct, (gs_shape)_i);
}
END_TEST

static bool modes_agree(rng *r, const gs_map *map, const gs_regions *regions, gs_path_query query) {
    if (query.filter.corners == GS_CORNERS_SQUEEZE && query.body.shape == GS_SHAPE_POINT)
        return false;
    if (rng_chance(r, 0.3))
        query.goal_range = 2 * rng_unit(r) * gs_map_describe(map)->tile_size.x;
    bool reachable;
    REQUIRE(gs_reachable(map, regions, &query, NULL, &reachable, NULL) == GS_OK, "no answer");
    query.mode = GS_PATH_GRID;
    gs_path path = checked_path(search, map, regions, &query);
    REQUIRE(path.status == (reachable ? GS_PATH_FOUND : GS_PATH_UNREACHABLE),
            "reachable is %d, and grid mode %d", reachable, path.status);
    return true;
}

START_TEST(reachable_agrees_with_grid_mode) {
    check_everywhere(modes_agree, (gs_shape)_i);
}
END_TEST

static const gs_goal far_goals[] = {{GS_GOAL_RECT, .rect = {190, 190, 3, 3}},
                                    {.point = AT(195.5, 185.5)}};

static const gs_path_query metered[] = {
    {.to = AT(199, 199)},
    {.to = AT(199, 199), .body = CIRCLE(0.6)},
    {.to = AT(199, 199), .body = CIRCLE(1.6)},
    {.to = AT(300, 300), .nearest = true},
    {.goals = &(const gs_goals){far_goals, 2, 6, .in_sight = true}},
};

START_TEST(a_meter_stops_a_path_at_any_time) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    grid g = grid_random(&(rng){1}, 200, 200, 0.01, 0);
    grid_fill(&g, (gs_rect){0, 0, 9, 9}, 0);
    grid_fill(&g, (gs_rect){191, 191, 9, 9}, 0);
    const gs_map *map;
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, NULL, &counter.allocator, &map), GS_OK);
    gs_meter meter = {.ask_at = UINT64_MAX};
    gs_path_query query = metered[_i];
    query.from = (gs_point)AT(2, 2);
    query.filter.meter = &meter;
    const gs_regions *regions = NULL, *stopped = NULL;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    uint64_t building = meter.work;
    gs_path path;
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    uint64_t searching = meter.work - building;
    ck_assert(building > 10000 && searching > 100);

    size_t bytes = counter.bytes;
    for (uint64_t part = 0; part < 50; part++) {
        meter = (gs_meter){.ask_at = building * part / 50};
        ck_assert_int_eq(gs_regions_build(map, &query, NULL, &stopped), GS_ERROR_STOPPED);
        ck_assert(!stopped && counter.bytes == bytes && meter.work < meter.ask_at + 100000);
        meter = (gs_meter){.ask_at = searching * part / 50};
        ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_ERROR_STOPPED);
        ck_assert_uint_lt(meter.work, meter.ask_at + 100000);
    }
    meter = (gs_meter){.ask_at = searching};
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    ck_assert_uint_eq(meter.work, searching);

    size_t told = gs_regions_bytes(regions);
    gs_regions_release(regions);
    ck_assert_double_eq_tol((double)told / (double)(bytes - counter.bytes), 1, 0.05);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(bad_goals_are_refused) {
    grid g = grid_new(4, 4);
    const gs_map *map = grid_to_map(&g);
    static const gs_goal list[] = {
        {.point = AT(1, 1)},        {.kind = GS_GOAL_OBSTACLE, .obstacle = "none"},
        {.kind = GS_GOAL_OBSTACLE}, {GS_GOAL_RECT, .rect = {3, 3, 2, 1}},
        {.point = {INT32_MAX, 0}},  {.kind = (gs_goal_kind)3}};
    const struct {
        gs_goals goals;
        gs_status status;
    } bad[] = {{{.count = 1}, GS_ERROR_ARGUMENT},
               {{.list = list}, GS_ERROR_SIZE},
               {{list, .count = GS_MAX_GOALS + 1}, GS_ERROR_SIZE},
               {{list, 1, .range = NAN}, GS_ERROR_SIZE},
               {{list, 1, .in_sight = true, .sight_layer = 2}, GS_ERROR_LAYER},
               {{list, .count = 2}, GS_ERROR_NAME},
               {{list + 2, .count = 1}, GS_ERROR_NAME},
               {{list + 3, .count = 1}, GS_ERROR_OFF_MAP},
               {{list + 4, .count = 1}, GS_ERROR_COORDINATE},
               {{list + 5, .count = 1}, GS_ERROR_ARGUMENT}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        gs_path_query query = {.goals = &bad[i].goals};
        gs_path path;
        bool reachable;
        ck_assert_int_eq(gs_path_find(search, map, NULL, &query, &path), bad[i].status);
        ck_assert_int_eq(gs_reachable(map, NULL, &query, NULL, &reachable, NULL), bad[i].status);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, create_search, destroy_search);
    tcase_add_loop_test(tests, nearest_never_ends_further_than_it_starts, 0, GS_SHAPE_CIRCLE + 1);
    tcase_add_loop_test(tests, a_range_loses_no_direct_path, 0, GS_SHAPE_CIRCLE + 1);
    tcase_add_loop_test(tests, reachable_agrees_with_grid_mode, 0, GS_SHAPE_CIRCLE + 1);
    tcase_add_loop_test(tests, a_meter_stops_a_path_at_any_time, 0,
                        sizeof metered / sizeof *metered);
    tcase_add_test(tests, bad_goals_are_refused);
}
