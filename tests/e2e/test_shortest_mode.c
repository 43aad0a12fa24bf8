/* mode=shortest over HTTP. */
#include "e2e/expect.h"

#define MAP "/v1/maps/m"
#define PATH MAP "/path?mode=shortest&"
#define YARD "........\n...#....\n...#....\n...#.###\n.....#..\n.....#..\n"

START_TEST(takes_the_fields_of_a_path) {
    client_must(&http, "PUT", MAP, YARD);
    EXPECT_GET(&http, PATH "from=1,2&to=6,2", 200,
               "{'status':'found','points':[[1,2],[3,1],[4,1],[6,2]]}");
    EXPECT_GET(&http, PATH "from=1,2&to=6,2&box=1,1", 200,
               "{'points':[[1,2],[2.5,0.5],[4.5,0.5],[6,2]]}");
    EXPECT_GET(&http, PATH "from=1,2&to=2,5", 200, "{'status':'direct','expanded':0}");
    EXPECT_GET(&http, PATH "from=1,2&to=7,5", 200, "{'status':'unreachable'}");
    EXPECT_GET(&http, MAP "/reachable?mode=shortest&from=1,2&to=7,5", 200, "{'reachable':false}");
    EXPECT_GET(&http, PATH "from=1,2&to=7,5&nearest=true", 200,
               "{'status':'partial','points':[[1,2],[3,4],[4.5,4.5]]}");
    EXPECT_GET(&http, PATH "from=1,2&to=6,2&max_nodes=1", 200, "{'status':'budget','expanded':1}");
    EXPECT_CALL(&http, "POST", MAP "/path",
                "{'mode':'shortest','from':[1,2],'goals':[{'to':[7,2]},{'to_rect':[6,1,1,2]}]}",
                200, "{'goal':1,'points':[[1,2],[3,1],[6,1]]}");
}
END_TEST

START_TEST(passes_gates_and_leaves_costs_aside) {
    client_must(&http, "PUT", MAP, YARD);
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'place','id':'gate','rect':[3,0,1,1],'open_to':[2]},"
                "{'op':'fill','rect':[0,0,8,2],'cost':{'ground':9}}]}",
                200, "{}");
    EXPECT_GET(&http, PATH "from=1,2&to=6,2", 200, "{'points':[[1,2],[3,4],[4,4],[6,2]]}");
    EXPECT_GET(&http, PATH "from=1,2&to=6,2&team=2", 200, "{'length':5.47214,'cost':5.47214}");
    EXPECT_GET(&http, PATH "from=1,2&to=6,2&ignore=gate", 200, "{'length':5.47214}");
    EXPECT_GET(&http, PATH "from=1,2&to_obstacle=gate", 200, "{'points':[[1,2],[3,1]]}");
}
END_TEST

START_TEST(refuses_what_it_cannot_do) {
    client_must(&http, "PUT", MAP, YARD);
    EXPECT_GET(&http, PATH "from=1,2&to=1,3&radius=0.25", 400, "{'field':'radius'}");
    EXPECT_GET(&http, PATH "from=1,2&to=1,3&goal_in_sight=true", 400, "{'field':'goal_in_sight'}");
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, takes_the_fields_of_a_path);
    tcase_add_test(tests, passes_gates_and_leaves_costs_aside);
    tcase_add_test(tests, refuses_what_it_cannot_do);
}
