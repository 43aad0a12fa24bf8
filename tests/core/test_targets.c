/* Targets against every pair tried with the oracle or with gs_los, and what they cost. */
#include <gridsweep/gridsweep.h>

#include <math.h>
#include <stdlib.h>

#include "oracle/sight_oracle.h"
#include "support/counting_allocator.h"
#include "support/testing.h"

enum {
    MOST = 10000,
    BUILDING_COUNT = 3
};

static const char *const building_ids[] = {"a", "b", "c", "razed"};

typedef struct battle {
    grid g;
    gs_rect buildings[BUILDING_COUNT];
    const gs_map *map;
    gs_filter filter;
    gs_combatants units;
    gs_point at[MOST];
    uint8_t teams[MOST];
    double ranges[MOST];
    int32_t heights[MOST], targets[MOST];
    const char *obstacles[MOST];
    uint32_t seen_by[MOST];
} battle;

static battle b;

static void begin(grid g, size_t count) {
    b.g = g;
    b.map = grid_to_map(&g);
    b.filter = (gs_filter){0};
    b.units = (gs_combatants){.count = count, .at = b.at, .teams = b.teams, .ranges = b.ranges};
}

static void end(void) {
    gs_map_release(b.map);
    grid_free(&b.g);
}

static gs_status fight(void) {
    return gs_targets(b.map, &b.units, &b.filter, NULL, b.targets, b.seen_by);
}

/* The oracle's grid has the buildings as terrain, but for the pair's own. */
static bool oracle_sees(size_t i, size_t j) {
    grid g = grid_new(b.g.def.width, b.g.def.height);
    g.def = b.g.def;
    for (int32_t k = 0; k < g.def.width * g.def.height; k++) {
        g.tiles[k] = b.g.tiles[k];
        g.heights[k] = b.g.heights[k];
    }
    for (int k = 0; k < BUILDING_COUNT; k++)
        if (!b.units.obstacles ||
            (b.obstacles[i] != building_ids[k] && b.obstacles[j] != building_ids[k]))
            grid_fill(&g, b.buildings[k], 3);
    gs_heights heights = {.from = b.heights[i], .to = b.heights[j]};
    oracle_line line = {&g, b.at[i], b.at[j], &b.filter, b.units.heights ? &heights : NULL};
    bool is_hidden = oracle_hidden(&line, NULL);
    grid_free(&g);
    return !is_hidden;
}

static bool los_sees(size_t i, size_t j) {
    const char *ids[2];
    gs_filter filter = {.layer = b.filter.layer, .corners = b.filter.corners, .ignore = ids};
    for (int k = 0; b.units.obstacles && k < 2; k++)
        if (b.obstacles[k ? j : i])
            ids[filter.ignore_count++] = b.obstacles[k ? j : i];
    gs_heights heights = {.from = b.heights[i], .to = b.heights[j]};
    return gs_los(b.map, b.at[i], b.at[j], &filter, b.units.heights ? &heights : NULL, NULL) ==
           GS_CLEAR;
}

/* Exact for the tile sizes here. */
static long double squared_distance(size_t i, size_t j) {
    long double x = ((long double)b.at[i].x - b.at[j].x) / GS_ONE * b.g.def.tile_size.x;
    long double y = ((long double)b.at[i].y - b.at[j].y) / GS_ONE * b.g.def.tile_size.y;
    return x * x + y * y;
}

/* Returns how many units have a target that is not their nearest enemy. */
static int check_every_pair(bool (*sees)(size_t i, size_t j)) {
    static uint32_t seen_by[MOST];
    int farther = 0;
    for (size_t i = 0; i < b.units.count; i++)
        seen_by[i] = 0;
    for (size_t i = 0; i < b.units.count; i++) {
        const long double range = b.ranges[i] * (1 + 0x1p-40L);
        int32_t target = -1;
        long double best = INFINITY, nearest = INFINITY;
        for (size_t j = 0; j < b.units.count; j++) {
            long double distance = squared_distance(i, j);
            if (b.teams[i] == b.teams[j] || distance > range * range)
                continue;
            nearest = distance < nearest ? distance : nearest;
            if ((distance >= best && seen_by[j] >> b.teams[i] & 1) || !sees(i, j))
                continue;
            seen_by[j] |= 1U << b.teams[i];
            target = distance < best ? (int32_t)j : target;
            best = distance < best ? distance : best;
        }
        REQUIRE(b.targets[i] == target, "unit %zu has %d, not %d", i, b.targets[i], target);
        farther += target >= 0 && best > nearest;
    }
    for (size_t i = 0; i < b.units.count; i++)
        REQUIRE(b.seen_by[i] == seen_by[i], "unit %zu: %x, not %x", i, b.seen_by[i], seen_by[i]);
    return farther;
}

