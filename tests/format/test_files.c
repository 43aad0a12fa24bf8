/* Small stand-ins for real files that are easily misread. Each Tiled map is there as TMX and as
 * JSON, and both must give the same. */
#include "format/importing.h"
#include "support/limits.h"
#include "support/scratch.h"

#define FOLDER "tests/format/files/"

/* `text` is the file's name. */
static const import_case FILES[] = {
    {"tile-shapes.tmx", "#....#/......", "", .options.subdivide = 2},
    {"template/template.tmx", "#......", "", .options.directory = FOLDER "template"},
    {"template/template.tmx", "#...#.#", "",
     .options = {.directory = FOLDER "template", .solid_values = "1"}},
    {"large-tile.tmx", "...../...../...../.#...", "larger than a cell"},
    {"infinite-objects.tmx", "####################/....................", ""},
    {"classes.tmx", "#..", "\"physics.solid\", \"collision=Wall\" look as if"},
    {"classes.tmx", ".##", "", .options.solid_property = "physics.solid,collision=Wall"},
    {"overhead.tmx", "#../.../...", "", .options.only_layers = "World"},
    {"edge-fence.tmx", ".../.../...", "no tile blocks"},
    {"two-kinds.tmx", ".../.#./###", "ids 1, 2 of \"collision\" all became walls"},
    {"many-tilesets.tmx", "#../.../...", "a_fairly_long_name_3.tsx\" and 1 more may mark"},
    {"tile-ids.csv", "####/####/####/####", "solid_values. Values found: 7, 8, 9, 60"},
    {"ladder.ldtk", "##.", "1, 2 (\"rock\", \"ladder\") of \"Collisions\" all became walls"},
    {"ldtk/world.ldtk", "#..", "",
     .options = {.directory = FOLDER "ldtk", .level = "B", .solid_values = "walls"}},
};

static void check_file(const import_case *c, const char *name) {
    buffer file = read_whole_file(text_of(FOLDER "%s", name));
    check_import_bytes(c, file.data, file.length);
    buffer_free(&file);
}

START_TEST(each_file_is_read_rightly) {
    const char *name = FILES[_i].text, *ending = strstr(name, ".tmx");
    check_file(&FILES[_i], name);
    if (ending)
        check_file(&FILES[_i], text_of("json/%.*s.tmj", (int)(ending - name), name));
}
END_TEST

START_TEST(objects_move_the_origin_of_an_infinite_map) {
    buffer file = read_whole_file(FOLDER "infinite-objects.tmx");
    imported got = import_bytes(file.data, file.length, (import_options){.subdivide = _i});
    const gs_map_def *def = gs_map_describe(got.map);
    ck_assert(def->origin.x == -64 && def->origin.y == 0 && def->tile_size.x * _i == 16);
    ck_assert_int_eq(gs_map_blocked_count(got.map, 0), 20LL * _i * _i);
    gs_map_release(got.map);
    buffer_free(&file);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_file_is_read_rightly, 0, COUNT_OF(FILES));
    tcase_add_loop_test(tests, objects_move_the_origin_of_an_infinite_map, 1, 3);
}
