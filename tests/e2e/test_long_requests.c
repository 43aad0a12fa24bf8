/* Long requests give way to short ones, and stop when nobody wants them. */
#include <poll.h>
#include <signal.h>

#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "e2e/slow_batch.h"

#define LONG_REQUESTS "gridsweep_long_requests"
#define ABANDONED                                                                                  \
    "gridsweep_requests_total{method='POST',route='/v1/maps/{map}/batch',status='499'}"
#define HUT "{\"op\":\"place\",\"id\":\"hut\",\"rect\":[100,0,1,1]}"

enum {
    CROWD = 12
};

static void serve(const char *timeout) {
    served = daemon_start(
        ARGUMENTS("--maps", "config/maps", "--threads", "1", "--request-timeout", timeout));
    http = client_to(served.address);
    slow_batch_put_map(&http);
}

static void stop(void) {
    ck_assert(scrape_until(&http, LONG_REQUESTS, 0));
    client_close(&http);
    daemon_stop(&served);
}

static bool has_a_reply(const client *c) {
    return poll(&(struct pollfd){c->socket, POLLIN, 0}, 1, 0) > 0;
}

START_TEST(short_requests_pass_long_ones_which_end_with_their_clients) {
    serve("600");
    client slow[CROWD];
    for (int i = 0; i < CROWD; i++)
        slow[i] = slow_batch_send(served.address, "");
    ck_assert(scrape_until(&http, LONG_REQUESTS, CROWD));

    EXPECT_GET(&http, "/v1/maps/riverlands/path?from=16,16&to=112,90", 200, "{'status':'found'}");
    EXPECT_GET(&http, SLOW_MAP "/path?from=1,1&to=511,511", 200, "{'status':'found'}");
    EXPECT_CALL(&http, "POST", "/v1/maps/demo/batch",
                "{'edits':[{'op':'place','id':'a','rect':[1,1,1,1]}],"
                "'queries':[{'op':'path','from':[500,200],'to':[900,500]}]}",
                200, "{'results':[{'status':'found'}]}");
    for (int i = 0; i < CROWD; i++) {
        ck_assert(!has_a_reply(&slow[i]));
        client_close(&slow[i]);
    }
    ck_assert(scrape_until(&http, ABANDONED, CROWD));
    ck_assert_double_lt(scrape(&http, "gridsweep_paths_total{settled_by='search'}"), 10);
    stop();
}
END_TEST

static void put_open_map(const char *path) {
    enum {
        SIDE = 4096
    };
    buffer rows = {0};
    for (int y = 0; y < SIDE; y++) {
        memset(buffer_extend(&rows, SIDE), '.', SIDE);
        buffer_append_text(&rows, "\n");
    }
    client_must(&http, "PUT", path, buffer_text(&rows));
    buffer_free(&rows);
}

static client send_patch(const char *path, const char *body) {
    client c = client_to(served.address);
    const char *head = text_of(
        "PATCH %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n", path, strlen(body));
    ck_assert(client_write(&c, head, strlen(head)) && client_write(&c, body, strlen(body)));
    return c;
}

/* The flow takes seconds to build, and all but one of them only wait for it. */
START_TEST(those_that_wait_for_a_long_one_give_way_too) {
    serve("600");
    put_open_map("/v1/maps/wide");
    const char *ask = "GET /v1/maps/wide/flow?to=9,9&from=4000,4001&radius=1.6 HTTP/1.1\r\n"
                      "Host: localhost\r\n\r\n";
    client slow[CROWD];
    for (int i = 0; i < CROWD; i++) {
        slow[i] = client_to(served.address);
        ck_assert(client_write(&slow[i], ask, strlen(ask)));
    }
    ck_assert(scrape_until(&http, LONG_REQUESTS, CROWD));

    EXPECT_GET(&http, "/v1/maps/riverlands/path?from=16,16&to=112,90", 200, "{'status':'found'}");
    for (int i = 0; i < CROWD; i++)
        client_close(&slow[i]);
    stop();
}
END_TEST

