/* Heights, fields of view and fog, over HTTP. */
#include "e2e/expect.h"
#include "support/base64.h"

#define MAP "/v1/maps/m"
#define SENDS_BYTES "Content-Type: application/octet-stream\r\n"
#define WANTS_BYTES "Accept: application/octet-stream\r\n"

static void put(const char *document) {
    client_must(&http, "PUT", MAP, quoted(document));
}

static void put_ridge(void) {
    put("{'rows':['.....'],'heights':[[0,2,2,0,0]]}");
}

static bool has_heights(const char *op, const cJSON *query) {
    return strcmp(op, "los") == 0 && cJSON_HasObjectItem(query, "from_height");
}

START_TEST(height_cases) {
    ck_assert_int_eq(run_cases(&http, has_heights), 2);
}
END_TEST

START_TEST(either_height_brings_the_ground_in) {
    put_ridge();
    EXPECT_GET(&http, MAP "/los?from_tile=0,0&to_tile=4,0", 200, "{'clear':true}");
    EXPECT_GET(&http, MAP "/los?from_tile=0,0&to_tile=4,0&to_height=0&all=true", 200,
               "{'hit':{'t':0.125,'side':'left'},'hits':[{'tile':[1,0]},{'tile':[2,0]}]}");
    EXPECT_GET(&http, MAP "/los?from_tile=0,0&to_tile=4,0&from_height=4&all=true", 200,
               "{'hit':{'t':0.5,'point':[2.5,0.5],'tile':[2,0],'side':'none','normal':[0,0]},"
               "'hits':[{'t':0.5,'side':'none'}]}");
    /* Heights snap to 1/65536. */
    EXPECT_GET(&http, MAP "/los?from_tile=0,0&to_tile=4,0&from_height=2&to_height=1.999995", 200,
               "{'clear':true}");
    EXPECT_GET(&http, MAP "/los?from_tile=0,0&to_tile=4,0&from_height=2&to_height=1.99999", 200,
               "{'clear':false}");
    EXPECT_CALL(&http, "POST", MAP "/batch",
                "{'edits':[{'op':'fill','rect':[1,0,2,1],'height':1}],'queries':[{'op':'los',"
                "'from_tile':[0,0],'to_tile':[4,0],'from_height':1,'to_height':1}]}",
                200, "{'results':[{'clear':true}]}");
}
END_TEST

START_TEST(rays_take_heights) {
    put_ridge();
    EXPECT_CALL(&http, "POST", MAP "/rays?from_height=1&to_height=2&hits=true",
                "{'rays':[[0.5,0.5,4.5,0.5],[3.5,0.5,4.5,0.5],[0,0,1e9,0],"
                "{'from_tile':[0,0],'to_tile':[4,0],'from_height':2}]}",
                200, "{'clear':[false,true,null,true],'hits':[{'tile':[1,0]},null,null,null]}");
    EXPECT_CALL(&http, "POST", MAP "/rays",
                "{'rays':[{'from_tile':[0,0],'to_tile':[4,0],'to_height':1},[0.5,0.5,4.5,0.5]]}",
                200, "{'clear':[false,true]}");

    const float rays[] = {0.5F, 0.5F, 4.5F, 0.5F, 3.5F, 0.5F, 4.5F, 0.5F, 0, 0, 1e9F, 0};
    client_send(&http, "POST", MAP "/rays?from_height=4", SENDS_BYTES, rays, sizeof rays);
    ck_assert_uint_eq(http.length, 3);
    ck_assert_mem_eq(http.body, "\1\0\2", 3);
    client_send(&http, "POST", MAP "/rays?from_height=4&hits=true", SENDS_BYTES, rays, sizeof rays);
    double t;
    ck_assert_uint_eq(http.length, 3 * 64);
    memcpy(&t, http.body + 16, sizeof t);
    ck_assert(http.body[0] == 1 && http.body[1] == 0 && t == 0.5 && http.body[64] == 0);
}
END_TEST

