/* What a crowd's step promises on any map and for any army. */
#include <math.h>
#include <string.h>

#include "oracle/body_oracle.h"
#include "support/counting_allocator.h"
#include "support/scene.h"
#include "support/testing.h"

enum {
    SIDE = 24,
    UNITS = 40
};

static gs_goal any_goal(rng *r, const grid *g) {
    if (rng_chance(r, 0.6))
        return (gs_goal){.point = awkward_point(r, g, 1)};
    return (gs_goal){.kind = GS_GOAL_RECT,
                     .rect = {rng_between(r, 0, SIDE - 3), rng_between(r, 0, SIDE - 3),
                              rng_between(r, 1, 3), rng_between(r, 1, 3)}};
}

/* Every feature at once, on a map that `g` receives. */
static scene hostile_scene(rng *r, grid *g, double longest_stride) {
    *g = grid_random(r, SIDE, SIDE, 0.12 * rng_unit(r), 2);
    g->def.tile_size = (const gs_vec2[]){{1, 1}, {48, 31.7}, {0.05, 0.1}}[rng_between(r, 0, 2)];
    g->def.outside_open = rng_chance(r, 0.3);
    scene s = scene_new(grid_new(1, 1), UNITS);
    gs_map_release(s.map);
    s.map = grid_to_map(g);
    if (rng_chance(r, 0.5))
        scene_edit(&s, (gs_edit){.rect = {5, 5, 9, 7}, .cost_layers = 1, .cost = 5});
    double tile = fmin(g->def.tile_size.x, g->def.tile_size.y);
    for (int i = 0; i < 4; i++) {
        scene_order(&s, any_goal(r, g), rng_chance(r, 0.5) ? 0 : 4 * tile * rng_unit(r));
        s.orders[i].in_sight = rng_chance(r, 0.3);
    }
    s.orders[0].count = 3;
    s.has_to = rng_chance(r, 0.5);
    for (size_t i = 0; i < UNITS; i++) {
        scene_add(&s, 0, 0, tile * (const double[]){0.01, 0.3, 0.5, 0.6, 1.1}[rng_between(r, 0, 4)],
                  rng_between(r, GS_NO_ORDER, 3));
        s.at[i] = awkward_point(r, g, 0);
        s.to[i] = rng_chance(r, 0.3) ? (gs_point){GS_NO_COORDINATE, 0} : awkward_point(r, g, 2);
        s.speed[i] = rng_chance(r, 0.1) ? 0 : longest_stride * s.radius[i] * rng_unit(r);
        s.mass[i] = (const double[]){0, 1e-300, 1, 1, 7, 1e300}[rng_between(r, 0, 5)];
    }
    return s;
}

START_TEST(no_unit_enters_a_wall_whatever_its_state) {
    for (int round = 0; round < (is_sampling() ? 10 : 40); round++) {
        rng r = {(uint64_t)(round * 2 + _i)};
        grid g;
        scene s = hostile_scene(&r, &g, _i ? 30 : 0.75);
        while (s.steps < (_i ? 10 : 60)) {
            for (size_t i = 0; i < s.count; i++)
                s.state[i] = rng_chance(&r, 0.1) ? (uint32_t)rng_next(&r) : s.state[i];
            const char *fault = scene_step(&s);
            REQUIRE(!fault, "round %d, step %d: %s", round, s.steps, fault);
            size_t i = (size_t)s.steps % UNITS;
            gs_body body;
            gs_body_circle(s.map, s.radius[i], &body);
            REQUIRE(oracle_body_fits(&g, &body, GS_CORNERS_GRAZE, s.at[i]), "round %d: in a wall",
                    round);
            REQUIRE(_i || s.steps == 1 || isinf(oracle_body_first(&g, &body, s.before[i], s.at[i])),
                    "round %d: through a wall", round);
        }
        scene_free(&s);
        grid_free(&g);
    }
}
END_TEST

START_TEST(a_fast_or_hard_pressed_unit_passes_no_wall_and_no_shut_gate) {
    grid g = grid_new(30, 10);
    grid_fill(&g, (gs_rect){15, 0, 1, 10}, 3);
    grid_fill(&g, (gs_rect){15, 4, 1, 2}, 0);
    scene s = scene_new(g, 100);
    scene_edit(
        &s,
        (gs_edit){.op = GS_EDIT_PLACE, .id = "gate", .rect = {15, 4, 1, 2}, .open_to = 1U << 3});
    scene_add_block(&s, &(rng){1}, (gs_vec2){2, 1}, (gs_tile){10, 8}, 1.1, 0.4, GS_NO_ORDER);
    s.has_teams = true;
    for (size_t i = 0; i < s.count; i++) {
        scene_steer(&s, i, 25, 5);
        s.team[i] = i % 2 ? 3 : 4;
        s.mass[i] = i % 2 ? 1000 : 1;
        s.speed[i] = _i ? 5 : 0.25;
    }
    while (s.steps < (_i ? 60 : 400))
        REQUIRE(!scene_step(&s), "step %d broke a promise", s.steps);
    size_t through[2] = {0, 0};
    for (size_t i = 0; i < s.count; i++)
        through[i % 2] += scene_place(&s, i).x > 15;
    ck_assert_uint_eq(through[0], 0);
    ck_assert_uint_gt(through[1], 0);
    scene_free(&s);
}
END_TEST

