/* HTTP itself: routing, framing, and the places where libmicrohttpd needs help. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "e2e/expect.h"

#define HOST " HTTP/1.1\r\nHost: localhost\r\n"
#define HEALTH "GET /healthz" HOST "\r\n"

static int send_raw(client *c, const char *text) {
    client_write(c, text, strlen(text));
    return client_read(c, true);
}

START_TEST(routes_and_methods) {
    EXPECT_GET(&http, "/healthz", 200, "{'status':'ok'}");
    EXPECT_GET(&http, "/readyz", 200, "{'status':'ok'}");
    EXPECT_GET(&http, "/v1/maps/demo/swep", 404, "{'code':'no_such_route'}");
    EXPECT_GET(&http, "/v1/sweep", 404, "{'code':'no_such_route'}");
    EXPECT_GET(&http, "/v1/maps/demo?verbose=1", 400, "{'code':'unknown_field'}");
    EXPECT_CALL(&http, "POST", "/v1/maps/demo", "{}", 405, "{'code':'method_not_allowed'}");
    ck_assert_str_eq(client_header(&http, "Allow"), "GET, HEAD, PATCH, DELETE, PUT");
    EXPECT_CALL(&http, "GET", "/v1/maps/demo/sweep", "{}", 400, "{'code':'bad_request'}");
    ck_assert(client_call(&http, "HEAD", "/v1/maps/demo", NULL) == 200 &&
              *client_header(&http, "ETag"));
    /* No refusal above has cost the connection. */
    ck_assert_str_ne(client_header(&http, "Connection"), "close");
    EXPECT_GET(&http, "http://localhost/v1/maps/d%65mo", 200, "{'name':'demo'}");
}
END_TEST

START_TEST(escapes_cannot_change_the_path) {
    EXPECT_GET(&http, "/v1/maps/demo%00x", 400, "{'code':'invalid_name'}");
    EXPECT_GET(&http, "/v1/maps/demo%2Fexport", 400, "{'code':'invalid_name'}");
    EXPECT_GET(&http, "/v1/maps/..", 400, "{'code':'invalid_name'}");
    EXPECT_GET(&http, text_of("/v1/maps/%065d", 0), 400, "{'code':'invalid_name'}");
    EXPECT_GET(&http, text_of("/v1/maps/%064d", 0), 404, "{'code':'no_such_map'}");
    EXPECT_GET(&http, "/v1/maps/demo/sweep?from=1,1&to=2,2&layer=sight%00x", 400,
               "{'code':'bad_request'}");
    EXPECT_GET(&http, "/v1/maps/demo/sweep?from=1,1&to=2,2%", 400, "{'code':'bad_request'}");
    EXPECT_GET(&http, "/v1/maps/demo/sweep?from=1%2C+1&to=1e+1,%2B2", 200, "{'clear':true}");
}
END_TEST

START_TEST(ambiguous_framing_is_refused) {
    ck_assert_int_eq(
        send_raw(&http, "PUT /v1/maps/m" HOST "Content-Length: 1\r\nContent-Length: 2\r\n\r\n.."),
        400);
    ck_assert_int_eq(
        send_raw(&http,
                 "PUT /v1/maps/m" HOST
                 "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n.\r\n0\r\n\r\n"),
        400);
    ck_assert_int_eq(client_get(&http, "/v1/maps/m"), 404);
    ck_assert_int_eq(send_raw(&http,
                              "PUT /v1/maps/m" HOST
                              "Transfer-Encoding: chunked\r\n\r\n1\r\n.\r\n2\r\n#\n\r\n0\r\n\r\n"),
                     201);
    EXPECT(&http, 201, "{'width':2}");
}
END_TEST

START_TEST(bodies_past_their_limit_get_413) {
    ck_assert_int_eq(send_raw(&http, "PUT /v1/maps/m" HOST "Content-Length: 134217729\r\n\r\n"),
                     413);
    const char *head =
        "POST /v1/maps/demo/sweep" HOST "Transfer-Encoding: chunked\r\n\r\n1100000\r\n";
    char *chunk = calloc(17, 1 << 20);
    client_write(&http, head, strlen(head));
    client_write(&http, chunk, 17 << 20);
    send_raw(&http, "\r\n0\r\n\r\n");
    EXPECT(&http, 413, "{'code':'body_too_large'}");
    free(chunk);
}
END_TEST

START_TEST(pipelined_requests_keep_their_order) {
    ck_assert_int_eq(send_raw(&http, "PUT /v1/maps/m" HOST "Content-Length: 1\r\n\r\n."
                                     "GET /v1/maps/m" HOST "\r\nDELETE /v1/maps/m" HOST
                                     "\r\nGET /v1/maps/m" HOST "\r\n"),
                     201);
    ck_assert_int_eq(client_read(&http, true), 200);
    ck_assert_int_eq(client_read(&http, true), 204);
    ck_assert_int_eq(client_read(&http, true), 404);
}
END_TEST

/* The library's own epoll thread would wait for a further event before serving these. */
START_TEST(exactly_128_ready_connections_are_served) {
    process single = daemon_start(ARGUMENTS("--threads", "1"));
    static client clients[128];
    for (int i = 0; i < 128; i++) {
        clients[i] = client_to(single.address);
        ck_assert_int_eq(send_raw(&clients[i], HEALTH), 200);
    }
    kill(single.pid, SIGSTOP);
    waitpid(single.pid, NULL, WUNTRACED);
    for (int i = 0; i < 128; i++)
        client_write(&clients[i], HEALTH, strlen(HEALTH));
    kill(single.pid, SIGCONT);
    for (int i = 0; i < 128; i++)
        ck_assert_int_eq(client_read(&clients[i], true), 200);
    for (int i = 0; i < 128; i++)
        client_close(&clients[i]);
    daemon_stop(&single);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, routes_and_methods);
    tcase_add_test(tests, escapes_cannot_change_the_path);
    tcase_add_test(tests, ambiguous_framing_is_refused);
    tcase_add_test(tests, bodies_past_their_limit_get_413);
    tcase_add_test(tests, pipelined_requests_keep_their_order);
    tcase_add_test(tests, exactly_128_ready_connections_are_served);
}
