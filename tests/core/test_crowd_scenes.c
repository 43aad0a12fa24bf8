/* What a player sees of a crowd, each with a number. A loop's index is the scene's seed. */
#include <math.h>

#include "support/scene.h"
#include "support/testing.h"

static void step(scene *s) {
    const char *fault = scene_step(s);
    REQUIRE(!fault, "step %d: %s", s->steps, fault);
}

static void run(scene *s, int steps) {
    while (steps-- > 0)
        step(s);
}

/* Steps until no unit says that it is moving and none moves, and then checks that this lasts. */
static void settle(scene *s, int most_steps) {
    do {
        REQUIRE(s->steps < most_steps, "%zu left behind and %zu moving after %d steps",
                scene_count_status(s, GS_UNIT_MOVING), s->moved, s->steps);
        step(s);
    } while (s->moved || scene_count_status(s, GS_UNIT_MOVING));
    for (int i = 0; i < 40; i++) {
        step(s);
        REQUIRE(!s->moved && !scene_count_status(s, GS_UNIT_MOVING), "stirs again at step %d",
                s->steps);
    }
}

/* Also checks that the units from `first` on have arrived within `distance` of their order's point.
 */
static void arrive(scene *s, int most_steps, size_t first, double distance) {
    settle(s, most_steps);
    for (size_t i = first; i < s->count; i++) {
        gs_point goal = s->order[i] < 0 ? s->to[i] : s->goals[s->order[i]].point;
        REQUIRE(s->status[i] == GS_UNIT_ARRIVED && scene_distance(s, i, goal) <= distance,
                "unit %zu has status %d at %.2f from its goal", i, s->status[i],
                scene_distance(s, i, goal));
    }
}

static scene walled(int32_t width, int32_t height, gs_rect one, gs_rect other) {
    grid g = grid_new(width, height);
    grid_fill(&g, one, 3);
    grid_fill(&g, other, 3);
    return scene_new(g, 300);
}

static scene open_ground(int32_t width, int32_t height) {
    return scene_new(grid_new(width, height), 300);
}

static void add_block(scene *s, int seed, gs_vec2 corner, gs_tile size, int32_t order) {
    scene_add_block(s, &(rng){(uint64_t)seed}, corner, size, 1.4, 0.5, order);
}

static void place(scene *s, const char *id, gs_rect rect) {
    scene_edit(s, (gs_edit){.op = GS_EDIT_PLACE, .id = id, .rect = rect});
}

/* RVO2 takes about 1,600 steps for the circle and 1,050 for the door. */
START_TEST(the_circle) {
    scene s = scene_circle((uint64_t)_i);
    arrive(&s, 1400, 0, 1);
    ck_assert_double_le(s.worst_overlap, 0.3);
    ck_assert_double_le(scene_mean_reversals(&s), 3);
    scene_free(&s);
}
END_TEST

START_TEST(the_door) {
    scene s = scene_door((uint64_t)_i);
    arrive(&s, 950, 0, 1);
    ck_assert_double_le(s.worst_overlap, 0.3);
    ck_assert_double_le(scene_mean_reversals(&s), 7);
    scene_free(&s);
}
END_TEST

START_TEST(a_group_gathers_round_its_point_and_stops_when_it_says_so) {
    scene s = open_ground(60, 40);
    add_block(&s, _i, (gs_vec2){4, 12}, (gs_tile){10, 10},
              _i % 2 ? GS_NO_ORDER : scene_order_to(&s, 45, 20));
    for (size_t i = 0; i < s.count; i++)
        scene_steer(&s, i, 45, 20);
    do
        step(&s);
    while (scene_count_status(&s, GS_UNIT_MOVING) && s.steps < 400);
    step(&s);
    ck_assert_uint_eq(s.moved, 0);
    arrive(&s, 402, 0, 8.5); /* packed tightly, they would reach 5.3 */
    ck_assert_double_le(scene_overlap(&s), 0.1);
    ck_assert_int_le(scene_most_reversals(&s), 6);
    scene_free(&s);
}
END_TEST

START_TEST(a_clump_without_room_stops_shoving) {
    scene s = _i % 2 ? open_ground(6, 6)
                     : walled(50, 12, (gs_rect){12, 0, 38, 5}, (gs_rect){12, 8, 38, 4});
    if (_i % 2)
        scene_add_block(&s, &(rng){0}, (gs_vec2){1, 1}, (gs_tile){7, 6 + _i}, 0.5, 0.5,
                        scene_order_to(&s, 3, 3));
    else
        add_block(&s, _i, (gs_vec2){2, 3}, (gs_tile){6, 5}, scene_order_to(&s, 48, 6.5));
    arrive(&s, 600, 0, 16);
    scene_free(&s);
}
END_TEST

