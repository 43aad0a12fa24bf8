/* What a flow was built from, and how far it reaches, must never change an answer. */
#include <gridsweep/edit.h>
#include <gridsweep/teams.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/counting_allocator.h"
#include "support/flow_checks.h"
#include "support/testing.h"

enum {
    UNIT_COUNT = 6
};

typedef struct answers {
    gs_heading headings[UNIT_COUNT];
    double tile_sum; /* weighted by place */
    uint64_t work;
} answers;

static bool add_tile(void *context, gs_tile tile, double cost) {
    *(double *)context += (cost + 1) * (tile.x + 131 * tile.y + 1);
    return true;
}

static answers answers_of(const gs_flow *flow, gs_flow_query query) {
    answers a = {0};
    gs_meter meter = {.ask_at = UINT64_MAX};
    query.filter.meter = &meter;
    REQUIRE(gs_flow_read(flow, &query, a.headings) == GS_OK, "cannot read the units");
    if (query.rect.width || !query.from_count)
        REQUIRE(gs_flow_visit(flow, &query, add_tile, &a.tile_sum) == GS_OK, "cannot visit");
    a.work = meter.work;
    return a;
}

static bool are_equal(const answers *a, const answers *b) {
    for (int i = 0; i < UNIT_COUNT; i++) {
        gs_heading one = a->headings[i], other = b->headings[i];
        if (one.cost != other.cost || one.goal != other.goal || one.next.x != other.next.x ||
            one.next.y != other.next.y)
            return false;
    }
    return a->tile_sum == b->tile_sum && a->work == b->work;
}

static gs_rect random_rect(rng *r, const grid *g) {
    gs_rect rect;
    rect.x = rng_between(r, 0, g->def.width - 3);
    rect.y = rng_between(r, 0, g->def.height - 3);
    rect.width = rng_between(r, 1, 3);
    rect.height = rng_between(r, 1, 3);
    return rect;
}

static const gs_map *edited(const gs_map *map, gs_edit edit) {
    const gs_map *result = NULL;
    REQUIRE(gs_map_edit(map, &edit, 1, &result, NULL) == GS_OK, "the edit failed");
    return result;
}

static void apply_edit(flow_scene *scene, gs_edit edit) {
    const gs_map *map = edited(scene->map, edit);
    gs_map_release(scene->map);
    scene->map = map;
}

static const char *const ids[] = {"a", "b", "c"};

static void edit_scene(flow_scene *scene, rng *r) {
    gs_edit edit = {.op = (gs_edit_op)rng_between(r, 0, 2), .rect = random_rect(r, &scene->g)};
    if (edit.op != GS_EDIT_FILL) {
        edit.id = ids[rng_between(r, 0, 2)];
    } else if (rng_chance(r, 0.5)) {
        edit.sets_blocks = true;
        edit.blocks = (gs_layers)rng_between(r, 0, 3);
    } else {
        edit.cost_layers = (gs_layers)rng_between(r, 1, 3);
        edit.cost = (uint8_t)rng_between(r, 1, 9);
    }
    apply_edit(scene, edit);
}

static gs_flow_query random_extent(const flow_scene *scene, rng *r, gs_point *units) {
    gs_flow_query query = scene->query;
    for (int i = 0; i < UNIT_COUNT; i++)
        units[i] = awkward_point(r, &scene->g, 1);
    query.from = units;
    query.from_count = rng_chance(r, 0.6) ? (size_t)rng_between(r, 1, UNIT_COUNT) : 0;
    query.costs_only = !query.from_count && rng_chance(r, 0.5);
    if (rng_chance(r, 0.3))
        query.rect = random_rect(r, &scene->g);
    query.has_max_cost = rng_chance(r, 0.5);
    query.max_cost = 100 * rng_unit(r) * scene->g.def.tile_size.x;
    return query;
}

START_TEST(a_flow_that_has_followed_edits_answers_as_a_fresh_one) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 15U : 80U); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 110);
        flow_scene_choose_query(&scene, &r);
        scene.query.filter.ignore = ids;
        scene.query.filter.ignore_count = seed % 4 == 0;
        const gs_flow *kept = NULL;
        for (int round = 0; round < 12; round++) {
            if (rng_chance(&r, 0.6))
                edit_scene(&scene, &r);
            gs_point units[UNIT_COUNT];
            gs_flow_query query = random_extent(&scene, &r, units);
            if (!gs_flow_serves(kept, scene.map, &query)) {
                const gs_flow *built = checked_flow(scene.map, &query, kept);
                gs_flow_release(kept);
                kept = built;
            }
            const gs_flow *fresh = checked_flow(scene.map, &query, NULL);
            answers expected = answers_of(fresh, query), found = answers_of(kept, query);
            REQUIRE(are_equal(&expected, &found), "seed %d, round %d", (int)seed, round);
            gs_flow_release(fresh);
        }
        gs_flow_release(kept);
        flow_scene_close(&scene);
    }
}
END_TEST

