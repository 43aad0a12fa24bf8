/* The fields that name a goal, over HTTP. */
#include "e2e/expect.h"

#define MAP "/v1/maps/m"

/* A wall that hides a keep, and a gate that is open to team 3. */
static void put_yard(const char *options) {
    client_must(&http, "PUT", text_of(MAP "%s", options),
                "............\n"
                "....#.......\n"
                "....#.......\n"
                "....#.......\n"
                "....#.......\n"
                "....#.......\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'keep','rect':[6,2,3,3]},"
                       "{'op':'place','id':'gate','rect':[4,0,1,1],'open_to':[3]}]}"));
}

START_TEST(a_range_is_from_edge_to_edge) {
    put_yard("");
    EXPECT_GET(&http, MAP "/path?from=11,3&to_obstacle=keep&box=1,1", 200,
               "{'status':'direct','points':[[11,3],[9.5,3]],'goal':0,'cost':1.5}");
    EXPECT_GET(&http, MAP "/path?from=11,3&to_rect=6,2,3,3&radius=0.25&goal_range=1", 200,
               "{'points':[[11,3],[10.25,3]]}");
    EXPECT_GET(&http, MAP "/path?from_tile=11,3&to_obstacle=keep&mode=grid", 200,
               "{'status':'found','points':[[11.5,3.5],[9,3.5]]}");
    put_yard("?tile_size=64,32");
    EXPECT_GET(&http, MAP "/path?from=480,16&to_obstacle=keep&radius=8&goal_range=4", 200,
               "{'points':[[480,16],[480,52]]}");
}
END_TEST

START_TEST(an_archer_goes_on_until_it_sees) {
    put_yard("");
    const char *order = "from=0.5,3.5&to_obstacle=keep&goal_range=4";
    EXPECT_GET(&http, text_of(MAP "/path?%s", order), 200, "{'points':[[0.5,3.5],[2,3.5]]}");
    EXPECT_GET(&http, text_of(MAP "/path?%s&goal_in_sight=true", order), 200,
               "{'status':'unreachable','goal':-1}");
    EXPECT_GET(&http, text_of(MAP "/reachable?%s&goal_in_sight=true", order), 200,
               "{'reachable':false}");
    EXPECT_GET(&http, text_of(MAP "/reachable?%s&goal_in_sight=true&team=3", order), 200,
               "{'reachable':true}");
    EXPECT_GET(&http, text_of(MAP "/path?%s&goal_in_sight=true&ignore=gate&mode=grid", order), 200,
               "{'status':'found'}");
    EXPECT_GET(&http,
               MAP
               "/path?from=11,3&to_obstacle=keep&goal_range=1&goal_in_sight=true&corners=strict",
               200, "{'status':'direct'}");
}
END_TEST

START_TEST(a_team_may_be_sent_to_its_own_gate) {
    put_yard("");
    EXPECT_GET(&http, MAP "/path?from=0.5,0.5&to_obstacle=gate&team=3&goal_in_sight=true", 200,
               "{'status':'direct','points':[[0.5,0.5],[4,0.5]]}");
}
END_TEST

START_TEST(a_list_leads_to_the_nearest_by_way) {
    put_yard("");
    EXPECT_CALL(&http, "POST", MAP "/path",
                "{'from':[3.5,5.5],'team':3,'goals':[{'to':[5.5,5.5]},{'to_obstacle':'keep'},"
                "{'to_tile':[0,1]}]}",
                200, "{'status':'direct','goal':2,'length':5}");
    EXPECT_CALL(&http, "POST", MAP "/path",
                "{'from':[0.5,2.5],'nearest':true,'goals':[{'to':[11,1]},{'to_rect':[5,5,1,1]}]}",
                200, "{'status':'partial','goal':1,'points':[[0.5,2.5],[3.5,5.5]]}");
    EXPECT_CALL(&http, "POST", MAP "/batch",
                "{'queries':[{'op':'reachable','from':[1,1],'goals':[{'to':[11,1]},{'to':[0,0]}]},"
                "{'op':'reachable','from':[1,1],'goals':[{'to':[11,1]},{'to':[5,5]}]}]}",
                200, "{'results':[{'reachable':true},{'reachable':false}]}");
}
END_TEST

#define TWO_GOALS "'from':[0.5,0.5],'goals':[{'to':[14.5,0.5]},{'to':[12.5,7.5]}]"

/* Both goals are round a corner. The first is nearer by steps, and the second once taut. */
START_TEST(goals_are_compared_by_their_taut_ways) {
    client_must(&http, "PUT", MAP,
                ".#.............\n...............\n...............\n...............\n"
                "...............\n...............\n..........##...\n...............\n");
    EXPECT_CALL(&http, "POST", MAP "/path", "{'mode':'grid'," TWO_GOALS "}", 200, "{'goal':0}");
    EXPECT_CALL(&http, "POST", MAP "/path", "{" TWO_GOALS "}", 200, "{'goal':1}");
}
END_TEST

static const char *const bad_goals[][2] = {
    {"", "to"},
    {",'to':[1,1],'to_rect':[1,1,1,1]", "to_rect"},
    {",'to_obstacle':'keep','goals':[]", "goals"},
    {",'to_obstacle':'tower'", "to_obstacle"},
    {",'to_rect':[11,0,2,1]", "to_rect"},
    {",'goals':[]", "goals"},
    {",'goals':[{'to':[1,1]},{}]", "goals[1].to"},
    {",'goals':[{'to_obstacle':'tower'}]", "goals[0].to_obstacle"},
    {",'goals':[{'to':[1,1],'goal_range':1}]", "goals[0].goal_range"},
    {",'goals':[[1,1]]", "goals[0]"},
    {",'to':[1,1],'goal_in_sight':'maybe'", "goal_in_sight"},
};

START_TEST(errors_name_the_goal) {
    put_yard("");
    for (size_t i = 0; i < 2 * sizeof bad_goals / sizeof *bad_goals; i++) {
        EXPECT_CALL(&http, "POST", i % 2 ? MAP "/path" : MAP "/reachable",
                    text_of("{'from':[1,1]%s}", bad_goals[i / 2][0]), 400, "{}");
        ck_assert_str_eq(client_string(&http, "field"), bad_goals[i / 2][1]);
    }
}
END_TEST

START_TEST(a_list_may_have_1024_goals) {
    put_yard("");
    int count = 1024 + _i;
    buffer body = {.limit = SIZE_MAX};
    buffer_printf(&body, "{\"from\":[1,1],\"goals\":[");
    for (int i = 1; i < count; i++)
        buffer_printf(&body, "{\"to_obstacle\":\"keep\"},");
    buffer_printf(&body, "{\"to\":[0,5]}]}");
    client_call(&http, "POST", MAP "/path", buffer_text(&body));
    EXPECT(&http, _i ? 400 : 200, _i ? "{'field':'goals'}" : "{'goal':1023}");
    buffer_free(&body);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, a_range_is_from_edge_to_edge);
    tcase_add_test(tests, an_archer_goes_on_until_it_sees);
    tcase_add_test(tests, a_team_may_be_sent_to_its_own_gate);
    tcase_add_test(tests, a_list_leads_to_the_nearest_by_way);
    tcase_add_test(tests, goals_are_compared_by_their_taut_ways);
    tcase_add_test(tests, errors_name_the_goal);
    tcase_add_loop_test(tests, a_list_may_have_1024_goals, 0, 2);
}
