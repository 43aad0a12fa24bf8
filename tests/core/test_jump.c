/* Jump point search as a user of the meter. */
#include "support/grid.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    SIDE = 2048,
    MOST_WORK_UNASKED = 25000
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

/* On open ground the start alone scans the whole map. */
START_TEST(one_long_expansion_is_metered_as_it_goes) {
    grid g = grid_new(SIDE, SIDE);
    const gs_map *map = grid_to_map(&g);
    gs_search *search;
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
    gs_path_query query = {.from = point_at(1, 1), .to = point_at(2000, 900), .mode = GS_PATH_GRID};
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);

    watch w = {0};
    gs_meter meter = {.may_go_on = note_gap, .context = &w};
    query.filter.meter = &meter;
    gs_path path;
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_OK);
    ck_assert_uint_eq(path.expanded, 1);
    ck_assert_uint_gt(meter.work, SIDE * SIDE / 64);
    ck_assert_uint_lt(w.widest_gap, MOST_WORK_UNASKED);

    uint64_t whole = meter.work;
    meter = (gs_meter){.ask_at = whole / 10};
    ck_assert_int_eq(gs_path_find(search, map, regions, &query, &path), GS_ERROR_STOPPED);
    ck_assert_uint_lt(meter.work, whole / 3);

    gs_regions_release(regions);
    gs_search_destroy(search);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, one_long_expansion_is_metered_as_it_goes);
}
