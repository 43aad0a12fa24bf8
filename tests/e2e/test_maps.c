/* A map's life over HTTP: PUT, list, describe, clone, expire and delete. */
#include <poll.h>
#include <stdio.h>

#include "e2e/expect.h"

START_TEST(put_describe_and_delete) {
    EXPECT_CALL(
        &http, "PUT", "/v1/maps/m", "{'tile_size':[64,32],'rows':['..#.','.~..']}", 201,
        "{'name':'m','width':4,'height':2,'tile_size':[64,32],'origin':[0,0],'outside':'blocked',"
        "'layers':['ground','sight'],'blocked':{'ground':2,'sight':1},'version':1,'durable':"
        "false}");
    const char *checksum = text_of("%s", client_string(&http, "checksum"));
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?tile_size=64,32", "..#.\n.~..\n", 200,
                text_of("{'version':2,'checksum':'%s'}", checksum));
    EXPECT_CALL(&http, "PUT", "/v1/maps/m?outside=open",
                "type octile\nheight 1\nwidth 2\nmap\n.@\n", 200,
                "{'outside':'open','format':'movingai'}");
    EXPECT_GET(&http, "/v1/maps/m", 200, "{'width':2,'version':3}");
    ck_assert_int_eq(client_call(&http, "DELETE", "/v1/maps/m", NULL), 204);
    EXPECT_GET(&http, "/v1/maps/m", 404, "{'code':'no_such_map'}");
    EXPECT_CALL(&http, "DELETE", "/v1/maps/m", NULL, 404, "{'code':'no_such_map'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/m", ".", 201, "{'version':4}");
    EXPECT_GET(&http, "/v1/maps/demo", 200, "{'width':16,'height':20,'tile_size':[64,32]}");
}
END_TEST

START_TEST(a_broken_map_leaves_the_old_one) {
    EXPECT_CALL(&http, "PUT", "/v1/maps/demo", "...\n.?.\n...\n", 422, "{'line':2,'column':2}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/demo", "type octile\nheight 99999\nwidth 99999\nmap\n.\n",
                422, "{'code':'map_too_large'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/demo?tile_size=0,1", ".", 400, "{'field':'tile_size'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/demo?durable=true", ".", 409, "{'code':'no_storage'}");
    EXPECT_GET(&http, "/v1/maps/demo", 200, "{'width':16,'version':1}");
}
END_TEST

START_TEST(the_list_is_paged) {
    client_must(&http, "PUT", "/v1/maps/a", ".");
    EXPECT_GET(&http, "/v1/maps?limit=2", 200,
               "{'maps':[{'name':'a','width':1},{'name':'demo'}],'next':'demo'}");
    EXPECT_GET(&http, "/v1/maps?limit=1&after=demo", 200,
               "{'maps':[{'name':'riverlands'}],'next':null}");
    EXPECT_GET(&http, "/v1/maps?limit=0", 400, "{'field':'limit'}");
}
END_TEST

static int conditionally(const char *method, const char *target, const char *header,
                         const char *tag, const char *body) {
    return client_send(&http, method, target, text_of("%s: %s\r\n", header, tag), body,
                       body ? strlen(body) : 0);
}

START_TEST(tags_guard_writes_and_reads) {
    const char *query = "/v1/maps/m/sweep?from=0,0&to=1,1", *edits = "{\"edits\":[]}";
    ck_assert_int_eq(conditionally("PUT", "/v1/maps/m", "If-Match", "*", ".."), 412);
    ck_assert_int_eq(conditionally("PUT", "/v1/maps/m", "If-None-Match", "*", ".."), 201);
    char first[64];
    snprintf(first, sizeof first, "%s", client_header(&http, "ETag"));
    ck_assert_int_eq(conditionally("PUT", "/v1/maps/m", "If-None-Match", "*", "##"), 412);
    ck_assert_int_eq(conditionally("GET", query, "If-Match", text_of("\"x\", %s", first), NULL),
                     200);
    ck_assert_int_eq(
        conditionally("GET", "/v1/maps/m/export", "If-None-Match", text_of("W/%s", first), NULL),
        304);
    ck_assert_str_eq(client_header(&http, "ETag"), first);
    ck_assert_int_eq(conditionally("PATCH", "/v1/maps/m", "If-Match", first, edits), 200);

    ck_assert_int_eq(conditionally("PATCH", "/v1/maps/m", "If-Match", first, edits), 412);
    ck_assert_str_eq(client_header(&http, "Gridsweep-Version"), "2");
    ck_assert_int_eq(conditionally("GET", query, "If-Match", first, NULL), 412);
    ck_assert_int_eq(conditionally("POST", "/v1/maps/m/batch", "If-Match", first, "{}"), 412);
    ck_assert_int_eq(conditionally("DELETE", "/v1/maps/m", "If-Match", first, NULL), 412);
    ck_assert_int_eq(conditionally("GET", "/v1/maps/m/export", "If-None-Match", first, NULL), 200);
    client_must(&http, "DELETE", "/v1/maps/m", NULL);
    client_must(&http, "PUT", "/v1/maps/m", "..");
    ck_assert_str_ne(client_header(&http, "ETag"), first);
}
END_TEST

