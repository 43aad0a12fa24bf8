/* Crowds over HTTP. How they behave is tested on the library. */
#include <stdio.h>
#include <stdlib.h>

#include "e2e/expect.h"

#define MAP "/v1/maps/m"
#define ONE "'at':[[0.5,1.5]],'radius':0.4,'max_distance':0.25"

static bool is_crowd_case(const char *op, const cJSON *query) {
    (void)query;
    return strcmp(op, "crowd") == 0;
}

START_TEST(crowd_cases) {
    ck_assert_int_eq(run_cases(&http, is_crowd_case), 1);
}
END_TEST

static void put_yard(void) {
    client_must(&http, "PUT", MAP, "....#....\n....#....\n.........\n....#....\n");
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'gate','rect':[4,2,1,1],'open_to':[1]},{'op':'"
                       "place','id':'hq','rect':[8,0,1,2]}]}"));
}

/* Sends back what each step answered, as a game does. The last reply stays in the client. */
static void play(const char *first, int steps) {
    cJSON *request = cJSON_Parse(quoted(first));
    ck_assert_ptr_nonnull(request);
    for (int step = 0; step < steps; step++) {
        char *text = cJSON_PrintUnformatted(request);
        client_must(&http, "POST", MAP "/crowd", text);
        free(text);
        for (const char *const *name = (const char *const[]){"at", "state", NULL}; *name; name++) {
            cJSON_DeleteItemFromObject(request, *name);
            cJSON_AddItemToObject(request, *name, cJSON_Duplicate(client_json(&http, *name), true));
        }
    }
    cJSON_Delete(request);
}

START_TEST(a_gate_lets_only_its_team_through) {
    put_yard();
    play("{'at':[[3.5,0.5],[0.5,3.5]],'radius':0.4,'max_distance':0.25,'team':[1,2],'order':0,'"
         "orders':[{'to_obstacle':'hq'}]}",
         60);
    EXPECT(&http, 200, "{'status':[1,2]}");
    ck_assert_double_gt(client_number(&http, "at.0.0"), 7.5);
    ck_assert_double_eq_tol(client_number(&http, "at.1.0"), 3.5, 0.11);
}
END_TEST

START_TEST(units_may_have_an_order_a_point_or_neither) {
    put_yard();
    play("{'at':[[0.5,0.5],[0.5,3.5],[0.5,2]],'radius':0.4,'max_distance':0.25,'order':[0,-1,-1],'"
         "to':[null,[3,3.5],null],"
         "'orders':[{'goals':[{'to':[7,1]},{'to':[3.5,0.5]}],'goal_range':1}],'mass':[1,2,0],'use_"
         "costs':false,'layer':'ground'}",
         12);
    EXPECT(&http, 200, "{'at':[[2.5,0.5],[3,3.5],[0.5,2]],'status':[1,1,1]}");
    EXPECT_GET(&http, MAP "/crowd?at=1,1,3,1&radius=0.4&max_distance=0.5&to=1,3", 200,
               "{'status':[0,0]}");
    EXPECT_CALL(&http, "POST", MAP "/crowd", "{'at':[],'radius':1,'max_distance':1}", 200,
                "{'at':[],'state':[],'status':[]}");
}
END_TEST

static const struct mistake {
    const char *body, *field;
} mistakes[] = {
    {"{'at':[1,1],'radius':[0.4,0],'max_distance':1}", "radius[1]"},
    {"{'at':[1,1],'radius':[0.4,1e-9],'max_distance':1}", "radius[1]"},
    {"{'at':[1,1],'radius':[0.4,0.4,129],'max_distance':1}", "radius[2]"},
    {"{'at':[[1,1],[1,1e999]],'radius':0.4,'max_distance':1}", "at[1]"},
    {"{'at':[[1,1],null],'radius':0.4,'max_distance':1}", "at[1]"},
    {"{'at':[[1,1]],'radius':0.4,'max_distance':[1,1]}", "max_distance"},
    {"{'at':[[1,1]],'radius':0.4}", "max_distance"},
    {"{" ONE ",'order':[1],'orders':[{'to':[1,1]}]}", "order[0]"},
    {"{" ONE ",'order':[-2]}", "order[0]"},
    {"{" ONE ",'mass':[-1]}", "mass[0]"},
    {"{" ONE ",'team':[32]}", "team[0]"},
    {"{" ONE ",'state':[0.5]}", "state[0]"},
    {"{" ONE ",'orders':[{'to':[1,1]},{'to_obstacle':'none'}]}", "orders[1].to_obstacle"},
    {"{" ONE ",'orders':[7]}", "orders[0]"},
};

START_TEST(a_mistake_names_its_column_and_index) {
    put_yard();
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        EXPECT_CALL(&http, "POST", MAP "/crowd", mistakes[i].body, 400,
                    text_of("{'field':'%s'}", mistakes[i].field));
}
END_TEST

static int send_army(int units, int orders) {
    char *text = NULL;
    size_t length = 0;
    FILE *body = open_memstream(&text, &length);
    fprintf(body, "{\"radius\":0.4,\"max_distance\":0.2,\"at\":[");
    for (int i = 0; i < units; i++)
        fprintf(body, "%s[%d,%d]", i ? "," : "", 1 + i % 256, 1 + i / 256);
    fprintf(body, "],\"order\":[");
    for (int i = 0; i < units; i++)
        fprintf(body, "%s%d", i ? "," : "", i % orders);
    fprintf(body, "],\"orders\":[");
    for (int i = 0; i < orders; i++)
        fprintf(body, "%s{\"to\":[%d,%d]}", i ? "," : "", 1 + i % 32 * 8, 1 + i / 32);
    fprintf(body, "]}");
    fclose(body);
    int status = client_call(&http, "POST", MAP "/crowd", text);
    free(text);
    return status;
}

START_TEST(takes_a_large_army_and_refuses_a_larger) {
    static char rows[258 * 259 + 1];
    for (size_t i = 0; i + 1 < sizeof rows; i++)
        rows[i] = i % 259 == 258 ? '\n' : '.';
    client_must(&http, "PUT", MAP, rows);
    ck_assert_int_eq(send_army(65536, 1024), 200);
    ck_assert_int_eq(cJSON_GetArraySize(client_json(&http, "status")), 65536);
    send_army(131073, 1);
    EXPECT(&http, 413, "{'field':'at'}");
    send_army(1, 4097);
    EXPECT(&http, 413, "{'field':'orders'}");
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, crowd_cases);
    tcase_add_test(tests, a_gate_lets_only_its_team_through);
    tcase_add_test(tests, units_may_have_an_order_a_point_or_neither);
    tcase_add_test(tests, a_mistake_names_its_column_and_index);
    tcase_add_test(tests, takes_a_large_army_and_refuses_a_larger);
}