static void place_buildings(rng *r) {
    gs_edit edits[BUILDING_COUNT];
    for (int i = 0; i < BUILDING_COUNT; i++) {
        b.buildings[i] = (gs_rect){rng_between(r, 0, b.g.def.width - 3),
                                   rng_between(r, 0, b.g.def.height - 2), 3, 2};
        edits[i] = (gs_edit){GS_EDIT_PLACE, b.buildings[i], .id = building_ids[i]};
    }
    const gs_map *bare = b.map;
    ck_assert_int_eq(gs_map_edit(bare, edits, BUILDING_COUNT, &b.map, NULL), GS_OK);
    gs_map_release(bare);
}

static void begin_seeded(rng *r, int32_t side, size_t count) {
    static const gs_vec2 sizes[] = {{1, 1}, {64, 32}, {0.75, 1.25}};
    static const int team_counts[] = {2, 2, 3, GS_MAX_TEAMS};
    grid g = grid_random(r, side, side - 2, 0.25 * rng_unit(r) * rng_unit(r), side / 6);
    grid_raise(&g, r);
    g.def.outside_open = rng_chance(r, 0.5);
    g.def.tile_size = sizes[rng_between(r, 0, 2)];
    begin(g, count);
    place_buildings(r);
    b.filter = (gs_filter){.layer = rng_between(r, 0, 1), .corners = rng_between(r, 0, 2)};
    b.units.heights = rng_chance(r, 0.4) ? b.heights : NULL;
    b.units.obstacles = rng_chance(r, 0.5) ? b.obstacles : NULL;
    const int team_count = team_counts[rng_between(r, 0, 3)];
    const bool has_fronts = rng_chance(r, 0.5), is_on_tiles = rng_chance(r, 0.3);
    for (size_t i = 0; i < count; i++) {
        b.at[i] = awkward_point(r, &g, 1);
        if (is_on_tiles)
            gs_tile_centre((gs_tile){b.at[i].x / GS_ONE, b.at[i].y / GS_ONE}, &b.at[i]);
        const int building = rng_between(r, 0, 15);
        b.obstacles[i] = building <= BUILDING_COUNT ? building_ids[building] : NULL;
        if (building < BUILDING_COUNT)
            b.at[i] = point_at(b.buildings[building].x + 1.5, b.buildings[building].y + 1);
        b.teams[i] = (uint8_t)(has_fronts ? b.at[i].x > side * GS_ONE / 2
                                          : rng_between(r, 0, team_count - 1));
        b.ranges[i] = rng_chance(r, 0.02) ? INFINITY : rng_between(r, 0, 12) * g.def.tile_size.y;
        b.heights[i] = awkward_heights(r).from;
    }
    if (rng_chance(r, 0.2))
        b.at[0] = point_at(-GS_MAX_COORDINATE, 3), b.ranges[0] = 0;
}

START_TEST(agrees_with_the_oracle) {
    rng r = {(uint64_t)_i};
    int farther = 0;
    for (int round = 0; round < (is_sampling() ? 6 : 40); round++) {
        begin_seeded(&r, rng_between(&r, 5, 14), (size_t)rng_between(&r, 1, 40));
        b.at[0] = awkward_point(&r, &b.g, 1);
        ck_assert_int_eq(fight(), GS_OK);
        farther += check_every_pair(oracle_sees);
        end();
    }
    ck_assert_int_gt(farther, 0);
}
END_TEST

START_TEST(armies_agree_with_los_on_every_path) {
    rng r = {(uint64_t)_i + 100};
    int farther = 0;
    for (int round = 0; round < (is_sampling() ? 3 : 12); round++) {
        begin_seeded(&r, rng_between(&r, 8, 90), (size_t)rng_between(&r, 100, 700));
        uint64_t work = 0;
        for (b.units.simd = GS_SIMD_SCALAR; b.units.simd <= GS_SIMD_AVX512; b.units.simd++) {
            gs_meter meter = {.ask_at = UINT64_MAX};
            b.filter.meter = &meter;
            if (!gs_simd_is_supported(b.units.simd))
                continue;
            ck_assert_int_eq(fight(), GS_OK);
            farther += check_every_pair(los_sees);
            ck_assert(!work || work == meter.work);
            work = meter.work;
        }
        end();
    }
    ck_assert_int_gt(farther, 0);
}
END_TEST

