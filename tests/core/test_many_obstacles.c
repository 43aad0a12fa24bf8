/* Maps with more obstacles, and more ignored ones, than the model test has. */
#include <stdio.h>
#include <string.h>

#include "core/sweep/view.h"

#include "support/random.h"
#include "support/testing.h"

enum {
    MOST = 8000
};

static gs_edit edits[MOST];
static char ids[MOST][12];

/* Their ids are not in the order of their numbers. */
static void scatter(rng *r, int count, int32_t side, int32_t longest) {
    for (int i = 0; i < count; i++) {
        snprintf(ids[i], sizeof ids[i], "%d", i);
        gs_rect rect = {.width = rng_between(r, 1, longest), .height = rng_between(r, 1, longest)};
        rect.x = rng_between(r, 0, side - rect.width);
        rect.y = rng_between(r, 0, side - rect.height);
        edits[i] = (gs_edit){GS_EDIT_PLACE, rect, .sets_blocks = true,
                             .blocks = (gs_layers)rng_between(r, 1, 3), .id = ids[i]};
    }
}

static const gs_map *map_of(int32_t side, int count, gs_meter *meter) {
    const gs_map *bare, *map = NULL;
    ck_assert_int_eq(
        gs_map_create(&(gs_map_def){.width = side, .height = side}, NULL, NULL, NULL, &bare),
        GS_OK);
    gs_status status = gs_map_edit_metered(bare, edits, (size_t)count, meter, &map, NULL);
    ck_assert_int_eq(status, gs_meter_has_stopped(meter) ? GS_ERROR_STOPPED : GS_OK);
    gs_map_release(bare);
    return map;
}

static const char *lowest_on(gs_tile tile, int first, int count) {
    const char *lowest = NULL;
    for (int i = first; i < count; i++)
        if (edits[i].op == GS_EDIT_PLACE && edits[i].blocks & 1 &&
            gs_rect_contains(edits[i].rect, tile.x, tile.y) &&
            (!lowest || strcmp(ids[i], lowest) < 0))
            lowest = ids[i];
    return lowest;
}

/* The last two ignore more than a view has room to remember: a few large obstacles, and many spread
 * wide. */
START_TEST(ignoring_opens_the_tiles_that_nothing_else_covers) {
    static const struct {
        int32_t side, count, longest;
    } cases[] = {{70, 3000, 2}, {300, 100, 90}, {1300, 400, 20}};
    int32_t side = cases[_i].side, count = cases[_i].count;
    rng r = {(uint64_t)_i};
    scatter(&r, count, side, cases[_i].longest);
    const gs_map *first = map_of(side, count, NULL), *map;
    scatter(&r, count / 3, side, cases[_i].longest);
    for (int i = 0; i < count / 3; i += 5)
        edits[i].op = GS_EDIT_REMOVE;
    ck_assert_int_eq(gs_map_edit(first, edits, (size_t)count / 3, &map, NULL), GS_OK);

    const char *ignore[GS_MAX_IGNORED];
    for (int i = 0; i < GS_MAX_IGNORED; i++)
        ignore[i] = ids[i];
    gs_filter filter = {.ignore = ignore, .ignore_count = GS_MAX_IGNORED};
    gs_view view;
    ck_assert_int_eq(gs_view_init(&view, map, &filter), GS_OK);
    int opened = 0;
    for (int n = 0; n < 3000; n++) {
        gs_rect near = edits[rng_between(&r, 0, GS_MAX_IGNORED - 1)].rect;
        gs_tile tile = {gs_min(near.x + rng_between(&r, 0, near.width), side - 1),
                        gs_min(near.y + rng_between(&r, 0, near.height), side - 1)};
        const char *wanted = lowest_on(tile, GS_MAX_IGNORED, count),
                   *named = gs_view_obstacle_on(&view, tile);
        REQUIRE(strcmp(wanted ? wanted : "", named ? named : "") == 0 &&
                    gs_view_blocks(&view, tile.x, tile.y) == (wanted != NULL) &&
                    (gs_view_bits(&view, tile.x, tile.y) & 1) == (wanted != NULL),
                "tile %d, %d", tile.x, tile.y);
        opened += !wanted && gs_layer_blocks(view.layer, tile.x, tile.y);
    }
    ck_assert_int_gt(opened, 100);
    gs_map_release(first);
    gs_map_release(map);
}
END_TEST

START_TEST(the_work_of_overlapping_obstacles_is_linear) {
    scatter(&(rng){1}, MOST, 128, 100);
    gs_meter quarter = {.ask_at = UINT64_MAX}, whole = quarter;
    gs_map_release(map_of(128, MOST / 4, &quarter));
    gs_map_release(map_of(128, MOST, &whole));
    ck_assert(whole.work > 3 * quarter.work && whole.work < 5 * quarter.work);
}
END_TEST

START_TEST(a_meter_stops_an_edit_at_any_stage) {
    scatter(&(rng){2}, 20, 200, 100);
    edits[0] = (gs_edit){GS_EDIT_FILL, {0, 0, 200, 99},  true,     true, 1,
                         GS_ONE,       .cost_layers = 3, .cost = 2};
    gs_meter whole = {.ask_at = UINT64_MAX};
    gs_map_release(map_of(200, 20, &whole));
    for (uint64_t allowed = 0; allowed < whole.work; allowed += whole.work / 40) {
        gs_meter meter = {.ask_at = allowed};
        ck_assert_ptr_null(map_of(200, 20, &meter));
        ck_assert_uint_lt(meter.work - allowed, 100000);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ignoring_opens_the_tiles_that_nothing_else_covers, 0, 3);
    tcase_add_test(tests, the_work_of_overlapping_obstacles_is_linear);
    tcase_add_test(tests, a_meter_stops_an_edit_at_any_stage);
}
