/* Creating maps, snapping, and the edges of the library's interface. */
#include <gridsweep/rays.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/counting_allocator.h"
#include "support/grid.h"
#include "support/testing.h"

START_TEST(bad_shapes_name_their_cause) {
    static const struct {
        gs_map_def def;
        gs_status status;
    } cases[] = {
        {{.width = 0, .height = 1}, GS_ERROR_MAP_SIZE},
        {{.width = 16385, .height = 1}, GS_ERROR_MAP_SIZE},
        {{.width = 16384, .height = 4097}, GS_ERROR_MAP_SIZE},
        {{.width = 16384, .height = 4096}, GS_OK},
        {{.width = 1, .height = 1, .tile_size = {1, 0}}, GS_ERROR_TILE_SIZE},
        {{.width = 1, .height = 1, .tile_size = {NAN, 1}}, GS_ERROR_TILE_SIZE},
        {{.width = 1, .height = 1, .origin = {0, INFINITY}}, GS_ERROR_ORIGIN},
        {{.width = 1, .height = 1, .layer_count = 17}, GS_ERROR_LAYER},
        {{.width = 1, .height = 1, .layer_count = 2, .layer_names = {"a", "a"}}, GS_ERROR_LAYER},
        {{.width = 1, .height = 1, .layer_count = 2, .layer_names = {"a"}}, GS_ERROR_NAME},
        {{.width = 1, .height = 1, .layer_count = 1, .layer_names = {"-a"}}, GS_ERROR_NAME},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_msg(gs_map_def_check(&cases[i].def) == cases[i].status, "case %zu", i);
}
END_TEST

START_TEST(tiles_and_heights_read_back) {
    rng r = {1};
    grid g = grid_new(131, 67);
    int64_t blocked = 0;
    g.def.layer_count = GS_MAX_LAYERS;
    static char names[GS_MAX_LAYERS][16];
    for (int i = 0; i < GS_MAX_LAYERS; i++) {
        snprintf(names[i], sizeof names[i], "l%d", i);
        g.def.layer_names[i] = names[i];
    }
    for (int i = 0; i < 131 * 67; i++) {
        /* Layers are alike in the first band of rows, in two groups, and part ways in the second.
         */
        g.tiles[i] =
            (gs_layers)(i < 131 * 64 ? 0x0ff0 * rng_between(&r, 0, 1) ^ 0xf00f * (i % 3 == 0)
                                     : rng_between(&r, 0, UINT16_MAX));
        g.heights[i] = rng_between(&r, -99999, 99999);
        blocked += g.tiles[i] >> 15;
    }
    const gs_map *map = grid_to_map(&g);
    ck_assert_int_eq(gs_map_blocked_count(map, 15), blocked);
    ck_assert_int_eq(gs_map_find_layer(map, "l15"), 15);

    static gs_layers tiles[70 * 7];
    static int32_t heights[70 * 7];
    gs_rect rect = {61, 60, 70, 7};
    ck_assert(gs_map_read_terrain(map, rect, tiles) == GS_OK &&
              gs_map_read_heights(map, rect, heights) == GS_OK);
    for (int i = 0; i < 70 * 7; i++) {
        int at = (60 + i / 70) * 131 + 61 + i % 70;
        ck_assert(tiles[i] == g.tiles[at] && heights[i] == g.heights[at]);
    }
    ck_assert_int_eq(gs_map_read_terrain(map, (gs_rect){62, 60, 70, 7}, tiles), GS_ERROR_OFF_MAP);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(snapping_rounds_ties_to_even) {
    static const double steps[][2] = {{0.5, 0},  {1.5, 2},   {2.5, 2},
                                      {-0.5, 0}, {-1.5, -2}, {2.500001, 3}};
    int32_t snapped;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        ck_assert_int_eq(gs_snap(7 + steps[i][0] * 48 / GS_ONE, 7, 48, &snapped), GS_OK);
        ck_assert_int_eq(snapped, steps[i][1]);
    }
    ck_assert_int_eq(gs_snap(-32767, 0, 1, &snapped), GS_OK);
    ck_assert_int_eq(gs_snap(32767.00001, 0, 1, &snapped), GS_ERROR_COORDINATE);
    ck_assert_int_eq(gs_snap(NAN, 0, 1, &snapped), GS_ERROR_COORDINATE);
    ck_assert_int_eq(gs_snap(1e300, 0, 1, &snapped), GS_ERROR_COORDINATE);
}
END_TEST

enum {
    RAYS = 4001
};

/* Half-way between two steps, beside a grid line, the snap decides the verdict. */
static double tricky_coordinate(rng *r, double origin, double size, int32_t tiles) {
    static const double wild[] = {NAN, INFINITY, -INFINITY, 1e30, -4e9, 65536};
    if (rng_chance(r, 0.005))
        return wild[rng_between(r, 0, 5)] * size;
    double tile = rng_between(r, -1, tiles + 1);
    return origin + size * (tile + (rng_chance(r, 0.5) ? rng_unit(r)
                                                       : rng_between(r, -3, 3) * 0.5 / GS_ONE));
}

START_TEST(every_path_snaps_as_one_point_does) {
    static double wide[4 * RAYS];
    static char narrow[sizeof(float) * 4 * RAYS + 1];
    rng r = {(uint64_t)_i};
    grid g = grid_random(&r, 12, 12, 0.1, 0);
    g.def.tile_size = (gs_vec2[]){{1, 1}, {48, 0.05}, {64, 32}}[_i % 3];
    g.def.origin = _i % 3 ? (gs_vec2){-96, 0.25} : (gs_vec2){0, 0};
    const gs_map *map = grid_to_map(&g);
    bool is_wide = _i >= 3;
    for (size_t i = 0; i < 4 * RAYS; i++) {
        wide[i] = i & 1 ? tricky_coordinate(&r, g.def.origin.y, g.def.tile_size.y, 12)
                        : tricky_coordinate(&r, g.def.origin.x, g.def.tile_size.x, 12);
        float single = (float)wide[i];
        memcpy(narrow + 1 + i * sizeof single, &single, sizeof single);
        wide[i] = is_wide ? wide[i] : single;
    }
    for (gs_simd simd = GS_SIMD_AUTO; simd <= GS_SIMD_AVX512; simd++) {
        uint8_t verdicts[RAYS];
        gs_rays rays = {is_wide ? (void *)wide : narrow + 1,
                        RAYS,
                        is_wide ? GS_ENCODING_F64 : GS_ENCODING_F32,
                        simd,
                        {0}};
        gs_status status = gs_sweep_rays(map, &rays, NULL, verdicts, NULL);
        ck_assert_int_eq(status, gs_simd_is_supported(simd) ? GS_OK : GS_ERROR_UNSUPPORTED);
        for (size_t i = 0; status == GS_OK && i < RAYS; i++) {
            gs_point from, to;
            bool valid =
                gs_map_snap(map, (gs_vec2){wide[4 * i], wide[4 * i + 1]}, &from) == GS_OK &&
                gs_map_snap(map, (gs_vec2){wide[4 * i + 2], wide[4 * i + 3]}, &to) == GS_OK;
            REQUIRE(verdicts[i] == (valid ? gs_sweep(map, from, to, NULL, NULL) : GS_INVALID),
                    "path %d, ray %zu", simd, i);
        }
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(many_points_snap_as_one_does) {
    const double edge = GS_MAX_COORDINATE, step = 1.0 / GS_ONE;
    const double tiles[] = {0.3,  -7.5 * step, edge,   -edge,     edge + step, -edge - step,
                            1e11, -0x1.8p36,   -1e300, -INFINITY, INFINITY,    NAN};
    const gs_map *map;
    ck_assert_int_eq(
        gs_map_create(&(gs_map_def){1, 1, {2, 8}, .origin = {-4, 16}}, NULL, NULL, NULL, &map),
        GS_OK);
    for (size_t i = 0; i < sizeof tiles / sizeof *tiles; i++) {
        for (int place = 0; place < 10; place++) {
            gs_vec2 world[5] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}};
            if (place % 2)
                world[place / 2].y = 16 + 8 * tiles[i];
            else
                world[place / 2].x = -4 + 2 * tiles[i];
            gs_point all[5], one;
            gs_status expected = fabs(tiles[i]) <= edge ? GS_OK : GS_ERROR_COORDINATE;
            ck_assert_int_eq(gs_map_snap(map, world[place / 2], &one), expected);
            ck_assert_int_eq(gs_map_snap_all(map, world, 5, all), expected);
            for (int n = 0; expected == GS_OK && n < 5; n++)
                ck_assert(gs_map_snap(map, world[n], &one) == GS_OK && one.x == all[n].x &&
                          one.y == all[n].y);
        }
    }
    gs_map_release(map);
}
END_TEST

static bool count_hit(void *count, const gs_hit *hit) {
    (void)hit;
    return ++*(int *)count < 2;
}

START_TEST(sweeps_allocate_nothing_and_refuse_bad_input) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    grid g = grid_drawn(".###.");
    const gs_map *map;
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, NULL, &counter.allocator, &map), GS_OK);
    counter.countdown = 1;
    gs_point ends[] = {point_at(0.5, 0.5), point_at(4.5, 0.5)};
    gs_hit hit;
    uint8_t verdict;
    int visits = 0;
    ck_assert_int_eq(gs_sweep(map, ends[0], ends[1], NULL, &hit), GS_BLOCKED);
    ck_assert_int_eq(gs_sweep_all(map, ends[0], ends[1], NULL, count_hit, &visits), GS_BLOCKED);
    gs_rays rays = {.coordinates = ends, .count = 1, .encoding = GS_ENCODING_SNAPPED};
    ck_assert_int_eq(gs_sweep_rays(map, &rays, NULL, &verdict, &hit), GS_OK);
    ck_assert(visits == 2 && verdict == GS_BLOCKED && !counter.refused);

    ck_assert_int_eq(gs_sweep(NULL, ends[0], ends[1], NULL, NULL), GS_INVALID);
    ck_assert_int_eq(gs_sweep(map, ends[0], (gs_point){INT32_MAX, 0}, NULL, NULL), GS_INVALID);
    ck_assert_int_eq(gs_sweep(map, ends[0], ends[1], &(gs_filter){.layer = 2}, NULL), GS_INVALID);
    ck_assert_int_eq(gs_filter_check(map, &(gs_filter){.layer = -1}), GS_ERROR_LAYER);
    ck_assert_int_eq(gs_filter_check(map, &(gs_filter){.ignore_count = 1}), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_sweep_rays(map, &rays, NULL, NULL, NULL), GS_ERROR_ARGUMENT);
    gs_map_release(map);
    ck_assert_uint_eq(counter.bytes, 0);
    grid_free(&g);
}
END_TEST