START_TEST(fov_lists_tiles_row_by_row) {
    put("{'tile_size':[64,32],'origin':[-64,0],'rows':['.~#.','....']}");
    const char *expected = "{'tiles':[[0,0],[1,0],[2,0],[0,1],[1,1]]}";
    EXPECT_GET(&http, MAP "/fov?at=-32,16&range=128", 200, expected);
    EXPECT_CALL(&http, "POST", MAP "/fov", "{'at_tile':[0,0],'range':128}", 200, expected);
    EXPECT_CALL(&http, "POST", MAP "/batch", "{'queries':[{'op':'fov','at':[-32,16],'range':128}]}",
                200, text_of("{'results':[%s]}", expected));
    EXPECT_GET(&http, MAP "/fov?at_tile=0,0&range=128&layer=ground&corners=strict", 200,
               "{'tiles':[[0,0],[1,0],[0,1]]}");
    EXPECT_GET(&http, MAP "/fov?at_tile=0,0&range=128&rect=1,0,3,1", 200,
               "{'tiles':[[1,0],[2,0]]}");
    EXPECT_GET(&http, MAP "/fov?at_tile=2,0&range=32", 200, "{'tiles':[[2,0]]}");
    EXPECT_GET(&http, MAP "/fov?at_tile=2,0&range=32&ignore_start=true", 200,
               "{'tiles':[[2,0],[2,1]]}");
    EXPECT_GET(&http, MAP "/fov?at_tile=99,99&range=32", 200, "{'tiles':[]}");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'hq','rect':[0,0,2,2]}]}"));
    EXPECT_GET(&http, MAP "/fov?at_tile=0,0&range=128&ignore=hq", 200, expected);
}
END_TEST

START_TEST(fov_agrees_with_rays_on_the_demo_map) {
    enum {
        WIDTH = 16,
        HEIGHT = 20
    };
    const char *fields = text_of("corners=%s%s", _i % 2 ? "strict" : "graze",
                                 _i / 2 ? "&from_height=2.5&to_height=0.5" : "");
    float rays[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(rays[y][x], (float[]){300, 140, (float)x * 64 + 32, (float)y * 32 + 16},
                   sizeof **rays);
    char verdicts[HEIGHT * WIDTH], walls[HEIGHT][WIDTH + 1];
    client_send(&http, "POST", text_of("/v1/maps/demo/rays?%s", fields), SENDS_BYTES, rays,
                sizeof rays);
    ck_assert_uint_eq(http.length, sizeof verdicts);
    memcpy(verdicts, http.body, sizeof verdicts);
    client_get(&http, "/v1/maps/demo/export?format=text&layer=sight");
    ck_assert_uint_eq(http.length, sizeof walls);
    memcpy(walls, http.body, sizeof walls);

    client_send(&http, "GET", text_of("/v1/maps/demo/fov?at=300,140&range=2000&%s", fields),
                WANTS_BYTES, NULL, 0);
    ck_assert_uint_eq(http.length, WIDTH * HEIGHT / 8);
    int clear = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (walls[i / WIDTH][i % WIDTH] == '.')
            ck_assert_int_eq(http.body[i / 8] >> i % 8 & 1, verdicts[i] == 0);
        clear += verdicts[i] == 0;
    }
    ck_assert(clear > 20 && clear < WIDTH * HEIGHT - 60);
}
END_TEST

START_TEST(fog_is_one_bitmap) {
    put("{'rows':['..........','..........'],"
        "'heights':[[0,0,0,0,0,0,0,0,3,0],[0,0,0,0,0,0,0,0,0,0]]}");
    const char *team = "{'range':1,'viewers':[{'at_tile':[0,0]},"
                       "{'at':[7.5,0.5],'range':2,'from_height':1}]}";
    const uint8_t expected[] = {0xe3, 0, 0xc1, 1};
    client_send(&http, "POST", MAP "/fov", WANTS_BYTES, quoted(team), strlen(team));
    ck_assert_str_eq(client_header(&http, "Content-Type"), "application/octet-stream");
    ck_assert_str_eq(client_header(&http, "Gridsweep-Version"), "1");
    ck_assert_uint_eq(http.length, sizeof expected);
    ck_assert_mem_eq(http.body, expected, sizeof expected);

    EXPECT_CALL(&http, "POST", MAP "/fov", team, 200,
                "{'width':10,'height':2,'bitmap':'4wDBAQ=='}");
    EXPECT_CALL(&http, "POST", MAP "/fov?rect=6,1,4,1", team, 200, "{'width':4,'bitmap':'Bw=='}");
    EXPECT_CALL(&http, "POST", MAP "/batch",
                text_of("{'queries':[{'op':'fov',%s,{'op':'fov','viewers':[]}]}", team + 1), 200,
                "{'results':[{'bitmap':'4wDBAQ=='},{'bitmap':'AAAAAA=='}]}");
}
END_TEST

