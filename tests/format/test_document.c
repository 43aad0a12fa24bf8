/* The JSON document, and every export. */
#include <gridsweep/edit.h>

#include <stdio.h>

#include "format/importing.h"
#include "support/grid.h"
#include "support/limits.h"

#define WITH_ROWS(members) "{\"rows\": [\"..\", \"..\"], " members "}"
/* Tiles 0 and 3 as zlib packs them. */
#define PACKED "\"tiles\": \"eJxjYGBmAAAACgAE\""

static const import_case DOCUMENTS[] = {
    {"{\"rows\": [\"..#\", \".~.\"]}", "..#/.~.", .format = "json"},
    {"[\"..#\", \".~.\"]", "..#/.~."},
    {"{\"rows\": [\"0 0 1\", \"2 0 0\"]}", "..#/#.."},
    {"{\"rows\": [[0, 0, 1], [2, 0, 0]]}", "..#/#.."},
    {"{\"legend\": {\"T\": [\"sight\"], \"\xe2\x96\x88\": [\"ground\"]}, \"rows\": "
     "[\"T\xe2\x96\x88#.\"]}",
     "^~#."},
    {"{\"width\": 2, \"height\": 1, " PACKED "}", ".#"},
    {WITH_ROWS("\"obstacles\": [{\"id\": \"a\", \"rect\": [0, 1, 2, 1], \"blocks\": [\"sight\"]},"
               "{\"id\": \"b\", \"rect\": [1, 0, 1, 1]}]"),
     ".#/^^"},
    {"{\"rows\": [\n \"...\",\n \"..q\"]}", NULL, "line 3, column 5: in row 2, column 3"},
    {"{\"heights\": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]],\n\"rows\": [\"?\"]}", NULL,
     "line 2, column 11"},
    {"{\"rows\": [\"...\",\n\"..\"]}", NULL, "line 2, column 1: row 2 has 2 tiles"},
    {"{\"rows\": [\"..\",]}", NULL, "line 1, column 16"},
    {"{\"rows\": [\"\"]}", NULL, "no tiles"},
    {"{\"rows\": []}", NULL, "one or more"},
    {"{}", NULL, "needs rows"},
    {WITH_ROWS("\"tilesize\": [1, 1]"), NULL, "\"tilesize\" is not a field"},
    {WITH_ROWS("\"rows\": []"), NULL, "twice"},
    {WITH_ROWS("\"format_version\": 3, \"slopes\": []"), NULL, "upgrade"},
    {WITH_ROWS("\"width\": 3"), NULL, "disagrees"},
    {WITH_ROWS("\"tile_size\": [0, 0]"), NULL, "width and height"},
    {WITH_ROWS("\"origin\": [1e999, 0]"), NULL, "finite"},
    {WITH_ROWS("\"outside\": true"), NULL, "\"blocked\" or \"open\""},
    {WITH_ROWS("\"layers\": [\"a b\"]"), NULL, "layers[0]"},
    {WITH_ROWS("\"legend\": {\"ab\": []}"), NULL, "one character"},
    {WITH_ROWS("\"legend\": {\"a\": [\"air\"]}"), NULL, "\"air\" is not one of"},
    {WITH_ROWS("\"heights\": [[0, 0]]"), NULL, "2 rows"},
    {WITH_ROWS("\"heights\": [[0, 0], [0, 0, 0]]"), NULL, "2 numbers"},
    {WITH_ROWS("\"heights\": [[0, 0], [0, 40000]]"), NULL, "within 32767"},
    {WITH_ROWS("\"heights\": \"eJxjYGBmAAAACgAE\""), NULL, "holds 4 bytes"},
    {WITH_ROWS("\"obstacles\": [{\"id\": \"a\", \"rect\": [1, 1, 2, 1]}]"), NULL, "within the map"},
    {WITH_ROWS("\"obstacles\": [{\"id\": \"a\", \"rect\": [0, 0, 1, 1]},"
               "{\"id\": \"a\", \"rect\": [1, 1, 1, 1]}]"),
     NULL, "same id"},
    {"{\"width\": 1, \"height\": 1, " PACKED "}", NULL, "more than the 2 bytes"},
    {"{\"width\": 2, \"height\": 1, \"layers\": [\"a\"], " PACKED "}", NULL, "tile 1 blocks"},
    {"{\"width\": 2, \"height\": 1, \"tiles\": \"eJxjYGBm\"}", NULL, "damaged"},
    {"{\"width\": 2, \"height\": 1, \"tiles\": \"?\"}", NULL, "not base64"},
    {"{\"width\": 9000, \"height\": 9000, " PACKED "}", NULL, "9000 x 9000",
     .code = PROBLEM_MAP_TOO_LARGE},
};