/* The published optimum is the straight distance exactly where the line is clear under graze. */
START_TEST(any_angle_scenarios_agree) {
    grid g = grid_read_movingai(real_map_path("movingai/AcrosstheCape.map"));
    const gs_map *map = grid_to_map(&g);
    FILE *file = fopen(real_map_path("anyangle/AcrosstheCape.map.scen"), "r");
    ck_assert(file && fscanf(file, "%*[^\n]") == 0);
    int rows = 0, clear = 0;
    double ax, ay, bx, by, optimum;
    for (; fscanf(file, "%*s %*s %*s %*s %lf %lf %lf %lf %lf", &ax, &ay, &bx, &by, &optimum) == 5;
         rows++) {
        bool is_clear = gs_sweep(map, point_at(ax, ay), point_at(bx, by), NULL, NULL) == GS_CLEAR;
        ck_assert_msg(is_clear == (fabs(optimum - hypot(bx - ax, by - ay)) < 1e-6), "row %d", rows);
        clear += is_clear;
    }
    ck_assert_int_eq(rows, 201);
    ck_assert_int_eq(clear, 93);
    fclose(file);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, bad_shapes_name_their_cause);
    tcase_add_test(tests, tiles_and_heights_read_back);
    tcase_add_test(tests, snapping_rounds_ties_to_even);
    tcase_add_loop_test(tests, every_path_snaps_as_one_point_does, 0, 6);
    tcase_add_test(tests, many_points_snap_as_one_does);
    tcase_add_test(tests, sweeps_allocate_nothing_and_refuse_bad_input);
    if (real_map_path(""))
        tcase_add_test(tests, any_angle_scenarios_agree);
}