START_TEST(costs_choose_the_route_but_not_the_speed) {
    scene s = scene_new(grid_new(40, 20), 1);
    scene_edit(&s, (gs_edit){.rect = {15, 5, 10, 10}, .cost_layers = 1, .cost = 6});
    scene_add(&s, 3, 10, 0.5, scene_order_to(&s, 37, 10));
    s.ignore_costs = _i;
    int steps_in_swamp = 0;
    do {
        REQUIRE(!scene_step(&s) && s.steps < 260, "step %d", s.steps);
        gs_vec2 at = scene_place(&s, 0);
        steps_in_swamp += fabs(at.x - 20) < 4.9 && fabs(at.y - 10) < 4.9;
    } while (s.status[0] == GS_UNIT_MOVING);
    ck_assert_int_eq(steps_in_swamp, _i ? 66 : 0);
    scene_free(&s);
}
END_TEST

START_TEST(a_unit_stops_only_in_sight_and_moves_when_that_is_lost) {
    scene s = scene_new(grid_new(20, 12), 1);
    scene_add(&s, 2, 6, 0.4, scene_order(&s, (gs_goal){.point = point_at(16, 6)}, 8));
    s.orders[0].in_sight = true;
    for (int walls = 0; walls < 2; walls++) {
        for (int i = 0; i < 150; i++)
            REQUIRE(!scene_step(&s), "step %d", s.steps);
        ck_assert(s.status[0] == GS_UNIT_ARRIVED &&
                  scene_distance(&s, 0, s.goals[0].point) <= 8.001);
        ck_assert_int_eq(gs_los(s.map, s.at[0], s.goals[0].point, NULL, NULL, NULL), GS_CLEAR);
        scene_edit(&s, (gs_edit){.op = GS_EDIT_PLACE, .id = "wall", .rect = {11, 3, 1, 6}});
    }
    scene_free(&s);
}
END_TEST

START_TEST(a_unit_that_fits_nowhere_stays) {
    scene s = scene_new(grid_new(3, 3), 1);
    scene_add(&s, 1, 1, 2, scene_order_to(&s, 2, 2));
    ck_assert_int_eq(scene_advance(&s), GS_OK);
    ck_assert(s.status[0] == GS_UNIT_NO_WAY && s.at[0].x == GS_ONE);
    scene_free(&s);
}
END_TEST

typedef struct answer {
    gs_point at[UNITS];
    uint32_t state[UNITS];
    uint8_t status[UNITS];
} answer;

static gs_status step_afresh(const scene *s, const gs_allocator *allocator, gs_meter *meter,
                             answer *a) {
    gs_crowd *crowd = NULL;
    gs_army army = scene_army(s);
    army.meter = meter;
    gs_status status = gs_crowd_create(allocator, &crowd);
    if (status == GS_OK)
        status = gs_crowd_step(crowd, s->map, &army,
                               &(gs_stepped){.at = a->at, .state = a->state, .status = a->status});
    gs_crowd_destroy(crowd);
    return status;
}

START_TEST(what_is_kept_changes_no_answer) {
    rng r = {(uint64_t)_i + 100};
    grid g;
    scene s = hostile_scene(&r, &g, 0.7);
    s.has_teams = true;
    s.team[1] = s.team[2] = s.team[3] = 1;
    while (s.steps < 40) {
        if (s.steps % 8 == 3)
            scene_edit(&s,
                       (gs_edit){.op = GS_EDIT_PLACE,
                                 .id = "hut",
                                 .open_to = 2,
                                 .rect = {rng_between(&r, 0, 20), rng_between(&r, 0, 20), 3, 2}});
        if (s.steps % 16 == 9)
            gs_crowd_trim(s.crowd, 30000);
        answer a;
        ck_assert(step_afresh(&s, NULL, NULL, &a) == GS_OK && scene_advance(&s) == GS_OK);
        REQUIRE(!memcmp(a.at, s.at, sizeof a.at) && !memcmp(a.state, s.state, sizeof a.state) &&
                    !memcmp(a.status, s.status, sizeof a.status),
                "step %d differs", s.steps);
    }
    scene_free(&s);
    grid_free(&g);
}
END_TEST

