/* Reads on a version that has just been replaced. */
#include <stdio.h>

#include "e2e/expect.h"
#include "support/limits.h"

#define MAP "/v1/maps/m"
#define WALL "'edits':[{'op':'place','id':'wall','rect':[2,0,1,2]}]"

static const char *const reads[] = {
    "?",
    "/export?",
    "/obstacles?",
    "/sweep?from_tile=0,0&to_tile=4,1&",
    "/los?from_tile=0,0&to_tile=4,1&",
    "/path?from_tile=0,0&to_tile=4,1&",
    "/reachable?from_tile=0,0&to_tile=4,1&",
};

START_TEST(every_read_answers_as_it_did_then) {
    client_must(&http, "PUT", MAP, "..#..\n.....\n");
    double version = client_number(&http, "version");
    char body[2048], etag[64];
    client_must(&http, "GET", text_of(MAP "%s", reads[_i]), NULL);
    snprintf(body, sizeof body, "%s", http.body);
    snprintf(etag, sizeof etag, "%s", client_header(&http, "ETag"));

    client_must(&http, "PATCH", MAP, quoted("{" WALL "}"));
    client_must(&http, "GET", text_of(MAP "%s", reads[_i]), NULL);
    ck_assert_str_ne(http.body, body);
    client_must(&http, "GET", text_of(MAP "%sat_version=%.0f", reads[_i], version), NULL);
    ck_assert_str_eq(http.body, body);
    ck_assert_str_eq(client_header(&http, "ETag"), etag);
}
END_TEST

START_TEST(a_version_that_cannot_be_had_or_edited_is_named) {
    client_must(&http, "PUT", MAP, ".....\n.....\n");
    double deleted = client_number(&http, "version");
    client_must(&http, "DELETE", MAP, NULL);
    client_must(&http, "PUT", MAP, ".....\n.....\n");
    const char *batch = text_of(MAP "/batch?at_version=%.0f", client_number(&http, "version"));
    EXPECT_GET(&http, text_of(MAP "?at_version=%.0f", deleted), 410,
               "{'title':'Gone','code':'version_gone','field':'at_version'}");
    EXPECT_GET(&http, MAP "?at_version=0", 400, "{'field':'at_version'}");
    EXPECT_CALL(&http, "POST", batch, "{" WALL "}", 400, "{'field':'at_version'}");
    EXPECT_GET(&http, MAP, 200, "{'obstacle_count':0}");
}
END_TEST

START_TEST(a_read_that_comes_first_waits_for_its_version) {
    client_must(&http, "PUT", MAP, ".....\n.....\n");
    double next = client_number(&http, "version") + 1;
    client early = client_to(served.address);
    const char *request =
        text_of("GET " MAP "?at_version=%.0f HTTP/1.1\r\nHost: localhost\r\n\r\n", next);
    ck_assert(client_write(&early, request, strlen(request)));
    client_must(&http, "PATCH", MAP, quoted("{" WALL "}"));
    client_must(&http, "PATCH", MAP, quoted("{'edits':[{'op':'remove','id':'wall'}]}"));
    client_read(&early, true);
    EXPECT(&early, 200, text_of("{'version':%.0f,'obstacle_count':1}", next));
    client_close(&early);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_loop_test(tests, every_read_answers_as_it_did_then, 0, COUNT_OF(reads));
    tcase_add_test(tests, a_version_that_cannot_be_had_or_edited_is_named);
    tcase_add_test(tests, a_read_that_comes_first_waits_for_its_version);
}
