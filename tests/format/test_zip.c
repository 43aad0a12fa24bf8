/* A map with the files that it refers to, in a zip. */
#include <stdlib.h>

#include "format/importing.h"
#include "format/tiled_text.h"
#include "format/zipping.h"
#include "support/limits.h"

#define USING(path)                                                                                \
    MAP("<tileset firstgid='1' source='" path "'/>" LAYER("name='a'", CSV("1,2,0,0,0,0")))
#define SET(id) "<tileset>" TILE(id, PROPERTY("solid", "true")) "</tileset>"
#define FIRST "#../..."
#define SECOND ".#./..."
#define TWO_MAPS                                                                                   \
    {                                                                                              \
        {"a/one.tmx", USING("../s.tsx")}, {"b/two.tmx", USING("s.tsx")}, {"s.tsx", SET(0)}, {      \
            "b/s.tsx", SET(1)                                                                      \
        }                                                                                          \
    }
#define JSON_USING                                                                                 \
    JSON_MAP(                                                                                      \
        "\"tilesets\": [{\"source\": \"s.json\"}], \"layers\": [{\"data\": [1, 2, 0, 0, 0, 0]}]")
#define JSON_SET                                                                                   \
    "{\"tilewidth\": 8, \"tiles\": [{\"id\": 1, \"properties\": [{\"name\": \"solid\", "           \
    "\"value\": true}]}]}"

static const struct {
    zipped_file files[7];
    import_case expected;
} CASES[] = {
    {{{"game/maps/m.tmx", USING("./../art//s.tsx")},
      {"game/art/s.tsx", SET(0)},
      {"game/art/s.png", "x"},
      {"README.txt", "Hello"}},
     {NULL, FIRST, "", .format = "tiled"}},
    {{{"m.json", JSON_USING}, {"s.json", JSON_SET}, {"package.json", "{}"}}, {NULL, SECOND, ""}},
    {{{"grid.csv", "0,1\n"}, {"grid.png", "x"}, {"notes.txt", "x"}},
     {NULL, ".#", "", .format = "numbers"}},
    {{{"level", ".#\n"}}, {NULL, ".#", "", .format = "text"}},
    {{{"m.tmx", MAP(OBJECT_LAYER("", "<object template='t/a.tx' x='8' y='4'/>"))},
      {"t/a.tx",
       "<template><tileset firstgid='1' source='../s/s.tsx'/><object gid='1'/></template>"},
      {"s/s.tsx", SET(0)}},
     {NULL, SECOND, ""}},

    /* From Windows: backslashes, any letter case, and names in code page 437. */
    {{{"game\\", ""}, {"game\\M.TMX", USING("Art\\S.tsx")}, {"game\\art\\s.tsx", SET(0)}},
     {NULL, FIRST, ""}},
    {{{"m.tmx", USING("Caf\xc3\x89.tsx")}, {"caf\x82.tsx", SET(0)}}, {NULL, FIRST, ""}},
    /* From macOS: twins for attributes, and accents apart from their letters. */
    {{{"g/", ""},
      {"g/m.tmx", USING("caf\xc3\xa9.tsx")},
      {"g/cafe\xcc\x81.tsx", SET(0)},
      {"__MACOSX/g/._m.tmx", "x"},
      {"g/._m.tmx", "x"},
      {"g/.DS_Store", "x"}},
     {NULL, FIRST, ""}},
    {{{"m.tmx", USING(".art/s.tsx")}, {".art/s.tsx", SET(0)}}, {NULL, FIRST, ""}},
    /* From Linux, where letter case may be all the difference. */
    {{{"m.tmx", USING("s.tsx")}, {"S.tsx", SET(0)}, {"s.tsx", SET(1)}}, {NULL, SECOND, ""}},

    {TWO_MAPS, {NULL, NULL, "holds 2 maps", .choices = "file: a/one.tmx|b/two.tmx"}},
    {TWO_MAPS, {NULL, FIRST, "", .options.file = "a/one.tmx"}},
    {TWO_MAPS, {NULL, SECOND, "", .options.file = "Two.tmx"}},
    {TWO_MAPS,
     {NULL, NULL, "no file \"wo.tmx\"", .options.file = "wo.tmx",
      .choices = "file: a/one.tmx|b/two.tmx"}},
    {TWO_MAPS, {NULL, NULL, "a Tiled tileset", .options.file = "s.tsx"}},

    /* Nothing beyond the zip is read, even where the map itself could have. */
    {{{"m.tmx", USING("art/set.tsx")}},
     {NULL, NULL, "the zip has no such file", .options.directory = "tests/format/linked"}},
    {{{"m.tmx", USING("../s.tsx")}, {"../s.tsx", SET(0)}}, {NULL, NULL, "leads out of the zip"}},
    {{{"m.tmx", USING("/s.tsx")}, {"s.tsx", SET(0)}}, {NULL, NULL, "leads out of the zip"}},
    {{{"m.tmx", USING("C:/s.tsx")}}, {NULL, NULL, "leads out of the zip"}},

    {{{"README.txt", "Dear reader,\n\nthis is a letter.\n"}, {"mask.png", "x"}},
     {NULL, NULL, "in \"README.txt\" of the zip (file=PATH picks another): the file is text"}},
    {{{"a/m.tmx", "<map>\n<a></map>"}}, {NULL, NULL, "in \"a/m.tmx\" of the zip: line 2"}},
    {{{"m.tmx", MAP_WITH("orientation='hexagonal'", "")}}, {NULL, NULL, "in \"m.tmx\" of the zip"}},
    {{{"m.tmx.gz", "\x1f\x8b\x08"}}, {NULL, NULL, "gzip within"}},
    {{{0}}, {NULL, NULL, "no file in the zip is a map"}},
    {{{"a.tsx", SET(0)}, {"b.ogg", "x"}}, {NULL, NULL, "It reads Tiled"}},
    {{{"[Content_Types].xml", "<Types/>"}, {"xl/workbook.xml", "<a/>"}}, {NULL, NULL, "as CSV"}},
    {{{"m.zip", "PK\x03\x04"}}, {NULL, NULL, "a zip within a zip"}},
    {{{"m.csv", "0,1\n", .flags = 1}}, {NULL, NULL, "password"}},
    {{{"m.csv", "0,1\n", .method = 12}}, {NULL, NULL, "Deflate"}},
};

