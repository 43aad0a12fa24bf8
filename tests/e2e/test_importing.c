/* Uploads, exports and --maps, with files of other programs. */
#include <stdlib.h>

#include "e2e/expect.h"

#define FORM "Content-Type: application/x-www-form-urlencoded\r\n"
#define TMX(tileset, layer)                                                                        \
    "<map width='3' height='1' tilewidth='8' tileheight='4'>" tileset "<layer name='" layer "'>"   \
    "<data encoding='csv'>0,1,2</data></layer></map>"
#define LINKED "<tileset firstgid='1' source='set.tsx'/>"
#define SET                                                                                        \
    "<tileset><tile id='1'><properties><property name='solid' value='true'/></properties></tile>"  \
    "</tileset>"

START_TEST(the_reply_tells_how_the_file_was_read) {
    EXPECT_CALL(
        &http, "PUT", "/v1/maps/m", TMX("", "Walls"), 201,
        "{'format':'tiled','rule':'layers \\'Walls\\' block','warnings':['the tile ids 1, 2 of "
        "\\'Walls\\' all became walls; choose among them with solid_layers and solid_values'],"
        "'tile_size':[8,4],'blocked':{'ground':2}}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m", "Level one\n0;1\n", 200,
                "{'format':'numbers','warnings':['line 1 cannot be a row and was skipped: Level "
                "one']}");
}
END_TEST

START_TEST(options_come_from_the_query_string) {
    EXPECT_CALL(&http, "PUT",
                "/v1/maps/m?layers=foot,boat&solid_layers=Tile+Layer%201&solid_values=1,2:boat",
                TMX("", "Tile Layer 1"), 201, "{'blocked':{'foot':1,'boat':2}}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?threshold=10&invert=true", "P2 3 1 255 0 10 90", 200,
                "{'blocked':{'ground':2}}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?level=1", "..\n", 400, "{'field':'level'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?solid_property=wet", TMX("", "Walls"), 422,
                "{'code':'unreadable_map'}");
    EXPECT_GET(&http, "/v1/maps/m", 200, "{'version':2}");
}
END_TEST

START_TEST(only_a_form_is_suspected_of_lost_newlines) {
    ck_assert_int_eq(client_send(&http, "PUT", "/v1/maps/m", FORM, "..##..", 6), 422);
    ck_assert_ptr_nonnull(strstr(http.body, "curl -T"));
    ck_assert_int_eq(client_send(&http, "PUT", "/v1/maps/m", FORM, "..#\n#..", 7), 201);
    ck_assert_int_eq(client_send(&http, "PUT", "/v1/maps/m", NULL, "..##..", 6), 200);
}
END_TEST

START_TEST(a_body_may_be_gzipped) {
    size_t length;
    char *request = file_contents("tests/fuzz/corpus/api/seed-gzip", &length);
    const char *body = strstr(request, "\n\n") + 2, *header = "Content-Encoding: gzip\r\n";
    length -= (size_t)(body - request);
    client_send(&http, "PUT", "/v1/maps/m", header, body, length);
    EXPECT(&http, 201, "{'format':'text','blocked':{'ground':2}}");
    ck_assert_int_eq(client_send(&http, "PUT", "/v1/maps/m", header, body, length - 1), 400);
    free(request);
}
END_TEST

START_TEST(every_export_reads_back) {
    static const char *const formats[][2] = {{"json", "application/json"},
                                             {"text", "text/plain; charset=utf-8"},
                                             {"movingai", "text/plain; charset=utf-8"},
                                             {"png", "image/png"}};
    client_must(&http, "PUT", "/v1/maps/m", "..#\n##.\n");
    const char *checksum = text_of("%s", client_string(&http, "checksum"));
    client other = client_to(served.address);
    ck_assert_int_eq(client_get(&other, text_of("/v1/maps/m/export?format=%s", formats[_i][0])),
                     200);
    ck_assert_str_eq(client_header(&other, "Content-Type"), formats[_i][1]);
    client_send(&http, "PUT", "/v1/maps/copy", NULL, other.body, other.length);
    EXPECT(&http, 201, text_of("{'format':'%s','checksum':'%s'}", formats[_i][0], checksum));
    client_close(&other);
}
END_TEST