/* Floats cannot tell these distances apart. */
START_TEST(one_step_decides) {
    begin(grid_new(4000, 2), 3);
    for (int32_t nearer = 1; nearer <= 2; nearer++) {
        b.at[0] = point_at(2000, 1);
        b.at[1] = (gs_point){100 * GS_ONE + (nearer == 1), GS_ONE};
        b.at[2] = (gs_point){3900 * GS_ONE - (nearer == 2), GS_ONE};
        for (int i = 0; i < 3; i++) {
            b.teams[i] = i > 0;
            b.ranges[i] = 1900 - 1.0 / GS_ONE;
        }
        ck_assert_int_eq(fight(), GS_OK);
        ck_assert(b.targets[0] == nearer && b.targets[nearer] == 0 && b.targets[3 - nearer] == -1);
    }
    end();
}
END_TEST

/* Everyone is in range of everyone. */
static void form_ball(double radius, bool has_fronts) {
    rng r = {9};
    for (size_t i = 0; i < b.units.count; i++) {
        double angle = 2 * M_PI * rng_unit(&r), distance = radius * sqrt(rng_unit(&r));
        b.at[i] = point_at(32.5 + distance * cos(angle), 32.5 + distance * sin(angle));
        b.teams[i] = has_fronts ? cos(angle) > 0 : i % 2;
        b.ranges[i] = 100;
    }
}

START_TEST(a_dense_ball_is_not_quadratic) {
    static const double radii[] = {20, 2, 0.01, 0};
    begin(grid_new(64, 64), MOST);
    form_ball(radii[_i / 2], _i % 2);
    gs_meter meter = {.ask_at = 4000 * (uint64_t)MOST};
    b.filter.meter = &meter;
    ck_assert_int_eq(fight(), GS_OK);
    for (size_t i = 0; i < MOST; i++)
        REQUIRE(b.targets[i] >= 0 && b.seen_by[i] == 1U << !b.teams[i], "unit %zu", i);
    end();
}
END_TEST

typedef enum barrier {
    TERRAIN,
    BUILDING,
    RIDGE
} barrier;

/* A barrier across or down the map, perhaps with a gap. Unit 7 is a tower of its own. */
static void begin_siege(rng *r, size_t count, bool upright, int32_t gap, barrier kind) {
    grid g = grid_new(64, 64);
    const gs_rect wall = upright ? (gs_rect){32, 0, 1, 64} : (gs_rect){0, 32, 64, 1};
    for (int32_t i = 0; i < 64; i++) {
        const int32_t tile = upright ? i * 64 + 32 : 32 * 64 + i;
        g.tiles[tile] = kind == TERRAIN && (!gap || i != gap);
        g.heights[tile] = kind == RIDGE && (!gap || i != gap) ? 2 * GS_ONE : 0;
    }
    begin(g, count);
    const gs_map *bare = b.map;
    const gs_edit edits[] = {{GS_EDIT_PLACE, {1, 1, 2, 2}, .id = "b"},
                             {GS_EDIT_PLACE, wall, .id = "a"}};
    ck_assert_int_eq(gs_map_edit(bare, edits, 1 + (kind == BUILDING), &b.map, NULL), GS_OK);
    gs_map_release(bare);
    b.units.heights = b.heights;
    for (size_t i = 0; i < count; i++) {
        double along = rng_between(r, 200, 312) / 8.0, across = rng_between(r, 0, 32) / 8.0;
        across += kind == RIDGE ? 0.125 : 0; /* or some would stand on it */
        across = i % 2 ? 33 + across : 32 - across;
        b.at[i] = upright ? point_at(across, along) : point_at(along, across);
        b.teams[i] = i % 2;
        b.ranges[i] = 20;
        b.obstacles[i] = i == 7 ? "b" : NULL;
        b.heights[i] = GS_ONE;
    }
}

START_TEST(a_wall_between_armies_is_not_quadratic) {
    begin_siege(&(rng){1}, MOST, _i % 2, 0, (barrier)(_i / 2));
    b.units.obstacles = _i % 2 ? b.obstacles : NULL;
    gs_meter meter = {.ask_at = UINT64_MAX};
    b.filter.meter = &meter;
    ck_assert_int_eq(fight(), GS_OK);
    /* A ray for every pair would count 150,000 for each unit, and as much again for seen_by. */
    ck_assert_uint_lt(meter.work / MOST, 15000);
    for (size_t i = 0; i < MOST; i++)
        REQUIRE(b.targets[i] == -1 && !b.seen_by[i], "unit %zu", i);
    end();
}
END_TEST

