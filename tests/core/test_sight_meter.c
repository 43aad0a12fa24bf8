/* Sweeps and sight count their work alike on every path, ask often, and stop when told. */
#include <gridsweep/edit.h>
#include <gridsweep/sight.h>

#include <stdlib.h>

#include "support/grid.h"
#include "support/testing.h"

enum {
    RAY_COUNT = 203,
    SIDE = 512,
    LONGEST_SILENCE = 100000,
    ALLOWANCE = 2000000
};

static const gs_heights eyes = {.from = GS_ONE, .to = GS_ONE};

static uint64_t work_of(const gs_map *map, gs_rays rays, gs_filter filter,
                        const gs_heights *heights, gs_hit *hits) {
    gs_meter meter = {.ask_at = UINT64_MAX};
    uint8_t verdicts[RAY_COUNT];
    filter.meter = &meter;
    REQUIRE(gs_los_rays(map, &rays, &filter, heights, verdicts, hits) == GS_OK, "refused");
    return meter.work;
}

START_TEST(every_path_counts_the_same) {
    static const char *const ignore[] = {"hut"};
    static gs_hit hits[RAY_COUNT];
    rng r = {7};
    for (int round = 0; round < (is_sampling() ? 100 : 1500); round++) {
        grid g = grid_random(&r, rng_between(&r, 4, 80), rng_between(&r, 4, 80),
                             0.2 * rng_unit(&r) * rng_unit(&r), 3);
        g.def.outside_open = rng_chance(&r, 0.5);
        for (int32_t i = 0; i < g.def.width * g.def.height; i++)
            g.heights[i] = rng_chance(&r, 0.03) ? 2 * GS_ONE : 0;
        const gs_map *bare = grid_to_map(&g), *map;
        gs_edit hut = {.op = GS_EDIT_PLACE, .rect = {1, 1, 3, 3}, .id = "hut"};
        ck_assert_int_eq(gs_map_edit(bare, &hut, 1, &map, NULL), GS_OK);
        gs_point ends[2 * RAY_COUNT];
        for (int i = 0; i < 2 * RAY_COUNT; i++)
            ends[i] = awkward_point(&r, &g, 1);
        gs_filter filter = {.corners = (gs_corners)(round % 3),
                            .ignore_start = rng_chance(&r, 0.3),
                            .ignore_end = rng_chance(&r, 0.3),
                            .ignore = ignore,
                            .ignore_count = rng_chance(&r, 0.3)};
        const gs_heights *heights = rng_chance(&r, 0.3) ? &eyes : NULL;
        gs_hit *wanted = rng_chance(&r, 0.3) ? hits : NULL;
        gs_rays rays = {ends, RAY_COUNT, GS_ENCODING_SNAPPED, GS_SIMD_SCALAR, {0}};
        uint64_t scalar = work_of(map, rays, filter, heights, wanted);
        ck_assert_uint_gt(scalar, RAY_COUNT);
        for (rays.simd = GS_SIMD_AVX2; rays.simd <= GS_SIMD_AVX512; rays.simd++)
            REQUIRE(!gs_simd_is_supported(rays.simd) ||
                        work_of(map, rays, filter, heights, wanted) == scalar,
                    "round %d, path %d", round, rays.simd);
        gs_map_release(map);
        gs_map_release(bare);
        grid_free(&g);
    }
}
END_TEST

