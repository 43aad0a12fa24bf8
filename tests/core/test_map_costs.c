/* What the model test does not see of costs: memory, checksums and refusals. */
#include <gridsweep/costs.h>
#include <gridsweep/edit.h>

#include <string.h>

#include "support/counting_allocator.h"
#include "support/testing.h"

static const gs_rect all = {0, 0, 1000, 130};

static const gs_map *with_cost(const gs_map *map, gs_rect rect, gs_layers layers, uint8_t cost) {
    gs_edit fill = {.op = GS_EDIT_FILL, .rect = rect, .cost_layers = layers, .cost = cost};
    const gs_map *edited;
    ck_assert_int_eq(gs_map_edit(map, &fill, 1, &edited, NULL), GS_OK);
    gs_map_release(map);
    return edited;
}

static const gs_map *open_map(const gs_allocator *allocator) {
    const gs_map *map;
    ck_assert_int_eq(gs_map_create(&(gs_map_def){.width = all.width, .height = all.height}, NULL,
                                   NULL, allocator, &map),
                     GS_OK);
    return map;
}

START_TEST(costs_of_one_leave_no_trace) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_map *map = open_map(&counter.allocator);
    size_t bytes = counter.bytes;
    uint64_t checksum = gs_map_checksum(map);
    map = with_cost(map, all, 3, 4);
    ck_assert(gs_map_checksum(map) != checksum && gs_map_costly_layers(map) == 3);
    ck_assert_uint_lt(counter.bytes - bytes, (size_t)all.width * (size_t)all.height / 2);
    map = with_cost(map, (gs_rect){0, 0, 333, 130}, 3, 1);
    map = with_cost(map, (gs_rect){333, 0, 667, 130}, 3, 1);
    ck_assert(gs_map_checksum(map) == checksum && counter.bytes == bytes);
    gs_map_release(map);
}
END_TEST

/* Stored maps are verified against these. */
START_TEST(the_checksum_tells_costs_apart_and_never_changes) {
    static const struct {
        gs_rect rect;
        gs_layers layers;
        uint8_t cost;
        uint64_t checksum;
    } cases[] = {{{9, 9, 1, 1}, 1, 2, 0x151462f16b52bfefU},
                 {{9, 9, 1, 1}, 1, 255, 0x5766ee17b586b841U},
                 {{9, 9, 1, 1}, 2, 2, 0xbe289d2ca9a9572bU},
                 {{10, 9, 1, 1}, 1, 2, 0x76cf1bcf544f083fU},
                 {{9, 73, 1, 1}, 1, 2, 0xbb6a4a7826133167U}};
    const gs_map *map = with_cost(open_map(NULL), cases[_i].rect, cases[_i].layers, cases[_i].cost);
    ck_assert_uint_eq(gs_map_checksum(map), cases[_i].checksum);
    gs_map_release(map);
}
END_TEST

START_TEST(a_rectangle_of_costs_is_read_as_it_was_set) {
    const gs_rect rect = {62, 63, 3, 2};
    uint8_t costs[] = {2, 3, 4, 5, 1, 255}, found[8];
    const gs_map *map = open_map(NULL), *edited = NULL;
    ck_assert_int_eq(gs_map_set_costs(map, 1, rect, costs, &edited), GS_OK);
    ck_assert_int_eq(gs_map_read_costs(edited, 1, (gs_rect){61, 63, 4, 2}, found), GS_OK);
    ck_assert_mem_eq(found, ((uint8_t[]){1, 2, 3, 4, 1, 5, 1, 255}), sizeof found);
    ck_assert(gs_map_costly_layers(edited) == 2 && gs_map_costly_layers(map) == 0);
    gs_map_release(edited);

    ck_assert_int_eq(gs_map_set_costs(map, 2, rect, costs, &edited), GS_ERROR_LAYER);
    ck_assert_int_eq(gs_map_read_costs(map, 0, (gs_rect){999, 0, 2, 1}, found), GS_ERROR_OFF_MAP);
    costs[5] = 0;
    ck_assert_int_eq(gs_map_set_costs(map, 0, rect, costs, &edited), GS_ERROR_COST);
    gs_map_release(map);
}
END_TEST

START_TEST(costs_and_gates_belong_to_their_own_edits) {
    static const struct {
        gs_edit edit;
        gs_status status;
    } cases[] = {
        {{GS_EDIT_FILL, {0, 0, 1, 1}, .cost_layers = 1}, GS_ERROR_COST},
        {{GS_EDIT_FILL, {0, 0, 1, 1}, .cost_layers = 4, .cost = 2}, GS_ERROR_LAYER},
        {{GS_EDIT_FILL, {0, 0, 1, 1}, .open_to = 1}, GS_ERROR_ARGUMENT},
        {{GS_EDIT_PLACE, {0, 0, 1, 1}, .id = "a", .cost_layers = 1, .cost = 2}, GS_ERROR_ARGUMENT}};
    const gs_map *map = open_map(NULL), *edited;
    ck_assert_int_eq(gs_map_edit(map, &cases[_i].edit, 1, &edited, NULL), cases[_i].status);
    gs_map_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, costs_of_one_leave_no_trace);
    tcase_add_loop_test(tests, the_checksum_tells_costs_apart_and_never_changes, 0, 5);
    tcase_add_test(tests, a_rectangle_of_costs_is_read_as_it_was_set);
    tcase_add_loop_test(tests, costs_and_gates_belong_to_their_own_edits, 0, 4);
}
