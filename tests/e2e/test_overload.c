/* Limits, and clients that misbehave. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "e2e/slow_batch.h"

#define SWEEP "/v1/maps/demo/sweep?from=500,200&to=900,500"
#define HEAD(line) line " HTTP/1.1\r\nHost: localhost\r\n"
#define UPLOAD HEAD("PUT /v1/maps/m") "Content-Length: 400000\r\n\r\n"
#define LARGE_EXPORT "/v1/maps/large/export?format=text"
#define DROPPED(reason) "gridsweep_connections_dropped_total{reason='" reason "'}"
#define SERVE(...) serve(ARGUMENTS("--maps", "config/maps", "--threads", "1", __VA_ARGS__))

static void serve(const char *const *arguments) {
    served = daemon_start(arguments);
    http = client_to(served.address);
}

static void stop(void) {
    EXPECT_GET(&http, SWEEP, 200, "{'clear':false}");
    client_close(&http);
    daemon_stop(&served);
}

static client having_sent(const char *text) {
    client c = client_to(served.address);
    ck_assert(client_write(&c, text, strlen(text)));
    return c;
}

static bool is_closed_within(const client *c, int milliseconds) {
    return poll(&(struct pollfd){c->socket, POLLRDHUP, 0}, 1, milliseconds) > 0;
}

static char *open_rows(size_t side) {
    char *rows = calloc(side * (side + 1) + 1, 1);
    for (size_t i = 0; i < side * (side + 1); i++)
        rows[i] = i % (side + 1) == side ? '\n' : '.';
    return rows;
}

/* It asks for more than the kernel's buffers hold. */
static client never_reading(void) {
    char *rows = open_rows(1024);
    client_must(&http, "PUT", "/v1/maps/large", rows);
    free(rows);
    const char *request = HEAD("GET " LARGE_EXPORT) "\r\n";
    client c = having_sent(request);
    for (int i = 0; i < 64; i++)
        ck_assert(client_write(&c, request, strlen(request)));
    return c;
}

START_TEST(dripping_does_not_outlive_the_timeout) {
    static const char *const openings[] = {"GET /", HEAD("GET /healthz") "X-Slow: ", UPLOAD};
    SERVE("--request-timeout", "0.3");
    client c = having_sent(openings[_i]);
    int drops = 0;
    while (drops < 1000 && !is_closed_within(&c, 30))
        drops += client_write(&c, ".", 1);
    ck_assert_int_lt(drops, 1000);
    if (_i) {
        client_read(&c, true);
        EXPECT(&c, 503, "{'code':'overloaded'}");
    }
    ck_assert(scrape_until(&http, DROPPED("timeout"), 1));
    client_close(&c);
    stop();
}
END_TEST

START_TEST(a_head_has_room_for_a_browsers_cookies) {
    SERVE("--threads", "1");
    buffer cookie = {0};
    buffer_printf(&cookie, "Cookie: a=%07000d\r\n", 1);
    ck_assert_int_eq(client_send(&http, "GET", "/", buffer_text(&cookie), NULL, 0), 200);
    buffer_printf(&cookie, "Other: %020000d\r\n", 1);
    ck_assert_int_eq(client_send(&http, "GET", "/", buffer_text(&cookie), NULL, 0), 431);
    buffer_free(&cookie);
    stop();
}
END_TEST

/* At some lengths libmicrohttpd drops such a request, and does not say so. */
START_TEST(a_query_string_that_overfills_the_buffer_leaves_nothing_behind) {
    SERVE("--access-log");
    buffer line = {0};
    buffer_append_text(&line, "GET /v1/maps?");
    for (int i = 0; i < 40; i++) {
        for (int j = 0; j < 100; j++)
            buffer_append_text(&line, "a&");
        client c = having_sent(buffer_text(&line));
        client_write(&c, HEAD("") "\r\n", strlen(HEAD("") "\r\n"));
        client_close(&c);
    }
    buffer_free(&line);
    ck_assert(scrape_until(&http, "gridsweep_connections", 1));
    ck_assert(scrape_until(&http, "gridsweep_requests_in_flight", 1));
    stop();
    ck_assert_ptr_null(strstr(process_log(&served), "unfinished"));
}
END_TEST

