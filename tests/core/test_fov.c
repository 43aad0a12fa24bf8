/* Fields of view and fog: drawn cases, the oracle, gs_los on large and real maps, and symmetry. */
#include <gridsweep/edit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/sight_oracle.h"
#include "support/counting_allocator.h"
#include "support/testing.h"

static gs_bitmap blank(gs_rect rect) {
    return (gs_bitmap){.bits = calloc(gs_bitmap_size(rect) + !gs_bitmap_size(rect), 1),
                       .rect = rect};
}

static gs_bitmap look(const gs_map *map, const gs_viewer *viewer, const gs_filter *filter) {
    gs_rect bounds;
    REQUIRE(gs_fov_bounds(map, viewer, &bounds) == GS_OK, "no bounds");
    gs_bitmap seen = blank(bounds);
    REQUIRE(gs_fov(map, viewer, 1, filter, NULL, &seen) == GS_OK, "refused");
    return seen;
}

static gs_point centre_of(gs_tile tile) {
    return point_at(tile.x + 0.5, tile.y + 0.5);
}

/* In `expected`, hidden tiles are '-'. */
static void check_picture(const gs_map *map, const gs_viewer *viewer, const gs_filter *filter,
                          const char *expected) {
    gs_bitmap seen = look(map, viewer, filter);
    int32_t line = gs_map_describe(map)->width + 1;
    for (int32_t i = 0; expected[i]; i++)
        REQUIRE(expected[i] == '/' ||
                    gs_bitmap_get(&seen, (gs_tile){i % line, i / line}) == (expected[i] != '-'),
                "tile %d,%d of %s", i % line, i / line, expected);
    free(seen.bits);
}

static const struct picture {
    const char *rows, *expected;
    gs_vec2 at, tile_size;
    double range;
    gs_filter filter;
} pictures[] = {
    {"..#.#", "..#--", {0.5, 0.5}, {1, 1}, 9, {0}},
    {"..~..", "..~..", {0.5, 0.5}, {1, 1}, 9, {.layer = 1}},
    /* A long wall is seen whole, though its near tiles hide the centres of its far ones. */
    {"......../########/########", "......../########/--------", {0.5, 0.5}, {1, 1}, 9, {0}},
    /* A room's corners, from anywhere in it and by any rule; but not the wall behind them. */
    {"#####/#...#/#...#/#...#/#####", "#####/#...#/#...#/#...#/#####", {2.5, 2.5}, {1, 1}, 9, {0}},
    {"######/#...##/#...##/######", "#####-/#...#-/#...#-/#####-", {1, 1.25}, {1, 1}, 9, {0}},
    {"###/#.#/###", "###/#.#/###", {1.5, 1.5}, {1, 1}, 9, {.corners = GS_CORNERS_STRICT}},
    {"###/#.#/###", "-#-/#.#/-#-", {1.5, 1.5}, {1, 1}, 1.2, {0}},
    {".#./#../...", ".#-/#--/---", {0.5, 0.5}, {1, 1}, 9, {0}},
    {".#./#../...", ".#-/#.-/--.", {0.5, 0.5}, {1, 1}, 9, {.corners = GS_CORNERS_SQUEEZE}},
    {".#/..", ".#/..", {0.5, 0.5}, {1, 1}, 9, {0}},
    {".#/..", ".#/.-", {0.5, 0.5}, {1, 1}, 9, {.corners = GS_CORNERS_STRICT}},
    {".#.", "-#-", {1.5, 0.5}, {1, 1}, 9, {0}},
    {".#.", ".#.", {1.5, 0.5}, {1, 1}, 9, {.ignore_start = true}},
    {"..", ".-", {0.5, 0.5}, {1, 1}, 0, {0}},
    /* Centres exactly at the range, with sizes that a double cannot hold. */
    {".....", "....-", {0.5, 0.5}, {0.1, 0.1}, 0.3, {0}},
    {".../.../.../...", "..-/..-/..-/---", {0.5, 0.5}, {0.48, 0.32}, 0.8, {0}},
};

