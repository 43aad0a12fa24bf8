/* Glances, on each processor path, against the general passes. Ignoring an id selects those. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/sight/glance.h"
#include "support/grid.h"
#include "support/testing.h"

enum {
    MOST_VIEWERS = 60
};

static grid seeded_grid(rng *r, double noise) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1}, {0.1, 0.1}, {64, 32}, {0.75, 1.25}};
    grid g = grid_random(r, rng_between(r, 1, 150), rng_between(r, 1, 150), noise, 8);
    g.def.outside_open = rng_chance(r, 0.5);
    g.def.tile_size = sizes[rng_between(r, 0, 4)];
    return g;
}

/* Places in quarters of a tile have the most lines through vertices. */
static gs_point seeded_eye(rng *r, const grid *g, gs_point camp) {
    if (rng_chance(r, 0.3))
        return awkward_point(r, g, 1);
    const int32_t unit = rng_chance(r, 0.3) ? 1 : GS_ONE >> rng_between(r, 1, 2);
    const int32_t most = 8 * GS_ONE / unit;
    return (gs_point){(camp.x / unit + rng_between(r, -most, most)) * unit,
                      (camp.y / unit + rng_between(r, -most, most)) * unit};
}

/* Returns the work. */
static uint64_t add_views(gs_simd simd, const gs_map *map, const gs_viewer *viewers, size_t count,
                          gs_filter filter, const gs_bitmap *fog) {
    gs_meter meter = {.ask_at = UINT64_MAX};
    filter.meter = &meter;
    REQUIRE(gs_fov_on(simd, map, viewers, count, &filter, NULL, fog) == GS_OK, "refused");
    return meter.work;
}

/* Returns whether the glances did less work than the passes. */
static bool check_paths(rng *r, const gs_map *map, const gs_viewer *viewers, size_t count,
                        gs_rect rect) {
    static const char *const absent[] = {"absent"};
    const gs_filter plain = {.layer = rng_between(r, 0, 1), .corners = rng_between(r, 0, 2)};
    gs_filter general = plain;
    general.ignore = absent;
    general.ignore_count = 1;
    const size_t size = gs_bitmap_size(rect);
    gs_bitmap fogs[3];
    for (int i = 0; i < 3; i++)
        fogs[i] = (gs_bitmap){.bits = calloc(size + !size, 1), .rect = rect};
    for (size_t i = rng_chance(r, 0.7) ? size : 0; i < size; i++)
        fogs[0].bits[i] = fogs[1].bits[i] = fogs[2].bits[i] = rng_chance(r, 0.9) ? 255 : 0x5a;

    uint64_t passes = 0;
    for (size_t i = 0; i < count; i++)
        passes += add_views(GS_SIMD_SCALAR, map, viewers + i, 1, general, &fogs[0]);
    const uint64_t work = add_views(GS_SIMD_SCALAR, map, viewers, count, plain, &fogs[1]);
    REQUIRE(add_views(GS_SIMD_AUTO, map, viewers, count, plain, &fogs[2]) == work, "other work");
    for (int i = 1; i < 3; i++)
        REQUIRE(!memcmp(fogs[i].bits, fogs[0].bits, size),
                "path %d, %zu viewers from (%d, %d), range %g, corners %d", i, count, viewers->at.x,
                viewers->at.y, viewers->range, plain.corners);
    for (int i = 0; i < 3; i++)
        free(fogs[i].bits);
    return 2 * work < passes;
}

START_TEST(a_glance_sees_what_the_passes_do) {
    static const double noises[] = {0, 0.01, 0.05, 0.15, 0.35};
    rng r = {(uint64_t)_i};
    int quicker = 0;
    for (int maps = is_sampling() ? 4 : 40; maps > 0; maps--) {
        grid g = seeded_grid(&r, noises[_i]);
        const gs_map *map = grid_to_map(&g);
        const double unit = fmin(g.def.tile_size.x, g.def.tile_size.y) / 2;
        const gs_point camp = awkward_point(&r, &g, 0);
        gs_viewer viewers[MOST_VIEWERS];
        for (int i = 0; i < MOST_VIEWERS; i++) {
            viewers[i] =
                (gs_viewer){seeded_eye(&r, &g, camp), .range = rng_between(&r, 0, 64) * unit};
            gs_rect bounds;
            ck_assert_int_eq(gs_fov_bounds(map, &viewers[i], &bounds), GS_OK);
            quicker += check_paths(&r, map, &viewers[i], 1, bounds);
            viewers[i].range = viewers[i % (1 + maps % 10)].range;
        }
        check_paths(&r, map, viewers, MOST_VIEWERS, (gs_rect){0, 0, g.def.width, g.def.height});
        check_paths(&r, map, viewers, MOST_VIEWERS,
                    (gs_rect){rng_between(&r, -70, 9), rng_between(&r, -9, 9), 170, 140});
        gs_map_release(map);
        grid_free(&g);
    }
    ck_assert_int_gt(quicker, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_glance_sees_what_the_passes_do, 0, 5);
}