START_TEST(documents) {
    check_import(&DOCUMENTS[_i]);
}
END_TEST

START_TEST(options_override_the_file) {
    const char *text =
        WITH_ROWS("\"tile_size\": [64, 32], \"origin\": [1, 2], \"outside\": \"open\"");
    imported plain = import_text(text, (import_options){0});
    const gs_map_def *def = gs_map_describe(plain.map);
    ck_assert(def->tile_size.x == 64 && def->tile_size.y == 32 && def->origin.y == 2);
    ck_assert(def->outside_open);
    imported other = import_text(text, (import_options){.tile_size = &(gs_vec2){2, 3},
                                                        .origin = &(gs_vec2){-4, 5},
                                                        .outside_open = &(bool){false}});
    def = gs_map_describe(other.map);
    ck_assert(def->tile_size.y == 3 && def->origin.x == -4 && !def->outside_open);
    gs_map_release(plain.map);
    gs_map_release(other.map);
}
END_TEST

static const gs_map *random_map(rng *r, int32_t width, int32_t height, int layer_count) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                        "i", "j", "k", "l", "m", "n", "o", "p"};
    grid g = grid_new(width, height);
    g.def.layer_count = layer_count;
    memcpy(g.def.layer_names, names, sizeof names);
    g.def.tile_size = (gs_vec2){0.1 + rng_unit(r), 1 / 3.0};
    g.def.origin = (gs_vec2){-rng_unit(r) * 1e5, rng_unit(r)};
    g.def.outside_open = layer_count % 2;
    for (int32_t i = 0; i < width * height && i < 5000; i++) {
        g.tiles[i] = (gs_layers)rng_next(r);
        g.heights[i] = layer_count % 3 ? (int32_t)(rng_next(r) % 4000000000U - 2000000000) : 0;
    }
    const gs_map *terrain = grid_to_map(&g), *map;
    gs_edit edits[] = {{GS_EDIT_PLACE, {0, 0, 1, height}, .sets_blocks = true, .id = "none"},
                       {GS_EDIT_PLACE, {width / 2, 0, 1, 1}, .id = "all"}};
    ck_assert_int_eq(gs_map_edit(terrain, edits, COUNT_OF(edits), &map, NULL), GS_OK);
    gs_map_release(terrain);
    grid_free(&g);
    return map;
}

static void check_reads_back(const gs_map *map, const char *must_hold) {
    buffer text = export_whole(map, NULL, 0);
    imported back = import_bytes(text.data, text.length, (import_options){0});
    ck_assert_msg(back.map, "%s", back.problem.detail);
    ck_assert_uint_eq(gs_map_checksum(back.map), gs_map_checksum(map));
    ck_assert_ptr_nonnull(strstr(text.data, must_hold));
    gs_map_release(back.map);
    gs_map_release(map);
    buffer_free(&text);
}

START_TEST(the_document_reads_back) {
    rng r = {(uint64_t)_i};
    check_reads_back(random_map(&r, 70 + _i, 9, _i), _i <= 5 ? "\"rows\":" : "\"tiles\":\"");
}
END_TEST

