/* Flows, and paths over ground with costs. */
#include <math.h>
#include <stdlib.h>

#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "support/base64.h"

#define MAP "/v1/maps/yard"
#define YARD "........\n...#....\n...#....\n...#.###\n.....#..\n.....#..\n"
#define BUILDS "gridsweep_cache_builds_total"

static bool is_flow_case(const char *op, const cJSON *query) {
    (void)query;
    return strcmp(op, "flow") == 0;
}

/* As a raw PBM image, which is small. Its black pixels would block. */
static void put_open_map(int width, int height) {
    const char *head = text_of("P4 %d %d\n", width, height);
    size_t size = strlen(head) + (size_t)((width + 7) / 8 * height);
    char *image = calloc(size + 1, 1);
    memcpy(image, head, strlen(head) + 1);
    ck_assert_int_lt(client_send(&http, "PUT", MAP, NULL, image, size), 300);
    free(image);
}

START_TEST(flow_cases) {
    ck_assert_int_eq(run_cases(&http, is_flow_case), 3);
}
END_TEST

START_TEST(units_get_a_cost_a_goal_and_a_point) {
    client_must(&http, "PUT", MAP "?tile_size=10,10&origin=100,0", YARD);
    EXPECT_CALL(&http, "POST", MAP "/flow",
                "{'goals':[{'to':[172,12]},{'to_rect':[0,5,1,1]}],"
                "'from':[[145,15],[105,15],[175,45],[172,12],[132,25]]}",
                200,
                "{'cost':[30,40,null,0,38.2842],'goal':[0,1,-1,0,1],"
                "'next':[[172,12],[105,55],[175,45],[172,12],[130,25]]}");
    EXPECT_GET(&http, MAP "/flow?to_tile=7,1&from_tile=4,1,0,1&max_cost=30", 200,
               "{'cost':[30,null],'goal':[0,-1],'next':[[175,15],[105,15]]}");
    EXPECT_CALL(&http, "POST", MAP "/flow", "{'to_tile':[7,1],'from':[]}", 200,
                "{'cost':[],'goal':[],'next':[]}");
}
END_TEST

START_TEST(a_grid_is_little_endian_floats) {
    client_must(&http, "PUT", MAP, YARD);
    EXPECT_GET(&http, MAP "/flow?to_tile=2,2&grid=true", 200, "{'width':8,'height':6}");
    EXPECT_GET(&http, MAP "/flow?to_tile=2,2&grid=true&rect=0,2,4,1", 200,
               "{'width':4,'height':1}");
    const char *text = client_string(&http, "costs");
    buffer bytes = {0};
    ck_assert(base64_decode(&bytes, text, strlen(text)));
    static const uint8_t two_one_zero_infinity[] = {0, 0, 0, 0x40, 0, 0, 0x80, 0x3f,
                                                    0, 0, 0, 0,    0, 0, 0x80, 0x7f};
    ck_assert_uint_eq(bytes.length, sizeof two_one_zero_infinity);
    ck_assert_mem_eq(buffer_text(&bytes), two_one_zero_infinity, bytes.length);
    buffer_free(&bytes);
}
END_TEST

START_TEST(costs_gates_and_sizes_change_the_way) {
    client_must(&http, "PUT", MAP, ".....\n.....\n.....\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[2,0,1,3],'cost':{'ground':5}},"
                       "{'op':'place','id':'gate','rect':[1,0,1,3],'open_to':[2]}]}"));
#define ACROSS MAP "/flow?to=4.5,1.5&from=0.5,1.5"
    EXPECT_GET(&http, ACROSS, 200, "{'cost':[null]}");
    EXPECT_GET(&http, ACROSS "&team=2", 200, "{'cost':[8],'next':[[4.5,1.5]]}");
    EXPECT_GET(&http, ACROSS "&team=1", 200, "{'cost':[null]}");
    EXPECT_GET(&http, ACROSS "&ignore=gate", 200, "{'cost':[8]}");
    EXPECT_GET(&http, ACROSS "&team=2&use_costs=false", 200, "{'cost':[4]}");
    EXPECT_GET(&http, ACROSS "&team=2&layer=sight", 200, "{'cost':[4]}");
    EXPECT_GET(&http, ACROSS "&team=2&box=1,3", 200, "{'cost':[8]}");
    EXPECT_GET(&http, ACROSS "&team=2&box=1,3.1", 200, "{'cost':[null]}");
    EXPECT_GET(&http, MAP "/flow?to_obstacle=gate&from=4.5,1.5&radius=0.5", 200,
               "{'cost':[4],'next':[[2.5,1.5]]}");
    EXPECT_GET(&http, MAP "/path?to=4.5,1.5&from=0.5,1.5&team=2", 200,
               "{'status':'direct','length':4,'cost':8}");
}
END_TEST

