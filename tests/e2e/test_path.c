/* path and reachable over HTTP. */
#include <poll.h>
#include <signal.h>

#include "e2e/expect.h"
#include "support/grid.h"

#define PILLAR ".....\n..#..\n..#..\n.....\n.....\n"
#define MAP "/v1/maps/m"

static bool is_path_case(const char *op, const cJSON *query) {
    (void)query;
    return strcmp(op, "path") == 0 || strcmp(op, "reachable") == 0;
}

START_TEST(path_cases) {
    ck_assert_int_eq(run_cases(&http, is_path_case), 17);
}
END_TEST

START_TEST(a_path_is_in_world_units) {
    client_must(&http, "PUT", MAP "?tile_size=64,32&origin=-64,100", PILLAR);
    client_get(&http, MAP "/path?from=0,172&to=192,172&box=32,16");
    ck_assert_str_eq(http.body,
                     quoted("{'version':1,'status':'found','points':[[0,172],[48,204],[144,204],"
                            "[192,172]],'length':211.377640815,'expanded':3,'pushed_out':false,"
                            "'cost':211.377640815,'goal':0}\n"));
}
END_TEST

START_TEST(each_field_reaches_the_search) {
    client_must(&http, "PUT", MAP, PILLAR);
    EXPECT_GET(&http, MAP "/path?from=1,1&to=4,1&radius=1", 200, "{'length':8.18261}");
    EXPECT_GET(&http, MAP "/path?from_tile=0,2&to_tile=2,2", 200,
               "{'status':'unreachable','points':[],'length':0,'expanded':0}");
    EXPECT_GET(&http, MAP "/path?from_tile=0,2&to_tile=2,2&goal_range=1.25", 200,
               "{'status':'direct','points':[[0.5,2.5],[1.25,2.5]]}");
    EXPECT_GET(&http, MAP "/path?from_tile=0,2&to_tile=4,2&max_nodes=1", 200,
               "{'status':'budget','expanded':1}");
    EXPECT_GET(&http, MAP "/path?from=2.25,2.5&to=4,3", 200,
               "{'status':'found','pushed_out':true,'points':[[2,2.5],[2,3],[4,3]]}");
    EXPECT_GET(&http, MAP "/reachable?from=2.25,2.5&to=4,3", 200, "{'reachable':true}");
    client_must(&http, "PUT", MAP, "..~.\n..~.\n.~..\n");
    EXPECT_GET(&http, MAP "/reachable?from_tile=0,0&to_tile=3,0", 200, "{'reachable':false}");
    EXPECT_GET(&http, MAP "/reachable?from_tile=0,0&to_tile=3,0&corners=squeeze", 200,
               "{'reachable':true}");
    EXPECT_GET(&http, MAP "/path?from_tile=0,0&to_tile=3,0&layer=sight&mode=grid", 200,
               "{'status':'found','length':3}");
}
END_TEST

static const char *const bad_fields[][2] = {{"mode=fast", "mode"},
                                            {"goal_range=-1", "goal_range"},
                                            {"max_nodes=0", "max_nodes"},
                                            {"max_nodes=1.5", "max_nodes"},
                                            {"box=0,1", "box"},
                                            {"radius=1e9", "radius"},
                                            {"ignore_end=true", "ignore_end"}};

START_TEST(errors_name_the_field) {
    client_must(&http, "PUT", MAP, PILLAR);
    for (size_t i = 0; i < sizeof bad_fields / sizeof *bad_fields; i++) {
        ck_assert_int_eq(
            client_get(&http, text_of(MAP "/path?from=0,0&to=1,1&%s", bad_fields[i][0])), 400);
        ck_assert_str_eq(client_string(&http, "field"), bad_fields[i][1]);
    }
}
END_TEST

/* Asks twice, as the first question may find the regions out of date and the second will not. */
static void expect_way(client *c, const char *map, const char *fields, bool exists) {
    for (int i = 0; i < 2; i++) {
        EXPECT_GET(c, text_of("/v1/maps/%s/path?from=1,1&to=4,1%s", map, fields), 200,
                   exists ? "{'status':'found'}" : "{'status':'unreachable'}");
        EXPECT_GET(c, text_of("/v1/maps/%s/reachable?from=1,1&to=4,1%s", map, fields), 200,
                   exists ? "{'reachable':true}" : "{'reachable':false}");
    }
}

