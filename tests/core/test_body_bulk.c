/* Polylines, the obstacles under a body and moves in bulk, against the calls that they repeat. */
#include <gridsweep/gridsweep.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "oracle/body_oracle.h"
#include "support/literals.h"
#include "support/testing.h"

static gs_body any_body(rng *r, const grid *g, double largest) {
    gs_shape shape = (gs_shape)rng_between(r, GS_SHAPE_POINT, GS_SHAPE_CIRCLE);
    return shape == GS_SHAPE_POINT ? (gs_body){0} : awkward_body(r, g, shape, largest);
}

START_TEST(a_polyline_names_its_first_blocked_leg) {
    rng r = {15};
    grid g = grid_random(&r, 12, 12, 0.04, 0);
    const gs_map *map = grid_to_map(&g);
    int later_legs = 0;
    for (int round = 0; round < 2000; round++) {
        gs_body body = any_body(&r, &g, 1);
        gs_point points[4];
        for (int i = 0; i < 4; i++)
            points[i] = awkward_point(&r, &g, 0);
        size_t first = 0, leg = SIZE_MAX;
        gs_hit hit, expected = {0};
        while (first < 3 && gs_body_sweep(map, &body, points[first], points[first + 1], NULL,
                                          &expected) == GS_CLEAR)
            first++;
        gs_verdict verdict = gs_body_sweep_polyline(map, &body, points, 4, NULL, &leg, &hit);
        REQUIRE(verdict == (first < 3 ? GS_BLOCKED : GS_CLEAR), "round %d: verdict", round);
        REQUIRE(first == 3 || (leg == first && hit.t == expected.t && hit.side == expected.side),
                "round %d: leg", round);
        later_legs += first == 1 || first == 2;
    }
    ck_assert_int_gt(later_legs, 100);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(a_polyline_has_two_ends_and_only_valid_points) {
    grid g = grid_drawn("#.#.#");
    const gs_map *map = grid_to_map(&g);
    gs_point points[] = {AT(0.5, 0.5), AT(1.5, 0.5), AT(2.5, 0.5), AT(4.5, 0.5), {INT32_MAX, 0}};
    gs_filter ends = {.ignore_start = true, .ignore_end = true};
    size_t leg;
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points, 3, &ends, NULL, NULL), GS_CLEAR);
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points, 4, &ends, &leg, NULL), GS_BLOCKED);
    ck_assert_uint_eq(leg, 1);
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points, 1, NULL, NULL, NULL), GS_BLOCKED);
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points + 1, 1, NULL, NULL, NULL), GS_CLEAR);
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points, 0, NULL, NULL, NULL), GS_INVALID);
    ck_assert_int_eq(gs_body_sweep_polyline(map, NULL, points, 5, NULL, NULL, NULL), GS_INVALID);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

enum {
    OBSTACLES = 40
};

static bool overlaps_rect(const gs_body *body, gs_point at, gs_rect rect) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++)
            if (oracle_body_entry(body, at, at, (gs_tile){x, y}) < 0)
                return true;
    return false;
}

