/* Rays with heights in bulk, on every processor path, against the oracle and the walk for hits. */
#include <gridsweep/edit.h>

#include <stdlib.h>

#include "oracle/sight_oracle.h"
#include "support/testing.h"

enum {
    RAY_COUNT = 403
};

/* Often a step or two from passing through a vertex, or from being level. */
static void draw_ray(rng *r, const grid *g, int32_t reach, gs_point ends[2]) {
    ends[0] = (gs_point){rng_between(r, 0, g->def.width * GS_ONE),
                         rng_between(r, 0, g->def.height * GS_ONE)};
    if (rng_chance(r, 0.3))
        ends[0] = awkward_point(r, g, 0);
    gs_point offset = {rng_between(r, -reach * GS_ONE, reach * GS_ONE),
                       rng_between(r, -reach * GS_ONE, reach * GS_ONE)};
    if (rng_chance(r, 0.3)) {
        offset.x = 2 * (((ends[0].x + offset.x / 2) & -GS_ONE) - ends[0].x) + rng_between(r, -2, 2);
        offset.y = 2 * (((ends[0].y + offset.y / 2) & -GS_ONE) - ends[0].y);
    } else if (rng_chance(r, 0.2)) {
        offset.y = rng_between(r, -1, 1) * offset.x + rng_between(r, -3, 3) * rng_between(r, 0, 40);
    }
    if (g->def.height < 10)
        offset.y %= GS_ONE;
    ends[1] = (gs_point){ends[0].x + offset.x, ends[0].y + offset.y};
}

/* Some have pages with no heights, some very long lines, and some the greatest heights. */
static grid draw_grid(rng *r, int sort) {
    grid g = sort == 0 ? grid_new(2500, 6) : grid_random(r, 150, 140, 0.003, 0);
    grid_raise(&g, r);
    for (int32_t i = 0; i < g.def.width * g.def.height; i++) {
        if ((sort == 0 && !rng_chance(r, 0.005)) || (sort == 1 && (i / 150 < 64 || i % 150 >= 128)))
            g.heights[i] = 0;
        if (sort == 2)
            g.heights[i] *= 4001;
    }
    return g;
}

static int check_rays(const grid *g, const gs_map *map, gs_point (*ends)[2], gs_filter filter,
                      const gs_heights *heights) {
    uint8_t expected[RAY_COUNT], verdicts[RAY_COUNT];
    int clear = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        gs_hit hit;
        expected[i] = gs_los(map, ends[i][0], ends[i][1], &filter, heights, &hit);
        const oracle_line line = {g, ends[i][0], ends[i][1], &filter, heights};
        REQUIRE(i % (g->def.width > 150 ? 100 : 8) || expected[i] == oracle_hidden(&line, NULL),
                "ray %d differs from the oracle", i);
        clear += expected[i] == GS_CLEAR;
    }
    uint64_t work = 0;
    for (gs_simd simd = GS_SIMD_SCALAR; simd <= GS_SIMD_AVX512; simd++) {
        gs_meter meter = {.ask_at = UINT64_MAX};
        filter.meter = &meter;
        const gs_rays rays = {ends, RAY_COUNT, GS_ENCODING_SNAPPED, simd, {0}};
        if (!gs_simd_is_supported(simd))
            continue;
        REQUIRE(gs_los_rays(map, &rays, &filter, heights, verdicts, NULL) == GS_OK, "refused");
        for (int i = 0; i < RAY_COUNT; i++)
            REQUIRE(verdicts[i] == expected[i], "path %d: (%d, %d) to (%d, %d)", simd, ends[i][0].x,
                    ends[i][0].y, ends[i][1].x, ends[i][1].y);
        REQUIRE(!work || work == meter.work, "path %d counts other work", simd);
        work = meter.work;
    }
    return clear;
}

START_TEST(every_path_agrees) {
    rng r = {(uint64_t)_i};
    const int sort = _i % 5;
    grid g = draw_grid(&r, sort);
    const gs_map *map = grid_to_map(&g);
    int clear = 0, total = 0;
    for (int round = 0; round < (is_sampling() ? 3 : 24); round++, total += RAY_COUNT) {
        gs_point ends[RAY_COUNT][2];
        for (int i = 0; i < RAY_COUNT; i++)
            draw_ray(&r, &g, sort == 0 ? 1200 : i % 4 ? 6 : 60, ends[i]);
        gs_heights heights = awkward_heights(&r);
        if (sort == 2)
            heights = (gs_heights){.from = heights.from * 4001, .to = heights.to * 4001};
        gs_filter filter = {.corners = round % 3,
                            .ignore_start = rng_chance(&r, 0.15),
                            .ignore_end = rng_chance(&r, 0.15)};
        clear += check_rays(&g, map, ends, filter, &heights);
    }
    ck_assert(clear > 0 && clear < total);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* On nearly level ground the ceilings of parcels decide most lines, so each edit must reach them.
 */
START_TEST(lone_towers_come_and_go) {
    rng r = {(uint64_t)_i + 100};
    grid g = grid_new(131, 70);
    const gs_map *map = grid_to_map(&g);
    int clear = 0, total = 0;
    for (int round = 0; round < (is_sampling() ? 3 : 16); round++, total += RAY_COUNT) {
        gs_edit edits[40];
        for (int i = 0; i < 40; i++) {
            const int32_t side = i ? rng_between(&r, 1, 2) : 30;
            const gs_rect rect = {rng_between(&r, 0, 131 - side), rng_between(&r, 0, 70 - side),
                                  side, side};
            edits[i] = (gs_edit){GS_EDIT_FILL, rect, .sets_height = true,
                                 .height = (i ? rng_between(&r, 1, 4) : -(round % 2)) * GS_ONE};
            for (int32_t k = 0; k < side * side; k++)
                g.heights[(rect.y + k / side) * 131 + rect.x + k % side] = edits[i].height;
        }
        const gs_map *before = map;
        ck_assert_int_eq(gs_map_edit(before, edits, 40, &map, NULL), GS_OK);
        gs_map_release(before);
        gs_point ends[RAY_COUNT][2];
        for (int i = 0; i < RAY_COUNT; i++) {
            draw_ray(&r, &g, 30, ends[i]);
            for (int k = 0; i % 3 == 0 && k < 2; k++)
                ends[i][k] = (gs_point){(ends[i][k].x & -GS_ONE) + GS_ONE / 2,
                                        (ends[i][k].y & -GS_ONE) + GS_ONE / 2};
        }
        const gs_heights heights = awkward_heights(&r);
        clear += check_rays(&g, map, ends, (gs_filter){.corners = round % 3}, &heights);
    }
    ck_assert(clear > 0 && clear < total);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lone_towers_come_and_go, 0, 2);
    tcase_add_loop_test(tests, every_path_agrees, 0, 15);
}