START_TEST(two_groups_pass_in_a_corridor) {
    static const int32_t widths[] = {6, 6, 3, 3, 1};
    int32_t width = widths[_i], files = (2 * width + 1) / 3;
    scene s = walled(70, 20, (gs_rect){15, 0, 40, 7}, (gs_rect){15, 7 + width, 40, 13 - width});
    double top = 7 + (width - 1.4 * (files - 1)) / 2;
    add_block(&s, width > 1 ? _i : 0, (gs_vec2){16, top}, (gs_tile){10, files},
              scene_order_to(&s, 64, 10));
    add_block(&s, width > 1 ? _i : 0, (gs_vec2){42, top}, (gs_tile){10, files},
              scene_order_to(&s, 6, 10));
    arrive(&s, 1100, 0, 7);
    ck_assert_double_le(s.worst_overlap, 0.45);
    scene_free(&s);
}
END_TEST

START_TEST(workers_pass_each_other_in_both_directions) {
    scene s = walled(24, 12, (gs_rect){8, 0, 8, 4}, (gs_rect){8, 7, 8, 5});
    place(&s, "mine", (gs_rect){0, 3, 2, 5});
    place(&s, "hall", (gs_rect){22, 3, 2, 5});
    scene_order(&s, (gs_goal){.kind = GS_GOAL_OBSTACLE, .obstacle = "mine"}, 0);
    scene_order(&s, (gs_goal){.kind = GS_GOAL_OBSTACLE, .obstacle = "hall"}, 0);
    scene_add_block(&s, &(rng){(uint64_t)_i}, (gs_vec2){4, 3}, (gs_tile){3, 4}, 1.3, 0.4, 0);
    int trips[12] = {0};
    while (s.steps < 1400) { /* alone, a worker makes 10 trips */
        step(&s);
        for (size_t i = 0; i < s.count; i++) {
            if (s.status[i] != GS_UNIT_ARRIVED)
                continue;
            trips[i]++;
            s.order[i] ^= 1;
            s.state[i] = 0;
        }
    }
    for (size_t i = 0; i < s.count; i++)
        ck_assert_int_ge(trips[i], 7);
    ck_assert_double_le(s.worst_overlap, 0.3);
    scene_free(&s);
}
END_TEST

START_TEST(idle_units_make_way_and_are_not_walked_through) {
    scene s = open_ground(40, 20);
    scene_add_block(&s, &(rng){(uint64_t)_i}, (gs_vec2){15, 5}, (gs_tile){8, 10}, 1.05, 0.5,
                    GS_NO_ORDER);
    add_block(&s, _i, (gs_vec2){2, 9}, (gs_tile){2, 2}, scene_order_to(&s, 36, 10));
    arrive(&s, 330, 80, 2); /* 227 steps on empty ground */
    ck_assert_double_le(s.worst_overlap, 0.2);
    scene_free(&s);
}
END_TEST

START_TEST(the_lighter_gives_way_more) {
    scene s = open_ground(14, 6);
    scene_add(&s, 1, 3, 0.5, scene_order_to(&s, 13, 3));
    scene_add(&s, 13, 3, 0.5, scene_order_to(&s, 1, 3));
    s.mass[_i] = 5;
    double strayed[2] = {0, 0};
    while (s.steps < 100) {
        step(&s);
        for (size_t i = 0; i < 2; i++)
            strayed[i] = fmax(strayed[i], fabs(scene_place(&s, i).y - 3));
    }
    arrive(&s, 102, 0, 0);
    ck_assert_double_gt(strayed[1 - _i], 2 * strayed[_i]);
    scene_free(&s);
}
END_TEST

START_TEST(units_find_their_way_out_of_a_pocket_of_those_that_cannot_be_pushed) {
    scene s = open_ground(30, 24);
    rng none = {0};
    scene_add_block(&s, &none, (gs_vec2){16, 8}, (gs_tile){1, 9}, 1, 0.5, GS_NO_ORDER);
    scene_add_block(&s, &none, (gs_vec2){11, 8}, (gs_tile){5, 1}, 1, 0.5, GS_NO_ORDER);
    scene_add_block(&s, &none, (gs_vec2){11, 16}, (gs_tile){5, 1}, 1, 0.5, GS_NO_ORDER);
    size_t firm = s.count;
    for (size_t i = 0; i < firm; i++)
        s.mass[i] = 0;
    add_block(&s, _i, (gs_vec2){3, 11}, (gs_tile){2, 2}, scene_order_to(&s, 26, 12));
    arrive(&s, 450, firm, 2);
    for (size_t i = 0; i < firm; i++)
        ck_assert_double_eq(s.travelled[i], 0);
    ck_assert_double_le(s.worst_overlap, 0.2);
    scene_free(&s);
}
END_TEST

