/* Real maps, against their published optimal lengths. These run only with MAPS. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "oracle/point_oracle.h"
#include "support/path_checks.h"
#include "support/scenarios.h"
#include "support/testing.h"

static const char *const map_names[] = {"AcrosstheCape", "Berlin_0_512",  "BigGameHunters",
                                        "TheFrozenSea",  "arena",         "brc202d",
                                        "maze512-32-7",  "random512-20-0"};

typedef struct course {
    grid g;
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    scenario_list rows;
} course;

static course course_open(const char *folder, const char *name, const char *suffix) {
    char file[128];
    course c;
    snprintf(file, sizeof file, "movingai/%s.map", name);
    c.g = grid_read_movingai(real_map_path(file));
    snprintf(file, sizeof file, "%s/%s%s.map.scen", folder, name, suffix);
    c.rows = scenarios_read(real_map_path(file));
    ck_assert_msg(c.g.tiles && c.rows.count, "cannot read %s or its map", file);
    c.map = grid_to_map(&c.g);
    ck_assert_int_eq(gs_regions_build(c.map, &(gs_path_query){0}, NULL, &c.regions), GS_OK);
    ck_assert_int_eq(gs_search_create(NULL, &c.search), GS_OK);
    return c;
}

static void course_close(course *c) {
    gs_search_destroy(c->search);
    gs_regions_release(c->regions);
    gs_map_release(c->map);
    grid_free(&c->g);
    free(c->rows.items);
}

START_TEST(every_grid_path_has_its_published_length) {
    course c = course_open("movingai", map_names[_i], "");
    for (size_t i = 0; i < c.rows.count; i += is_sampling() ? 23 : 1) {
        gs_path_query query = scenario_query(&c.rows.items[i], GS_PATH_GRID);
        gs_path path = checked_path(c.search, c.map, c.regions, &query);
        double published = c.rows.items[i].length;
        REQUIRE(path.status == GS_PATH_FOUND && fabs(path.length - published) <= 1e-5 * published,
                "%s row %zu: status %d, length %f, published %f", map_names[_i], i, path.status,
                path.length, published);
    }
    course_close(&c);
}
END_TEST

/* Rows of the any-angle scenario join the corners of tiles. */
static gs_path corner_path(const course *c, size_t row, gs_path_mode mode) {
    const scenario *s = &c->rows.items[row];
    gs_path_query query = {
        .from = point_at(s->from.x, s->from.y), .to = point_at(s->to.x, s->to.y), .mode = mode};
    gs_path path = checked_path(c->search, c->map, c->regions, &query);
    for (size_t leg = 1; leg < path.count && row % 23 == 0 && !is_sampling(); leg++)
        REQUIRE(!oracle_blocked(&c->g, path.points[leg - 1], path.points[leg], &query.filter, NULL),
                "row %zu: leg %zu is blocked", row, leg);
    return path;
}

/* The limits are the manual's figures. */
START_TEST(any_angle_paths_are_near_the_optimum) {
    course c = course_open("anyangle", "AcrosstheCape", "-all");
    double excess = 0;
    size_t too_long = 0;
    for (size_t i = 0; i < c.rows.count; i += is_sampling() ? 23 : 1) {
        double ratio = corner_path(&c, i, GS_PATH_ANY_ANGLE).length / c.rows.items[i].length;
        REQUIRE(ratio > 1 - 1e-9 && ratio < 1.0426, "row %zu is %f times the optimum", i, ratio);
        excess += ratio - 1;
        too_long += ratio > 1 + 1e-6;
    }
    ck_assert_uint_le(too_long, 357);
    ck_assert_double_le(excess / (double)c.rows.count, 0.00045);
    course_close(&c);
}
END_TEST

START_TEST(exactly_the_published_straight_rows_are_direct) {
    course c = course_open("anyangle", "AcrosstheCape", "");
    size_t direct = 0;
    for (size_t i = 0; i < c.rows.count; i++)
        direct += corner_path(&c, i, GS_PATH_ANY_ANGLE).status == GS_PATH_DIRECT;
    ck_assert_uint_eq(direct, 93);
    course_close(&c);
}
END_TEST

START_TEST(every_shortest_path_has_its_published_length) {
    course c = course_open("anyangle", "AcrosstheCape", "-all");
    ck_assert_uint_eq(c.rows.count, 2940);
    for (size_t i = 0; i < c.rows.count; i += is_sampling() ? 23 : 1) {
        double length = corner_path(&c, i, GS_PATH_SHORTEST).length;
        REQUIRE(fabs(length - c.rows.items[i].length) < 1e-8, "row %zu: %.9f, published %.9f", i,
                length, c.rows.items[i].length);
    }
    course_close(&c);
}
END_TEST

void add_tests(TCase *tests) {
    if (!real_map_path(""))
        return;
    tcase_add_loop_test(tests, every_grid_path_has_its_published_length, 0,
                        sizeof map_names / sizeof *map_names);
    tcase_add_test(tests, any_angle_paths_are_near_the_optimum);
    tcase_add_test(tests, exactly_the_published_straight_rows_are_direct);
    tcase_add_test(tests, every_shortest_path_has_its_published_length);
}