#define PLACE(id, rect) "{'edits':[{'op':'place','id':'" id "','rect':" rect "}]}"

START_TEST(regions_follow_edits_clones_and_replacement) {
    client_must(&http, "PUT", MAP, "..#..\n..#..\n..#..\n.....\n.....\n");
    client_must(&http, "PUT", "/v1/maps/a?clone_of=m", NULL);
    client_must(&http, "PUT", "/v1/maps/b?clone_of=m", NULL);
    client_must(&http, "PATCH", "/v1/maps/a", quoted(PLACE("gate", "[2,3,1,2]")));
    expect_way(&http, "a", "", false);
    expect_way(&http, "a", "&ignore=gate", true);
    expect_way(&http, "b", "", true);
    expect_way(&http, "m", "", true);
    expect_way(&http, "b", "&box=2,2", true);
    client_must(&http, "PATCH", "/v1/maps/b", quoted(PLACE("post", "[2,4,1,1]")));
    expect_way(&http, "b", "&box=2,2", false);
    expect_way(&http, "b", "&box=2,1", true);
    expect_way(&http, "m", "&box=2,2", true);
    client_must(&http, "PUT", MAP, "..#..\n..#..\n");
    expect_way(&http, "m", "", false);
    client_must(&http, "DELETE", MAP, NULL);
    EXPECT_CALL(
        &http, "POST", "/v1/maps/a/batch",
        "{'edits':[{'op':'remove','id':'gate'}],'queries':["
        "{'op':'reachable','from':[1,1],'to':[4,1]},{'op':'path','from':[1,1],'to':[4,1]}]}",
        200, "{'version':3,'results':[{'reachable':true},{'status':'found'}]}");
}
END_TEST

static void put_grid(client *c, grid g) {
    buffer text = {.limit = SIZE_MAX};
    for (int32_t y = 0; y < g.def.height; y++) {
        for (int32_t x = 0; x < g.def.width; x++)
            buffer_append(&text, grid_blocks(&g, 0, x, y) ? "#" : ".", 1);
        buffer_append(&text, "\n", 1);
    }
    ck_assert_int_eq(client_send(c, "PUT", MAP, NULL, text.data, text.length), 201);
    buffer_free(&text);
    grid_free(&g);
}

START_TEST(more_sizes_of_body_than_are_cached) {
    grid g = grid_new(70, 70);
    grid_fill(&g, (gs_rect){35, 0, 1, 50}, 3);
    put_grid(&http, g);
    for (int i = 0; i < 50; i++)
        EXPECT_GET(&http,
                   text_of(MAP "/reachable?from=15,15&to=55,15&box=%d,%d", i % 25 + 1, i % 25 + 1),
                   200, i % 25 < 20 ? "{'reachable':true}" : "{'reachable':false}");
}
END_TEST

/* Noise, with a wall that makes the search from ACROSS_THE_WALL's start try half of the map. */
static grid hard_grid(int32_t side) {
    grid g = grid_random(&(rng){1}, side, side, 0.2, 0);
    grid_fill(&g, (gs_rect){0, 0, 30, 10}, 0);
    grid_fill(&g, (gs_rect){15, 0, 1, side - 20}, 3);
    return g;
}

#define ACROSS_THE_WALL MAP "/path?from=20,1&to=10,1"

static bool has_reply(const client *c) {
    return poll(&(struct pollfd){c->socket, POLLIN, 0}, 1, 0) > 0;
}

