/* Moves and body sweeps on drawn maps, with the answers worked out beforehand. */
#include <gridsweep/edit.h>
#include <gridsweep/move.h>

#include <math.h>

#include "support/grid.h"
#include "support/testing.h"

#define STEP (1.0 / GS_ONE)
#define BOX(width, height)                                                                         \
    {                                                                                              \
        GS_SHAPE_BOX, (int32_t)((width)*GS_ONE / 2), (int32_t)((height)*GS_ONE / 2), {             \
            0                                                                                      \
        }                                                                                          \
    }
#define CIRCLE(radius)                                                                             \
    {                                                                                              \
        GS_SHAPE_CIRCLE, (int32_t)((radius)*GS_ONE), (int32_t)((radius)*GS_ONE), {                 \
            0                                                                                      \
        }                                                                                          \
    }

static const gs_map *drawn(const char *rows, gs_vec2 tile_size) {
    grid g = grid_drawn(rows);
    g.def.tile_size = tile_size;
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    return map;
}

static const struct example {
    const char *name, *rows;
    gs_body body;
    gs_vec2 from, to, position;
    size_t contacts;
    double skin, max_distance;
    gs_response response;
    gs_corners corners;
    bool pushed_out;
} examples[] = {
    // clang-format off
    {"a circle over seams", "..../####", CIRCLE(0.25), {0.5, 0.75}, {3.5, 1.25}, {3.5, 0.75}, .contacts = 1},
    {"a point over seams", "..../####", {0}, {0.5, 0.5}, {3.5, 2}, {3.5, 1}, .contacts = 1},
    {"a box whose corner lands on a seam", "..../####", BOX(0.5, 0.5), {0.25, 0.25}, {2.25, 2.25},
            {2.25, 0.75}, .contacts = 1},
    {"into an inner corner", "..#/..#/###", BOX(1, 1), {0.5, 1}, {5, 5}, {1.5, 1.5}, .contacts = 2},
    {"out of an inner corner", "..#/..#/###", {0}, {2, 2}, {3, 1}, {2, 1}, .contacts = 1},
    {"corner on corner keeps the longer part", "..../.#../....", BOX(0.5, 0.5), {0.25, 0.5},
            {2.25, 1.5}, {2.25, 0.75}, .contacts = 1},
    {"down a gap that it fills", "#.#/#.#/#.#", BOX(1, 1), {1.5, 0.5}, {2.5, 2}, {1.5, 2}, .contacts = 1},
    {"a bounce there runs along it", "#.#/#.#/#.#", BOX(1, 1), {1.5, 0.5}, {2.5, 2}, {1.5, 2}, .contacts = 2,
            .response = GS_RESPONSE_BOUNCE},
    {"short of a diagonal join", ".#/#.", {0}, {0.5, 0.5}, {1.5, 1.5}, {1 - STEP, 1 - STEP}, .contacts = 1},
    {"along a face into a join", ".#/#.", {0}, {0.5, 1}, {1.5, 1}, {1 - STEP, 1}, .contacts = 1},
    {"squeezing through it", ".#/#.", {0}, {0.5, 0.5}, {1.5, 1.5}, {1.5, 1.5}, .contacts = 0,
            .corners = GS_CORNERS_SQUEEZE},
    {"strict stays off the face", ".#/.#", {0}, {0.5, 0.25}, {1.5, 1.25}, {1 - STEP, 1.25}, .contacts = 1,
            .corners = GS_CORNERS_STRICT},
    {"there and back and there", "...", BOX(1, 1), {0.5, 0.5}, {5, 0.5}, {1, 0.5}, .contacts = 2,
            .response = GS_RESPONSE_BOUNCE},
    {"a bounce keeps its angle", "..../..../####", CIRCLE(0.5), {0.5, 0.5}, {2.5, 2.5},
            {2.5, 0.5}, .contacts = 1, .response = GS_RESPONSE_BOUNCE},
    {"endless bouncing ends", "..", BOX(1, 1), {0.5, 0.5}, {900, 0.5}, {0.5, 0.5},
            .contacts = GS_MAX_CONTACTS, .response = GS_RESPONSE_BOUNCE},
    {"a skin is measured from the wall", "..../..../####", BOX(1, 1), {0.5, 0.5}, {4.5, 2.5},
            {2, 1.25}, .contacts = 1, .response = GS_RESPONSE_STOP, .skin = 0.25},
    {"a skin on both walls", "..#/..#/###", CIRCLE(0.5), {0.5, 1}, {5, 5}, {1.25, 1.25}, .contacts = 2,
            .skin = 0.25},
    {"a skin never throws back", "..../####", BOX(0.5, 0.5), {0.5, 0.6875}, {2, 1}, {2, 0.6875}, .contacts = 1,
            .skin = 0.25},
    {"a clamped step", "...../...../...../.....", {0}, {0, 0}, {30, 40}, {1.5, 2}, .contacts = 0,
            .max_distance = 2.5},
    {"pushed out, then on", "#...", BOX(0.5, 0.5), {0.75, 0.5}, {3, 0.5}, {3, 0.5}, .contacts = 0,
            .pushed_out = true},
    {"pushed out with no bounce", "#...", CIRCLE(0.25), {1, 0.5}, {1, 0.5}, {1.25, 0.5}, .contacts = 0,
            .response = GS_RESPONSE_BOUNCE, .pushed_out = true},
    {"pushed straight off a corner", "#../.../...", CIRCLE(0.625), {1.1875, 1.25}, {1.1875, 1.25},
            {1.375, 1.5}, .contacts = 0, .pushed_out = true},
    {"pushed in from far outside", "..", BOX(1, 1), {-30000, 0.5}, {-30000, 0.5}, {0.5, 0.5}, .contacts = 0,
            .pushed_out = true},
    // clang-format on
};