START_TEST(a_path_takes_the_road_only_if_that_pays) {
    put_open_map(40, 9);
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[0,1,40,8],'cost':{'ground':4}}]}"));
    EXPECT_GET(&http, MAP "/path?from=2,6&to=5,6", 200,
               "{'status':'direct','cost':12,'expanded':0}");
    EXPECT_GET(&http, MAP "/path?from=2,6&to=38,6", 200, "{'status':'found'}");
    /* By Snell's law the best is 36 + 10 * sqrt(15). */
    ck_assert_double_eq_tol(client_number(&http, "cost"), 36 + 10 * sqrt(15), 0.1);
    EXPECT_GET(&http, MAP "/path?from=2,6&to=38,6&max_nodes=1", 200,
               "{'status':'found','cost':144}");
    EXPECT_GET(&http, MAP "/path?from=2,6&to=38,6&max_nodes=1&mode=grid", 200,
               "{'status':'budget'}");
}
END_TEST

START_TEST(a_flow_is_kept_and_shared_by_clones) {
    client_must(&http, "PUT", MAP, YARD);
    client_must(&http, "PUT", "/v1/maps/match?clone_of=yard", NULL);
    EXPECT_GET(&http, MAP "/flow?to_tile=7,1&from_tile=0,1", 200, "{'cost':[7.8284]}");
    double builds = scrape(&http, BUILDS);
    EXPECT_GET(&http, MAP "/flow?to_tile=7,1&from_tile=4,1", 200, "{'cost':[3]}");
    EXPECT_GET(&http, MAP "/flow?to_tile=7,1&tiles=true&max_cost=0", 200, "{'tiles':[[7,1,0]]}");
    EXPECT_GET(&http, "/v1/maps/match/flow?to_tile=7,1&from_tile=0,1", 200, "{'cost':[7.8284]}");
    ck_assert_double_eq(scrape(&http, BUILDS), builds);

    client_must(&http, "PATCH", "/v1/maps/match",
                quoted("{'edits':[{'op':'place','id':'wall','rect':[3,0,1,1]}]}"));
    EXPECT_GET(&http, "/v1/maps/match/flow?to_tile=7,1&from_tile=0,1", 200, "{'cost':[11.2426]}");
    EXPECT_GET(&http, MAP "/flow?to_tile=7,1&from_tile=0,1", 200, "{'cost':[7.8284]}");
}
END_TEST

START_TEST(bad_input_names_its_field) {
    static const char *const cases[][2] = {{"{'to':[1,1]}", "from"},
                                           {"{'from':[1,1]}", "to"},
                                           {"{'to':[1,1],'tiles':true}", "max_cost"},
                                           {"{'to':[1,1],'tiles':true,'max_cost':-1}", "max_cost"},
                                           {"{'to':[1,1],'from':[1,1],'grid':true}", "grid"},
                                           {"{'to':[1,1],'from':[1,1],'rect':[0,0,1,1]}", "rect"},
                                           {"{'to':[1,1],'grid':true,'rect':[0,0,9,1]}", "rect"},
                                           {"{'to':[1,1],'from':[[1,1],[1e9,1]]}", "from[1]"},
                                           {"{'goals':[],'grid':true}", "goals"},
                                           {"{'to_obstacle':'none','grid':true}", "to_obstacle"},
                                           {"{'to':[1,1],'grid':true,'radius':-1}", "radius"}};
    client_must(&http, "PUT", MAP, YARD);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_CALL(&http, "POST", MAP "/flow", cases[i][0], 400,
                    text_of("{'field':'%s'}", cases[i][1]));

    buffer many = {0};
    buffer_append_text(&many, "{\"grid\":true,\"goals\":[");
    for (int i = 0; i <= 1024; i++)
        buffer_printf(&many, "%s{\"to\":[1,1]}", i ? "," : "");
    buffer_append_text(&many, "]}");
    ck_assert_int_ge(client_call(&http, "POST", MAP "/flow", buffer_text(&many)), 400);
    ck_assert_str_eq(client_string(&http, "field"), "goals");
    buffer_free(&many);

    put_open_map(4097, 4096);
    EXPECT_GET(&http, MAP "/flow?to=1,1&grid=true", 400, "{'field':'rect'}");
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, flow_cases);
    tcase_add_test(tests, units_get_a_cost_a_goal_and_a_point);
    tcase_add_test(tests, a_grid_is_little_endian_floats);
    tcase_add_test(tests, costs_gates_and_sizes_change_the_way);
    tcase_add_test(tests, a_path_takes_the_road_only_if_that_pays);
    tcase_add_test(tests, a_flow_is_kept_and_shared_by_clones);
    tcase_add_test(tests, bad_input_names_its_field);
}