START_TEST(a_unit_pinned_to_a_building_stops_nobody) {
    scene s = open_ground(24, 12);
    place(&s, "hall", (gs_rect){6, _i % 2 ? 0 : 7, 12, 5});
    s.mass[scene_add(&s, 12, _i % 2 ? 5.7 : 6.3, 0.7, GS_NO_ORDER)] = _i < 2;
    scene_add(&s, 2, _i % 2 ? 5.4 : 6.6, 0.4, scene_order_to(&s, 22, _i % 2 ? 5.4 : 6.6));
    arrive(&s, 160, 1, 0); /* 134 steps with none in the way */
    scene_free(&s);
}
END_TEST

START_TEST(nobody_stalls_at_a_convex_corner) {
    scene s = walled(40, 40, (gs_rect){0, 14, 24, 12}, (gs_rect){0});
    add_block(&s, _i, (gs_vec2){3, 3}, _i ? (gs_tile){8, 6} : (gs_tile){1, 1},
              scene_order_to(&s, 6, 33));
    arrive(&s, _i ? 550 : 385, 0, 6); /* the taut way of one takes 373 steps */
    ck_assert_double_le(scene_mean_reversals(&s), 1);
    scene_free(&s);
}
END_TEST

START_TEST(steering_passes_every_gap_that_the_flow_does) {
    static const double radii[] = {0.5, 0.4, 1, 0.6};
    double radius = radii[_i];
    scene s = _i < 3 ? walled(40, 24, (gs_rect){18, 0, 3, 9},
                              (gs_rect){18, 9 + (int32_t)ceil(2 * radius), 3, 13 + (radius < 1)})
                     : walled(40, 24, (gs_rect){18, 0, 1, 9}, (gs_rect){20, 10, 1, 14});
    scene_add_block(&s, &(rng){1}, (gs_vec2){3, 3}, (gs_tile){3, 4}, 2.8 * radius, radius,
                    scene_order_to(&s, 32, 14));
    arrive(&s, 800, 0, 7 * radius);
    scene_free(&s);
}
END_TEST

START_TEST(a_building_placed_on_a_group_traps_nobody) {
    scene s = open_ground(60, 40);
    add_block(&s, _i, (gs_vec2){4, 12}, (gs_tile){10, 10}, scene_order_to(&s, 45, 20));
    run(&s, 60);
    place(&s, "hall", (gs_rect){16, 16, 6, 8});
    place(&s, "wall", (gs_rect){30, 8, 1, 24});
    run(&s, 40);
    s.worst_overlap = 0;
    arrive(&s, 650, 0, 9);
    ck_assert_double_le(s.worst_overlap, 0.4);
    scene_free(&s);
}
END_TEST

/* The face of `fort` that the unit touches, or -1. */
static int face_touched(const scene *s, size_t unit, gs_rect fort) {
    gs_vec2 at = scene_place(s, unit);
    double x = at.x - fmin(fmax(at.x, fort.x), fort.x + fort.width),
           y = at.y - fmin(fmax(at.y, fort.y), fort.y + fort.height);
    if (hypot(x, y) > 1.02 * s->radius[unit])
        return -1;
    return fabs(x) > fabs(y) ? x > 0 : 2 + (y > 0);
}

static int count_attackers(const scene *s, gs_rect fort, int least_on_a_face) {
    int faces[5] = {0};
    for (size_t i = 0; i < s->count; i++)
        faces[face_touched(s, i, fort) + 1]++;
    for (int face = 1; face < 5; face++)
        ck_assert_int_ge(faces[face], least_on_a_face);
    return (int)s->count - faces[0];
}

static scene siege(gs_rect fort, int seed) {
    scene s = open_ground(46, 34);
    place(&s, "fort", fort);
    int32_t order = scene_order(&s, (gs_goal){.kind = GS_GOAL_OBSTACLE, .obstacle = "fort"}, 0);
    scene_add_block(&s, &(rng){(uint64_t)seed}, (gs_vec2){3, 11}, (gs_tile){8, 5}, 1.3, 0.4, order);
    return s;
}

START_TEST(forty_attackers_spread_round_a_fort) {
    gs_rect fort = {26, 11, 8, 8}; /* 43 would fit shoulder to shoulder */
    scene s = siege(fort, _i);
    settle(&s, 900);
    ck_assert_int_ge(count_attackers(&s, fort, 5), 33);
    ck_assert_double_le(s.worst_overlap, 0.3);
    scene_free(&s);
}
END_TEST

