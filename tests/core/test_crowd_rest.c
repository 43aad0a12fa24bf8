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

static void come_to_rest(scene *s, int most_steps) {
    for (int rested = 0; rested < 40;) {
        const char *fault = scene_step(s);
        size_t arrived = scene_count_status(s, GS_UNIT_ARRIVED);
        REQUIRE(!fault, "step %d: %s", s->steps, fault);
        REQUIRE(rested || s->steps < most_steps, "only %zu have arrived", arrived);
        REQUIRE(!rested || (!s->moved && arrived == s->count), "stirs again at step %d", s->steps);
        rested += arrived == s->count;
    }
    scene_free(s);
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

void add_tests(TCase *tests) {
    int seeds = is_sampling() ? 1 : 4;
    tcase_add_loop_test(tests, at_a_goal_that_must_be_in_sight, 0, 3 * seeds);
    tcase_add_loop_test(tests, in_range_of_a_point, 0, 2 * seeds);
    tcase_add_loop_test(tests, at_the_nearest_of_several_buildings, 0, seeds);
    tcase_add_loop_test(tests, at_a_building_under_a_cliff, 0, seeds);
}