START_TEST(a_stop_or_a_lack_of_memory_writes_nothing) {
    rng r = {7};
    grid g;
    scene s = hostile_scene(&r, &g, 0.7);
    answer a = {0};
    gs_status status = GS_ERROR_STOPPED;
    int refusals = 0;
    for (uint64_t limit = 0; status != GS_OK; limit += 500 + limit / 4, refusals++) {
        gs_meter meter = {.ask_at = limit};
        status = step_afresh(&s, NULL, &meter, &a);
        REQUIRE(status == GS_OK ||
                    (status == GS_ERROR_STOPPED && !a.at[0].x && meter.work < limit + 100000),
                "limit %ju", (uintmax_t)limit);
    }
    ck_assert_int_gt(refusals, 10);
    a = (answer){0};
    status = GS_ERROR_MEMORY;
    for (refusals = 0; status != GS_OK; refusals += 1 + refusals / 16) {
        counting_allocator counter;
        counting_allocator_init(&counter);
        counter.countdown = (size_t)refusals + 1;
        status = step_afresh(&s, &counter.allocator, NULL, &a);
        REQUIRE(!counter.bytes && (status == GS_OK || (status == GS_ERROR_MEMORY && !a.at[0].x)),
                "refusal %d", refusals);
    }
    ck_assert_int_gt(refusals, 10);
    scene_free(&s);
    grid_free(&g);
}
END_TEST

static void expect_fault(scene *s, gs_status expected, const char *column) {
    gs_army army = scene_army(s);
    gs_stepped stepped = {.at = s->at, .state = s->state, .status = s->status};
    ck_assert_int_eq(gs_crowd_step(s->crowd, s->map, &army, &stepped), expected);
    ck_assert_str_eq(stepped.fault.column, column);
    ck_assert_uint_eq(stepped.fault.index, 1);
}

/* Each mistake is one that is looked for before the last. */
START_TEST(a_bad_entry_is_named) {
    scene s = scene_new(grid_new(9, 9), 2);
    scene_add(&s, 1, 1, 0.5, scene_order_to(&s, 5, 5));
    scene_add(&s, 3, 1, 0.5, scene_order_to(&s, 5, 5));
    s.has_teams = s.has_to = true;
    s.team[1] = 32;
    expect_fault(&s, GS_ERROR_TEAM, "team");
    s.order[1] = 2;
    expect_fault(&s, GS_ERROR_ARGUMENT, "order");
    s.mass[1] = -1;
    expect_fault(&s, GS_ERROR_SIZE, "mass");
    s.speed[1] = NAN;
    expect_fault(&s, GS_ERROR_SIZE, "max_distance");
    s.radius[1] = 0;
    expect_fault(&s, GS_ERROR_SIZE, "radius");
    s.to[1].x = INT32_MAX;
    expect_fault(&s, GS_ERROR_COORDINATE, "to");
    s.at[1].y = INT32_MIN;
    expect_fault(&s, GS_ERROR_COORDINATE, "at");
    s.goals[1] = (gs_goal){.kind = GS_GOAL_OBSTACLE, .obstacle = "none"};
    expect_fault(&s, GS_ERROR_NAME, "orders");
    ck_assert_int_eq(
        gs_crowd_step(s.crowd, s.map, &(gs_army){.count = GS_MAX_UNITS + 1}, &(gs_stepped){0}),
        GS_ERROR_SIZE);
    ck_assert_int_eq(gs_crowd_step(s.crowd, s.map, &(gs_army){.count = 1}, &(gs_stepped){0}),
                     GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_crowd_step(s.crowd, s.map, &(gs_army){.layer = 9}, &(gs_stepped){0}),
                     GS_ERROR_LAYER);
    scene_free(&s);
}
END_TEST

typedef struct counting_source {
    const gs_flow *flow;
    int searches; /* which start from nothing */
    int builds;
    bool forgets;
} counting_source;

static gs_status give_no_view(void *context, const gs_map *map, int team, const gs_map **view) {
    (void)context, (void)map, (void)team, (void)view;
    return GS_ERROR_UNSUPPORTED;
}

static gs_status give_no_regions(void *context, const gs_map *map, int team,
                                 const gs_path_query *query, const gs_regions **regions) {
    (void)context, (void)map, (void)team, (void)query, (void)regions;
    return GS_ERROR_UNSUPPORTED;
}

static gs_status give_flow(void *context, const gs_map *map, int team, const gs_flow_query *query,
                           const gs_flow **flow) {
    counting_source *source = context;
    if (!gs_flow_serves(source->flow, map, query)) {
        const gs_flow *earlier = source->flow, *kept = source->forgets ? NULL : earlier;
        ck_assert(team == -1 && gs_flow_build(map, query, kept, NULL, &source->flow) == GS_OK);
        gs_flow_release(earlier);
        source->searches += !kept;
        source->builds++;
    }
    *flow = gs_flow_retain(source->flow);
    return GS_OK;
}

