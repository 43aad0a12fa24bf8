/* What jump point search passes by unseen, against Dijkstra's algorithm: notches in ragged walls,
 * and whole pages. */
#include <math.h>
#include <stdlib.h>

#include "oracle/path_oracle.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    SIDE = 200,
    PAGE = 64,
    GOALS = 150
};

/* Each wall is the trail of a brush that wanders. */
static void draw_ragged_walls(rng *r, grid *g) {
    for (int walls = rng_between(r, 5, 40); walls > 0; walls--) {
        gs_tile at = {rng_between(r, 0, SIDE), rng_between(r, 0, SIDE)};
        gs_tile drift = {rng_between(r, -2, 2), rng_between(r, -2, 2)};
        for (int dabs = 0; dabs < 60; dabs++) {
            at.x = (at.x + SIDE + drift.x + rng_between(r, -2, 2)) % (SIDE - 4);
            at.y = (at.y + SIDE + drift.y + rng_between(r, -2, 2)) % (SIDE - 4);
            int32_t width = rng_between(r, 1, 4), height = rng_between(r, 1, 4);
            grid_fill(g, (gs_rect){at.x, at.y, width, height}, 1);
        }
    }
}

static int32_t near_page_edge(rng *r) {
    int32_t edge = PAGE * rng_between(r, 1, 2);
    return edge + rng_between(r, -2, 2);
}

/* Each wall has a corner at or near the corner of a page. */
static void draw_walls_at_pages(rng *r, grid *g) {
    for (int walls = rng_between(r, 1, 4); walls > 0; walls--) {
        gs_rect wall;
        wall.width = rng_between(r, 1, 60);
        wall.height = rng_between(r, 1, 60);
        wall.x = near_page_edge(r);
        wall.y = near_page_edge(r);
        wall.x -= rng_chance(r, 0.5) ? wall.width : 0;
        wall.y -= rng_chance(r, 0.5) ? wall.height : 0;
        grid_fill(g, wall, 1);
    }
}

/* Every other one is beside a wall, and so may be in a notch. */
static gs_tile random_place(rng *r, const oracle_walker *walker) {
    bool wants_wall = rng_chance(r, 0.5);
    for (;;) {
        gs_tile place, beside;
        place.x = rng_between(r, 0, SIDE - 1);
        place.y = rng_between(r, 0, SIDE - 1);
        beside.x = place.x + rng_between(r, -1, 1);
        beside.y = place.y + rng_between(r, -1, 1);
        if (oracle_stands(walker, place) && !(wants_wall && oracle_stands(walker, beside)))
            return place;
    }
}

static gs_point point_of(const oracle_walker *walker, gs_tile place) {
    return point_at(place.x + walker->width / 2.0, place.y + walker->height / 2.0);
}

static void check_map(void (*draw)(rng *, grid *), uint64_t seed, bool squeezes) {
    rng r = {seed};
    grid g = grid_new(SIDE, SIDE);
    draw(&r, &g);
    const gs_map *map = grid_to_map(&g);
    oracle_walker walker = {&g, 0, 1 + squeezes, 1 + squeezes, squeezes};
    gs_path_query query = {.mode = GS_PATH_GRID};
    if (squeezes)
        ck_assert_int_eq(gs_body_circle(map, 0.6, &query.body), GS_OK);
    const gs_regions *regions;
    gs_search *search;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);

    gs_tile home = random_place(&r, &walker);
    double *distances = oracle_distances(&walker, home);
    for (int i = 0; i < GOALS; i++) {
        gs_tile other = random_place(&r, &walker);
        double distance = distances[other.y * SIDE + other.x];
        if (isinf(distance))
            continue;
        query.from = point_of(&walker, i % 2 ? home : other);
        query.to = point_of(&walker, i % 2 ? other : home);
        gs_path path = checked_path(search, map, regions, &query);
        REQUIRE(path.status == GS_PATH_FOUND && fabs(path.length - distance) < 1e-6,
                "seed %d, goal %d: %f, not %f", (int)seed, i, path.length, distance);
    }
    free(distances);
    gs_search_destroy(search);
    gs_regions_release(regions);
    gs_map_release(map);
    grid_free(&g);
}

START_TEST(paths_among_ragged_walls_are_shortest) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 2 : 12); seed++)
        check_map(draw_ragged_walls, seed, _i);
}
END_TEST

START_TEST(paths_round_the_corners_of_pages_are_shortest) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 2 : 24); seed++)
        check_map(draw_walls_at_pages, seed, _i);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, paths_among_ragged_walls_are_shortest, 0, 2);
    tcase_add_loop_test(tests, paths_round_the_corners_of_pages_are_shortest, 0, 2);
}
