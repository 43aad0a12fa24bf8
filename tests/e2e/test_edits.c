/* PATCH and batch. */
#include "e2e/expect.h"

#define MAP "/v1/maps/m"
#define ACROSS MAP "/sweep?from_tile=0,1&to_tile=7,1"

static void put_open_map(void) {
    client_must(&http, "PUT", MAP, "........\n....~...\n........\n");
}

START_TEST(obstacles_overlap_and_restore) {
    put_open_map();
    const char *original = text_of("{'checksum':'%s'}", client_string(&http, "checksum"));
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'place','id':'tower','rect':[0,0,2,2]},{'op':'place','id':'barn','"
                "rect':[3,1,3,1]},"
                "{'op':'place','id':'fog','rect':[5,1,3,2],'blocks':['sight']}]}",
                200, "{'version':2,'blocked':{'ground':7,'sight':12},'obstacle_count':3}");
    EXPECT_GET(&http, ACROSS, 200, "{'hit':{'side':'inside','obstacle':'tower'}}");
    EXPECT_GET(&http, ACROSS "&ignore=tower", 200, "{'hit':{'tile':[3,1],'obstacle':'barn'}}");
    EXPECT_GET(&http, ACROSS "&ignore=tower,barn,absent", 200, "{'hit':{'tile':[4,1]}}");
    ck_assert_ptr_null(client_json(&http, "hit.obstacle"));
    EXPECT_GET(&http, ACROSS "&ignore=tower,barn&layer=sight", 200,
               "{'hit':{'tile':[5,1],'obstacle':'fog'}}");
    EXPECT_GET(&http, MAP "/obstacles?limit=2", 200,
               "{'obstacles':[{'id':'barn','rect':[3,1,3,1],'blocks':['ground','sight']},{'id':'"
               "fog'}],'next':'fog'}");
    EXPECT_GET(&http, MAP "/obstacles?after=fog", 200,
               "{'obstacles':[{'id':'tower'}],'next':null}");
    EXPECT_CALL(
        &http, "PATCH", MAP,
        "{'edits':[{'op':'remove','id':'barn'},{'op':'place','id':'tower','rect':[7,0,1,1]}]}", 200,
        "{'blocked':{'ground':2,'sight':7}}");
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'remove','id':'tower'},{'op':'remove','id':'fog'},{'op':'remove','"
                "id':'fog'}]}",
                200, original);
}
END_TEST

START_TEST(a_fill_changes_only_what_it_names) {
    put_open_map();
    EXPECT_CALL(&http, "PATCH", MAP, "{'edits':[{'op':'fill','rect':[3,1,2,1],'height':2.5}]}", 200,
                "{'blocked':{'ground':1,'sight':0},'has_heights':true}");
    EXPECT_CALL(&http, "PATCH", MAP,
                "{'edits':[{'op':'fill','tiles':[[4,1],[7,2]],'blocks':['sight']}]}", 200,
                "{'blocked':{'ground':0,'sight':2}}");
    EXPECT_GET(&http, MAP "/export?rect=3,1,3,1", 200, "{'heights':[[2.5,2.5,0]]}");
}
END_TEST

START_TEST(a_bad_edit_is_named_and_changes_nothing) {
    static const char *const mistakes[][2] = {
        {"{'op':'fill','rect':[7,0,2,1],'blocks':[]}", "edits[1].rect"},
        {"{'op':'fill','rect':[0,0,0,1],'blocks':[]}", "edits[1].rect"},
        {"{'op':'fill','rect':[0,0,1.5,1],'blocks':[]}", "edits[1].rect"},
        {"{'op':'fill','blocks':[]}", "edits[1].rect"},
        {"{'op':'fill','tiles':[[0,0],[8,0]],'blocks':[]}", "edits[1].tiles[1]"},
        {"{'op':'fill','rect':[0,0,1,1],'blocks':['air']}", "edits[1].blocks"},
        {"{'op':'fill','rect':[0,0,1,1],'height':1e9}", "edits[1].height"},
        {"{'op':'place','rect':[0,0,1,1]}", "edits[1].id"},
        {"{'op':'place','id':'<b>','rect':[0,0,1,1]}", "edits[1].id"},
        {"{'op':'remove','id':'a','rect':[0,0,1,1]}", "edits[1].rect"},
        {"{'op':'remove','op':'remove','id':'a'}", "edits[1].op"},
        {"{'op':'paint'}", "edits[1].op"},
        {"['op']", "edits[1].op"}};
    put_open_map();
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const char *body =
            text_of("{'edits':[{'op':'place','id':'a','rect':[0,0,1,1]},%s]}", mistakes[i][0]);
        const char *expected = text_of("{'field':'%s'}", mistakes[i][1]);
        EXPECT_CALL(&http, "PATCH", MAP, body, 400, expected);
        EXPECT_CALL(&http, "POST", MAP "/batch", body, 400, expected);
    }
    EXPECT_CALL(&http, "PATCH", MAP, "{}", 400, "{'code':'missing_field','field':'edits'}");
    EXPECT_GET(&http, MAP, 200, "{'version':1,'obstacle_count':0}");
}
END_TEST