START_TEST(min_version_waits_for_the_edit) {
    client reader = client_to(served.address);
    const char *request = "GET /v1/maps/demo?min_version=2 HTTP/1.1\r\nHost: localhost\r\n\r\n";
    client_write(&reader, request, strlen(request));
    client_must(&http, "PATCH", "/v1/maps/demo", "{\"edits\":[]}");
    client_read(&reader, true);
    EXPECT(&reader, 200, "{'version':2}");
    EXPECT_GET(&reader, "/v1/maps/demo/los?from=1,1&to=2,2&min_version=3", 503,
               "{'code':'version_not_reached'}");
    ck_assert_str_eq(client_header(&reader, "Retry-After"), "1");
    client_close(&reader);
}
END_TEST

START_TEST(a_clone_goes_its_own_way) {
    client_must(&http, "PUT", "/v1/maps/t", "...");
    const char *same = text_of("{'checksum':'%s'}", client_string(&http, "checksum"));
    EXPECT_CALL(&http, "PUT", "/v1/maps/c?clone_of=t", NULL, 201, same);
    client_must(&http, "PATCH", "/v1/maps/c",
                quoted("{'edits':[{'op':'place','id':'a','rect':[1,0,1,1]}]}"));
    EXPECT_GET(&http, "/v1/maps/t", 200, same);
    client_must(&http, "DELETE", "/v1/maps/t", NULL);
    EXPECT_GET(&http, "/v1/maps/c/sweep?from_tile=0,0&to_tile=2,0", 200,
               "{'hit':{'obstacle':'a'}}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/d?clone_of=t", NULL, 404, "{'code':'no_such_map'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/d?clone_of=c", "...", 400, "{'field':'clone_of'}");
    EXPECT_CALL(&http, "PUT", "/v1/maps/d?clone_of=c&origin=1,1", NULL, 400, "{'field':'origin'}");
}
END_TEST

START_TEST(an_idle_map_expires) {
    EXPECT_CALL(&http, "PUT", "/v1/maps/brief?clone_of=demo&ttl=0.05", NULL, 201, "{'ttl':0.05}");
    client_must(&http, "PUT", "/v1/maps/lasting?clone_of=demo&ttl=3600", NULL);
    /* A list does not count as use. */
    for (int tries = 0; client_get(&http, "/v1/maps") == 200 && strstr(http.body, "brief");
         tries++) {
        ck_assert_int_lt(tries, 3000);
        poll(NULL, 0, 20);
    }
    ck_assert_int_eq(client_get(&http, "/v1/maps/brief"), 404);
    ck_assert_int_eq(client_get(&http, "/v1/maps/lasting"), 200);
}
END_TEST

START_TEST(a_full_daemon_refuses_and_goes_on) {
    process small = daemon_start(ARGUMENTS("--max-memory", "4M", "--maps", "config/maps"));
    client c = client_to(small.address);
    const char *edit = "{\"edits\":[{\"op\":\"place\",\"id\":\"a\",\"rect\":[60,60,8,8]}]}";
    int count = 0;
    while (client_call(&c, "PUT", text_of("/v1/maps/m%d?clone_of=riverlands", count), NULL) ==
               201 &&
           client_call(&c, "PATCH", text_of("/v1/maps/m%d", count), edit) == 200)
        ck_assert_int_lt(++count, 100);
    EXPECT(&c, 507, "{'code':'out_of_memory'}");
    ck_assert_int_gt(count, 20);

    static char large[5 << 20];
    memset(large, ' ', sizeof large);
    client_send(&c, "POST", "/v1/maps/demo/rays", NULL, large, sizeof large);
    EXPECT(&c, 507, "{'code':'out_of_memory'}");
    EXPECT_GET(&c, "/v1/maps/m0/sweep?from=59,63&to=64,63", 200, "{'clear':false}");
    client_must(&c, "DELETE", "/v1/maps/m0", NULL);
    client_must(&c, "DELETE", "/v1/maps/m1", NULL);
    EXPECT_CALL(&c, "PATCH", "/v1/maps/riverlands", edit, 200, "{'version':2}");
    client_close(&c);
    daemon_stop(&small);
}
END_TEST

/* Fills a small daemon with edited clones, and returns how many fit. */
static int clones_that_fit(bool after_paths) {
    process small = daemon_start(ARGUMENTS("--max-memory", "4M", "--maps", "config/maps"));
    client c = client_to(small.address);
    for (int size = 1; after_paths && size <= 16; size++)
        client_must(&c, "GET",
                    text_of("/v1/maps/riverlands/reachable?from=16,16&to=112,112&box=%d,%d",
                            1 + size % 4, 1 + size / 4),
                    NULL);
    int count = 0;
    while (client_call(&c, "PUT", text_of("/v1/maps/m%d?clone_of=demo", count), NULL) == 201 &&
           client_call(&c, "PATCH", text_of("/v1/maps/m%d", count),
                       quoted("{'edits':[{'op':'place','id':'a','rect':[0,0,1,1]}]}")) == 200)
        count++;
    client_close(&c);
    daemon_stop(&small);
    return count;
}

START_TEST(cached_regions_give_way_to_maps) {
    ck_assert_int_ge(clones_that_fit(true), clones_that_fit(false) - 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, cached_regions_give_way_to_maps);
    use_daemon(tests);
    tcase_add_test(tests, put_describe_and_delete);
    tcase_add_test(tests, a_broken_map_leaves_the_old_one);
    tcase_add_test(tests, the_list_is_paged);
    tcase_add_test(tests, tags_guard_writes_and_reads);
    tcase_add_test(tests, min_version_waits_for_the_edit);
    tcase_add_test(tests, a_clone_goes_its_own_way);
    tcase_add_test(tests, an_idle_map_expires);
    tcase_add_test(tests, a_full_daemon_refuses_and_goes_on);
}