static bool is_fov(const char *op, const cJSON *query) {
    return strcmp(op, "fov") == 0 && query;
}

START_TEST(fov_cases) {
    ck_assert_int_gt(run_cases(&http, is_fov), 0);
}
END_TEST

/* A tower, a soldier beside it, and a flier over a wall: each row is one viewer's. */
START_TEST(viewers_have_their_own_layer_and_obstacle) {
    put("{'layers':['ground','sight','air'],'rows':['........','########','........'],"
        "'legend':{'.':[],'#':['ground','sight']}}");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'tower','rect':[2,0,3,1]},"
                       "{'op':'place','id':'hut','rect':[6,0,1,1]},"
                       "{'op':'fill','rect':[2,2,1,1],'blocks':['sight']}]}"));
    EXPECT_GET(&http, MAP "/fov?at_tile=3,0&range=9&rect=0,0,8,1", 200, "{'tiles':[[3,0]]}");
    EXPECT_GET(&http, MAP "/fov?at_tile=3,0&range=9&rect=0,0,8,1&obstacle=tower", 200,
               "{'tiles':[[0,0],[1,0],[2,0],[3,0],[4,0],[5,0],[6,0]]}");
    static const char *const teams[] = {
        "[{'at_tile':[3,0],'obstacle':'tower','range':2},{'at_tile':[7,0],'obstacle':null},"
        "{'at_tile':[1,2],'layer':'air','range':2},{'at_tile':[7,2],'layer':null}]",
        "{'at_tile':[[3,0],[7,0],[1,2],[7,2]],'obstacle':['tower',null,null,'razed'],"
        "'range':[2,1,2,1],'layer':[null,'sight','air',null]}"};
    for (int i = 0; i < 2; i++) {
        const char *body = quoted(text_of("{'range':1,'viewers':%s}", teams[i]));
        client_send(&http, "POST", MAP "/fov", WANTS_BYTES, body, strlen(body));
        ck_assert_int_eq(http.status, 200);
        ck_assert_mem_eq(http.body, ((uint8_t[]){0xfe, 0x9f, 0xcf}), 3);
    }
}
END_TEST

START_TEST(columns_take_heights_and_defaults) {
    put_ridge();
    EXPECT_CALL(&http, "POST", MAP "/fov", "{'range':9,'viewers':{'at':[0.5,0.5]}}", 200,
                "{'bitmap':'Hw=='}");
    EXPECT_CALL(&http, "POST", MAP "/fov",
                "{'range':9,'viewers':{'at':[0.5,0.5],'from_height':[1]}}", 200,
                "{'bitmap':'AQ=='}");
    EXPECT_CALL(&http, "POST", MAP "/fov?from_height=2&range=9",
                "{'viewers':{'at':[[0.5,0.5]],'to_height':0}}", 200, "{'bitmap':'Bw=='}");
    EXPECT_CALL(&http, "POST", MAP "/fov", "{'range':9,'viewers':{'at':[]}}", 200,
                "{'bitmap':'AA=='}");
}
END_TEST

static void put_plain(int side) {
    buffer rows = {0};
    for (int y = 0; y < side; y++) {
        memset(buffer_extend(&rows, (size_t)side), '.', (size_t)side);
        buffer_append_text(&rows, "\n");
    }
    client_must(&http, "PUT", MAP, buffer_text(&rows));
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[0,0,1,1],'height':-1}]}"));
    buffer_free(&rows);
}

/* Viewers that stand in the first tiles of rows 100 on, 256 to a row. */
static int send_army(int count, const char *fields) {
    buffer body = {0};
    buffer_append_text(&body, "{\"viewers\":[");
    for (int i = 0; i < count; i++)
        buffer_printf(&body, "%s{\"at_tile\":[%d,%d]}", i ? "," : "", i % 256, 100 + i / 256);
    buffer_append_text(&body, "]}");
    int status = client_call(&http, "POST", text_of(MAP "/fov?%s", fields), buffer_text(&body));
    buffer_free(&body);
    return status;
}

