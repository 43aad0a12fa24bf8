/* A batch that answers as if its edits were made. */
#include "e2e/expect.h"

#define MAP "/v1/maps/m"
#define TOWER "'edits':[{'op':'place','id':'tower','rect':[2,1,1,1]}]"
#define ACROSS "'from':[0.5,1.5],'to':[4.5,0.5]"
#define WOULD_IT_SEAL "{'dry_run':true," TOWER ",'queries':[{'op':'reachable'," ACROSS "}]}"

static void start(void) {
    served = daemon_start(ARGUMENTS("--data-dir", text_of("%s/data", scratch_folder())));
    http = client_to(served.address);
    client_must(&http, "PUT", MAP, "..#..\n.....\n..#..\n");
}

static void stop(void) {
    client_must(&http, "DELETE", MAP, NULL);
    client_close(&http);
    daemon_stop(&served);
}

START_TEST(it_sees_its_edits_and_nothing_else_does) {
    const char *etag = client_header(&http, "ETag");
    for (int round = 0; round < 2; round++) {
        EXPECT_CALL(&http, "POST", MAP "/batch", WOULD_IT_SEAL, 200,
                    "{'results':[{'reachable':false}]}");
        ck_assert_str_eq(client_header(&http, "ETag"), etag);
        EXPECT_CALL(&http, "POST", MAP "/path", "{" ACROSS "}", 200, "{'status':'found'}");
    }
    client_close(&http);
    daemon_stop(&served);
    served = daemon_start(ARGUMENTS("--data-dir", text_of("%s/data", scratch_folder())));
    http = client_to(served.address);
    EXPECT_GET(&http, MAP, 200, "{'obstacle_count':0}");
    ck_assert_str_eq(client_header(&http, "ETag"), etag);
}
END_TEST

START_TEST(its_gates_open_and_its_obstacles_are_goals) {
    EXPECT_CALL(&http, "POST", MAP "/batch",
                "{'dry_run':true,'edits':[{'op':'place','id':'g','rect':[2,1,1,1],'open_to':[4]}],"
                "'queries':[{'op':'reachable'," ACROSS ",'team':4},{'op':'reachable'," ACROSS
                ",'team':5},"
                "{'op':'path','from':[0.5,1.5],'to_obstacle':'g'}]}",
                200, "{'results':[{'reachable':true},{'reachable':false},{'length':1.5}]}");
}
END_TEST

START_TEST(it_can_start_from_an_earlier_version) {
    const char *earlier =
        text_of(MAP "/batch?at_version=%s", client_header(&http, "Gridsweep-Version"));
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[2,0,1,1],'blocks':[]}]}"));
    EXPECT_CALL(&http, "POST", MAP "/batch", WOULD_IT_SEAL, 200,
                "{'results':[{'reachable':true}]}");
    EXPECT_CALL(&http, "POST", earlier, WOULD_IT_SEAL, 200, "{'results':[{'reachable':false}]}");
    EXPECT_CALL(&http, "POST", earlier, "{" TOWER "}", 400, "{'field':'at_version'}");
}
END_TEST

START_TEST(it_is_refused_as_the_real_thing_would_be) {
    EXPECT_CALL(&http, "POST", MAP "/batch",
                "{'dry_run':true,'edits':[{'op':'remove','id':'a'},{'op':'place','id':'a','rect':["
                "4,0,2,1]}]}",
                400, "{'field':'edits[1].rect'}");
    const char *body = quoted(WOULD_IT_SEAL);
    ck_assert_int_eq(
        client_send(&http, "POST", MAP "/batch", "If-Match: \"other\"\r\n", body, strlen(body)),
        412);
}
END_TEST

START_TEST(the_read_token_is_enough) {
    process guarded = daemon_start(ARGUMENTS(
        "--maps", "config/maps", "--token-file", scratch_write("write", "the-write-token"),
        "--read-token-file", scratch_write("read", "the-read-token")));
    client reader = client_to(guarded.address);
    for (int is_dry = 0; is_dry < 2; is_dry++) {
        const char *body = quoted(text_of("{'dry_run':%s," TOWER "}", is_dry ? "true" : "false"));
        client_send(&reader, "POST", "/v1/maps/demo/batch",
                    "Authorization: Bearer the-read-token\r\n", body, strlen(body));
        ck_assert_int_eq(reader.status, is_dry ? 200 : 403);
    }
    client_close(&reader);
    daemon_stop(&guarded);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, it_sees_its_edits_and_nothing_else_does);
    tcase_add_test(tests, its_gates_open_and_its_obstacles_are_goals);
    tcase_add_test(tests, it_can_start_from_an_earlier_version);
    tcase_add_test(tests, it_is_refused_as_the_real_thing_would_be);
    tcase_add_test(tests, the_read_token_is_enough);
}