/* Describing a hit, or judging an end on a vertex, takes several times as long as a short ray. */
START_TEST(hits_and_vertices_are_counted) {
    static gs_hit hits[RAY_COUNT];
    grid g = grid_drawn(".#");
    const gs_map *map = grid_to_map(&g);
    gs_point ends[2 * RAY_COUNT];
    for (int i = 0; i < 2 * RAY_COUNT; i++)
        ends[i] = point_at(0.5 + i % 2, 0.5);
    const gs_rays rays = {ends, RAY_COUNT, GS_ENCODING_SNAPPED, GS_SIMD_AUTO, {0}};
    const uint64_t plain = work_of(map, rays, (gs_filter){0}, NULL, NULL);
    ck_assert_uint_gt(work_of(map, rays, (gs_filter){0}, NULL, hits), 2 * plain);
    for (int i = 0; i < 2 * RAY_COUNT; i++)
        ends[i] = point_at(1, 1);
    ck_assert_uint_gt(work_of(map, rays, (gs_filter){0}, NULL, NULL), 2 * plain);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* Asks to be asked at every count, and stops after ALLOWANCE. */
static bool watch(gs_meter *meter) {
    REQUIRE(meter->work - meter->ask_at < LONGEST_SILENCE, "the meter was not asked for too long");
    meter->ask_at = meter->work;
    return meter->work < ALLOWANCE;
}

static const gs_map *checkerboard(bool of_heights) {
    grid g = grid_new(SIDE, SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        bool is_black = (i / SIDE + i % SIDE) % 2;
        g.tiles[i] = is_black && !of_heights;
        g.heights[i] = is_black && of_heights ? 2 * GS_ONE : 0;
    }
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    return map;
}

static void check_stopped_soon(const gs_meter *meter, gs_status status) {
    ck_assert_int_eq(status, GS_ERROR_STOPPED);
    ck_assert_uint_lt(meter->work, ALLOWANCE + LONGEST_SILENCE);
}

START_TEST(slow_rays_stop_soon) {
    const size_t count = 100000;
    const gs_map *map = checkerboard(_i);
    gs_point *ends = malloc(2 * count * sizeof *ends);
    uint8_t *verdicts = malloc(count);
    for (size_t i = 0; i < 2 * count; i++)
        ends[i] = i % 2 ? point_at(SIDE - 0.5, SIDE - 0.5) : point_at(0.5, 0.5);
    for (gs_simd simd = GS_SIMD_SCALAR; simd <= GS_SIMD_AVX512; simd++) {
        gs_meter meter = {.may_go_on = watch};
        gs_filter filter = {.corners = GS_CORNERS_SQUEEZE, .meter = &meter};
        gs_rays rays = {ends, count, GS_ENCODING_SNAPPED, simd, {0}};
        if (gs_simd_is_supported(simd))
            check_stopped_soon(&meter, gs_los_rays(map, &rays, &filter, &eyes, verdicts, NULL));
    }
    free(verdicts);
    free(ends);
    gs_map_release(map);
}
END_TEST

START_TEST(slow_fog_stops_soon) {
    static gs_viewer viewers[1000];
    static uint8_t bits[SIDE * SIDE / 8];
    const gs_map *map = checkerboard(_i);
    for (int i = 0; i < 1000; i++)
        viewers[i] =
            (gs_viewer){point_at(i % SIDE + 0.5, i % SIDE + 0.5), 400, true, .heights = eyes};
    gs_meter meter = {.may_go_on = watch};
    gs_filter filter = {.corners = GS_CORNERS_SQUEEZE, .meter = &meter};
    gs_bitmap seen = {.bits = bits, .rect = {0, 0, SIDE, SIDE}};
    check_stopped_soon(&meter, gs_fov(map, viewers, 1000, &filter, NULL, &seen));
    gs_map_release(map);
}
END_TEST

static bool go_on(void *context, const gs_hit *hit) {
    (void)hit;
    ++*(int *)context;
    return true;
}

START_TEST(a_stopped_line_is_invalid) {
    const gs_map *map = checkerboard(_i);
    const gs_heights *heights = _i ? &eyes : NULL;
    gs_point from = point_at(0.5, 0.5), to = point_at(SIDE - 1.5, 0.5);
    gs_meter meter = {.ask_at = 2000};
    gs_filter filter = {.meter = &meter};
    int visits = 0;
    ck_assert_int_eq(gs_los(map, from, to, &filter, heights, NULL), GS_BLOCKED);
    ck_assert_int_eq(gs_los_all(map, from, to, &filter, heights, go_on, &visits), GS_INVALID);
    ck_assert_int_lt(visits, SIDE / 8);
    ck_assert_int_eq(gs_los(map, from, to, &filter, heights, NULL), GS_INVALID);
    gs_map_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_path_counts_the_same);
    tcase_add_test(tests, hits_and_vertices_are_counted);
    tcase_add_loop_test(tests, slow_rays_stop_soon, 0, 2);
    tcase_add_loop_test(tests, slow_fog_stops_soon, 0, 2);
    tcase_add_loop_test(tests, a_stopped_line_is_invalid, 0, 2);
}