START_TEST(ends_where_expected) {
    const struct example *e = &examples[_i];
    const gs_map *map = drawn(e->rows, (gs_vec2){1, 1});
    gs_motion motion = {.from = point_at(e->from.x, e->from.y),
                        .to = point_at(e->to.x, e->to.y),
                        .response = e->response,
                        .skin = e->skin,
                        .max_distance = e->max_distance};
    gs_moved moved;
    ck_assert_int_eq(gs_move(map, &e->body, &motion, &(gs_filter){.corners = e->corners}, &moved),
                     GS_OK);
    gs_vec2 at = gs_map_world(map, moved.position);
    ck_assert_msg(at.x == e->position.x && at.y == e->position.y &&
                      moved.contact_count == e->contacts && moved.pushed_out == e->pushed_out,
                  "%s: at %.6f, %.6f after %zu contacts", e->name, at.x, at.y, moved.contact_count);
    gs_map_release(map);
}
END_TEST

START_TEST(a_circle_rolls_off_a_corner_in_world_units) {
    const gs_map *map = drawn("..../..../..../..../..#./..../..../....", (gs_vec2){64, 32});
    gs_body body;
    gs_motion motion = {0};
    ck_assert_int_eq(gs_body_circle(map, 20, &body), GS_OK);
    gs_map_snap(map, (gs_vec2){62, 116}, &motion.from);
    gs_map_snap(map, (gs_vec2){162, 116}, &motion.to);
    gs_moved moved;
    gs_move(map, &body, &motion, NULL, &moved);
    /* It meets 128,128 from 16 left and 12 above, with 50 to go: 30 of that are along the rim. */
    ck_assert_uint_eq(moved.contact_count, 1);
    ck_assert_int_eq(moved.contacts[0].side, GS_SIDE_CORNER);
    ck_assert_double_eq_tol(moved.contacts[0].t, 0.5, 1e-12);
    ck_assert_double_eq_tol(moved.contacts[0].normal.x, -0.8, 1e-12);
    ck_assert_double_eq_tol(moved.contacts[0].normal.y, -0.6, 1e-12);
    ck_assert_double_eq_tol(gs_map_world(map, moved.position).x, 112 + 18, 2e-3);
    ck_assert_double_eq_tol(gs_map_world(map, moved.position).y, 116 - 24, 2e-3);
    gs_map_release(map);
}
END_TEST

START_TEST(a_circle_may_touch_a_corner_exactly) {
    const gs_map *map = drawn("......../......../......../...#..../........", (gs_vec2){1, 1});
    gs_body body = CIRCLE(0.625);
    /* Along 4,-3 and through 2.625,2.5, which is 0.625 from the corner. */
    gs_point from = point_at(1.625, 3.25), to = point_at(3.625, 1.75);
    ck_assert_int_eq(gs_body_sweep(map, &body, from, to, NULL, NULL), GS_CLEAR);
    to.x++;
    ck_assert_int_eq(gs_body_sweep(map, &body, from, to, NULL, NULL), GS_BLOCKED);
    gs_map_release(map);
}
END_TEST

