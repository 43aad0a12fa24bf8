/* What version 2 of the JSON document adds: costs and gates. */
#include <gridsweep/costs.h>
#include <gridsweep/edit.h>

#include "format/importing.h"
#include "support/limits.h"

#define WITH_ROW(members) "{\"rows\": [\"..\"], " members "}"
#define WITH_COSTS(layers) WITH_ROW("\"costs\": {" layers "}")
#define OPEN_TO(teams)                                                                             \
    WITH_ROW("\"obstacles\": [{\"id\": \"g\", \"rect\": [1, 0, 1, 1], \"open_to\": " teams "}]")
#define HEAD(version)                                                                              \
    "{\"format_version\":" #version                                                                \
    ",\"width\":2,\"height\":1,\"tile_size\":[1,1],\"origin\":[0,0],\"outside\":\"blocked\","      \
    "\"layers\":[\"ground\",\"sight\"],\"legend\":{\".\":[]},\"rows\":[\n\"..\"\n],"
#define GATE "\"obstacles\":[{\"id\":\"g\",\"rect\":[1,0,1,1],\"blocks\":[\"ground\",\"sight\"]"

static const char *const EXPORTS[][2] = {
    {WITH_COSTS("\"ground\": [[1, 1]]"), HEAD(1) "\"obstacles\":[]}\n"},
    {WITH_COSTS("\"sight\": [[255, 1]], \"ground\": [[1, 4]]"),
     HEAD(2) "\"costs\":{\"ground\":[\n[1,4]\n],\"sight\":[\n[255,1]\n]},\"obstacles\":[]}\n"},
    {WITH_COSTS("\"sight\": \"eJxjPwEAANgA0A==\""),
     HEAD(2) "\"costs\":{\"sight\":[\n[7,200]\n]},\"obstacles\":[]}\n"},
    {OPEN_TO("[]"), HEAD(1) GATE "}]}\n"},
    {OPEN_TO("[31, 2, 2]"), HEAD(2) GATE ",\"open_to\":[2,31]}]}\n"},
    {OPEN_TO("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]"),
     HEAD(2) GATE ",\"open_to\":[0,1,2,3,4,5,6,7,8,9,10,11,12,13]}]}\n"},
};

START_TEST(export_uses_the_oldest_version_that_will_do) {
    imported given = import_text(EXPORTS[_i][0], (import_options){0});
    ck_assert_msg(given.map, "%s", given.problem.detail);
    buffer text = export_whole(given.map, NULL, 0);
    ck_assert_str_eq(text.data, EXPORTS[_i][1]);
    imported back = import_text(text.data, (import_options){0});
    ck_assert_uint_eq(gs_map_checksum(back.map), gs_map_checksum(given.map));
    gs_map_release(given.map);
    gs_map_release(back.map);
    buffer_free(&text);
}
END_TEST

static const char *const MISTAKES[][3] = {
    {WITH_ROW("\"costs\": [[1, 2]]"), "costs", "object of layers"},
    {WITH_COSTS("\"air\": [[1, 2]]"), "costs.air", "not one of"},
    {WITH_COSTS("\"ground\": [[1, 2]], \"ground\": [[1, 2]]"), "costs.ground", "twice"},
    {WITH_COSTS("\"ground\": [[1, 0]]"), "costs.ground", "1 to 255; number 2 of this row is 0"},
    {WITH_COSTS("\"ground\": [[256, 1]]"), "costs.ground", "1 to 255"},
    {WITH_COSTS("\"ground\": [[1.5, 1]]"), "costs.ground", "whole"},
    {WITH_COSTS("\"ground\": [[1]]"), "costs.ground", "2 numbers"},
    {WITH_COSTS("\"ground\": 4"), "costs.ground", "1 rows"},
    {WITH_COSTS("\"ground\": \"eJxjZwAAABAACA==\""), "costs.ground", "tile 1 has 0"},
    {WITH_COSTS("\"ground\": \"?\""), "costs.ground", "not base64"},
    {OPEN_TO("[32]"), "open_to", "0 to 31"},
    {OPEN_TO("[-1]"), "open_to", "0 to 31"},
    {OPEN_TO("[0.5]"), "open_to", "whole"},
    {OPEN_TO("[\"red\"]"), "open_to", "list of teams"},
    {OPEN_TO("2"), "open_to", "list of teams"},
};

START_TEST(a_mistake_is_named) {
    imported refused = import_text(MISTAKES[_i][0], (import_options){0});
    ck_assert(!refused.map && refused.problem.code == PROBLEM_UNREADABLE_MAP);
    ck_assert_str_eq(refused.problem.field, MISTAKES[_i][1]);
    ck_assert_msg(strstr(refused.problem.detail, MISTAKES[_i][2]), "%s", refused.problem.detail);
}
END_TEST

START_TEST(many_costs_are_packed_and_a_part_of_them_is_not) {
    const gs_map *flat, *map;
    ck_assert_int_eq(
        gs_map_create(&(gs_map_def){.width = 1500, .height = 1400}, NULL, NULL, NULL, &flat),
        GS_OK);
    gs_edit swamp = {GS_EDIT_FILL, {70, 1300, 200, 100}, .cost_layers = 3, .cost = 9};
    ck_assert_int_eq(gs_map_edit(flat, &swamp, 1, &map, NULL), GS_OK);
    buffer text = export_whole(map, NULL, 0), part = {0};
    ck_assert_ptr_nonnull(strstr(text.data, "\"costs\":{\"ground\":\""));
    imported back = import_text(text.data, (import_options){0});
    ck_assert_uint_eq(gs_map_checksum(back.map), gs_map_checksum(map));
    format_export(map, &(export_options){.rect = {69, 1299, 2, 2}}, &part, &(problem){0});
    ck_assert_ptr_nonnull(strstr(buffer_text(&part), "\"sight\":[\n[1,1],\n[1,9]\n]"));
    gs_map_release(flat);
    gs_map_release(map);
    gs_map_release(back.map);
    buffer_free(&text);
    buffer_free(&part);
}
END_TEST

START_TEST(a_meter_stops_an_import) {
    gs_meter meter = {0};
    imported stopped = import_text(_i ? OPEN_TO("[1]") : WITH_COSTS("\"ground\": [[1, 2]]"),
                                   (import_options){.meter = &meter});
    ck_assert(!stopped.map && meter.stopped);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, export_uses_the_oldest_version_that_will_do, 0, COUNT_OF(EXPORTS));
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(MISTAKES));
    tcase_add_test(tests, many_costs_are_packed_and_a_part_of_them_is_not);
    tcase_add_loop_test(tests, a_meter_stops_an_import, 0, 2);
}
