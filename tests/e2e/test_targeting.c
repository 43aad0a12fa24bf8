/* The query `targets`, over HTTP. */
#include "e2e/expect.h"
#include "support/random.h"

#define MAP "/v1/maps/m"

static bool is_targets(const char *op, const cJSON *query) {
    return strcmp(op, "targets") == 0 && query;
}

START_TEST(cases) {
    ck_assert_int_gt(run_cases(&http, is_targets), 0);
}
END_TEST

START_TEST(seen_by_follows_the_other_units_range) {
    client_must(&http, "PUT", MAP, ".........");
    EXPECT_GET(&http, MAP "/targets?at_tile=0,0,4,0,8,0&team=0,5,31&range=4,4,8&seen_by=true", 200,
               "{'target':[1,0,1],'seen_by':[2147483680,2147483649,32]}");
    EXPECT_GET(&http, MAP "/targets?at_tile=0,0,4,0&team=3&range=9", 200, "{'target':[-1,-1]}");
    ck_assert_ptr_null(client_json(&http, "seen_by"));
    EXPECT_CALL(&http, "POST", MAP "/targets", "{'at':[],'team':[],'range':1,'seen_by':true}", 200,
                "{'target':[],'seen_by':[]}");
}
END_TEST

START_TEST(buildings_gates_and_high_ground) {
    client_must(&http, "PUT", MAP,
                quoted("{'rows':['.........'],'heights':[[0,0,0,0,2,0,0,0,0]]}"));
    client_must(&http, "PATCH", MAP,
                quoted("{'edits':[{'op':'place','id':'a','rect':[0,0,3,1],'open_to':[0,1]},"
                       "{'op':'place','id':'b','rect':[6,0,3,1],'blocks':['sight']}]}"));
    static const struct {
        const char *fields, *expected;
    } asks[] = {
        {"'obstacle':['a','b']", "[1,0]"},
        {"'obstacle':['a',null]", "[-1,-1]"},
        {"'obstacle':[null,'b']", "[-1,-1]"},
        {"'obstacle':['a','razed'],'layer':'ground'", "[1,0]"},
        {"'obstacle':['a','b'],'height':1", "[-1,-1]"},
        {"'obstacle':['a','b'],'height':[4,1]", "[1,0]"},
    };
    for (size_t i = 0; i < sizeof asks / sizeof *asks; i++)
        EXPECT_CALL(&http, "POST", MAP "/targets",
                    text_of("{'at_tile':[[1,0],[7,0]],'team':[0,1],'range':6,%s}", asks[i].fields),
                    200, text_of("{'target':%s}", asks[i].expected));
}
END_TEST

/* As a game would find them without this query: by a ray for every pair. */
START_TEST(agrees_with_rays_on_the_demo_map) {
    enum {
        COUNT = 60,
        RANGE = 300
    };
    int at[COUNT][2];
    rng r = {3};
    buffer rays = {0}, units = {0};
    for (int i = 0; i < COUNT; i++) {
        at[i][0] = 16 * rng_between(&r, 20, 70);
        at[i][1] = 16 * rng_between(&r, 5, 40);
        buffer_printf(&units, "%s%d,%d", i ? "," : "&at=", at[i][0], at[i][1]);
    }
    for (int i = 0; i < COUNT; i++)
        buffer_printf(&units, "%s%d", i ? "," : "&team=", i % 2);
    for (int i = 0; i < COUNT * COUNT; i++)
        buffer_printf(&rays, "%s[%d,%d,%d,%d]", i ? "," : "{\"rays\":[", at[i / COUNT][0],
                      at[i / COUNT][1], at[i % COUNT][0], at[i % COUNT][1]);
    buffer_append_text(&rays, "]}");
    client_must(&http, "POST", "/v1/maps/demo/rays", buffer_text(&rays));
    const cJSON *clear = client_json(&http, "clear")->child;
    buffer expected = {0};
    int hidden = 0;
    for (int i = 0; i < COUNT; i++) {
        int target = -1, best = RANGE * RANGE + 1;
        for (int j = 0; j < COUNT; j++, clear = clear->next) {
            int x = at[i][0] - at[j][0], y = at[i][1] - at[j][1];
            if (i % 2 == j % 2 || x * x + y * y >= best)
                continue;
            hidden += !cJSON_IsTrue(clear);
            target = cJSON_IsTrue(clear) ? j : target;
            best = cJSON_IsTrue(clear) ? x * x + y * y : best;
        }
        buffer_printf(&expected, "%s%d", i ? "," : "{'target':[", target);
    }
    buffer_append_text(&expected, "]}");
    ck_assert_int_gt(hidden, 10);
    buffer target = {0};
    buffer_printf(&target, "/v1/maps/demo/targets?range=%d%s", RANGE, buffer_text(&units));
    EXPECT_GET(&http, buffer_text(&target), 200, buffer_text(&expected));
    buffer_free(&target);
    buffer_free(&expected);
    buffer_free(&units);
    buffer_free(&rays);
}
END_TEST

static const struct {
    const char *body, *code, *field;
} mistakes[] = {
    {"{'team':0,'range':1}", "missing_field", "at"},
    {"{'at':[1,1],'range':1}", "missing_field", "team"},
    {"{'at':[1,1],'team':0}", "missing_field", "range"},
    {"{'at':[[1,1],[2,2]],'team':[0],'range':1}", "invalid_field", "team"},
    {"{'at':[[1,1],[2,2]],'team':[0,32],'range':1}", "invalid_field", "team[1]"},
    {"{'at':[[1,1],[2,2]],'team':0,'range':[-1,1]}", "invalid_field", "range[0]"},
    {"{'at':[[1,1],null],'team':0,'range':1}", "invalid_field", "at[1]"},
    {"{'at':[1,1],'team':0,'range':1,'height':-1}", "invalid_field", "height"},
    {"{'at':[1,1],'team':0,'range':1,'obstacle':[3]}", "invalid_field", "obstacle[0]"},
};

START_TEST(mistakes_name_their_field) {
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        EXPECT_CALL(&http, "POST", "/v1/maps/demo/targets", mistakes[i].body, 400,
                    text_of("{'code':'%s','field':'%s'}", mistakes[i].code, mistakes[i].field));
    EXPECT_GET(&http, "/v1/maps/demo/targets?at=1,1&team=0&range=-1", 400, "{'field':'range'}");
    ck_assert_ptr_nonnull(strstr(http.body, "must be at least 0, not -1"));
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, cases);
    tcase_add_test(tests, seen_by_follows_the_other_units_range);
    tcase_add_test(tests, buildings_gates_and_high_ground);
    tcase_add_test(tests, agrees_with_rays_on_the_demo_map);
    tcase_add_test(tests, mistakes_name_their_field);
}