START_TEST(an_idle_connection_is_closed) {
    SERVE("--idle-timeout", "0.1");
    ck_assert_int_eq(client_get(&http, "/healthz"), 200);
    ck_assert(is_closed_within(&http, 30000));
    client_close(&http);
    stop();
}
END_TEST

START_TEST(a_reply_that_is_never_read_is_given_up) {
    SERVE("--request-timeout", "2");
    client c = never_reading();
    ck_assert(scrape_until(&http, DROPPED("timeout"), 1));
    ck_assert(scrape_until(&http, "gridsweep_in_flight_bytes", 0));
    ck_assert(scrape_until(&http, "gridsweep_connections", 1));
    client_close(&c);
    stop();
}
END_TEST

/* The data and the close arrive together, which libmicrohttpd does not notice. */
START_TEST(an_abandoned_upload_is_freed_without_a_timeout) {
    SERVE("--request-timeout", "3600");
    for (int i = 0; i < 20; i++) {
        client c = having_sent("");
        send(c.socket, UPLOAD "..", strlen(UPLOAD ".."), MSG_MORE);
        client_close(&c);
    }
    ck_assert(scrape_until(
        &http, "gridsweep_requests_total{method='PUT',route='/v1/maps/{map}',status='499'}", 20));
    ck_assert(scrape_until(&http, "gridsweep_connections", 1));
    ck_assert(scrape(&http, "gridsweep_in_flight_bytes") == 0);
    EXPECT_GET(&http, "/v1/maps/m", 404, "{}");
    stop();
}
END_TEST

START_TEST(a_client_that_has_finished_sending_gets_its_replies) {
    SERVE("--request-timeout", "3600");
    client c =
        having_sent(HEAD("GET /v1/maps/demo?min_version=9") "\r\n" HEAD("GET " SWEEP) "\r\n");
    shutdown(c.socket, SHUT_WR);
    client_read(&c, true);
    EXPECT(&c, 503, "{'code':'version_not_reached'}");
    ck_assert_int_eq(client_read(&c, true), 200);
    ck_assert(is_closed_within(&c, 30000));
    client_close(&c);
    stop();
}
END_TEST

START_TEST(connections_past_the_limit_get_503) {
    SERVE("--max-connections", "2");
    client second = client_to(served.address), extra = second, silent[40];
    ck_assert_int_eq(client_get(&http, SWEEP), 200);
    ck_assert_int_eq(client_get(&second, SWEEP), 200);
    EXPECT_GET(&extra, SWEEP, 503, "{'code':'overloaded'}");
    ck_assert_str_eq(client_header(&extra, "Retry-After"), "1");
    ck_assert_int_eq(client_get(&extra, "/healthz"), 200);
    ck_assert_str_eq(client_header(&extra, "Connection"), "close");

    for (int i = 0; i < 40; i++)
        silent[i] = having_sent("");
    client_read(&silent[39], true);
    EXPECT(&silent[39], 503, "{'code':'overloaded'}");
    /* Those that never ask are shed, and those that have been served are not. */
    ck_assert(scrape_until(&http, "gridsweep_connections", 2));
    ck_assert_int_eq(client_get(&second, SWEEP), 200);
    for (int i = 0; i < 40; i++)
        client_close(&silent[i]);
    client_close(&second);
    ck_assert(scrape_until(&http, "gridsweep_connections", 1));
    ck_assert_int_eq(client_get(&extra, SWEEP), 200);
    client_close(&extra);
    stop();
}
END_TEST