START_TEST(a_full_queue_refuses_searches_and_nothing_else) {
    enum {
        CLIENTS = 400
    };
    static client clients[CLIENTS];
    static const char search[] = "GET " ACROSS_THE_WALL " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    process daemon = daemon_start(ARGUMENTS("--threads", "1"));
    client other = client_to(daemon.address);
    put_grid(&other, hard_grid(300));
    EXPECT_GET(&other, ACROSS_THE_WALL, 200, "{'status':'found'}");
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = client_to(daemon.address);
        ck_assert_int_eq(client_get(&clients[i], "/healthz"), 200);
    }
    /* So that all of them arrive at once. */
    kill(daemon.pid, SIGSTOP);
    for (int i = 0; i < CLIENTS; i++)
        ck_assert(client_write(&clients[i], search, sizeof search - 1));
    kill(daemon.pid, SIGCONT);

    EXPECT_GET(&other, MAP "/sweep?from=1,1&to=9,9", 200, "{'clear':true}");
    EXPECT_GET(&other, MAP "/path?from=1,1&to=9,9", 200, "{'status':'direct'}");
    EXPECT_GET(&other, MAP "/path?from=1,1&to=15.5,1", 200, "{'status':'unreachable'}");
    EXPECT_GET(&other, MAP "/reachable?from=20,1&to=10,1", 200, "{'reachable':true}");
    int waiting = 0, refused = 0;
    for (int i = 0; i < CLIENTS; i++)
        waiting += !has_reply(&clients[i]);
    for (client *c = clients; c < clients + CLIENTS; c++) {
        bool is_refused = client_read(c, true) == 503;
        refused += is_refused;
        EXPECT(c, is_refused ? 503 : 200,
               is_refused ? "{'code':'overloaded'}" : "{'status':'found'}");
        ck_assert(!is_refused || *client_header(c, "Retry-After"));
        client_close(c);
    }
    ck_assert_int_gt(waiting, 0);
    ck_assert_int_gt(refused, 0);
    client_close(&other);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_large_search_borrows_from_the_memory_budget) {
    static const char *const limits[] = {"8M", "64M"};
    process daemon = daemon_start(ARGUMENTS("--max-memory", limits[_i]));
    client c = client_to(daemon.address);
    put_grid(&c, hard_grid(800));
    for (int i = 0; i < 3; i++) {
        EXPECT_GET(&c, ACROSS_THE_WALL, _i ? 200 : 507, _i ? "{'status':'found'}" : "{}");
        EXPECT_GET(&c, ACROSS_THE_WALL "&max_nodes=100", 200, "{'status':'budget'}");
    }
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(paths_are_found_when_maps_have_taken_all_their_memory) {
    process daemon = daemon_start(ARGUMENTS("--max-memory", "8M"));
    client c = client_to(daemon.address);
    grid g = grid_new(256, 256);
    grid_fill(&g, (gs_rect){2, 0, 1, 200}, 3);
    put_grid(&c, g);
    client_must(&c, "PATCH", MAP, quoted(PLACE("gate", "[2,200,1,56]")));
    for (int i = 0; c.status != 507; i++)
        client_call(&c, "PUT", text_of("/v1/maps/filler%d", i), "#.");
    expect_way(&c, "m", "", false);
    expect_way(&c, "m", "&ignore=gate", true);
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(answers_are_counted_by_stage) {
    client_must(&http, "PUT", MAP, PILLAR);
    client_must(&http, "POST", MAP "/batch",
                quoted("{'queries':[{'op':'path','from_tile':[0,0],'to_tile':[4,0]},"
                       "{'op':'path','from_tile':[0,0],'to_tile':[2,1]},"
                       "{'op':'path','from_tile':[0,0],'to_tile':[2,2]},"
                       "{'op':'path','from_tile':[0,1],'to_tile':[4,1]},"
                       "{'op':'path','from_tile':[0,1],'to_tile':[2,1],'nearest':true},"
                       "{'op':'path','from_tile':[0,1],'to_tile':[4,1],'max_nodes':1}]}"));
    client_get(&http, "/metrics");
    ck_assert(strstr(http.body, "gridsweep_paths_total{settled_by=\"sweep\"} 1\n"));
    ck_assert(strstr(http.body, "gridsweep_paths_total{settled_by=\"regions\"} 2\n"));
    ck_assert(strstr(http.body, "gridsweep_paths_total{settled_by=\"search\"} 3\n"));
}
END_TEST

void add_tests(TCase *tests) {
    use_daemon(tests);
    tcase_add_test(tests, path_cases);
    tcase_add_test(tests, a_path_is_in_world_units);
    tcase_add_test(tests, each_field_reaches_the_search);
    tcase_add_test(tests, errors_name_the_field);
    tcase_add_test(tests, regions_follow_edits_clones_and_replacement);
    tcase_add_test(tests, more_sizes_of_body_than_are_cached);
    tcase_add_test(tests, a_full_queue_refuses_searches_and_nothing_else);
    tcase_add_loop_test(tests, a_large_search_borrows_from_the_memory_budget, 0, 2);
    tcase_add_test(tests, paths_are_found_when_maps_have_taken_all_their_memory);
    tcase_add_test(tests, answers_are_counted_by_stage);
}
