/* Moves in bulk, polyline sweeps and the obstacles under a body, over HTTP. */
#include <stdio.h>

#include "e2e/expect.h"
#include "support/random.h"

#define MAP "/v1/maps/m"

static bool is_own_case(const char *op, const cJSON *query) {
    return strcmp(op, "moves") == 0 ||
           (strcmp(op, "sweep") == 0 && cJSON_HasObjectItem(query, "points"));
}

static void put_yard(void) {
    client_must(&http, "PUT", MAP, "..#.....\n........\n..#.....\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'gate','rect':[2,1,1,1]},"
                       "{'op':'place','id':'hut','rect':[5,0,2,2]},{'op':'place','id':'barn','rect'"
                       ":[6,1,2,2]},"
                       "{'op':'place','id':'smoke','rect':[5,0,3,3],'blocks':['sight']}]}"));
}

START_TEST(own_cases) {
    ck_assert_int_eq(run_cases(&http, is_own_case), 2);
}
END_TEST

START_TEST(a_polyline_finds_the_building_that_cut_a_path) {
    put_yard();
    EXPECT_GET(&http, MAP "/sweep?points=0.5,0.5,0.5,1.5,4.5,1.5&radius=0.5", 200,
               "{'clear':false,'leg':1,'hit':{'t':0.25,'obstacle':'gate'}}");
    EXPECT_GET(&http, MAP "/sweep?points=0.5,0.5,0.5,1.5,4.5,1.5&radius=0.5&ignore=gate", 200,
               "{'clear':true}");
    ck_assert_ptr_null(client_json(&http, "leg"));
    EXPECT_CALL(&http, "POST", MAP "/sweep", "{'points_tile':[[2,0]]}", 200,
                "{'clear':false,'leg':0}");
}
END_TEST

START_TEST(overlap_names_the_obstacles_in_the_way) {
    put_yard();
    EXPECT_GET(&http, MAP "/overlap?at=6,1&box=2,2", 200, "{'obstacles':['barn','hut']}");
    EXPECT_GET(&http, MAP "/overlap?at=6,1&box=2,2&ignore=barn", 200, "{'obstacles':['hut']}");
    EXPECT_GET(&http, MAP "/overlap?at=4.5,1&box=1,2", 200, "{'clear':true,'obstacles':[]}");
    EXPECT_GET(&http, MAP "/overlap?at=2.5,1&box=1,2", 200, "{'obstacles':['gate']}");
    EXPECT_GET(&http, MAP "/overlap?at=2.5,1&box=1,2&ignore=gate", 200,
               "{'clear':false,'obstacles':[]}");
    for (int i = 0; i < 100; i++)
        client_must(
            &http, "PATCH", MAP,
            quoted(text_of("{'edits':[{'op':'place','id':'o%02d','rect':[0,0,1,1]}]}", 99 - i)));
    client_get(&http, MAP "/overlap?at_tile=0,0");
    ck_assert_int_eq(cJSON_GetArraySize(client_json(&http, "obstacles")), 100);
    ck_assert_str_eq(client_string(&http, "obstacles.70"), "o70");
}
END_TEST

START_TEST(moves_answer_as_move_does) {
    static const char *const shared[] = {
        "'response':'slide','radius':0.4", "'response':'bounce','box':[0.5,0.7],'corners':'strict'",
        "'response':'stop','skin':0.1,'ignore':['hut']", "'radius':2"};
    put_yard();
    rng r = {(uint64_t)_i};
    for (int round = 0; round < 40; round++) {
        char one[200];
        int from = rng_between(&r, 0, 31), to = rng_between(&r, 0, 31);
        snprintf(one, sizeof one, "'from':[%g,1.25],'to':[%g,%d],'max_distance':%d,%s", from / 4.0,
                 to / 4.0, to % 4, round % 5, shared[_i]);
        EXPECT_CALL(&http, "POST", MAP "/batch",
                    text_of("{'queries':[{'op':'move',%s},{'op':'moves',%s}]}", one, one), 200,
                    "{}");
        ck_assert(cJSON_Compare(client_json(&http, "results.0.position"),
                                client_json(&http, "results.1.position.0"), true));
        ck_assert(cJSON_Compare(client_json(&http, "results.0.pushed_out"),
                                client_json(&http, "results.1.pushed_out.0"), true));
        ck_assert_int_eq(cJSON_GetArraySize(client_json(&http, "results.0.contacts")),
                         (int)client_number(&http, "results.1.contacts.0"));
    }
}
END_TEST

START_TEST(each_mover_has_its_own_size_and_limit) {
    put_yard();
    EXPECT_CALL(&http, "POST", MAP "/moves",
                "{'from':[0.5,1.5],'to':[9,1.5],'box':[[1,1],[0.5,1],[1,1],[1,1]],'max_distance':["
                "9,9,0.5,0]}",
                200,
                "{'position':[[1.5,1.5],[1.75,1.5],[1,1.5],[0.5,1.5]],'contacts':[1,1,0,0],'pushed_"
                "out':[false,false,false,false]}");
    EXPECT_CALL(&http, "POST", MAP "/moves", "{'from':[],'to':[],'radius':1}", 200,
                "{'position':[],'contacts':[]}");
}
END_TEST

static const struct mistake {
    const char *op, *body, *field;
} mistakes[] = {
    {"moves", "{'from':[[1,1],[1,1]],'to':[[1,1]]}", "to"},
    {"moves", "{'from':[1,1],'to':[1,1],'radius':[1,0]}", "radius[1]"},
    {"moves", "{'from':[1,1],'to':[1,1],'radius':0}", "radius"},
    {"moves", "{'from':[1,1],'to':[1,1],'box':[[1,1],[1,999]]}", "box[1]"},
    {"moves", "{'from':[1,1],'to':[1,1],'box':[[1,1]],'radius':[1]}", "radius"},
    {"moves", "{'from':[[1,1],[1,1e9]],'to':[1,1]}", "from[1]"},
    {"moves", "{'from':[1,1],'to':[1,1],'max_distance':[1,-1]}", "max_distance[1]"},
    {"sweep", "{'points':[]}", "points"},
    {"sweep", "{'points':[[1,1],[1]]}", "points[1]"},
    {"sweep", "{'points':[[1,1],[2,2]],'from':[1,1]}", "points"},
    {"sweep", "{'points':[[1,1],[2,2]],'all':true}", "all"},
    {"sweep", "{'from':[1,1]}", "to"},
};

START_TEST(a_mistake_names_its_field_and_index) {
    put_yard();
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        EXPECT_CALL(&http, "POST", text_of(MAP "/%s", mistakes[i].op), mistakes[i].body, 400,
                    text_of("{'field':'%s'}", mistakes[i].field));
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, own_cases);
    tcase_add_test(tests, a_polyline_finds_the_building_that_cut_a_path);
    tcase_add_test(tests, overlap_names_the_obstacles_in_the_way);
    tcase_add_loop_test(tests, moves_answer_as_move_does, 0, 4);
    tcase_add_test(tests, each_mover_has_its_own_size_and_limit);
    tcase_add_test(tests, a_mistake_names_its_field_and_index);
}