START_TEST(lists_each_obstacle_under_a_body_once_and_in_order) {
    rng r = {16};
    grid g = grid_new(80, 80);
    char ids[OBSTACLES][8];
    gs_edit edits[OBSTACLES];
    for (int i = 0; i < OBSTACLES; i++) { /* round the corner of four pages, the last id first */
        snprintf(ids[i], sizeof ids[i], "o%02d", OBSTACLES - i);
        edits[i] = (gs_edit){.op = GS_EDIT_PLACE,
                             .id = ids[i],
                             .sets_blocks = true,
                             .blocks = i % 5 ? 3 : 2,
                             .rect = {rng_between(&r, 52, 70), rng_between(&r, 52, 70),
                                      rng_between(&r, 1, 6), rng_between(&r, 1, 6)}};
    }
    const gs_map *plain = grid_to_map(&g), *map;
    ck_assert_int_eq(gs_map_edit(plain, edits, OBSTACLES, &map, NULL), GS_OK);
    gs_filter filter = {.ignore = &edits[1].id, .ignore_count = 1};
    size_t total = 0;
    for (int round = 0; round < 300; round++) {
        gs_body body = awkward_body(&r, &g, round % 2 ? GS_SHAPE_BOX : GS_SHAPE_CIRCLE, 8);
        gs_point at = point_at(rng_between(&r, 200, 300) / 4.0, rng_between(&r, 200, 300) / 4.0);
        const gs_obstacle *found[OBSTACLES];
        size_t count, counted, expected = 0;
        gs_overlap_obstacles(map, &body, at, &filter, found, OBSTACLES, &count);
        for (int i = OBSTACLES; i-- > 0;)
            if (i != 1 && edits[i].blocks & 1 && overlaps_rect(&body, at, edits[i].rect))
                REQUIRE(expected < count && !strcmp(found[expected++]->id, ids[i]),
                        "round %d lacks %s", round, ids[i]);
        gs_overlap_obstacles(map, &body, at, &filter, NULL, 0, &counted);
        REQUIRE(count == expected && counted == count, "round %d has too many", round);
        total += count;
    }
    ck_assert_uint_gt(total, 300);
    gs_map_release(map);
    gs_map_release(plain);
    grid_free(&g);
}
END_TEST

enum {
    MOVES = 1500
};

START_TEST(moves_answer_as_move_does) {
    rng r = {(uint64_t)_i + 19};
    grid g = grid_random(&r, 70, 20, 0.1, 3);
    const gs_map *map = grid_to_map(&g);
    static gs_point from[MOVES], to[MOVES];
    static gs_body bodies[MOVES];
    static double limits[MOVES];
    static gs_move_end ends[MOVES];
    for (size_t i = 0; i < MOVES; i++) {
        from[i] = awkward_point(&r, &g, 1);
        to[i] = awkward_point(&r, &g, 1);
        bodies[i] = any_body(&r, &g, 3);
        limits[i] = rng_between(&r, 0, 8) / 4.0;
    }
    gs_motions motions = {MOVES,           from,     to,  bodies, _i == 1, limits,
                          (gs_response)_i, 0.1 * _i, NULL};
    gs_filter filter = {.ignore_start = _i == 2};
    size_t failed;
    ck_assert_int_eq(gs_moves(map, &motions, &filter, ends, &failed), GS_OK);
    for (size_t i = 0; i < MOVES; i++) {
        gs_motion motion = {from[i], to[i], motions.response, motions.skin, limits[i], {0}};
        gs_moved moved;
        gs_move(map, &bodies[motions.shares_body ? 0 : i], &motion, &filter, &moved);
        REQUIRE(ends[i].position.x == moved.position.x && ends[i].position.y == moved.position.y &&
                    ends[i].contact_count == moved.contact_count &&
                    ends[i].pushed_out == moved.pushed_out && ends[i].stuck == moved.stuck,
                "move %zu differs", i);
    }

    gs_meter meter = {.ask_at = 5000};
    ck_assert_int_eq(gs_moves(map, &motions, &(gs_filter){.meter = &meter}, ends, &failed),
                     GS_ERROR_STOPPED);
    ck_assert(failed == MOVES && meter.work < 10000);
    limits[7] = NAN;
    ck_assert_int_eq(gs_moves(map, &motions, NULL, ends, &failed), GS_ERROR_SIZE);
    ck_assert_uint_eq(failed, 7);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_polyline_names_its_first_blocked_leg);
    tcase_add_test(tests, a_polyline_has_two_ends_and_only_valid_points);
    tcase_add_test(tests, lists_each_obstacle_under_a_body_once_and_in_order);
    tcase_add_loop_test(tests, moves_answer_as_move_does, GS_RESPONSE_SLIDE,
                        GS_RESPONSE_BOUNCE + 1);
}