START_TEST(a_circle_tells_a_seam_from_the_end_of_a_wall) {
    const gs_map *map = drawn(".../..#/..#/...", (gs_vec2){1, 1});
    gs_body body = CIRCLE(0.5);
    for (int y = 1; y <= 3; y++) {
        gs_hit hit;
        gs_body_sweep(map, &body, point_at(0.5, y), point_at(2.5, y), NULL, &hit);
        ck_assert_int_eq(hit.side, y == 2 ? GS_SIDE_LEFT : GS_SIDE_CORNER);
        ck_assert(hit.t == 0.5 && hit.normal.x == -1 && hit.normal.y == 0);
    }
    gs_map_release(map);
}
END_TEST

START_TEST(contacts_run_on_and_name_obstacles) {
    const gs_map *plain = drawn("...../...../#####", (gs_vec2){1, 1}), *map;
    gs_edit edit = {.op = GS_EDIT_PLACE, .rect = {3, 0, 1, 2}, .id = "farm"};
    ck_assert_int_eq(gs_map_edit(plain, &edit, 1, &map, NULL), GS_OK);
    gs_body body = BOX(1, 1);
    gs_motion motion = {.from = point_at(0.5, 0.75), .to = point_at(4.5, 3.75)};
    gs_moved moved;
    gs_move(map, &body, &motion, NULL, &moved);
    ck_assert_uint_eq(moved.contact_count, 2);
    ck_assert(moved.contacts[0].t == 0.25 && moved.contacts[0].distance == 1.25);
    ck_assert(moved.contacts[1].t == 0.5 && moved.contacts[1].distance == 2.25);
    ck_assert_int_eq(moved.contacts[1].side, GS_SIDE_LEFT);
    ck_assert_str_eq(moved.contacts[1].obstacle, "farm");

    gs_move(map, &body, &motion, &(gs_filter){.ignore = &edit.id, .ignore_count = 1}, &moved);
    ck_assert_int_eq(moved.position.x, motion.to.x);
    gs_map_release(map);
    gs_map_release(plain);
}
END_TEST

START_TEST(a_body_that_fits_nowhere_is_stuck) {
    const gs_map *map = drawn(".../.#./...", (gs_vec2){1, 1});
    gs_body body = BOX(1.5, 1.5);
    gs_motion motion = {.from = point_at(1, 1), .to = point_at(2, 2)};
    gs_moved moved;
    ck_assert_int_eq(gs_move(map, &body, &motion, NULL, &moved), GS_OK);
    ck_assert(moved.stuck && !moved.pushed_out && moved.position.x == motion.from.x);
    ck_assert(moved.contact_count == 1 && moved.contacts[0].side == GS_SIDE_INSIDE);
    gs_map_release(map);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    const gs_map *map = drawn("..", (gs_vec2){2, 1});
    gs_body body = {0};
    const double sizes[] = {0, -1, 1e-9, GS_MAX_BODY + 0.01, 1e300, INFINITY, NAN};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        ck_assert_int_eq(gs_body_box(map, (gs_vec2){1, sizes[i]}, &body), GS_ERROR_SIZE);
        ck_assert_int_eq(gs_body_circle(map, sizes[i] / 2, &body), GS_ERROR_SIZE);
    }
    ck_assert_int_eq(gs_body_box(map, (gs_vec2){2 * GS_MAX_BODY, GS_MAX_BODY}, &body), GS_OK);

    gs_point at = {0, 0}, far = {INT32_MAX, 0};
    gs_moved moved;
    ck_assert_int_eq(gs_body_sweep(map, &body, at, far, NULL, NULL), GS_INVALID);
    ck_assert_int_eq(gs_overlap(NULL, &body, at, NULL, NULL, NULL), GS_INVALID);
    ck_assert_int_eq(gs_nearest_free(map, &body, at, NAN, NULL, &(gs_spot){0}), GS_ERROR_SIZE);
    ck_assert_int_eq(gs_move(map, &body, &(gs_motion){.skin = -1}, NULL, &moved), GS_ERROR_SIZE);
    ck_assert_int_eq(gs_move(map, &body, &(gs_motion){.to = far}, NULL, &moved),
                     GS_ERROR_COORDINATE);
    body.half_width = -1;
    ck_assert_int_eq(gs_body_check(&body), GS_ERROR_SIZE);
    gs_map_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ends_where_expected, 0, sizeof examples / sizeof *examples);
    tcase_add_test(tests, a_circle_rolls_off_a_corner_in_world_units);
    tcase_add_test(tests, a_circle_may_touch_a_corner_exactly);
    tcase_add_test(tests, a_circle_tells_a_seam_from_the_end_of_a_wall);
    tcase_add_test(tests, contacts_run_on_and_name_obstacles);
    tcase_add_test(tests, a_body_that_fits_nowhere_is_stuck);
    tcase_add_test(tests, bad_arguments_are_refused);
}