START_TEST(many_heights_are_packed) {
    rng r = {1};
    check_reads_back(random_map(&r, 2049, 2048, 1), "\"heights\":\"");
}
END_TEST

static const char *const LAYER_FORMATS[] = {"text", "movingai", "png"};

START_TEST(one_layer_reads_back) {
    rng r = {7};
    static const gs_tile sizes[] = {{1, 1}, {1, 9}, {9, 1}, {67, 13}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        const gs_map *map = random_map(&r, sizes[s].x, sizes[s].y, 3);
        buffer file = export_whole(map, LAYER_FORMATS[_i], 2);
        imported back = import_bytes(file.data, file.length, (import_options){0});
        ck_assert_msg(back.map, "%s", back.problem.detail);
        ck_assert_str_eq(back.report.format, LAYER_FORMATS[_i]);
        gs_layers before[67 * 13], after[67 * 13];
        gs_rect all = {0, 0, sizes[s].x, sizes[s].y};
        ck_assert_int_eq(gs_map_read_blocking(map, all, before), GS_OK);
        ck_assert_int_eq(gs_map_read_blocking(back.map, all, after), GS_OK);
        for (int32_t i = 0; i < all.width * all.height; i++)
            REQUIRE(after[i] == (before[i] & 4 ? 3 : 0), "tile %d differs", i);
        gs_map_release(map);
        gs_map_release(back.map);
        buffer_free(&file);
    }
}
END_TEST

START_TEST(a_rect_shifts_the_origin_and_clips_obstacles) {
    imported whole = import_text(
        "{\"tile_size\": [4, 2], \"origin\": [10, 20], \"rows\": [\"...#\", \".~..\", \"..#.\"],"
        "\"heights\": [[0, 0, 0, 0], [0, 1.5, 0, 0], [0, 0, 2, 0]], \"obstacles\": ["
        "{\"id\": \"cut\", \"rect\": [0, 0, 2, 3]}, {\"id\": \"out\", \"rect\": [3, 0, 1, 3]}]}",
        (import_options){0});
    buffer out = {0};
    problem p;
    ck_assert_str_eq(format_export(whole.map, &(export_options){.rect = {1, 1, 2, 2}}, &out, &p),
                     "application/json");
    ck_assert_str_eq(
        buffer_text(&out),
        "{\"format_version\":1,\"width\":2,\"height\":2,\"tile_size\":[4,2],\"origin\":[14,22],"
        "\"outside\":\"blocked\",\"layers\":[\"ground\",\"sight\"],\"legend\":{\".\":[],\"#\":["
        "\"ground\",\"sight\"],\"~\":[\"ground\"]},\"rows\":[\n\"~.\",\n\".#\"\n],\"heights\":[\n"
        "[1.5,0],\n[0,2]\n],\"obstacles\":[{\"id\":\"cut\",\"rect\":[0,0,1,2],\"blocks\":["
        "\"ground\",\"sight\"]}]}\n");
    ck_assert(!format_export(whole.map, &(export_options){.rect = {3, 0, 2, 1}}, &out, &p));
    ck_assert_str_eq(p.field, "rect");
    ck_assert(!format_export(whole.map, &(export_options){"bmp", {0, 0, 1, 1}, 0}, &out, &p));
    ck_assert_str_eq(p.field, "format");
    buffer_free(&out);
    gs_map_release(whole.map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, documents, 0, COUNT_OF(DOCUMENTS));
    tcase_add_test(tests, options_override_the_file);
    tcase_add_loop_test(tests, the_document_reads_back, 1, GS_MAX_LAYERS + 1);
    tcase_add_test(tests, many_heights_are_packed);
    tcase_add_loop_test(tests, one_layer_reads_back, 0, COUNT_OF(LAYER_FORMATS));
    tcase_add_test(tests, a_rect_shifts_the_origin_and_clips_obstacles);
}
