/* What the model test does not see of teams' views: what they share, and what they cost. */
#include <gridsweep/edit.h>

#include "core/map/skip.h"

#include "support/counting_allocator.h"
#include "support/testing.h"

static const gs_edit gate = {GS_EDIT_PLACE, {10, 10, 20, 20}, .id = "gate", .open_to = 1 << 2};

static const gs_map *edited(const gs_map *map, gs_edit edit) {
    const gs_map *result;
    ck_assert_int_eq(gs_map_edit(map, &edit, 1, &result, NULL), GS_OK);
    gs_map_release(map);
    return result;
}

static const gs_map *map_with(gs_edit edit, const gs_allocator *allocator) {
    const gs_map *map;
    ck_assert_int_eq(
        gs_map_create(&(gs_map_def){.width = 512, .height = 512}, NULL, NULL, allocator, &map),
        GS_OK);
    return edited(map, edit);
}

static const gs_map *view_of(const gs_map *map, int team, const gs_map *earlier) {
    const gs_map *view;
    ck_assert_int_eq(gs_map_for_team(map, team, earlier, NULL, &view), GS_OK);
    return view;
}

START_TEST(a_team_without_gates_gets_the_map_itself) {
    const gs_map *map = map_with(gate, NULL), *view = view_of(map, 1, NULL);
    ck_assert(view == map && gs_map_team_bytes(view) == 0);
    ck_assert(gs_map_is_for_team(map, map, 1) && !gs_map_is_for_team(map, map, 2));
    gs_map_release(view);
    ck_assert_int_eq(gs_map_for_team(map, -1, NULL, NULL, &view), GS_ERROR_TEAM);
    ck_assert_int_eq(gs_map_for_team(map, GS_MAX_TEAMS, NULL, NULL, &view), GS_ERROR_TEAM);
    ck_assert_int_eq(gs_map_for_team(map, 2, NULL, &(gs_meter){0}, &view), GS_ERROR_STOPPED);
    gs_map_release(map);
}
END_TEST

START_TEST(a_view_knows_its_size) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_map *map = map_with(gate, &counter.allocator);
    size_t before = counter.bytes;
    const gs_map *view = view_of(map, 2, NULL);
    ck_assert_uint_eq(gs_map_team_bytes(view), counter.bytes - before);
    ck_assert_uint_lt(gs_map_team_bytes(view), 2 * sizeof(gs_layer_page));
    ck_assert_int_ge(gs_skip_side(&view->layers[0], 10, 10, 0), 8);
    gs_map_release(map);
    gs_map_release(view);
    ck_assert_uint_eq(counter.bytes, 0);
}
END_TEST

START_TEST(a_later_view_keeps_the_pages_that_no_edit_reached) {
    const gs_map *map = map_with(gate, NULL), *first = view_of(map, 2, NULL);
    map = edited(map, (gs_edit){GS_EDIT_PLACE, {300, 20, 4, 4}, .id = "house"});
    ck_assert(!gs_map_is_for_team(first, map, 2));
    const gs_map *second = view_of(map, 2, first), *again = view_of(map, 2, second);
    ck_assert(again == second && gs_map_blocked_count(second, 0) == 16);
    for (int layer = 0; layer < 2; layer++)
        ck_assert_ptr_eq(gs_layer_page_at(&second->layers[layer], 10, 10),
                         gs_layer_page_at(&first->layers[layer], 10, 10));
    const gs_map *fresh = view_of(map, 2, NULL);
    ck_assert_uint_ge(gs_map_team_bytes(second), gs_map_team_bytes(fresh));
    ck_assert_uint_lt(gs_map_team_bytes(second), gs_map_team_bytes(fresh) + 1000);
    gs_map_release(fresh);
    ck_assert_ptr_eq(second->layers[0].pages.rows[4], first->layers[0].pages.rows[4]);
    gs_map_release(map);
    gs_map_release(first);
    gs_map_release(second);
    gs_map_release(again);
}
END_TEST

START_TEST(a_view_can_be_edited) {
    const gs_map *map = map_with(gate, NULL);
    const gs_map *view = edited(view_of(map, 2, NULL), gate);
    ck_assert(gs_map_checksum(view) == gs_map_checksum(map) && !gs_map_is_for_team(view, map, 2));
    ck_assert_int_eq(gs_map_blocked_count(view, 1), 400);
    gs_map_release(map);
    gs_map_release(view);
}
END_TEST

/* Stored maps are verified against these. The first is that of the first release. */
START_TEST(the_checksum_tells_gates_apart_and_never_changes) {
    static const uint64_t checksums[] = {0xce690745fa1c3528U, 0x5644a5206f8ef862U,
                                         0xc61b07c3daa93d87U};
    gs_edit edit = gate;
    edit.open_to = (uint32_t)_i;
    const gs_map *map = map_with(edit, NULL);
    ck_assert_uint_eq(gs_map_checksum(map), checksums[_i]);
    gs_map_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_team_without_gates_gets_the_map_itself);
    tcase_add_test(tests, a_view_knows_its_size);
    tcase_add_test(tests, a_later_view_keeps_the_pages_that_no_edit_reached);
    tcase_add_test(tests, a_view_can_be_edited);
    tcase_add_loop_test(tests, the_checksum_tells_gates_apart_and_never_changes, 0, 3);
}