/* More of them than the pool has threads. */
START_TEST(edits_that_wait_for_a_slow_one_give_way_too) {
    enum {
        WAITING = 60
    };
    serve("600");
    put_open_map("/v1/maps/wide");
    buffer edits = {0};
    buffer_append_text(&edits, "{\"edits\":[");
    for (int i = 0; i < 5000; i++)
        buffer_printf(&edits, "{\"op\":\"fill\",\"rect\":[1,1,4000,4000],\"height\":%d},", i);
    buffer_append_text(&edits, HUT "]}");
    client slow = send_patch("/v1/maps/wide", buffer_text(&edits)), waiting[WAITING];
    buffer_free(&edits);
    ck_assert(scrape_until(&http, LONG_REQUESTS, 1));
    for (int i = 0; i < WAITING; i++)
        waiting[i] = send_patch("/v1/maps/wide", "{\"edits\":[" HUT "]}");
    ck_assert(scrape_until(&http, LONG_REQUESTS, 1 + WAITING));

    EXPECT_CALL(&http, "PATCH", "/v1/maps/riverlands", "{'edits':[" HUT "]}", 200, "{'version':2}");
    ck_assert(!has_a_reply(&slow));
    client_close(&slow);
    for (int i = 0; i < WAITING; i++) {
        client_read(&waiting[i], true);
        EXPECT(&waiting[i], 200, "{'obstacle_count':1,'has_heights':false}");
        client_close(&waiting[i]);
    }
    stop();
}
END_TEST

START_TEST(the_timeout_stops_work_that_has_begun) {
    serve("1");
    client slow = slow_batch_send(served.address, "");
    client_read(&slow, true);
    EXPECT(&slow, 503, "{'code':'overloaded'}");
    ck_assert_ptr_nonnull(strstr(slow.body, "--request-timeout"));
    client_close(&slow);
    stop();
}
END_TEST

START_TEST(a_stopped_batch_still_reports_its_edits) {
    serve("2");
    client slow = slow_batch_send(served.address, HUT);
    client_read(&slow, true);
    EXPECT(&slow, 200, "{'version':2}");
    ck_assert_str_eq(client_string(&slow, "results.9999.error.code"), "overloaded");
    EXPECT_GET(&http, SLOW_MAP, 200, "{'version':2,'obstacle_count':1}");
    client_close(&slow);
    stop();
}
END_TEST

START_TEST(the_end_of_the_grace_stops_them_all) {
    serve("600");
    client slow[CROWD];
    for (int i = 0; i < CROWD; i++)
        slow[i] = slow_batch_send(served.address, "");
    ck_assert(scrape_until(&http, LONG_REQUESTS, CROWD));
    client_close(&http);
    daemon_stop(&served);
    for (int i = 0; i < CROWD; i++) {
        client_read(&slow[i], true);
        EXPECT(&slow[i], 503, "{'code':'not_ready'}");
        client_close(&slow[i]);
    }
}
END_TEST

/* Small enough to start on the connection's thread, and too long to end there. */
START_TEST(a_batch_that_moves_answers_each_query_once) {
    serve("600");
    const char *path = "{'op':'path','from':[1,1],'to':[511,511]}";
    const char *rays = "{'op':'rays','rays':[[1,1,2,2]]}";
    EXPECT_CALL(&http, "POST", SLOW_MAP "/batch",
                text_of("{'queries':[%s,{'op':'x'},%s,%s,%s]}", rays, path, path, rays), 200,
                "{'results':[{'clear':[true]},{'error':{'field':'op'}},{'status':'found'},"
                "{'status':'found'},{'clear':[true]}]}");
    ck_assert(scrape_until(&http, "gridsweep_rays_total", 2));
    ck_assert(scrape_until(&http, "gridsweep_paths_total{settled_by='search'}", 2));
    stop();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, short_requests_pass_long_ones_which_end_with_their_clients);
    tcase_add_test(tests, those_that_wait_for_a_long_one_give_way_too);
    tcase_add_test(tests, edits_that_wait_for_a_slow_one_give_way_too);
    tcase_add_test(tests, the_timeout_stops_work_that_has_begun);
    tcase_add_test(tests, a_stopped_batch_still_reports_its_edits);
    tcase_add_test(tests, the_end_of_the_grace_stops_them_all);
    tcase_add_test(tests, a_batch_that_moves_answers_each_query_once);
}
