/* Layers that look alike share their pages, although an obstacle that is hidden under something
 * else may tell them apart. Whatever uncovers it must part them. */
#include <gridsweep/edit.h>

#include "core/map/map.h"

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

START_TEST(layers_that_differ_share_the_places_where_they_do_not) {
    grid g = grid_new(200, 10);
    grid_fill(&g, (gs_rect){1, 1, 2, 2}, 1);
    grid_fill(&g, (gs_rect){170, 1, 2, 2}, 3);
    const gs_map *map = grid_to_map(&g);
    for (int round = 0; round < 2; round++) {
        const gs_layer *ground = &map->layers[0], *sight = &map->layers[1];
        ck_assert_ptr_ne(gs_layer_page_at(ground, 1, 1), gs_layer_page_at(sight, 1, 1));
        ck_assert_ptr_eq(gs_layer_page_at(ground, 170, 1), gs_layer_page_at(sight, 170, 1));
        apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .rect = {160, 5, 2, 2}, .id = "house"});
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_uncovered_obstacle_blocks_its_own_layers, 0, 6);
    tcase_add_test(tests, layers_that_differ_share_the_places_where_they_do_not);
}