START_TEST(a_wall_hides_no_more_than_it_should) {
    rng r = {(uint64_t)_i};
    begin_siege(&r, 500, _i % 2, _i < 6 ? 28 + _i : 0, _i < 6 ? TERRAIN : BUILDING);
    b.obstacles[7] = "a";
    b.filter.corners = _i % 3;
    b.units.obstacles = _i >= 6 ? b.obstacles : NULL;
    ck_assert_int_eq(fight(), GS_OK);
    ck_assert_int_gt(check_every_pair(los_sees), 50);
    end();
}
END_TEST

/* A few are level with the top, or above it; the last two ridges have a gap. */
START_TEST(a_ridge_hides_no_more_than_it_should) {
    rng r = {(uint64_t)_i};
    begin_siege(&r, 500, _i % 2, _i < 3 ? 0 : 28 + _i, RIDGE);
    for (int i = 0; i < 24; i++)
        b.heights[rng_between(&r, 0, 499)] = (i % 8 ? 2 : 4) * GS_ONE - i % 2;
    b.filter.corners = _i % 3;
    ck_assert_int_eq(fight(), GS_OK);
    ck_assert_int_gt(check_every_pair(los_sees), 50);
    end();
}
END_TEST

static bool go_on_a_while(gs_meter *meter) {
    REQUIRE(meter->work - meter->ask_at < 100000, "the meter was not asked for too long");
    meter->ask_at = meter->work;
    return meter->work < *(const uint64_t *)meter->context;
}

/* With every tile sealed off, each pair has to be tried. */
START_TEST(stops_at_any_point) {
    grid g = grid_new(64, 64);
    for (int i = 0; i < 64 * 64; i++)
        g.tiles[i] = (i / 64 + i) % 2;
    begin(g, MOST);
    form_ball(20, true);
    for (uint64_t most = 1; most < 10000000; most += most / 2 + 1) {
        gs_meter meter = {.may_go_on = go_on_a_while, .context = &most};
        b.filter.meter = &meter;
        ck_assert_int_eq(fight(), GS_ERROR_STOPPED);
        ck_assert_uint_lt(meter.work, most + 100000);
    }
    end();
}
END_TEST

START_TEST(refusals) {
    begin(grid_new(64, 64), 2);
    form_ball(1, false);
    counting_allocator counter;
    counting_allocator_init(&counter);
    counter.countdown = 1;
    ck_assert_int_eq(gs_targets(b.map, &b.units, NULL, &counter.allocator, b.targets, NULL),
                     GS_ERROR_MEMORY);
    ck_assert_int_eq(gs_targets(b.map, &b.units, NULL, &counter.allocator, b.targets, NULL), GS_OK);
    ck_assert(b.targets[0] == 1 && counter.bytes == 0);
    ck_assert_int_eq(gs_targets(b.map, &(gs_combatants){0}, NULL, NULL, NULL, NULL), GS_OK);
    ck_assert_int_eq(gs_targets(b.map, &b.units, NULL, NULL, NULL, NULL), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_targets(NULL, &b.units, NULL, NULL, b.targets, NULL), GS_ERROR_ARGUMENT);
    b.units.heights = (int32_t[]){0, -1};
    ck_assert_int_eq(fight(), GS_ERROR_SIZE);
    b.units.heights = NULL;
    b.ranges[1] = NAN;
    ck_assert_int_eq(fight(), GS_ERROR_SIZE);
    b.teams[1] = GS_MAX_TEAMS;
    ck_assert_int_eq(fight(), GS_ERROR_TEAM);
    b.at[1].y = INT32_MIN;
    ck_assert_int_eq(fight(), GS_ERROR_COORDINATE);
    b.units.count = GS_MAX_COMBATANTS + 1;
    ck_assert_int_eq(fight(), GS_ERROR_SIZE);
    end();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_the_oracle, 0, 4);
    tcase_add_loop_test(tests, armies_agree_with_los_on_every_path, 0, 4);
    tcase_add_test(tests, one_step_decides);
    tcase_add_loop_test(tests, a_dense_ball_is_not_quadratic, 0, 8);
    tcase_add_loop_test(tests, a_wall_between_armies_is_not_quadratic, 0, is_sampling() ? 1 : 6);
    tcase_add_loop_test(tests, a_wall_hides_no_more_than_it_should, 0, 8);
    tcase_add_loop_test(tests, a_ridge_hides_no_more_than_it_should, 0, 5);
    tcase_add_test(tests, stops_at_any_point);
    tcase_add_test(tests, refusals);
}