START_TEST(limits_are_above_an_army) {
    put_plain(512);
    ck_assert_int_eq(send_army(65536, "range=0"), 200);
    buffer bits = {0};
    const char *text = client_string(&http, "bitmap");
    ck_assert(base64_decode(&bits, text, strlen(text)) && bits.length == 512 * 512 / 8);
    int count = 0;
    for (size_t i = 0; i < bits.length; i++)
        count += __builtin_popcount((uint8_t)bits.data[i]);
    ck_assert_int_eq(count, 65536);
    buffer_free(&bits);

    send_army(65537, "range=0");
    EXPECT(&http, 413, "{'field':'viewers'}");
    ck_assert_int_eq(send_army(2000, "range=60&from_height=1"), 200);
    ck_assert_int_eq(client_get(&http, MAP "/fov?at=1,1&range=1024&from_height=1"), 200);
    ck_assert_int_eq(cJSON_GetArraySize(client_json(&http, "tiles")), 512 * 512);
}
END_TEST

static const struct {
    const char *query, *body, *code, *field;
} mistakes[] = {
    {"los?from=1,1&to=2,2&from_height=-1", NULL, "invalid_field", "from_height"},
    {"los?from=1,1&to=2,2&to_height=32768", NULL, "invalid_field", "to_height"},
    {"rays", "{'rays':[{'from':[1,1],'to':[2,2],'to_height':'1'}]}", "invalid_field",
     "rays[0].to_height"},
    {"fov?range=1", NULL, "missing_field", "at"},
    {"fov?at=1,1", NULL, "missing_field", "range"},
    {"fov?at=1,1&range=-1", NULL, "invalid_field", "range"},
    {"fov?at=1,1&range=32768.5", NULL, "invalid_field", "range"},
    {"fov?at=1,1&range=1&radius=1", NULL, "unknown_field", "radius"},
    {"fov?at=1,1&range=1&rect=0,0,99,1", NULL, "invalid_field", "rect"},
    {"fov?at=1,1&range=1", "{'viewers':[]}", "invalid_field", "at"},
    {"fov?range=-1", "{'viewers':[]}", "invalid_field", "range"},
    {"fov", "{'viewers':[{'at':[1,1]}]}", "missing_field", "viewers[0].range"},
    {"fov?range=1", "{'viewers':[{'at':[1,1]},{}]}", "missing_field", "viewers[1].at"},
    {"fov", "{'viewers':[{'at':[1,1],'range':1e9}]}", "invalid_field", "viewers[0].range"},
    {"fov?range=1", "{'viewers':[{'at':[1,1],'layer':'sky'}]}", "invalid_field",
     "viewers[0].layer"},
    {"fov?range=1", "{'viewers':[{'at':[1,1],'corners':'graze'}]}", "unknown_field",
     "viewers[0].corners"},
    {"fov?range=1&viewers=1,1", NULL, "invalid_field", "viewers"},
    {"fov?range=1", "{'viewers':3}", "invalid_field", "viewers"},
    {"fov?range=1", "{'viewers':{}}", "missing_field", "viewers.at"},
    {"fov", "{'viewers':{'at':[1,1]}}", "missing_field", "range"},
    {"fov", "{'viewers':{'at':[[1,1],[2,2]],'range':[1]}}", "invalid_field", "viewers.range"},
    {"fov", "{'viewers':{'at':[[1,1],[2,2]],'range':-1}}", "invalid_field", "viewers.range"},
    {"fov", "{'viewers':{'at':[1,1],'range':[1,1e9]}}", "invalid_field", "viewers.range[1]"},
    {"fov?range=1", "{'viewers':{'at':[1,1],'obstacle':['a','?']}}", "invalid_field",
     "viewers.obstacle[1]"},
    {"fov?range=1", "{'viewers':[[1,1]]}", "invalid_field", "viewers[0]"},
};

START_TEST(mistakes_name_their_field) {
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const char *expected =
            text_of("{'code':'%s','field':'%s'}", mistakes[i].code, mistakes[i].field);
        EXPECT_CALL(&http, mistakes[i].body ? "POST" : "GET",
                    text_of("/v1/maps/demo/%s", mistakes[i].query), mistakes[i].body, 400,
                    expected);
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, height_cases);
    tcase_add_test(tests, either_height_brings_the_ground_in);
    tcase_add_test(tests, rays_take_heights);
    tcase_add_test(tests, fov_lists_tiles_row_by_row);
    tcase_add_loop_test(tests, fov_agrees_with_rays_on_the_demo_map, 0, 4);
    tcase_add_test(tests, fog_is_one_bitmap);
    tcase_add_test(tests, fov_cases);
    tcase_add_test(tests, viewers_have_their_own_layer_and_obstacle);
    tcase_add_test(tests, columns_take_heights_and_defaults);
    tcase_add_test(tests, limits_are_above_an_army);
    tcase_add_test(tests, mistakes_name_their_field);
}
