/* Jump point search as a user of the meter, and with and without vector instructions. */
#include "core/path/search.h"
#include "support/grid.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    SIDE = 4096,
    TOOTH = 40,
    MOST_WORK_UNASKED = 12000
};

typedef struct watch {
    uint64_t last, widest_gap;
} watch;

static bool note_gap(gs_meter *meter) {
    watch *w = meter->context;
    if (meter->work - w->last > w->widest_gap)
        w->widest_gap = meter->work - w->last;
    w->last = meter->ask_at = meter->work;
    return true;
}

/* The start alone looks into every gap of a comb, and finds none worth turning into. */
START_TEST(one_long_expansion_is_metered_as_it_goes) {
    grid g = grid_new(SIDE, TOOTH + 1);
    for (int32_t x = 0; x < SIDE; x++)
        if (x % 4 != 2)
            grid_fill(&g, (gs_rect){x, 1, 1, TOOTH}, 1);
    const gs_map *map = grid_to_map(&g);
    gs_search *search;
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
    gs_path_query query = {
        .from = point_at(0.5, 0.5), .to = point_at(SIDE - 0.5, 0.5), .mode = GS_PATH_GRID};
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);

    watch w = {0};
    gs_meter meter = {.may_go_on = note_gap, .context = &w};
    query.filter.meter = &meter;
    gs_path path;
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    ck_assert_uint_eq(path.expanded, 1);
    ck_assert_uint_gt(meter.work, 2 * MOST_WORK_UNASKED);
    ck_assert_uint_lt(w.widest_gap, MOST_WORK_UNASKED);

    uint64_t whole = meter.work;
    meter = (gs_meter){.ask_at = whole / 10};
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_ERROR_STOPPED);
    ck_assert_uint_lt(meter.work, whole / 2);

    gs_regions_release(regions);
    gs_search_destroy(search);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* The oracle's tests hold whichever code this processor runs; this holds the other to it. */
START_TEST(the_portable_code_does_the_same_work) {
    rng r = {(uint64_t)_i};
    grid g =
        grid_random(&r, rng_between(&r, 100, 300), rng_between(&r, 100, 300), 0.004 * _i * _i, 30);
    const gs_map *map = grid_to_map(&g);
    const gs_regions *regions;
    gs_search *usual, *portable;
    gs_body body = {0};
    if (_i % 2) /* this one squeezes */
        ck_assert_int_eq(gs_body_circle(map, 0.6, &body), GS_OK);
    ck_assert_int_eq(gs_regions_build(map, &(gs_path_query){.body = body}, NULL, &regions), GS_OK);
    ck_assert_int_eq(gs_search_create(NULL, &usual), GS_OK);
    ck_assert_int_eq(gs_search_create(NULL, &portable), GS_OK);
    portable->shuns_vectors = true;
    uint64_t expanded = 0;
    for (int i = 0; i < (is_sampling() ? 20 : 100); i++) {
        gs_path_query query = {.from = awkward_point(&r, &g, 0),
                               .body = body,
                               .mode = GS_PATH_GRID,
                               .goal_range = i % 3 * 2.5};
        query.to = awkward_point(&r, &g, 0);
        gs_path a = checked_path(usual, map, regions, &query);
        gs_path b = checked_path(portable, map, regions, &query);
        REQUIRE(paths_are_equal(&a, &b) && a.work == b.work, "query %d differs", i);
        expanded += a.expanded;
    }
    ck_assert_uint_gt(expanded, 0);
    gs_search_destroy(usual);
    gs_search_destroy(portable);
    gs_regions_release(regions);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_portable_code_does_the_same_work, 0, 6);
    tcase_add_test(tests, one_long_expansion_is_metered_as_it_goes);
}