START_TEST(drawn) {
    const struct picture *p = &pictures[_i];
    grid g = grid_drawn(p->rows);
    g.def.tile_size = p->tile_size;
    const gs_map *map = grid_to_map(&g);
    gs_viewer viewer = {.at = point_at(p->at.x, p->at.y), .range = p->range};
    check_picture(map, &viewer, &p->filter, p->expected);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(a_building_can_be_ignored) {
    grid g = grid_drawn("....#..");
    const gs_map *bare = grid_to_map(&g), *map;
    gs_edit edit = {.op = GS_EDIT_PLACE, .id = "tower", .rect = {1, 0, 5, 1}};
    ck_assert_int_eq(gs_map_edit(bare, &edit, 1, &map, NULL), GS_OK);
    gs_viewer viewer = {.at = point_at(1.5, 0.5), .range = 9};
    const char *ids[] = {"absent", "tower"};
    check_picture(map, &viewer, &(gs_filter){.ignore = ids, .ignore_count = 1}, "-#-----");
    check_picture(map, &viewer, &(gs_filter){.ignore = ids, .ignore_count = 2}, "....#--");
    gs_map_release(map);
    gs_map_release(bare);
    grid_free(&g);
}
END_TEST

static gs_viewer seeded_viewer(rng *r, const grid *g, int32_t tiles) {
    gs_viewer viewer = {.at = awkward_point(r, g, rng_chance(r, 0.2) * 3)};
    if (rng_chance(r, 0.3))
        viewer.at = centre_of((gs_tile){viewer.at.x / GS_ONE, viewer.at.y / GS_ONE});
    viewer.range = rng_between(r, 0, 2 * tiles) * fmin(g->def.tile_size.x, g->def.tile_size.y) / 2;
    viewer.uses_heights = rng_chance(r, 0.5);
    viewer.heights = awkward_heights(r);
    return viewer;
}

static grid seeded_grid(rng *r, int32_t width, int32_t height, double noise) {
    static const gs_vec2 sizes[] = {{1, 1}, {64, 32}, {0.75, 1.25}};
    grid g = grid_random(r, width, height, noise, width / 12);
    grid_raise(&g, r);
    g.def.outside_open = rng_chance(r, 0.5);
    g.def.tile_size = sizes[rng_between(r, 0, 2)];
    return g;
}

#define CHECK_TILE(condition)                                                                      \
    REQUIRE(condition, "%s: tile %d,%d from (%d, %d), range %g, corners %d, heights %d: %d, %d",   \
            #condition, tile.x, tile.y, viewer.at.x, viewer.at.y, viewer.range, filter.corners,    \
            viewer.uses_heights, viewer.heights.from, viewer.heights.to)

START_TEST(agrees_with_the_oracle) {
    static const double noises[] = {0.02, 0.1, 0.25, 0.5};
    rng r = {(uint64_t)_i};
    int64_t in_view = 0;
    for (int maps = is_sampling() ? 5 : 30; maps > 0; maps--) {
        int32_t width = rng_between(&r, 1, 20), height = rng_between(&r, 1, 20);
        grid g = seeded_grid(&r, width, height, noises[_i % 4]);
        const gs_map *map = grid_to_map(&g);
        for (int i = 0; i < 24; i++) {
            gs_viewer viewer = seeded_viewer(&r, &g, 18);
            gs_filter filter = {.layer = i & 1, .corners = i % 3, .ignore_start = i % 5 == 0};
            gs_bitmap seen = look(map, &viewer, &filter);
            bool *expected = oracle_fov(&g, &viewer, &filter);
            for (int32_t k = 0; k < width * height; k++) {
                gs_tile tile = {k % width, k / width};
                CHECK_TILE(gs_bitmap_get(&seen, tile) == expected[k]);
                in_view += expected[k];
            }
            free(expected);
            free(seen.bits);
        }
        gs_map_release(map);
        grid_free(&g);
    }
    ck_assert_int_gt(in_view, 100);
}
END_TEST

static bool borders_open_tile_in_view(const grid *g, const gs_bitmap *seen, gs_tile wall) {
    for (int i = 0; i < 9; i++) {
        gs_tile tile = {wall.x + i % 3 - 1, wall.y + i / 3 - 1};
        if (gs_bitmap_get(seen, tile) && !grid_blocks(g, 0, tile.x, tile.y))
            return true;
    }
    return false;
}

static void check_against_los(const grid *g, rng *r, int viewers, int32_t range) {
    const gs_map *map = grid_to_map(g);
    int64_t in_view = 0;
    for (int i = 0; i < viewers; i++) {
        gs_viewer viewer = seeded_viewer(r, g, range);
        gs_filter filter = {.corners = i % 3};
        gs_bitmap seen = look(map, &viewer, &filter);
        for (int32_t k = 0; k < seen.rect.width * seen.rect.height; k++) {
            gs_tile tile = {seen.rect.x + k % seen.rect.width, seen.rect.y + k / seen.rect.width};
            gs_vec2 eye = gs_map_world(map, viewer.at), to = gs_map_world(map, centre_of(tile));
            filter.ignore_end = grid_blocks(g, 0, tile.x, tile.y);
            bool expected = hypot(to.x - eye.x, to.y - eye.y) <= viewer.range &&
                            gs_los(map, viewer.at, centre_of(tile), &filter,
                                   viewer.uses_heights ? &viewer.heights : NULL, NULL) == GS_CLEAR;
            if (filter.ignore_end && !expected)
                CHECK_TILE(!gs_bitmap_get(&seen, tile) ||
                           borders_open_tile_in_view(g, &seen, tile));
            else
                CHECK_TILE(gs_bitmap_get(&seen, tile) == expected);
            in_view += expected;
        }
        free(seen.bits);
    }
    ck_assert_int_gt(in_view, viewers);
    gs_map_release(map);
}

/* Ranges that take several words a row, too slow for the oracle. */
START_TEST(agrees_with_los_at_long_range) {
    static const double noises[] = {0.002, 0.01, 0.05};
    rng r = {(uint64_t)_i + 100};
    grid g = seeded_grid(&r, 200, 150, noises[_i % 3]);
    check_against_los(&g, &r, is_sampling() ? 12 : 60, 130);
    grid_free(&g);
}
END_TEST

START_TEST(agrees_with_los_on_real_maps) {
    static const char *const names[] = {"movingai/BigGameHunters.map", "movingai/Berlin_0_512.map",
                                        "movingai/random512-20-0.map"};
    const char *path = real_map_path(names[_i]);
    rng r = {(uint64_t)_i + 200};
    grid g = path ? grid_read_movingai(path) : grid_random(&r, 256, 256, 0.01, 200);
    grid_raise(&g, &r);
    check_against_los(&g, &r, is_sampling() ? 60 : 600, 40);
    grid_free(&g);
}
END_TEST

/* A lattice of pillars makes the most wedges that a row can hold. */
START_TEST(agrees_with_los_among_pillars) {
    rng r = {(uint64_t)_i + 300};
    grid g = grid_new(141, 141);
    for (int32_t y = _i % 2 * 130; y < 141; y += 2)
        for (int32_t x = y / 2 % 2 * (_i / 2); x < 141; x += 2)
            g.tiles[y * 141 + x] = 1;
    check_against_los(&g, &r, 20, 200);
    grid_free(&g);
}
END_TEST

START_TEST(is_symmetric_between_centres) {
    enum {
        SIDE = 22
    };
    rng r = {(uint64_t)_i + 400};
    grid g = seeded_grid(&r, SIDE, SIDE, 0.15);
    const gs_map *map = grid_to_map(&g);
    gs_filter filter = {.corners = _i % 3};
    gs_viewer viewer = {.range = 15 * g.def.tile_size.y, .uses_heights = _i / 3};
    viewer.heights.from = viewer.heights.to = GS_ONE;
    static gs_bitmap views[SIDE * SIDE];
    int pairs = 0;
    for (int a = 0; a < SIDE * SIDE; a++) {
        gs_tile own = {a % SIDE, a / SIDE};
        viewer.at = centre_of(own);
        views[a] = look(map, &viewer, &filter);
        for (int b = 0; b < a; b++) {
            gs_tile tile = {b % SIDE, b / SIDE};
            if (g.tiles[a] || g.tiles[b])
                continue;
            CHECK_TILE(gs_bitmap_get(&views[a], tile) == gs_bitmap_get(&views[b], own));
            pairs += gs_bitmap_get(&views[a], tile);
        }
    }
    ck_assert_int_gt(pairs, 500);
    for (int a = 0; a < SIDE * SIDE; a++)
        free(views[a].bits);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(ignored_obstacles_are_as_absent) {
    rng r = {700};
    grid g = seeded_grid(&r, 90, 90, 0.02);
    const char *ids[] = {"a", "b", "c", "kept"};
    gs_edit edits[4];
    for (int i = 0; i < 4; i++)
        edits[i] = (gs_edit){GS_EDIT_PLACE, {10 + 17 * i, 50 - 9 * i, 25, 20}, .id = ids[i]};
    const gs_map *bare = grid_to_map(&g), *built, *cleared;
    ck_assert_int_eq(gs_map_edit(bare, edits, 4, &built, NULL), GS_OK);
    ck_assert_int_eq(gs_map_edit(bare, edits + 3, 1, &cleared, NULL), GS_OK);
    for (int i = 0; i < 150; i++) {
        gs_viewer viewer = seeded_viewer(&r, &g, 60);
        gs_filter plain = {.corners = i % 3}, ignoring = plain;
        ignoring.ignore = ids;
        ignoring.ignore_count = 3;
        gs_bitmap seen = look(built, &viewer, &ignoring), expected = look(cleared, &viewer, &plain);
        REQUIRE(!memcmp(seen.bits, expected.bits, gs_bitmap_size(seen.rect)), "viewer %d", i);
        free(seen.bits);
        free(expected.bits);
    }
    gs_map_release(bare);
    gs_map_release(built);
    gs_map_release(cleared);
    grid_free(&g);
}
END_TEST

/* Each viewer must see what it would alone, with its layer and obstacle in the filter. */
START_TEST(viewers_have_their_own_layer_and_obstacle) {
    static const char *const ids[] = {"a", "b", "c", "d", "absent", NULL};
    rng r = {(uint64_t)_i + 1000};
    grid g = seeded_grid(&r, 80, 40, 0.05);
    gs_edit edits[4];
    for (int i = 0; i < 4; i++)
        edits[i] = (gs_edit){GS_EDIT_PLACE, {52 + 4 * i, 10 + 3 * i, 6, 5}, .id = ids[i]};
    const gs_map *bare = grid_to_map(&g), *map;
    ck_assert_int_eq(gs_map_edit(bare, edits, 4, &map, NULL), GS_OK);
    const gs_filter shared = {.layer = _i % 2, .ignore = ids, .ignore_count = _i / 2};
    for (int round = 0; round < 60; round++) {
        gs_bitmap fog = blank((gs_rect){0, 0, 80, 40}), expected = blank(fog.rect);
        gs_viewer viewers[4];
        for (int i = 0; i < 4; i++) {
            viewers[i] = seeded_viewer(&r, &g, 12);
            viewers[i].at = point_at(55 + 4 * i, 12.5 + 3 * i);
            const char *own[] = {ids[rng_chance(&r, 0.6) ? i : rng_between(&r, 0, 5)], ids[0]};
            gs_filter filter = {.layer = rng_between(&r, 0, 1),
                                .ignore = own + !own[0],
                                .ignore_count = shared.ignore_count + !!own[0]};
            ck_assert_int_eq(gs_fov(map, &viewers[i], 1, &filter, NULL, &expected), GS_OK);
            viewers[i].obstacle = own[0];
            viewers[i].has_layer = filter.layer != shared.layer;
            viewers[i].layer = !shared.layer;
        }
        ck_assert_int_eq(gs_fov(map, viewers, 4, &shared, NULL, &fog), GS_OK);
        REQUIRE(!memcmp(fog.bits, expected.bits, gs_bitmap_size(fog.rect)), "round %d", round);
        viewers[3] = (gs_viewer){.has_layer = true, .layer = 2};
        ck_assert_int_eq(gs_fov(map, viewers, 4, &shared, NULL, &fog), GS_ERROR_LAYER);
        free(fog.bits);
        free(expected.bits);
    }
    gs_map_release(map);
    gs_map_release(bare);
    grid_free(&g);
}
END_TEST

/* Wider than a word of bits, with rooms whose corners fall on every column. */
START_TEST(wide_views_agree_with_the_oracle) {
    rng r = {(uint64_t)_i + 800};
    grid g = grid_new(150, 4);
    for (int i = 0; i < (is_sampling() ? 3 : 24); i++) {
        const int32_t left = 62 + i % 4, right = 126 + i / 4 % 4;
        grid_fill(&g, (gs_rect){0, 0, 150, 4}, 1);
        grid_fill(&g, (gs_rect){left, 1, right - left + 1, 2}, 0);
        g.tiles[150 + rng_between(&r, 0, 299)] ^= 1;
        const gs_map *map = grid_to_map(&g);
        gs_viewer viewer = {.at = point_at(rng_between(&r, 2 * left, 2 * right) / 2.0, 1.5 + i % 2),
                            .range = 150};
        gs_filter filter = {.corners = _i};
        gs_bitmap seen = look(map, &viewer, &filter);
        bool *expected = oracle_fov(&g, &viewer, &filter);
        for (int32_t k = 0; k < 150 * 4; k++) {
            gs_tile tile = {k % 150, k / 150};
            CHECK_TILE(gs_bitmap_get(&seen, tile) == expected[k]);
        }
        free(expected);
        free(seen.bits);
        gs_map_release(map);
    }
    grid_free(&g);
}
END_TEST

/* Most of a crowd's viewers add little or nothing, and are cut short. After each one, the fog must
 * be what its whole view would have made it. */
START_TEST(a_crowd_leaves_nothing_out) {
    static const double noises[] = {0, 0.02, 0.15, 0.4};
    rng r = {(uint64_t)_i + 900};
    for (int maps = is_sampling() ? 2 : 20; maps > 0; maps--) {
        const int32_t width = maps % 4 ? 30 : 90;
        grid g = seeded_grid(&r, width, 26, noises[_i % 4]);
        const gs_map *map = grid_to_map(&g);
        gs_filter filter = {.corners = maps % 3, .ignore_start = maps % 5 == 0};
        gs_bitmap fog = blank((gs_rect){_i / 4 * 3, _i / 4 * 2, width, 26});
        gs_bitmap expected = blank(fog.rect);
        for (int i = 0; i < 150; i++) {
            gs_viewer viewer = seeded_viewer(&r, &g, width / 2);
            gs_bitmap alone = blank(fog.rect);
            REQUIRE(gs_fov(map, &viewer, 1, &filter, NULL, &alone) == GS_OK &&
                        gs_fov(map, &viewer, 1, &filter, NULL, &fog) == GS_OK,
                    "refused");
            for (size_t k = 0; k < gs_bitmap_size(fog.rect); k++) {
                expected.bits[k] |= alone.bits[k];
                REQUIRE(fog.bits[k] == expected.bits[k], "map %d, viewer %d", maps, i);
                if (rng_chance(&r, 0.02))
                    fog.bits[k] = expected.bits[k] &= (uint8_t)rng_next(&r);
            }
            free(alone.bits);
        }
        free(fog.bits);
        free(expected.bits);
        gs_map_release(map);
        grid_free(&g);
    }
}
END_TEST

/* The bitmap may cover any rectangle; its bytes are compared, padding included. */
START_TEST(fog_is_the_union_of_views) {
    rng r = {(uint64_t)_i + 500};
    grid g = seeded_grid(&r, 173, 90, 0.02);
    const gs_map *map = grid_to_map(&g);
    gs_rect rect =
        _i ? (gs_rect){_i * 7 - 20, _i * 3 - 10, 60 + 13 * _i, 70} : (gs_rect){0, 0, 173, 90};
    gs_bitmap fog = blank(rect), expected = blank(rect);
    gs_viewer viewers[20];
    for (int i = 0; i < 20; i++) {
        viewers[i] = seeded_viewer(&r, &g, 50);
        gs_bitmap seen = look(map, &viewers[i], NULL);
        for (int32_t y = 0; y < rect.height; y++)
            for (int32_t x = 0; x < rect.width; x++)
                expected.bits[y * ((rect.width + 7) / 8) + x / 8] |=
                    gs_bitmap_get(&seen, (gs_tile){rect.x + x, rect.y + y}) << x % 8;
        free(seen.bits);
    }
    ck_assert_int_eq(gs_fov(map, viewers, 20, NULL, NULL, &fog), GS_OK);
    ck_assert_mem_eq(fog.bits, expected.bits, gs_bitmap_size(rect));
    free(fog.bits);
    free(expected.bits);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(refusals_set_no_bit) {
    grid g = grid_drawn("..../....");
    g.def.tile_size = (gs_vec2){4, 2};
    const gs_map *map = grid_to_map(&g);
    uint8_t bits[2] = {0};
    gs_bitmap seen = {.bits = bits, .rect = {0, 0, 4, 2}};
    gs_viewer good = {.at = point_at(1, 1), .range = 2 * GS_MAX_VIEW_RANGE};
    const gs_viewer bad[] = {{.range = good.range + 0.001},
                             {.range = -1},
                             {.range = NAN},
                             {.uses_heights = true, .heights.to = -1},
                             {.at = {INT32_MIN, 0}}};
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(gs_fov(map, (gs_viewer[]){good, bad[i]}, 2, NULL, NULL, &seen),
                         i < 4 ? GS_ERROR_SIZE : GS_ERROR_COORDINATE);
    ck_assert_int_eq(gs_fov(map, &good, 1, &(gs_filter){.layer = 2}, NULL, &seen), GS_ERROR_LAYER);
    ck_assert_int_eq(gs_fov(NULL, &good, 1, NULL, NULL, &seen), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_fov(map, NULL, 1, NULL, NULL, &seen), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_fov(map, &good, 1, NULL, NULL, &(gs_bitmap){.rect = seen.rect}),
                     GS_ERROR_ARGUMENT);

    counting_allocator counter;
    counting_allocator_init(&counter);
    counter.countdown = 1;
    ck_assert_int_eq(gs_fov(map, &good, 1, NULL, &counter.allocator, &seen), GS_ERROR_MEMORY);
    gs_viewer far = {.at = point_at(GS_MAX_COORDINATE, -GS_MAX_COORDINATE), .range = good.range};
    ck_assert_int_eq(gs_fov(map, &far, 1, NULL, &counter.allocator, &seen), GS_OK);
    ck_assert(bits[0] == 0 && bits[1] == 0);
    ck_assert_int_eq(gs_fov(map, &good, 1, NULL, &counter.allocator, &seen), GS_OK);
    ck_assert(bits[0] == 15 && bits[1] == 15 && counter.bytes == 0);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* The largest numbers that the passes meet: the longest range, and the whole span of heights. */
START_TEST(at_the_limits) {
    const int32_t most = GS_MAX_COORDINATE * GS_ONE;
    rng r = {(uint64_t)_i + 600};
    grid g = _i ? grid_random(&r, 2100, 4, 0.001, 0) : grid_random(&r, 4, 2100, 0.001, 0);
    for (int i = 0; i < 2100 * 4; i++)
        g.heights[i] = rng_chance(&r, 0.02) ? rng_between(&r, -most, most)
                       : i / 50 % 9         ? -most
                                            : most;
    check_against_los(&g, &r, is_sampling() ? 10 : 40, GS_MAX_VIEW_RANGE);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, drawn, 0, sizeof pictures / sizeof *pictures);
    tcase_add_test(tests, a_building_can_be_ignored);
    tcase_add_loop_test(tests, agrees_with_the_oracle, 0, 12);
    tcase_add_loop_test(tests, agrees_with_los_at_long_range, 0, 6);
    tcase_add_loop_test(tests, agrees_with_los_on_real_maps, 0, 3);
    tcase_add_loop_test(tests, agrees_with_los_among_pillars, 0, 4);
    tcase_add_loop_test(tests, is_symmetric_between_centres, 0, 6);
    tcase_add_test(tests, ignored_obstacles_are_as_absent);
    tcase_add_loop_test(tests, fog_is_the_union_of_views, 0, 6);
    tcase_add_loop_test(tests, wide_views_agree_with_the_oracle, 0, 3);
    tcase_add_loop_test(tests, a_crowd_leaves_nothing_out, 0, 8);
    tcase_add_loop_test(tests, viewers_have_their_own_layer_and_obstacle, 0, 4);
    tcase_add_test(tests, refusals_set_no_bit);
    tcase_add_loop_test(tests, at_the_limits, 0, 2);
}
