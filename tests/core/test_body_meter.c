/* Every query on bodies counts its work, and stops soon after it is told to. */
#include <gridsweep/gridsweep.h>

#include <math.h>

#include "support/grid.h"
#include "support/literals.h"
#include "support/testing.h"

enum {
    SIDE = 200,
    MOST_WORK_AFTER_A_STOP = 20000
};

/* A pillar every 4 tiles. */
static const gs_map *pillars(void) {
    grid g = grid_new(SIDE, SIDE);
    for (int32_t y = 0; y < SIDE; y += 4)
        for (int32_t x = 0; x < SIDE; x += 4)
            grid_fill(&g, (gs_rect){x, y, 1, 1}, 1);
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    return map;
}

static bool take_hit(void *context, const gs_hit *hit) {
    (void)context, (void)hit;
    return true;
}

static bool take_tile(void *context, gs_tile tile) {
    (void)context, (void)tile;
    return true;
}

/* Each returns whether the query ran to its end. */
static bool sweep(const gs_map *map, const gs_filter *filter) {
    gs_hit hit;
    return gs_body_sweep(map, &(gs_body)CIRCLE(1.5), point_at(2.5, 2.5), point_at(SIDE, 2.5),
                         filter, &hit) != GS_INVALID;
}

static bool sweep_all(const gs_map *map, const gs_filter *filter) {
    return gs_body_sweep_all(map, &(gs_body)BOX(90, 90), point_at(50, 50), point_at(150, 140),
                             filter, take_hit, NULL) != GS_INVALID;
}

static bool overlap(const gs_map *map, const gs_filter *filter) {
    return gs_overlap(map, &(gs_body)CIRCLE(90), point_at(100, 100), filter, take_tile, NULL) !=
           GS_INVALID;
}

static bool nearest_free(const gs_map *map, const gs_filter *filter) {
    gs_spot spot;
    return gs_nearest_free(map, &(gs_body)BOX(4, 4), point_at(100, 100), INFINITY, filter, &spot) !=
           GS_ERROR_STOPPED;
}

static bool move_from_a_wall(const gs_map *map, const gs_filter *filter) {
    gs_motion motion = {.from = AT(100, 100), .to = AT(101, 100)};
    gs_moved moved;
    return gs_move(map, &(gs_body)CIRCLE(2.1214), &motion, filter, &moved) != GS_ERROR_STOPPED;
}

static bool bounce(const gs_map *map, const gs_filter *filter) {
    gs_motion motion = {.from = AT(2.5, 2.5), .to = AT(900, 700), .response = GS_RESPONSE_BOUNCE};
    gs_moved moved;
    return gs_move(map, &(gs_body)CIRCLE(1), &motion, filter, &moved) != GS_ERROR_STOPPED;
}

static bool near(const gs_map *map, const gs_filter *filter) {
    static gs_near_tile tiles[2000];
    size_t count;
    return gs_near(map, point_at(100, 100), 100, filter, tiles, 2000, &count) != GS_ERROR_STOPPED;
}

static bool ground(const gs_map *map, const gs_filter *filter) {
    gs_foot foot = {.to = AT(SIDE, 170), .meter = filter->meter};
    gs_footing footing;
    return gs_ground(map, &foot, NULL, NULL, &footing) != GS_ERROR_STOPPED;
}

static bool (*const queries[])(const gs_map *, const gs_filter *) = {
    sweep, sweep_all, overlap, nearest_free, move_from_a_wall, bounce, near, ground};

START_TEST(stops_wherever_the_meter_runs_out) {
    const gs_map *map = pillars();
    gs_meter whole = {.ask_at = UINT64_MAX};
    ck_assert(queries[_i](map, &(gs_filter){.meter = &whole}));
    ck_assert_uint_gt(whole.work, 500);
    for (uint64_t limit = 0; limit < whole.work; limit += 1 + limit) {
        gs_meter meter = {.ask_at = limit};
        ck_assert(!queries[_i](map, &(gs_filter){.meter = &meter}));
        ck_assert_uint_le(meter.work, limit + MOST_WORK_AFTER_A_STOP);
    }
    gs_meter exact = {.ask_at = whole.work};
    ck_assert(queries[_i](map, &(gs_filter){.meter = &exact}));
    gs_map_release(map);
}
END_TEST

/* Between four pillars a circle of radius 2.12132 just fits. */
START_TEST(a_circle_that_all_but_fits_costs_little_and_one_that_just_does_is_found) {
    const gs_map *map = pillars();
    gs_meter meter = {.ask_at = (uint64_t)4000 * (SIDE / 4) * (SIDE / 4)};
    gs_spot spot;
    ck_assert_int_eq(gs_nearest_free(map, &(gs_body)CIRCLE(2.1214), point_at(100, 100), INFINITY,
                                     &(gs_filter){.meter = &meter}, &spot),
                     GS_OK);
    ck_assert(!spot.found);
    gs_map_release(map);

    /* The one hole that is large enough lies far off, behind many that are too small. */
    rng r = {14};
    for (int round = 0; round < 8; round++) {
        grid g = grid_new(41, 41);
        gs_tile hole = {4 * rng_between(&r, 5, 9), 4 * rng_between(&r, 5, 9)};
        for (int32_t y = 0; y < 41; y += 4)
            for (int32_t x = 0; x < 41; x += 4)
                grid_fill(
                    &g,
                    (gs_rect){x, y, x == hole.x || x == 40 ? 1 : 2, y == hole.y || y == 40 ? 1 : 2},
                    1);
        map = grid_to_map(&g);
        gs_nearest_free(map, &(gs_body)CIRCLE(1.5 * M_SQRT2), awkward_point(&r, &g, 0), INFINITY,
                        NULL, &spot);
        ck_assert(spot.found);
        ck_assert_double_eq_tol(gs_map_world(map, spot.point).x, hole.x + 2.5, 1e-4);
        ck_assert_double_eq_tol(gs_map_world(map, spot.point).y, hole.y + 2.5, 1e-4);
        gs_map_release(map);
        grid_free(&g);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_circle_that_all_but_fits_costs_little_and_one_that_just_does_is_found);
    tcase_add_loop_test(tests, stops_wherever_the_meter_runs_out, 0,
                        sizeof queries / sizeof *queries);
}