START_TEST(a_batch_edits_then_answers_each_query) {
    put_open_map();
    EXPECT_CALL(&http, "POST", MAP "/batch",
                "{'queries':[{'op':'los','from_tile':[0,1],'to_tile':[7,1]},{'op':'sweep','from':["
                "0,0]},{'op':'batch'},7,"
                "{'op':'rays','rays':[[0.5,0.5,7.5,0.5],[0.5,1.5,7.5,1.5]],'layer':'ground'}],"
                "'edits':[{'op':'place','id':'a','rect':[2,1,1,1]}]}",
                200,
                "{'version':2,'results':[{'version':2,'hit':{'obstacle':'a'}},{'error':{'status':"
                "400,'code':'missing_field','field':'to'}},"
                "{'error':{'field':'op'}},{'error':{'field':'op'}},{'clear':[true,false]}]}");
    EXPECT_CALL(&http, "POST", MAP "/batch", "{'edits':[],'queries':[]}", 200,
                "{'version':2,'results':[]}");
    EXPECT_CALL(&http, "POST", MAP "/batch", "{'querys':[]}", 400, "{'field':'querys'}");
}
END_TEST

static void post_repeated(client *c, const char *target, const char *before, const char *item,
                          int count) {
    buffer body = {0};
    buffer_append_text(&body, quoted(before));
    for (item = quoted(item); count-- > 0; buffer_append_text(&body, count ? "," : "]}"))
        buffer_append_text(&body, item);
    client_call(c, "POST", target, buffer_text(&body));
    buffer_free(&body);
}

#define ONE_EDIT "{'edits':[{'op':'place','id':'a','rect':[0,0,1,1]}],'queries':["

START_TEST(limits_are_checked_before_the_edits) {
    put_open_map();
    post_repeated(&http, MAP "/batch", ONE_EDIT, "{'op':'x'}", 100001);
    EXPECT(&http, 413, "{'field':'queries'}");
    post_repeated(&http, MAP "/batch", ONE_EDIT, "0", 1 << 22);
    EXPECT(&http, 413, "{'code':'body_too_large'}");
    post_repeated(&http, MAP "/batch", "{'edits':[",
                  "{'op':'fill','rect':[0,0,128,128],'height':1}", 1);
    EXPECT(&http, 400, "{'field':'edits[0].rect'}");
    EXPECT_GET(&http, MAP, 200, "{'version':1}");
}
END_TEST

START_TEST(once_the_edits_are_in_the_status_is_200) {
    process small = daemon_start(ARGUMENTS("--max-memory", "4M"));
    client c = client_to(small.address);
    client_must(&c, "PUT", MAP, text_of("{\"rows\":[\"%0999d\"]}", 0));
    client_must(&c, "PATCH", MAP,
                quoted("{'edits':[{'op':'fill','rect':[0,0,999,1],'blocks':['ground']}]}"));
    post_repeated(&c, MAP "/batch", ONE_EDIT,
                  "{'op':'sweep','from':[0,0.5],'to':[999,0.5],'all':true}", 100);
    EXPECT(&c, 200, "{'version':3}");
    ck_assert(client_number(&c, "results.0.hits.998.tile.0") == 998 &&
              client_number(&c, "results.99.error.status") == 507);
    client_close(&c);
    daemon_stop(&small);
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, obstacles_overlap_and_restore);
    tcase_add_test(tests, a_fill_changes_only_what_it_names);
    tcase_add_test(tests, a_bad_edit_is_named_and_changes_nothing);
    tcase_add_test(tests, a_batch_edits_then_answers_each_query);
    tcase_add_test(tests, limits_are_checked_before_the_edits);
    tcase_add_test(tests, once_the_edits_are_in_the_status_is_200);
}
