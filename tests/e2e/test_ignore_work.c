/* What `ignore` costs where obstacles are crowded counts towards the limit of work. */
#include "e2e/expect.h"
#include "support/limits.h"

#define MAP "/v1/maps/m"

enum {
    SIDE = 512,
    PILE = 8000,
    REPEATS = 400
};

/* Posts a batch: `head`, `count` times `item`, and `tail`. A null item adds an obstacle to a pile.
 */
static void post_list(const char *head, const char *item, int count, const char *tail) {
    buffer body = {.limit = SIZE_MAX};
    buffer_append_text(&body, quoted(head));
    for (int i = 0; i < count; i++) {
        buffer_append_text(&body, i ? "," : "");
        buffer_append_text(
            &body, quoted(item ? item : text_of("{'op':'place','id':'o%d','rect':[0,0,1,1]}", i)));
    }
    buffer_append_text(&body, quoted(tail));
    ck_assert_int_eq(client_send(&http, "POST", MAP "/batch", NULL, body.data, body.length), 200);
    buffer_free(&body);
}

/* One obstacle covers the map. */
static void put_covered_map(void) {
    static char rows[SIDE][SIDE + 1];
    memset(rows, '.', sizeof rows);
    for (int y = 0; y < SIDE; y++)
        rows[y][SIDE] = '\n';
    ck_assert_int_eq(client_send(&http, "PUT", MAP, NULL, rows, sizeof rows), 201);
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'all','rect':[0,0,512,512]}]}"));
}

#define ACROSS "'ignore':['all'],'from':[130,130],'to':[380,380]"
/* The body has to be pushed out first. */
#define FROM_THE_EDGE "'ignore':['all'],'from':[0,0],'to':[1,1],'radius':1"

static const char *const wide_queries[] = {
    "{'op':'sweep'," ACROSS ",'box':[256,256]}",
    "{'op':'move'," ACROSS ",'radius':128}",
    "{'op':'path'," ACROSS ",'box':[256,256]}",
    "{'op':'move'," FROM_THE_EDGE "}",
    "{'op':'reachable'," FROM_THE_EDGE "}",
    "{'op':'overlap','ignore':['all'],'at':[-900,0],'radius':1}",
    "{'op':'near','ignore':['all'],'at':[256,256],'range':256}",
    "{'op':'fov','ignore':['all'],'viewers':[{'at':[256,256]},{'at':[256,256]}],'range':256}",
};

START_TEST(a_crowd_of_obstacles_makes_a_wide_query_too_much) {
    put_covered_map();
    post_list("{'queries':[", wide_queries[_i], 1, "]}");
    EXPECT(&http, 200, "{'results':[{'version':2}]}");
    post_list("{'edits':[", NULL, PILE, "]}");
    post_list("{'queries':[", wide_queries[_i], 1, "]}");
    EXPECT(&http, 200, "{'results':[{'error':{'code':'too_much_work'}}]}");
}
END_TEST

START_TEST(and_many_lines_too) {
    put_covered_map();
    post_list("{'edits':[", NULL, PILE, "]}");
    const char *head = "{'queries':[{'op':'rays','ignore':['all'],'rays':[";
    post_list(head, "[2,100,510,510]", 1, "]}]}");
    EXPECT(&http, 200, "{'results':[{'clear':[true]}]}");
    post_list(head, "[2,100,510,510]", REPEATS, "]}]}");
    EXPECT(&http, 200, "{'results':[{'error':{'code':'too_much_work'}}]}");
    for (int i = 0; i < 2; i++) {
        post_list("{'queries':[",
                  i ? "{'op':'los','ignore':['all'],'from':[2,60],'to':[510,510]}"
                    : "{'op':'sweep','ignore':['all'],'from':[2,60],'to':[510,510]}",
                  REPEATS, "]}");
        ck_assert(cJSON_IsTrue(client_json(&http, "results.0.clear")));
        ck_assert_str_eq(client_string(&http, text_of("results.%d.error.code", REPEATS - 1)),
                         "too_much_work");
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_loop_test(tests, a_crowd_of_obstacles_makes_a_wide_query_too_much, 0,
                        COUNT_OF(wide_queries));
    tcase_add_test(tests, and_many_lines_too);
}