START_TEST(those_that_wait_take_the_places_of_the_fallen) {
    gs_rect fort = {26, 11, 3, 3};
    scene s = siege(fort, _i);
    settle(&s, 900);
    int attackers = count_attackers(&s, fort, 2);
    for (size_t i = 0; i < s.count; i++) {
        if (face_touched(&s, i, fort) >= 0) {
            s.at[i] = point_at(1 + (double)i, 32);
            s.order[i] = GS_NO_ORDER;
        }
    }
    settle(&s, s.steps + 1500);
    ck_assert_int_ge(count_attackers(&s, fort, 2), attackers - 3);
    scene_free(&s);
}
END_TEST

START_TEST(a_group_sent_to_an_island_waits_on_the_shore_for_a_bridge) {
    scene s = walled(60, 40, (gs_rect){35, 10, 20, 20}, (gs_rect){22, 12, 2, 18});
    scene_edit(&s, (gs_edit){.rect = {40, 14, 12, 12}, .sets_blocks = true});
    add_block(&s, _i, (gs_vec2){4, 14}, (gs_tile){8, 6}, scene_order_to(&s, 44, 20));
    settle(&s, 500);
    for (size_t i = 0; i < s.count; i++)
        ck_assert(s.status[i] == GS_UNIT_NO_WAY && scene_distance(&s, i, point_at(34.5, 20)) < 10);
    scene_edit(&s, (gs_edit){.rect = {35, 18, 5, 3}, .sets_blocks = true});
    run(&s, 17);
    arrive(&s, s.steps + 500, 0, 7);
    scene_free(&s);
}
END_TEST

START_TEST(thousands_on_one_point_spread_out) {
    size_t count = is_sampling() ? 300 : 2000;
    scene s = scene_new(grid_new(100, 100), count);
    while (s.count < count)
        scene_add(&s, 50, 50, 0.5, GS_NO_ORDER);
    for (int i = 0; i < 300; i++)
        ck_assert_int_eq(scene_advance(&s), GS_OK);
    settle(&s, 700);
    ck_assert_double_le(scene_overlap(&s), 0.25);
    scene_free(&s);
}
END_TEST

START_TEST(three_sizes_cross_a_real_map) {
    grid g = grid_read_movingai(real_map_path("movingai/BigGameHunters.map"));
    ck_assert_ptr_nonnull(g.tiles);
    scene s = scene_new(g, 200);
    scene_add_block(&s, &(rng){(uint64_t)_i}, (gs_vec2){50, 40}, (gs_tile){20, 10}, 2.1, 0.9,
                    scene_order_to(&s, 450, 440));
    for (size_t i = 0; i < s.count; i++) {
        s.radius[i] = (const double[]){0.35, 0.5, 0.9}[i % 3];
        s.mass[i] = s.radius[i] * s.radius[i];
        s.speed[i] = 0.25;
    }
    arrive(&s, 4000, 0, 20);
    scene_free(&s);
}
END_TEST

void add_tests(TCase *tests) {
    int seeds = is_sampling() ? 1 : 3;
    tcase_add_loop_test(tests, the_circle, 0, seeds);
    tcase_add_loop_test(tests, the_door, 0, seeds);
    tcase_add_loop_test(tests, a_group_gathers_round_its_point_and_stops_when_it_says_so, 0,
                        seeds + 1);
    tcase_add_loop_test(tests, a_clump_without_room_stops_shoving, 0, seeds + 1);
    tcase_add_loop_test(tests, two_groups_pass_in_a_corridor, 0, 5);
    tcase_add_loop_test(tests, workers_pass_each_other_in_both_directions, 0, seeds);
    tcase_add_loop_test(tests, idle_units_make_way_and_are_not_walked_through, 0, seeds);
    tcase_add_loop_test(tests, the_lighter_gives_way_more, 0, 2);
    tcase_add_loop_test(tests, units_find_their_way_out_of_a_pocket_of_those_that_cannot_be_pushed,
                        0, seeds);
    tcase_add_loop_test(tests, a_unit_pinned_to_a_building_stops_nobody, 0, 4);
    tcase_add_loop_test(tests, nobody_stalls_at_a_convex_corner, 0, seeds);
    tcase_add_loop_test(tests, steering_passes_every_gap_that_the_flow_does, 0, 4);
    tcase_add_loop_test(tests, a_building_placed_on_a_group_traps_nobody, 0, seeds);
    tcase_add_loop_test(tests, forty_attackers_spread_round_a_fort, 0, seeds);
    tcase_add_loop_test(tests, those_that_wait_take_the_places_of_the_fallen, 0, seeds);
    tcase_add_loop_test(tests, a_group_sent_to_an_island_waits_on_the_shore_for_a_bridge, 0, seeds);
    tcase_add_test(tests, thousands_on_one_point_spread_out);
    if (real_map_path("movingai/BigGameHunters.map"))
        tcase_add_loop_test(tests, three_sizes_cross_a_real_map, 0, is_sampling() ? 1 : 2);
}