START_TEST(running_out_of_descriptors_harms_no_open_connection) {
    SERVE("--max-connections", "1000");
    client_must(&http, "GET", SWEEP, NULL);
    struct rlimit before;
    ck_assert_int_eq(prlimit(served.pid, RLIMIT_NOFILE, NULL, &before), 0);
    ck_assert_int_eq(
        prlimit(served.pid, RLIMIT_NOFILE, &(struct rlimit){32, before.rlim_max}, NULL), 0);
    client others[40];
    for (int i = 0; i < 40; i++) {
        others[i] = client_to(served.address);
        int status = client_get(&others[i], SWEEP);
        ck_assert(status == 200 || status == 503);
    }
    EXPECT(&others[39], 503, "{'code':'overloaded'}");
    ck_assert(scrape(&http, DROPPED("descriptors")) > 0);
    for (int i = 0; i < 40; i++)
        client_close(&others[i]);
    ck_assert(scrape_until(&http, "gridsweep_connections", 1));
    ck_assert_int_eq(client_get(&others[0], SWEEP), 200);
    client_close(&others[0]);
    ck_assert_int_eq(prlimit(served.pid, RLIMIT_NOFILE, &before, NULL), 0);
    stop();
}
END_TEST

START_TEST(bytes_in_flight_are_bounded_and_hoarders_are_shed) {
    SERVE("--max-in-flight", "512K", "--request-timeout", "3600");
    char *rows = open_rows(1024);
    /* Alone, even a request past the limit is served. */
    client_must(&http, "PUT", "/v1/maps/large", rows);
    client_must(&http, "GET", LARGE_EXPORT, NULL);

    client hoarder = having_sent(UPLOAD);
    ck_assert(scrape_until(&http, "gridsweep_in_flight_bytes", 400001));
    client_call(&http, "PUT", "/v1/maps/other", rows);
    EXPECT(&http, 503, "{'code':'overloaded'}");
    client chunked = having_sent(HEAD("PUT /v1/maps/other") "Transfer-Encoding: chunked\r\n\r\n"
                                                            "40000\r\n");
    client_write(&chunked, rows, 0x40000);
    client_write(&chunked, "\r\n0\r\n\r\n", 7);
    ck_assert_int_eq(client_read(&chunked, true), 503);
    EXPECT_GET(&http, LARGE_EXPORT, 503, "{'code':'overloaded'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/small", "..", 201, "{}");

    ck_assert(scrape_until(&http, DROPPED("slow"), 1));
    ck_assert(scrape_until(&http, "gridsweep_in_flight_bytes", 0));
    ck_assert_int_eq(client_call(&http, "PUT", "/v1/maps/other", rows), 201);
    client_close(&hoarder);
    client_close(&chunked);
    free(rows);
    stop();
}
END_TEST

START_TEST(a_slow_upload_in_nobodys_way_is_served) {
    SERVE("--max-in-flight", "512K");
    char *rows = open_rows(700);
    client c =
        having_sent(text_of(HEAD("PUT /v1/maps/m") "Content-Length: %zu\r\n\r\n", strlen(rows)));
    ck_assert(!is_closed_within(&c, 2800));
    ck_assert(client_write(&c, rows, strlen(rows)));
    ck_assert_int_eq(client_read(&c, true), 201);
    client_close(&c);
    free(rows);
    stop();
}
END_TEST

START_TEST(waiters_hold_no_thread) {
    static client clients[200];
    SERVE("--max-queue", "1");
    ck_assert_int_eq(kill(served.pid, SIGSTOP), 0);
    for (client *c = clients; c < clients + 200; c++)
        *c = having_sent(HEAD("GET /v1/maps/demo?min_version=2") "\r\n");
    ck_assert_int_eq(kill(served.pid, SIGCONT), 0);
    ck_assert(scrape_until(&http, "gridsweep_parked_requests", 200));
    struct stat threads;
    ck_assert_int_eq(stat(text_of("/proc/%d/task", served.pid), &threads), 0);
    ck_assert_int_lt(threads.st_nlink, 20);
    client_must(&http, "PATCH", "/v1/maps/demo", "{\"edits\":[{\"op\":\"remove\",\"id\":\"x\"}]}");
    for (client *c = clients; c < clients + 200; c++) {
        client_read(c, true);
        EXPECT(c, 200, "{'version':2}");
        client_close(c);
    }
    stop();
}
END_TEST

