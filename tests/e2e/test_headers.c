/* Requests that would be easy to misread, and RFC 9110's rules for them. */
#include <stdlib.h>

#include "e2e/expect.h"

#define DEMO "/v1/maps/demo"

static int put(const char *headers) {
    return client_send(&http, "PUT", "/v1/maps/m", headers, "..\n", 3);
}

static int get(const char *target, const char *headers) {
    return client_send(&http, "GET", target, headers, NULL, 0);
}

START_TEST(a_part_of_a_map_is_not_stored) {
    put("Content-Range: bytes 3-5/6\r\n");
    EXPECT(&http, 400, "{'code':'bad_request'}");
    ck_assert_ptr_nonnull(strstr(http.body, "Content-Range"));
    ck_assert_int_eq(client_get(&http, "/v1/maps/m"), 404);
    ck_assert_int_eq(get(DEMO, "Content-Range: bytes 3-5/6\r\n"), 200);
}
END_TEST

START_TEST(an_unknown_coding_gets_415) {
    static const char *const refused[] = {"br", "gzip, br", "gzip, gzip", "gzipped",
                                          "identity\r\nContent-Encoding: deflate"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        put(text_of("Content-Encoding: %s\r\n", refused[i]));
        EXPECT(&http, 415, "{'code':'unsupported_encoding','title':'Unsupported Media Type'}");
        ck_assert_str_eq(client_header(&http, "Accept-Encoding"), "gzip");
    }
    ck_assert_int_eq(put("Content-Encoding: identity, GZIP \r\n"), 400);
    ck_assert_ptr_nonnull(strstr(http.body, "not a whole gzip stream"));
    ck_assert_int_eq(put("Content-Encoding:\r\n"), 201);
    ck_assert_int_eq(get(DEMO, "Content-Encoding: br\r\n"), 200);
}
END_TEST

START_TEST(a_list_may_come_on_several_lines) {
    ck_assert_int_eq(put(NULL), 201);
    char *etag = strdup(client_header(&http, "ETag"));
    for (int place = 0; place < 4; place++) {
        const char *tags[] = {"\"a\"", "\"b\", \"c\"", "", NULL};
        tags[place] = etag;
        const char *any = text_of("If-Match: %s\r\nIf-Match: %s\r\nAccept: */*\r\nif-match: %s\r\n",
                                  tags[0], tags[1], tags[2]);
        ck_assert_int_eq(get("/v1/maps/m", any), place < 3 ? 200 : 412);
        const char *none =
            text_of("If-None-Match: %s\r\nIf-None-Match: %s\r\nIf-None-Match: %s\r\n", tags[0],
                    tags[1], tags[2]);
        ck_assert_int_eq(get("/v1/maps/m", none), place < 3 ? 304 : 200);
        ck_assert_int_eq(put(none), place < 3 ? 412 : 200);
    }
    free(etag);
}
END_TEST

START_TEST(a_304_gives_the_true_length_or_none) {
    static const char *const targets[] = {DEMO, DEMO "/export", DEMO "/obstacles"};
    ck_assert_int_eq(client_get(&http, targets[_i]), 200);
    size_t length = http.length;
    ck_assert_int_eq(get(targets[_i], "If-None-Match: *\r\n"), 304);
    const char *given = client_header(&http, "Content-Length");
    ck_assert_msg(!*given || (size_t)atol(given) == length, "%s", http.head);
    if (_i == 0)
        ck_assert_str_ne(client_header(&http, "Connection"), "close");
    /* Nothing may trail it on the connection. */
    EXPECT_GET(&http, "/healthz", 200, "{'status':'ok'}");
    ck_assert_int_eq(strncmp(http.head, "HTTP/1.1 200", 12), 0);
}
END_TEST

START_TEST(a_broken_escape_does_not_end_a_string) {
    static const char *const broken[] = {"\\uZZZZjunk", "\\u00Z0", "\\u 041", "\\u12", "\\u"};
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++)
        EXPECT_CALL(&http, "POST", DEMO "/sweep",
                    text_of("{'layer':'ground%s','from':[1,1],'to':[2,2]}", broken[i]), 400,
                    "{'code':'invalid_json','column':17}");
    EXPECT_CALL(&http, "POST", DEMO "/sweep", "{'from':[1,1],'to':[2,2],'layer':'gr\\u006Fund'}",
                200, "{}");
    EXPECT_CALL(&http, "POST", DEMO "/sweep", "{'from':[1,1],'to':[2,2],'layer':'\\\\uZZZZ'}", 400,
                "{'code':'invalid_field'}");
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, a_part_of_a_map_is_not_stored);
    tcase_add_test(tests, an_unknown_coding_gets_415);
    tcase_add_test(tests, a_list_may_come_on_several_lines);
    tcase_add_loop_test(tests, a_304_gives_the_true_length_or_none, 0, 3);
    tcase_add_test(tests, a_broken_escape_does_not_end_a_string);
}
