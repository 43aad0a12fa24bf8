/* Regions that follow edits at the rims of pages are those that are built afresh. */
#include <gridsweep/edit.h>

#include <string.h>

#include "core/path/regions.h"

#include "support/grid.h"
#include "support/testing.h"

static const gs_path_query queries[] = {
    {.filter.corners = GS_CORNERS_GRAZE},
    {.filter.corners = GS_CORNERS_SQUEEZE},
    {.body = {GS_SHAPE_BOX, .half_width = GS_ONE, .half_height = GS_ONE}},
    {.body = {GS_SHAPE_CIRCLE, .half_width = GS_ONE * 6 / 10, .half_height = GS_ONE * 6 / 10}}};

/* On a page's rim or beside it, and often in a corner. */
static gs_rect rect_at_a_rim(rng *r) {
    int32_t near = rng_between(r, 60, 65),
            along = rng_chance(r, 0.5) ? rng_between(r, 60, 65) : rng_between(r, 0, 75);
    bool upright = rng_chance(r, 0.5);
    return (gs_rect){upright ? near : along, upright ? along : near, rng_between(r, 1, 3),
                     rng_between(r, 1, 3)};
}

START_TEST(the_table_is_the_same) {
    rng r = {(uint64_t)_i};
    grid g = grid_random(&r, 80, 80, _i < 2 ? 0.35 : 0.1, 0);
    const gs_map *map = grid_to_map(&g), *edited;
    const gs_regions *followed = NULL, *next, *fresh;
    for (int round = 0; round < (is_sampling() ? 100 : 600); round++) {
        gs_edit fills[2];
        for (int i = 0; i < 2; i++)
            fills[i] = (gs_edit){GS_EDIT_FILL, rect_at_a_rim(&r), true,
                                 .blocks = 3 * rng_chance(&r, 0.35)};
        REQUIRE(gs_map_edit(map, fills, (size_t)rng_between(&r, 1, 2), &edited, NULL) == GS_OK &&
                    gs_regions_build(edited, &queries[_i], followed, &next) == GS_OK &&
                    gs_regions_build(edited, &queries[_i], NULL, &fresh) == GS_OK,
                "no memory");
        REQUIRE(next->table_length == fresh->table_length &&
                    memcmp(next->table, fresh->table, fresh->table_length * sizeof *fresh->table) ==
                        0,
                "round %d", round);
        gs_regions_release(followed);
        gs_regions_release(fresh);
        gs_map_release(map);
        followed = next;
        map = edited;
    }
    gs_regions_release(followed);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_table_is_the_same, 0, sizeof queries / sizeof *queries);
}