/* The searches arrive at once, and the daemon is paused past the timeout with its queue full. */
START_TEST(a_queue_is_bounded_in_length_and_time) {
    static client clients[80];
    SERVE("--max-queue", "240", "--request-timeout", "1");
    slow_batch_put_map(&http);
    ck_assert_int_eq(kill(served.pid, SIGSTOP), 0);
    for (int i = 0; i < 80; i++)
        clients[i] = having_sent(HEAD("GET " SLOW_MAP "/path?from=1,1&to=511,511") "\r\n");
    ck_assert_int_eq(kill(served.pid, SIGCONT), 0);
    const char *refused =
        "gridsweep_requests_total{method='GET',route='/v1/maps/{map}/path',status='503'}";
    while (!(scrape(&http, refused) > 0))
        ck_assert(scrape(&http, "gridsweep_queue_length{queue='search'}") <= 60);
    client_close(&http);
    ck_assert_int_eq(kill(served.pid, SIGSTOP), 0);
    poll(NULL, 0, 1100);
    ck_assert_int_eq(kill(served.pid, SIGCONT), 0);
    int full = 0, late = 0;
    for (client *c = clients; c < clients + 80; c++) {
        client_read(c, true);
        full += strstr(c->body, "too many") != NULL;
        late += strstr(c->body, "--request-timeout") != NULL;
        client_close(c);
    }
    ck_assert_int_gt(full, 0);
    ck_assert_int_gt(late, 0);
    stop();
}
END_TEST

/* The daemon is paused while the flood and the lone request arrive, so the log gives their order.
 */
START_TEST(pipelining_starves_nobody) {
    SERVE("--access-log");
    client flooder = client_to(served.address);
    client_must(&flooder, "GET", "/readyz", NULL);
    client_must(&http, "GET", "/readyz", NULL);
    buffer flood = {0};
    for (int i = 0; i < 500; i++)
        buffer_append_text(&flood, HEAD("GET /healthz") "\r\n");
    kill(served.pid, SIGSTOP);
    waitid(P_PID, (id_t)served.pid, &(siginfo_t){0}, WSTOPPED);
    ck_assert(client_write(&flooder, flood.data, flood.length));
    ck_assert(client_write(&http, HEAD("GET " SWEEP) "\r\n", strlen(HEAD("GET " SWEEP) "\r\n")));
    kill(served.pid, SIGCONT);
    for (int i = 0; i < 500; i++)
        ck_assert_int_eq(client_read(&flooder, true), 200);
    ck_assert_int_eq(client_read(&http, true), 200);
    ck_assert(process_await_log(&served, "/sweep"));
    const char *log = process_log(&served), *lone = strstr(log, "/sweep");
    int before = 0;
    for (const char *at = log; (at = strstr(at + 1, "/healthz")) != NULL && at < lone;)
        before++;
    ck_assert_int_lt(before, 10);
    buffer_free(&flood);
    client_close(&flooder);
    stop();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, dripping_does_not_outlive_the_timeout, 0, 3);
    tcase_add_test(tests, a_head_has_room_for_a_browsers_cookies);
    tcase_add_test(tests, a_query_string_that_overfills_the_buffer_leaves_nothing_behind);
    tcase_add_test(tests, an_idle_connection_is_closed);
    tcase_add_test(tests, a_reply_that_is_never_read_is_given_up);
    tcase_add_test(tests, an_abandoned_upload_is_freed_without_a_timeout);
    tcase_add_test(tests, a_client_that_has_finished_sending_gets_its_replies);
    tcase_add_test(tests, connections_past_the_limit_get_503);
    tcase_add_test(tests, running_out_of_descriptors_harms_no_open_connection);
    tcase_add_test(tests, bytes_in_flight_are_bounded_and_hoarders_are_shed);
    tcase_add_test(tests, a_slow_upload_in_nobodys_way_is_served);
    tcase_add_test(tests, waiters_hold_no_thread);
    tcase_add_test(tests, a_queue_is_bounded_in_length_and_time);
    tcase_add_test(tests, pipelining_starves_nobody);
}
