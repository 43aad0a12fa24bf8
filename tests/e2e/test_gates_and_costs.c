/* `open_to` and `cost` in edits, and what the daemon tells of them. */
#include <stdio.h>

#include "e2e/expect.h"
#include "support/limits.h"

#define MAP "/v1/maps/m"
#define ACROSS "from_tile=0,1&to_tile=4,1"
#define GATE(teams) "{'edits':[{'op':'place','id':'gate','rect':[2,1,1,1]" teams "}]}"

static void put_wall_with_a_gap(void) {
    client_must(&http, "PUT", MAP, "..#..\n.....\n..#..\n");
}

/* Each asks about the gap, and has an answer for when it is open and one for when it is shut. */
static const char *const QUESTIONS[][3] = {
    {"sweep?" ACROSS, "{'clear':true}", "{'clear':false,'hit':{'obstacle':'gate'}}"},
    {"sweep?radius=0.4&" ACROSS, "{'clear':true}", "{'clear':false}"},
    {"los?" ACROSS, "{'clear':true}", "{'clear':false}"},
    {"overlap?at_tile=2,1&radius=0.3", "{'clear':true}", "{'clear':false}"},
    {"move?radius=0.25&" ACROSS, "{'position':[4.5,1.5]}", "{'position':[1.75,1.5]}"},
    {"path?from_tile=0,0&to_tile=4,0", "{'status':'found'}", "{'status':'unreachable'}"},
    {"reachable?from_tile=0,0&to_tile=4,0", "{'reachable':true}", "{'reachable':false}"},
};

static void expect_gap(const char *asker, bool is_open) {
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++)
        EXPECT_GET(&http, text_of(MAP "/%s%s", QUESTIONS[i][0], asker), 200,
                   QUESTIONS[i][is_open ? 1 : 2]);
}

START_TEST(every_query_sees_a_gate_change_hands) {
    put_wall_with_a_gap();
    EXPECT_CALL(&http, "PATCH", MAP, GATE(",'open_to':[31,0]"), 200, "{'gate_teams':[0,31]}");
    EXPECT_GET(&http, MAP "/obstacles", 200, "{'obstacles':[{'id':'gate','open_to':[0,31]}]}");
    expect_gap("", false);
    expect_gap("&ignore=gate", true);
    expect_gap("&team=0", true);
    expect_gap("&team=1", false);
    expect_gap("&team=31", true);
    EXPECT_CALL(&http, "PATCH", MAP, GATE(",'open_to':[1]"), 200, "{'gate_teams':[1]}");
    expect_gap("&team=0", false);
    expect_gap("&team=1", true);
    EXPECT_CALL(&http, "PATCH", MAP, GATE(""), 200, "{'obstacle_count':1}");
    ck_assert_ptr_null(client_json(&http, "gate_teams"));
    expect_gap("&team=1", false);
}
END_TEST

START_TEST(a_fill_sets_the_costs_that_it_names) {
    put_wall_with_a_gap();
    char plain[64];
    snprintf(plain, sizeof plain, "{'checksum':'%s'}", client_string(&http, "checksum"));
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'fill','rect':[0,0,3,1],'cost':{'ground':4}},"
                "{'op':'fill','tiles':[[1,0],[4,2]],'cost':{'sight':255,'ground':2}}]}",
                200, "{'costly_layers':['ground','sight'],'blocked':{'ground':2}}");
    client_must(&http, "PUT", "/v1/maps/clone?clone_of=m", NULL);
    EXPECT_GET(&http, "/v1/maps/clone/export", 200,
               "{'format_version':2,'costs':{'ground':[[4,2,4,1,1],[1,1,1,1,1],[1,1,1,1,2]],"
               "'sight':[[1,255,1,1,1],[1,1,1,1,1],[1,1,1,1,255]]}}");
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'fill','rect':[0,0,5,3],'cost':{'ground':1,'sight':1}}]}", 200,
                plain);
    ck_assert_ptr_null(client_json(&http, "costly_layers"));
    EXPECT_GET(&http, MAP "/export", 200, "{'format_version':1}");
}
END_TEST

START_TEST(a_bad_cost_or_team_is_named) {
    static const char *const mistakes[][2] = {
        {"'op':'fill','cost':4", "cost"},
        {"'op':'fill','cost':{'air':4}", "cost"},
        {"'op':'fill','cost':{'ground':0}", "cost.ground"},
        {"'op':'fill','cost':{'ground':256}", "cost.ground"},
        {"'op':'fill','cost':{'ground':1.5}", "cost.ground"},
        {"'op':'fill','cost':{'ground':'4'}", "cost.ground"},
        {"'op':'fill','cost':{'sight':2,'sight':3}", "cost.sight"},
        {"'op':'fill','open_to':[1]", "open_to"},
        {"'op':'place','id':'a','cost':{'ground':2}", "cost"},
        {"'op':'place','id':'a','open_to':[0,32]", "open_to[1]"},
        {"'op':'place','id':'a','open_to':[-1]", "open_to[0]"},
        {"'op':'place','id':'a','open_to':[0.5]", "open_to[0]"},
        {"'op':'place','id':'a','open_to':['red']", "open_to"},
        {"'op':'place','id':'a','open_to':2", "open_to"},
        {"'op':'place','id':'a','open_to':{}", "open_to"}};
    put_wall_with_a_gap();
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        EXPECT_CALL(&http, "PATCH", MAP,
                    text_of("{'edits':[{'op':'fill','rect':[0,0,1,1],'cost':{'ground':2,'sight':3}}"
                            ",{'rect':[0,0,1,1],%s}]}",
                            mistakes[i][0]),
                    400, text_of("{'field':'edits[1].%s'}", mistakes[i][1]));
    EXPECT_GET(&http, MAP, 200, "{'version':1}");
}
END_TEST

START_TEST(an_uploads_obstacles_count_as_work) {
    process strict = daemon_start(ARGUMENTS("--max-work", "1"));
    client c = client_to(strict.address);
    buffer body = {0};
    buffer_printf(&body, "{\"rows\":[\"..\"],\"obstacles\":[");
    for (int i = 0; i < 5000; i++)
        buffer_printf(&body, "%s{\"id\":\"o%d\",\"rect\":[0,0,1,1]}", i ? "," : "", i);
    buffer_printf(&body, "]}");
    client_call(&c, "PUT", MAP, buffer_text(&body));
    EXPECT(&c, 413, "{'code':'too_much_work'}");
    client_must(&http, "PUT", MAP, buffer_text(&body));
    buffer_free(&body);
    client_close(&c);
    daemon_stop(&strict);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, every_query_sees_a_gate_change_hands);
    tcase_add_test(tests, a_fill_sets_the_costs_that_it_names);
    tcase_add_test(tests, a_bad_cost_or_team_is_named);
    tcase_add_test(tests, an_uploads_obstacles_count_as_work);
}
