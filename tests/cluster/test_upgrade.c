/* A rolling upgrade and a rollback: the first release, in TEST_RELEASED_DAEMON, beside this daemon.
 */
#include <stdio.h>
#include <stdlib.h>

#include "cluster/nodes.h"

#define GATE "{'edits':[{'op':'place','id':'gate','rect':[1,0,1,1],'open_to':[2]}]}"
#define SWAMP(cost) "{'edits':[{'op':'fill','rect':[2,0,2,1],'cost':{'ground':" cost "}}]}"

static client *const old = &clients[0], *const new = &clients[1];

static void start_released(const char *flag, const char *place) {
    char *current = strdup(getenv("TEST_DAEMON"));
    setenv("TEST_DAEMON", getenv("TEST_RELEASED_DAEMON"), true);
    nodes[0] = daemon_start(ARGUMENTS(flag, place));
    *old = client_to(nodes[0].address);
    setenv("TEST_DAEMON", current, true);
    free(current);
}

/* The release makes the tables, and is running while they are migrated. */
static void set_up(void) {
    start_released("--database", backend_place());
    client_must(old, "PUT", MAP, "....");
    start_node(1, backend_place(), "256M");
}

static void tear_down(void) {
    stop_node(0);
    stop_node(1);
}

/* Within min_version's second, which the scan that each makes every half minute would not manage.
 */
static void expect_to_follow(client *follower, client *writer) {
    char etag[64];
    snprintf(etag, sizeof etag, "%s", client_header(writer, "ETag"));
    EXPECT_GET(follower, text_of(MAP "?min_version=%.0f", client_number(writer, "version")), 200,
               "{}");
    ck_assert_str_eq(client_header(follower, "ETag"), etag);
}

START_TEST(each_follows_the_other) {
    for (int round = 0; round < 8; round++) {
        client *writer = round & 1 ? old : new, *follower = round & 1 ? new : old;
        if (round % 4 < 2)
            client_must(writer, "PATCH", MAP, quoted(text_of(PLACE("x%d"), round)));
        else
            client_must(writer, "PUT", MAP, round < 4 ? "#..." : "..#.");
        expect_to_follow(follower, writer);
        client_must(writer, "PUT", text_of("/v1/maps/match%d?clone_of=m", round), NULL);
    }
    client_must(new, "PUT", "/v1/maps/other", "..");
    client_must(old, "DELETE", MAP, NULL);
    for (int i = 0; i < 2; i++)
        EVENTUALLY(client_get(&clients[i], "/v1/maps?after=match7") == 200 &&
                   strstr(clients[i].body, "other") && client_get(&clients[i], MAP) == 404);
}
END_TEST

START_TEST(the_release_starts_on_migrated_tables) {
    client_must(new, "PUT", MAP, "#...");
    client_must(new, "PATCH", MAP, quoted(PLACE("x")));
    stop_node(0);
    start_released("--database", backend_place());
    expect_to_follow(old, new);
    EXPECT_CALL(old, "PATCH", MAP, PLACE("y"), 200, "{'obstacle_count':2}");
}
END_TEST

static const char *const changes[][2] = {{GATE, "{'edits':[{'op':'remove','id':'gate'}]}"},
                                         {SWAMP("4"), SWAMP("1")}};

START_TEST(the_release_refuses_a_map_only_while_it_uses_something_new) {
    client_must(old, "PUT", "/v1/maps/other", "..");
    client_must(new, "PATCH", MAP, quoted(changes[_i][0]));
    EVENTUALLY(client_get(old, MAP) != 200);
    EXPECT(old, 500, "{'code':'damaged_map'}");
    ck_assert(strstr(process_log(&nodes[0]), "format 2, which this release does not read"));
    EXPECT_CALL(old, "PATCH", MAP, PLACE("x"), 500, "{'code':'damaged_map'}");
    EXPECT_GET(old, "/v1/maps/other", 200, "{}");

    EXPECT_CALL(new, "PATCH", MAP, changes[_i][1], 200, "{'obstacle_count':0}");
    expect_to_follow(old, new);
}
END_TEST

START_TEST(a_data_directory_rolls_back) {
    const char *folder = text_of("%s/data", scratch_folder());
    tear_down();
    nodes[1] = daemon_start(ARGUMENTS("--data-dir", folder));
    *new = client_to(nodes[1].address);
    client_must(new, "PUT", "/v1/maps/other", "....");
    client_must(new, "PATCH", "/v1/maps/other", quoted(changes[_i][0]));
    client_must(new, "PUT", MAP, "....");
    client_must(new, "PATCH", MAP, quoted(changes[_i][0]));
    client_must(new, "PATCH", MAP, quoted(changes[_i][1]));
    client_must(new, "PATCH", MAP, quoted(PLACE("x")));
    daemon_stop(&nodes[1]);

    start_released("--data-dir", text_of("%s/data", scratch_folder()));
    expect_to_follow(old, new);
    EXPECT_GET(old, "/v1/maps/other", 500, "{'code':'damaged_map'}");
}
END_TEST

void add_tests(TCase *tests) {
    const char *released = getenv("TEST_RELEASED_DAEMON");
    if (!released || !*released) {
        skip_tests("the released daemon is built from git's history, which is not here");
        return;
    }
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_follows_the_other);
    tcase_add_test(tests, the_release_starts_on_migrated_tables);
    tcase_add_loop_test(tests, the_release_refuses_a_map_only_while_it_uses_something_new, 0, 2);
    tcase_add_loop_test(tests, a_data_directory_rolls_back, 0, 2);
}
