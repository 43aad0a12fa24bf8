/* sweep and los for points, over HTTP. */
#include "e2e/expect.h"

static bool is_point_case(const char *op, const cJSON *query) {
    return (strcmp(op, "sweep") == 0 || strcmp(op, "los") == 0) &&
           !cJSON_HasObjectItem(query, "box") && !cJSON_HasObjectItem(query, "radius") &&
           !cJSON_HasObjectItem(query, "from_height");
}

START_TEST(point_cases) {
    ck_assert_int_eq(run_cases(&http, is_point_case), 35);
}
END_TEST

START_TEST(a_hit_prints_the_same_bytes_everywhere) {
    client_must(&http, "PUT", "/v1/maps/m", ".#.\n...\n");
    client_get(&http, "/v1/maps/m/sweep?from=0.5,0.5&to=2.5,1.5");
    ck_assert_str_eq(http.body,
                     quoted("{'version':1,'clear':false,'hit':{'t':0.25,'point':[1,0.75],"
                            "'distance':0.559016994375,'tile':[1,0],'side':'left',"
                            "'normal':[-1,0]}}\n"));
    ck_assert_str_eq(client_header(&http, "Gridsweep-Version"), "1");
    ck_assert_str_eq(client_header(&http, "Content-Type"), "application/json");
}
END_TEST

START_TEST(origin_and_tile_size_frame_the_answer) {
    client_must(&http, "PUT", "/v1/maps/m?origin=-100,1e+3&tile_size=48,0.05", "..\n.#\n");
    EXPECT_GET(
        &http, "/v1/maps/m/sweep?from=-28,1000.025&to=-28,1000.075", 200,
        "{'hit':{'t':0.5,'point':[-28,1000.05],'distance':0.025,'side':'top','tile':[1,1]}}");
    EXPECT_GET(&http, "/v1/maps/m/sweep?from_tile=0,0&to_tile=-1,0", 200,
               "{'hit':{'point':[-100,1000.025],'side':'right','tile':[-1,0],'outside':true}}");
}
END_TEST

START_TEST(layers_choose_the_walls) {
    client_must(&http, "PUT", "/v1/maps/m", ".~.\n");
    EXPECT_GET(&http, "/v1/maps/m/sweep?from_tile=0,0&to_tile=2,0&layer=sight", 200,
               "{'clear':true}");
    EXPECT_GET(&http, "/v1/maps/m/los?from_tile=0,0&to_tile=2,0&layer=ground", 200,
               "{'clear':false}");
    client_must(&http, "PUT", "/v1/maps/m", quoted("{'layers':['feet','air'],'rows':['.~.']}"));
    EXPECT_GET(&http, "/v1/maps/m/los?from_tile=0,0&to_tile=2,0", 200, "{'clear':false}");
}
END_TEST

START_TEST(all_tells_where_each_tile_is_entered) {
    client_must(&http, "PUT", "/v1/maps/m", ".##.\n");
    EXPECT_GET(&http, "/v1/maps/m/sweep?from=0,0.5&to=4,0.5&all=true", 200,
               "{'hits':[{'t':0.25,'side':'left'},{'t':0.5,'side':'left','tile':[2,0]}]}");
    EXPECT_GET(&http, "/v1/maps/m/sweep?from=0,0.5&to=1,0.5&all=true", 200,
               "{'clear':true,'hits':[]}");
    client_must(&http, "PUT", "/v1/maps/m", ".#\n#.\n");
    EXPECT_GET(&http, "/v1/maps/m/sweep?from_tile=0,0&to_tile=1,1&all=true", 200,
               "{'hits':[{'tile':[1,0],'side':'corner'},{'tile':[0,1],'side':'corner'}]}");
}
END_TEST