START_TEST(an_order_for_500_units_is_one_search_and_a_clear_line_none) {
    scene s = scene_new(grid_new(80, 40), 500);
    if (_i)
        scene_edit(&s, (gs_edit){.op = GS_EDIT_PLACE, .id = "wall", .rect = {40, 0, 1, 35}});
    scene_add_block(&s, &(rng){1}, (gs_vec2){2, 2}, (gs_tile){25, 20}, 1.2, 0.5,
                    scene_order_to(&s, 70, 10));
    for (size_t i = 0; i < s.count; i++)
        s.radius[i] = 0.5 - 0.0004 * (double)i;
    counting_source counted = {0};
    gs_army army = scene_army(&s);
    army.source = &(gs_crowd_source){give_no_view, give_flow, give_no_regions, &counted, NULL};
    for (int i = 0; i < 40; i++)
        ck_assert_int_eq(
            gs_crowd_step(s.crowd, s.map, &army,
                          &(gs_stepped){.at = s.at, .state = s.state, .status = s.status}),
            GS_OK);
    ck_assert_int_eq(counted.searches, _i);
    gs_flow_release(counted.flow);
    scene_free(&s);
}
END_TEST

/* One step of units that stand in a line behind a wall, each further from the goal than the last.
 */
static counting_source step_in_line(size_t count, bool forgets) {
    scene s = scene_new(grid_new(700, 700), count);
    scene_edit(&s, (gs_edit){.op = GS_EDIT_PLACE, .id = "wall", .rect = {20, 5, 1, 10}});
    scene_add_block(&s, &(rng){1}, (gs_vec2){25, 10}, (gs_tile){(int32_t)count, 1}, 2, 0.5,
                    scene_order_to(&s, 10, 10));
    counting_source counted = {.forgets = forgets};
    gs_army army = scene_army(&s);
    army.source = &(gs_crowd_source){give_no_view, give_flow, give_no_regions, &counted, NULL};
    ck_assert_int_eq(gs_crowd_step(s.crowd, s.map, &army,
                                   &(gs_stepped){.at = s.at, .state = s.state, .status = s.status}),
                     GS_OK);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(s.status[i], GS_UNIT_MOVING);
    scene_free(&s);
    return counted;
}

START_TEST(an_order_is_searched_only_as_far_as_its_units) {
    counting_source near = step_in_line(10, _i), far = step_in_line(300, _i);
    ck_assert_uint_lt(gs_flow_bytes(near.flow), 100000);
    ck_assert_uint_gt(gs_flow_bytes(far.flow), 1000000);
    ck_assert_int_le(far.builds, 12);
    gs_flow_release(near.flow);
    gs_flow_release(far.flow);
}
END_TEST

START_TEST(work_on_one_point_is_linear_in_the_units) {
    size_t count = (size_t)500 << 4 * _i;
    scene s = scene_new(grid_new(100, 100), count);
    while (s.count < count)
        scene_add(&s, 50, 50, s.count % 50 ? 0.5 : 4, GS_NO_ORDER);
    for (int i = 0; i < 3; i++) {
        gs_army army = scene_army(&s);
        army.meter = &(gs_meter){.ask_at = 5000 * count};
        ck_assert_int_eq(
            gs_crowd_step(s.crowd, s.map, &army,
                          &(gs_stepped){.at = s.at, .state = s.state, .status = s.status}),
            GS_OK);
    }
    scene_free(&s);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, no_unit_enters_a_wall_whatever_its_state, 0, 2);
    tcase_add_loop_test(tests, a_fast_or_hard_pressed_unit_passes_no_wall_and_no_shut_gate, 0, 2);
    tcase_add_loop_test(tests, costs_choose_the_route_but_not_the_speed, 0, 2);
    tcase_add_test(tests, a_unit_stops_only_in_sight_and_moves_when_that_is_lost);
    tcase_add_test(tests, a_unit_that_fits_nowhere_stays);
    tcase_add_loop_test(tests, what_is_kept_changes_no_answer, 0, 4);
    tcase_add_test(tests, a_stop_or_a_lack_of_memory_writes_nothing);
    tcase_add_test(tests, a_bad_entry_is_named);
    tcase_add_loop_test(tests, an_order_is_searched_only_as_far_as_its_units, 0, 2);
    tcase_add_loop_test(tests, an_order_for_500_units_is_one_search_and_a_clear_line_none, 0, 2);
    tcase_add_loop_test(tests, work_on_one_point_is_linear_in_the_units, 0, 2);
}