/* Every move of a flow shows in some unit's way. */
static uint64_t hash_of_headings(const flow_scene *scene, const gs_flow *flow) {
    uint64_t hash = 0;
    for (int32_t y = 0; y < scene->g.def.height; y++) {
        for (int32_t x = 0; x < scene->g.def.width; x++) {
            gs_heading heading = gs_flow_steer(flow, point_at(x + 0.5, y + 0.5));
            const uint64_t parts[] = {isinf(heading.cost) ? 0 : (uint64_t)(heading.cost * 1e6),
                                      heading.goal, heading.next.x, heading.next.y};
            for (int i = 0; i < 4; i++)
                hash = hash * 1000003 + parts[i];
        }
    }
    return hash;
}

/* Long walls come and go, and cut off whole parts of the map. */
START_TEST(a_mended_flow_leads_everywhere_as_a_fresh_one) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 6U : 30U); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 70);
        flow_scene_choose_query(&scene, &r);
        const gs_flow *kept = NULL;
        for (int round = 0; round < 12; round++) {
            gs_rect rect = random_rect(&r, &scene.g);
            if (rng_chance(&r, 0.3))
                rect.width = scene.g.def.width - (rect.x = rng_between(&r, 0, 2));
            apply_edit(&scene, (gs_edit){GS_EDIT_PLACE, rect, .id = ids[rng_between(&r, 0, 2)]});
            edit_scene(&scene, &r);
            const gs_flow *mended = checked_flow(scene.map, &scene.query, kept);
            const gs_flow *fresh = checked_flow(scene.map, &scene.query, NULL);
            REQUIRE(hash_of_headings(&scene, mended) == hash_of_headings(&scene, fresh),
                    "seed %d, round %d", (int)seed, round);
            gs_flow_release(fresh);
            gs_flow_release(kept);
            kept = mended;
        }
        gs_flow_release(kept);
        flow_scene_close(&scene);
    }
}
END_TEST

static const gs_map *open_map(int32_t side) {
    const gs_map *map = NULL;
    ck_assert_int_eq(
        gs_map_create(&(gs_map_def){.width = side, .height = side}, NULL, NULL, NULL, &map), GS_OK);
    return map;
}

/* The work of building, and in `*bytes` the size of what it builds. */
static uint64_t work_of(const gs_map *map, gs_flow_query query, const gs_flow *earlier,
                        size_t *bytes) {
    gs_meter meter = {.ask_at = UINT64_MAX};
    query.filter.meter = &meter;
    const gs_flow *flow = checked_flow(map, &query, earlier);
    *bytes = gs_flow_bytes(flow);
    gs_flow_release(flow);
    return meter.work;
}

START_TEST(a_move_range_takes_the_same_on_any_size_of_map) {
    gs_goal goal = {.point = point_at(200.5, 200.5)};
    gs_flow_query query = {
        .goals = {.list = &goal, .count = 1}, .has_max_cost = true, .max_cost = 8};
    const gs_map *small = open_map(512), *large = open_map(4096);
    size_t small_bytes, large_bytes;
    ck_assert_uint_eq(work_of(small, query, NULL, &small_bytes),
                      work_of(large, query, NULL, &large_bytes));
    ck_assert_uint_eq(small_bytes, large_bytes);
    ck_assert_uint_lt(large_bytes, 32768);
    gs_map_release(small);
    gs_map_release(large);
}
END_TEST

