/* Assertions about replies, and a daemon for each test. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include "e2e/client.h"
#include "e2e/process.h"
#include "support/scratch.h"
#include "support/testing.h"

/* With use_daemon, each test gets a daemon that serves config/maps, and a client of it. */
extern process served;
extern client http;
void use_daemon(TCase *tests);

/* JSON written with ' for ", as text_of gives text. */
const char *quoted(const char *json);

/* Whether `actual` has all of `expected`: objects may have more members, arrays must match whole,
 * and numbers match to 1e-4. */
bool json_includes(const cJSON *actual, const cJSON *expected);
bool reply_includes(client *c, int status, const char *expected);

/* The client's last reply has this status and includes this JSON, which is written with '. */
#define EXPECT(c, wanted_status, expected)                                                         \
    REQUIRE(reply_includes(c, wanted_status, expected), "wanted %d %s, got %d %.600s",             \
            wanted_status, expected, (c)->status, (c)->body)

/* Sends a request, whose body may be NULL and is written with ', and expects as above. */
#define EXPECT_CALL(c, method, target, body_text, wanted_status, expected)                         \
    do {                                                                                           \
        client_call(c, method, target, quoted(body_text));                                         \
        EXPECT(c, wanted_status, expected);                                                        \
    } while (0)

#define EXPECT_GET(c, target, wanted_status, expected)                                             \
    EXPECT_CALL(c, "GET", target, NULL, wanted_status, expected)

/* Runs each case of tests/cases.json whose query `wanted` accepts, by GET, by POST and in a batch,
 * which must all agree. Returns how many ran. */
int run_cases(client *c, bool (*wanted)(const char *op, const cJSON *query));

#endif
