/* A group comes to rest at every kind of goal, and stays so from the step in which it says so. */
#include "support/scene.h"
#include "support/testing.h"

static const gs_goal hall = {.kind = GS_GOAL_RECT, .rect = {19, 6, 3, 2}};
static const gs_goal mill = {.kind = GS_GOAL_RECT, .rect = {19, 25, 2, 2}};

/* Forty-five units west of a wall, with order 0. East of it stand the hall and the mill. */
static scene village(int seed, gs_rect cliff) {
    grid g = grid_new(30, 28);
    grid_fill(&g, (gs_rect){14, 5, 1, 10}, 3);
    grid_fill(&g, hall.rect, 3);
    grid_fill(&g, mill.rect, 3);
    grid_fill(&g, cliff, 3);
    scene s = scene_new(g, 45);
    scene_add_block(&s, &(rng){(uint64_t)seed}, (gs_vec2){1, 2}, (gs_tile){5, 9}, 1.3, 0.45, 0);
    return s;
}

/* Frees the scene, and returns its worst overlap. */
static double come_to_rest(scene *s, int most_steps) {
    for (int rested = 0; rested < 40;) {
        const char *fault = scene_step(s);
        size_t arrived = scene_count_status(s, GS_UNIT_ARRIVED);
        REQUIRE(!fault, "step %d: %s", s->steps, fault);
        REQUIRE(rested || s->steps < most_steps, "only %zu have arrived", arrived);
        REQUIRE(!rested || (!s->moved && arrived == s->count), "stirs again at step %d", s->steps);
        rested += arrived == s->count;
    }
    double overlap = s->worst_overlap;
    scene_free(s);
    return overlap;
}

START_TEST(at_a_goal_that_must_be_in_sight) {
    const gs_goal point = {.point = point_at(20, 14)};
    scene s = village(_i / 3, (gs_rect){0});
    scene_order(&s, _i % 3 < 2 ? point : hall, _i % 3 ? 5 : 0);
    s.orders[0].in_sight = true;
    come_to_rest(&s, 900);
}
END_TEST

START_TEST(in_range_of_a_point) {
    scene s = village(_i, (gs_rect){0});
    scene_order(&s, (gs_goal){.point = point_at(20, 14)}, 1 + _i);
    come_to_rest(&s, 600);
}
END_TEST

START_TEST(at_the_nearest_of_several_buildings) {
    const gs_goal both[] = {mill, hall};
    scene s = village(_i, (gs_rect){0});
    scene_order(&s, hall, 0);
    s.orders[0].list = both;
    s.orders[0].count = 2;
    come_to_rest(&s, 700);
}
END_TEST

START_TEST(at_a_building_under_a_cliff) {
    scene s = village(_i, (gs_rect){22, 0, 2, 16});
    scene_order(&s, hall, 0);
    come_to_rest(&s, 700);
}
END_TEST

START_TEST(at_one_point_under_an_order_each) {
    scene s = village(_i, (gs_rect){0});
    for (size_t i = 0; i < s.count; i++)
        s.order[i] = scene_order_to(&s, 22, 17);
    come_to_rest(&s, 500);
}
END_TEST

START_TEST(among_squads_at_points_close_by) {
    scene s = village(_i, (gs_rect){0});
    for (int squad = 0; squad < 5; squad++)
        scene_order_to(&s, 5 + squad * 0.8, 20 + (squad * 2 + _i) % 5 * 0.9);
    for (size_t i = 0; i < s.count; i++)
        s.order[i] = (int32_t)i / 9;
    come_to_rest(&s, 700);
}
END_TEST

START_TEST(round_a_giant_that_stands_on_the_point) {
    scene s = village(_i, (gs_rect){0});
    scene_order_to(&s, 8, 21);
    s.count = 20;
    s.mass[scene_add(&s, 8, 21, 3, GS_NO_ORDER)] = 0;
    come_to_rest(&s, 500);
}
END_TEST

START_TEST(without_overlap_when_none_can_be_pushed) {
    scene s = village(_i, (gs_rect){0});
    scene_order_to(&s, 7, 21);
    for (size_t i = 0; i < s.count; i++)
        s.mass[i] = 0;
    ck_assert_double_le(come_to_rest(&s, 900), 0.3);
}
END_TEST

void add_tests(TCase *tests) {
    int seeds = is_sampling() ? 1 : 4;
    tcase_add_loop_test(tests, at_a_goal_that_must_be_in_sight, 0, 3 * seeds);
    tcase_add_loop_test(tests, in_range_of_a_point, 0, 2 * seeds);
    tcase_add_loop_test(tests, at_the_nearest_of_several_buildings, 0, seeds);
    tcase_add_loop_test(tests, at_a_building_under_a_cliff, 0, seeds);
    tcase_add_loop_test(tests, at_one_point_under_an_order_each, 0, 1);
    tcase_add_loop_test(tests, among_squads_at_points_close_by, 0, 2 * seeds);
    tcase_add_loop_test(tests, round_a_giant_that_stands_on_the_point, 0, 1);
    tcase_add_loop_test(tests, without_overlap_when_none_can_be_pushed, 0, 1);
}