START_TEST(only_the_maps_folder_reads_external_files) {
    size_t length;
    char *picture = file_contents("tests/fuzz/corpus/pgm/seed-plain", &length);
    scratch_write("maps/level.png", picture);
    scratch_write("maps/set.png", picture);
    scratch_write("maps/mask.png", picture);
    free(picture);
    scratch_write("maps/level.bak", "#\n");
    scratch_write("maps/level.tmx", TMX(LINKED, "Ground"));
    const char *set = scratch_write("maps/set.tsx", SET);
    process daemon = daemon_start(ARGUMENTS("--maps", text_of("%s/maps", scratch_folder())));
    client c = client_to(daemon.address);
    EXPECT_GET(&c, "/v1/maps", 200,
               "{'maps':[{'name':'level','blocked':{'ground':1}},{'name':'mask'}]}");
    ck_assert_ptr_null(strstr(process_log(&daemon), "not loaded"));

    const char *upload = text_of(TMX("<tileset firstgid='1' source='%s'/>", "Ground"), set);
    ck_assert_int_eq(client_call(&c, "PUT", "/v1/maps/m", upload), 422);
    ck_assert_ptr_nonnull(strstr(c.body, "an upload cannot refer to other files"));
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(finer_tiles_costs_and_cliffs_come_from_the_query_string) {
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?subdivide=2&flip_y=true&cost_values=3:4&tile_size=8,4",
                "1,3\n0,0\n", 201, "{'width':4,'tile_size':[4,2],'costly_layers':['ground']}");
    EXPECT_GET(&http, "/v1/maps/m/export", 200, "{'rows':['....','....','##..','##..']}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?max_step=0", "{'rows':['...'],'heights':[[0,1,1]]}", 200,
                "{'blocked':{'ground':1,'sight':0}}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?subdivide=17", "..\n", 400, "{'field':'subdivide'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?max_step=-1", "..\n", 400, "{'field':'max_step'}");
}
END_TEST

START_TEST(a_refusal_offers_choices_that_work) {
    size_t length;
    char *zip = file_contents("tests/fuzz/corpus/zip/two-levels", &length);
    client_send(&http, "PUT", "/v1/maps/m", NULL, zip, length);
    EXPECT(&http, 422, "{'field':'level','choices':['A','B']}");
    client_send(&http, "PUT", "/v1/maps/m?level=B&solid_values=wall", NULL, zip, length);
    EXPECT(&http, 422, "{'field':'solid_values','choices':['walls','ladder']}");
    client_send(&http, "PUT", "/v1/maps/m?level=B&solid_values=walls", NULL, zip, length);
    EXPECT(&http, 201, "{'format':'ldtk','blocked':{'ground':1},'warnings':[]}");
    free(zip);
}
END_TEST

START_TEST(the_maps_folder_loads_each_level_and_each_template) {
    process daemon = daemon_start(
        ARGUMENTS("--maps", _i ? "tests/format/files/template" : "tests/format/files/ldtk"));
    client c = client_to(daemon.address);
    EXPECT_GET(&c, "/v1/maps", 200,
               _i ? "{'maps':[{'name':'template','blocked':{'ground':1}}]}"
                  : "{'maps':[{'name':'world.A'},{'name':'world.B'}]}");
    ck_assert_ptr_null(strstr(process_log(&daemon), "not loaded"));
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_file_beside_a_map_holds_its_options) {
    scratch_write("maps/a.tmx", TMX("", "Tile Layer 1"));
    scratch_write("maps/a.options",
                  "\xef\xbb\xbf# Saved on Windows\r\n\r\nsolid_layers = Tile Layer 1\r\n"
                  "solid_values=\"2\"\r\n tile_size = 6,2\r\nsubdivide = 2");
    scratch_write("maps/b.csv", "0,1\n");
    scratch_write("maps/b.csv.options", "origin = 5,6\n");
    scratch_write("maps/c.csv", "0,1\n");
    scratch_write("maps/c.options", "flip_y = true\nsubdivid = 2\n");
    scratch_write("maps/d.tmx", TMX("", "Ground"));
    scratch_write("maps/e.options", "flip_y = true\n");
    process daemon = daemon_start(ARGUMENTS("--maps", text_of("%s/maps", scratch_folder())));
    client c = client_to(daemon.address);
    EXPECT_GET(&c, "/v1/maps", 200,
               "{'maps':[{'name':'a','tile_size':[3,1],'blocked':{'ground':4}},"
               "{'name':'b','origin':[5,6]}]}");
    const char *log = process_log(&daemon);
    ck_assert_ptr_nonnull(strstr(log, "c.options: line 2: "));
    ck_assert_ptr_nonnull(strstr(log, "Options go in d.options"));
    ck_assert_ptr_nonnull(strstr(log, "e.options is passed over"));
    ck_assert_ptr_null(strstr(log, "b.csv.options"));
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, the_reply_tells_how_the_file_was_read);
    tcase_add_test(tests, options_come_from_the_query_string);
    tcase_add_test(tests, only_a_form_is_suspected_of_lost_newlines);
    tcase_add_test(tests, a_body_may_be_gzipped);
    tcase_add_loop_test(tests, every_export_reads_back, 0, 4);
    tcase_add_test(tests, finer_tiles_costs_and_cliffs_come_from_the_query_string);
    tcase_add_test(tests, a_refusal_offers_choices_that_work);
    tcase_add_loop_test(tests, the_maps_folder_loads_each_level_and_each_template, 0, 2);
    tcase_add_test(tests, a_file_beside_a_map_holds_its_options);
    tcase_add_test(tests, only_the_maps_folder_reads_external_files);
}