static const struct {
    const char *query, *body, *code, *field;
} mistakes[] = {
    {"from=1,1", NULL, "missing_field", "to"},
    {"from=1,1&to=2,2&form=3", NULL, "unknown_field", "form"},
    {"from=1,1&to=2,2&to=3,3", NULL, "repeated_field", "to"},
    {"from=1,1&from_tile=1,1&to=2,2", NULL, "repeated_field", "from_tile"},
    {"from=1&to=2,2", NULL, "invalid_field", "from"},
    {"from=1,2,3&to=2,2", NULL, "invalid_field", "from"},
    {"from=nan,1&to=2,2", NULL, "invalid_field", "from"},
    {"from=0x10,1&to=2,2", NULL, "invalid_field", "from"},
    {"from=1,1&to=1e999,2", NULL, "invalid_field", "to"},
    {"from=1,1&to=2097089,2", NULL, "invalid_field", "to"},
    {"from_tile=1.5,1&to=2,2", NULL, "invalid_field", "from_tile"},
    {"from=1,1&to=2,2&corners=round", NULL, "invalid_field", "corners"},
    {"from=1,1&to=2,2&layer=air", NULL, "invalid_field", "layer"},
    {"from=1,1&to=2,2&all=maybe", NULL, "invalid_field", "all"},
    {"from=1,1&to=2,2&ignore=a,,b", NULL, "invalid_field", "ignore"},
    {"from=1,1&to=2,2&min_version=-1", NULL, "invalid_field", "min_version"},
    {"", "{'from':[1,1],'to':[2,1e999]}", "invalid_field", "to"},
    {"", "{'from':'1,1','to':[2,2]}", "invalid_field", "from"},
    {"", "{'from':[1,1],'to':[2,2],'all':1}", "invalid_field", "all"},
    {"", "{'from':[1,1],'to':[2,2],'layer':0}", "invalid_field", "layer"},
    {"", "{'from':[1,1],'to':[2,2],'to':[3,3]}", "repeated_field", "to"},
    {"", "{'From':[1,1],'to':[2,2]}", "unknown_field", "From"},
    {"to=2,2", "{'from':[1,1],'to':[2,2]}", "repeated_field", "to"},
};

START_TEST(mistakes_name_their_field) {
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const char *expected =
            text_of("{'status':400,'code':'%s','field':'%s'}", mistakes[i].code, mistakes[i].field);
        EXPECT_CALL(&http, mistakes[i].body ? "POST" : "GET",
                    text_of("/v1/maps/demo/sweep?%s", mistakes[i].query), mistakes[i].body, 400,
                    expected);
        ck_assert_str_eq(client_header(&http, "Content-Type"), "application/problem+json");
    }
    EXPECT_GET(&http, "/v1/maps/demo/sweep?from=1,1&to=2097088,2", 200, "{'clear':false}");
}
END_TEST

START_TEST(broken_json_names_its_place) {
    const char *target = "/v1/maps/demo/sweep";
    EXPECT_CALL(&http, "POST", target, "{'from':[1,1],\n 'to':[2,2]} x", 400,
                "{'code':'invalid_json','line':2,'column':14}");
    EXPECT_CALL(&http, "POST", target, "{'from\\u0000x':[1,1],'to':[2,2]}", 400,
                "{'code':'invalid_json','column':7}");
    EXPECT_CALL(&http, "POST", target, "{'\xff':1}", 400, "{'code':'invalid_json','column':3}");
    EXPECT_CALL(&http, "POST", target, "[1]", 400, "{'code':'invalid_field'}");
    EXPECT_GET(&http, "/v1/maps/demo/sweep?%22%0a%ff=1", 400, "{'field':'\\\"\\n\\ufffd'}");
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, point_cases);
    tcase_add_test(tests, a_hit_prints_the_same_bytes_everywhere);
    tcase_add_test(tests, origin_and_tile_size_frame_the_answer);
    tcase_add_test(tests, layers_choose_the_walls);
    tcase_add_test(tests, all_tells_where_each_tile_is_entered);
    tcase_add_test(tests, mistakes_name_their_field);
    tcase_add_test(tests, broken_json_names_its_place);
}