START_TEST(cases) {
    buffer zip = zip_of(CASES[_i].files);
    check_import_bytes(&CASES[_i].expected, zip.data, zip.length);
    buffer_free(&zip);
}
END_TEST

START_TEST(the_rule_names_the_file_that_was_taken) {
    buffer zip = zip_of((zipped_file[]){{"data/loot.csv", "0,1\n"}, {"mask.png", "x"}, {0}});
    imported got = import_bytes(zip.data, zip.length, (import_options){0});
    ck_assert_str_eq(got.report.rule, "every number but 0 blocks; read from \"data/loot.csv\"");
    gs_map_release(got.map);
    buffer_free(&zip);
}
END_TEST

START_TEST(damage_is_noticed) {
    buffer zip = zip_of((zipped_file[]){{"m.csv", "0,1\n", 9}, {0}});
    check_import_bytes(&(import_case){.says = "cut short"}, zip.data, zip.length - 30);
    char *checksum = (char *)memmem(zip.data, zip.length, "PK\x01\x02", 4) + 16;
    *checksum ^= 1;
    check_import_bytes(&(import_case){.says = "damaged"}, zip.data, zip.length);
    buffer_free(&zip);
    check_import(
        &(import_case){"0,1\n", NULL, "only to a zip", {.file = "a"}, PROBLEM_INVALID_FIELD});
}
END_TEST

static void check_many_files(size_t count, size_t name_length, const import_case *expected) {
    char *name = calloc(name_length + 1, 1);
    memset(name, 'a', name_length);
    zipped_file *files = calloc(count + 1, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = (zipped_file){i ? name : "m.csv", "0,1\n"};
    buffer zip = zip_of(files);
    check_import_bytes(expected, zip.data, zip.length);
    buffer_free(&zip);
    free(files);
    free(name);
}

START_TEST(the_index_is_bounded) {
    const import_case refused = {.says = "more than 16384 files", .code = PROBLEM_MAP_TOO_LARGE};
    check_many_files(16385, 1, &refused);
    check_many_files(80, 60000, &refused);
    check_many_files(60, 60000, &(import_case){NULL, ".#", ""});
}
END_TEST

/* Whatever size the zip claims, and also for a file that only goes with the map. */
START_TEST(unpacking_is_bounded_and_metered) {
    static char spaces[64 * KIB + 1];
    memset(spaces, ' ', sizeof spaces - 1);
    buffer zip = zip_of((zipped_file[]){
        {"m.tmx", USING("s.tsx")}, {"s.tsx", spaces, 2049, .claimed_size = 0x0f000000}, {0}});
    check_import_bytes(&(import_case){.says = "more than 128 MiB", .code = PROBLEM_MAP_TOO_LARGE},
                       zip.data, zip.length);
    gs_meter meter = {.ask_at = 2 * MIB};
    check_import_bytes(&(import_case){.says = "--max-work",
                                      .options.meter = &meter,
                                      .code = PROBLEM_TOO_MUCH_WORK},
                       zip.data, zip.length);
    ck_assert_uint_lt(meter.work, 3 * MIB);
    buffer_free(&zip);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, cases, 0, COUNT_OF(CASES));
    tcase_add_test(tests, the_rule_names_the_file_that_was_taken);
    tcase_add_test(tests, damage_is_noticed);
    tcase_add_test(tests, the_index_is_bounded);
    tcase_add_test(tests, unpacking_is_bounded_and_metered);
}
