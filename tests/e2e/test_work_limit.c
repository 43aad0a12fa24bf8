/* The limit on work refuses the same requests, wherever they run and whatever is cached. */
#include "e2e/expect.h"
#include "e2e/slow_batch.h"

#define PATH "{'op':'path','from':[1,1],'to':[100,100],'nearest':true}"

static void start(void) {
    served = daemon_start(ARGUMENTS("--max-work", "20"));
    http = client_to(served.address);
    slow_batch_put_map(&http);
}

static void stop(void) {
    client_close(&http);
    daemon_stop(&served);
}

static void post_list(const char *route, const char *head, const char *item, int count) {
    buffer body = {0};
    buffer_append_text(&body, quoted(head));
    for (int i = 0; i < count; i++)
        buffer_printf(&body, "%s%s", i ? "," : "", quoted(item));
    buffer_append_text(&body, "]}");
    client_call(&http, "POST", text_of(SLOW_MAP "/%s", route), buffer_text(&body));
    buffer_free(&body);
}

static int answered_of(int count) {
    int answered = 0;
    while (client_json(&http, text_of("results.%d.version", answered)))
        answered++;
    ck_assert_str_eq(client_string(&http, text_of("results.%d.error.code", answered)),
                     "too_much_work");
    ck_assert_str_eq(client_string(&http, text_of("results.%d.error.code", count - 1)),
                     "too_much_work");
    return answered;
}

/* The first batch builds the regions. Only the last is small enough to start on the connection. */
START_TEST(a_batch_runs_out_at_the_same_query) {
    static const int counts[] = {1000, 1000, 250};
    int answered[3];
    for (int i = 0; i < 3; i++) {
        post_list("batch", "{'queries':[", PATH, counts[i]);
        answered[i] = answered_of(counts[i]);
    }
    ck_assert_int_gt(answered[0], 0);
    ck_assert_int_eq(answered[1], answered[0]);
    ck_assert_int_eq(answered[2], answered[0]);
}
END_TEST

START_TEST(edits_past_the_limit_change_nothing) {
    const char *head = _i ? "{'dry_run':true,'edits':[" : "{'edits':[";
    post_list("batch", head, "{'op':'fill','rect':[0,0,512,512],'height':1}", 10000);
    EXPECT(&http, 413, "{'code':'too_much_work'}");
    EXPECT_GET(&http, SLOW_MAP, 200, "{'version':1,'has_heights':false}");
}
END_TEST

START_TEST(one_query_can_be_too_much) {
    client_must(&http, "PATCH", SLOW_MAP,
                quoted("{'edits':[{'op':'fill','rect':[0,0,512,512],'blocks':[]}]}"));
    post_list("fov", "{'range':500,'viewers':[", "{'at':[256,256]}", 1);
    EXPECT(&http, 200, "{'width':512}");
    post_list("rays", "{'hits':true,'rays':[", "[1,1,600,600]", 100000);
    EXPECT(&http, 413, "{'code':'too_much_work'}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_batch_runs_out_at_the_same_query);
    tcase_add_loop_test(tests, edits_past_the_limit_change_nothing, 0, 2);
    tcase_add_test(tests, one_query_can_be_too_much);
}
