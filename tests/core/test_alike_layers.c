/* Layers that look alike share their pages, although an obstacle that is hidden under something
 * else may tell them apart. Whatever uncovers it must part them. */
#include <gridsweep/edit.h>

#include "support/grid.h"
#include "support/testing.h"

static const gs_rect middle = {1, 0, 1, 1};

static void apply(const gs_map **map, gs_edit edit) {
    const gs_map *edited;
    ck_assert_int_eq(gs_map_edit(*map, &edit, 1, &edited, NULL), GS_OK);
    gs_map_release(*map);
    *map = edited;
}

START_TEST(an_uncovered_obstacle_blocks_its_own_layers) {
    const gs_edit uncoverings[] = {{.op = GS_EDIT_REMOVE, .id = "house"},
                                   {.op = GS_EDIT_PLACE, .rect = {0, 0, 1, 1}, .id = "house"},
                                   {.op = GS_EDIT_FILL, .rect = middle, .sets_blocks = true}};
    gs_edit uncovering = uncoverings[_i / 2];
    gs_layers hidden = _i % 2 ? 1 : 2, found;
    bool under_wall = uncovering.op == GS_EDIT_FILL;
    grid g = grid_drawn(under_wall ? ".#." : "...");
    const gs_map *map = grid_to_map(&g);
    if (!under_wall)
        apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .rect = middle, .id = "house"});
    apply(&map, (gs_edit){GS_EDIT_PLACE, middle, .sets_blocks = true, .blocks = hidden, .id = "x"});
    apply(&map, uncovering);
    ck_assert_int_eq(gs_map_read_blocking(map, middle, &found), GS_OK);
    ck_assert_uint_eq(found, hidden);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_uncovered_obstacle_blocks_its_own_layers, 0, 6);
}