START_TEST(an_edit_costs_only_what_it_changes) {
    gs_goal goal = {.point = point_at(10.5, 10.5)};
    gs_flow_query query = {
        .goals = {.list = &goal, .count = 1}, .has_max_cost = true, .max_cost = 300};
    const gs_map *map = open_map(512);
    const gs_flow *flow = checked_flow(map, &query, NULL);
    size_t bytes;
    uint64_t fresh = work_of(map, query, NULL, &bytes);
    const struct {
        gs_edit edit;
        uint64_t most;
    } cases[] = {{{GS_EDIT_PLACE, {20, 20, 4, 4}, .sets_blocks = true, .blocks = 2, .id = "fog"},
                  fresh / 20},
                 {{GS_EDIT_FILL, {20, 20, 4, 4}, .cost_layers = 2, .cost = 9}, fresh / 20},
                 {{GS_EDIT_PLACE, {310, 310, 4, 4}, .id = "far"}, fresh / 20},
                 {{GS_EDIT_FILL, {310, 310, 4, 4}, .cost_layers = 1, .cost = 9}, fresh / 20},
                 {{GS_EDIT_PLACE, {290, 20, 4, 4}, .id = "within"}, fresh / 3},
                 {{GS_EDIT_PLACE, {20, 13, 4, 4}, .id = "near"}, fresh / 3},
                 {{GS_EDIT_PLACE, {30, 0, 1, 40}, .id = "across"}, fresh * 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const gs_map *changed = edited(map, cases[i].edit);
        ck_assert(!gs_flow_serves(flow, changed, &query));
        ck_assert_uint_lt(work_of(changed, query, flow, &bytes), cases[i].most);
        gs_map_release(changed);
    }
    ck_assert(gs_flow_serves(flow, map, &query));
    query.max_cost = 400;
    ck_assert(!gs_flow_serves(flow, map, &query));
    gs_flow_release(flow);
    gs_map_release(map);
}
END_TEST

/* A gate across a wall: for the team that it is open to, or if ignored, it is as if never built. */
START_TEST(gates_and_ignored_obstacles_are_absent) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 50);
        flow_scene_choose_query(&scene, &r);
        gs_rect across = {0, scene.g.def.height / 2, scene.g.def.width, 1};
        const gs_map *gated =
            edited(scene.map, (gs_edit){GS_EDIT_PLACE, across, .id = "a", .open_to = 1U << 3});
        const gs_map *maps[3] = {scene.map, NULL, gated};
        ck_assert_int_eq(gs_map_for_team(gated, 3, NULL, NULL, &maps[1]), GS_OK);
        gs_point units[UNIT_COUNT];
        gs_flow_query query = random_extent(&scene, &r, units);
        answers found[3];
        for (int i = 0; i < 3; i++) {
            query.filter.ignore = ids;
            query.filter.ignore_count = i == 2;
            const gs_flow *flow = checked_flow(maps[i], &query, NULL);
            found[i] = answers_of(flow, query);
            found[i].work = 0;
            REQUIRE(are_equal(&found[0], &found[i]), "seed %d, map %d", (int)seed, i);
            gs_flow_release(flow);
        }
        gs_map_release(maps[1]);
        gs_map_release(gated);
        flow_scene_close(&scene);
    }
}
END_TEST

/* Whether a flow, an extension of it after an edit, and a path all succeed. */
static gs_status try_everything(const flow_scene *scene, const gs_map *later, gs_flow_query query,
                                const gs_allocator *allocator) {
    const gs_flow *first = NULL, *second = NULL;
    gs_search *search = NULL;
    gs_point from = point_at(scene->g.def.width / 2.0, scene->g.def.height / 2.0);
    gs_path_query as_path = path_query_of(&query, from, GS_PATH_ANY_ANGLE);
    gs_heading heading;
    query.from = &from;
    query.from_count = 1;
    gs_status status = gs_flow_build(scene->map, &query, NULL, allocator, &first);
    if (status == GS_OK)
        status = gs_flow_build(later, &query, first, allocator, &second);
    if (status == GS_OK)
        status = gs_flow_read(second, &query, &heading);
    if (status == GS_OK)
        status = gs_search_create(allocator, &search);
    if (status == GS_OK)
        status = gs_path_find(search, later, NULL, &as_path, &(gs_path){0});
    gs_search_destroy(search);
    gs_flow_release(first);
    gs_flow_release(second);
    return status;
}

START_TEST(running_out_of_memory_or_work_leaks_nothing) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 6U : 20U); seed++) {
        rng r = {seed};
        flow_scene scene;
        flow_scene_open(&scene, &r, 70);
        flow_scene_choose_query(&scene, &r);
        const gs_map *later =
            edited(scene.map, (gs_edit){GS_EDIT_PLACE, random_rect(&r, &scene.g), .id = "a"});
        counting_allocator counter;
        counting_allocator_init(&counter);
        gs_status status = GS_ERROR_MEMORY;
        for (size_t refused = 1; status == GS_ERROR_MEMORY; refused++) {
            counter.countdown = refused;
            counter.refused = false;
            status = try_everything(&scene, later, scene.query, &counter.allocator);
            REQUIRE(status == (counter.refused ? GS_ERROR_MEMORY : GS_OK) && !counter.bytes,
                    "seed %d, allocation %zu", (int)seed, refused);
        }
        counter.countdown = 0;
        status = GS_ERROR_STOPPED;
        for (uint64_t limit = 1; status == GS_ERROR_STOPPED; limit += limit / 4 + 1) {
            gs_meter meter = {.ask_at = limit};
            scene.query.filter.meter = &meter;
            status = try_everything(&scene, later, scene.query, &counter.allocator);
            REQUIRE(status == (meter.stopped ? GS_ERROR_STOPPED : GS_OK) && !counter.bytes,
                    "seed %d, limit %d", (int)seed, (int)limit);
        }
        gs_map_release(later);
        flow_scene_close(&scene);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_flow_that_has_followed_edits_answers_as_a_fresh_one);
    tcase_add_test(tests, a_mended_flow_leads_everywhere_as_a_fresh_one);
    tcase_add_test(tests, a_move_range_takes_the_same_on_any_size_of_map);
    tcase_add_test(tests, an_edit_costs_only_what_it_changes);
    tcase_add_test(tests, gates_and_ignored_obstacles_are_absent);
    tcase_add_test(tests, running_out_of_memory_or_work_leaks_nothing);
}
