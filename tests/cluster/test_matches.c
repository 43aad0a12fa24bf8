/* A match that has been made again on another node must never answer from its old copy. */
#include <signal.h>
#include <stdio.h>

#include "cluster/nodes.h"
#include "cluster/relay.h"

#define MATCH "/v1/maps/match"
#define GONE "{'code':'no_such_map'}"

static void set_up(void) {
    start_nodes();
    client_must(a, "PUT", MAP, "....");
    for (int i = 0; i < NODES; i++)
        client_must(&clients[i], "GET", MAP, NULL);
}

static void make_match(client *node, const char *match, const char *building) {
    client_must(node, "PUT", text_of("%s?clone_of=m", match), NULL);
    client_must(node, "PATCH", match, quoted(text_of(PLACE("%s"), building)));
}

static void expect_building(client *node, const char *match, const char *building) {
    EXPECT_GET(node, text_of("%s/obstacles", match), 200,
               text_of("{'obstacles':[{'id':'%s'}]}", building));
}

/* The request is in the node's socket before the node runs again. */
static int resume_and_ask(int node, const char *request) {
    ck_assert(client_write(&clients[node], request, strlen(request)));
    kill(nodes[node].pid, SIGCONT);
    return client_read(&clients[node], true);
}

static void put_behind_relay(int node) {
    stop_node(node);
    start_node(node, relay_start(backend_place()), "256M");
    client_must(&clients[node], "GET", MAP, NULL);
}

START_TEST(the_old_copy_is_gone_once_the_new_is_acknowledged) {
    for (int round = 0; round < 4; round++) {
        client *now = &clients[round % NODES], *before = &clients[(round + NODES - 1) % NODES];
        client_must(now, "PUT", MATCH "?clone_of=m", NULL);
        EXPECT_GET(before, MATCH, 404, GONE);
        EXPECT_CALL(before, "PATCH", MATCH, PLACE("x"), 404, GONE);
        EXPECT_CALL(before, "PUT", "/v1/maps/copy?clone_of=match", NULL, 404, GONE);
        EXPECT_GET(before, "/v1/maps", 200, "{'maps':[{'name':'m'}]}");
        EXPECT_CALL(now, "PATCH", MATCH, PLACE("x"), 200, "{'obstacle_count':1}");
    }
    ck_assert(metric(a, "superseded") == 1);
}
END_TEST

START_TEST(a_refused_put_takes_nothing_over) {
    make_match(a, MATCH, "old");
    ck_assert_int_eq(client_send(b, "PUT", MATCH "?clone_of=m", "If-Match: *\r\n", NULL, 0), 412);
    EXPECT_CALL(b, "PUT", MATCH "?clone_of=nothing", NULL, 404, GONE);
    drop_connections();
    poll(NULL, 0, 700);
    expect_building(a, MATCH, "old");
}
END_TEST

/* Whatever the new map is, whether it still exists, and whether the node can hear of it. */
START_TEST(a_paused_node_does_not_answer_from_its_old_copy) {
    bool stored = _i & 1, deleted = _i & 2, cut_off = _i & 4;
    make_match(a, MATCH, "old");
    make_match(a, "/v1/maps/bystander", "kept");
    kill(nodes[0].pid, SIGSTOP);
    if (cut_off)
        drop_connections();
    const char *clone = stored ? MATCH "?clone_of=m&durable=true" : MATCH "?clone_of=m";
    EVENTUALLY(client_call(b, "PUT", clone, NULL) == 201);
    if (deleted)
        client_must(b, "DELETE", MATCH, NULL);
    int status = resume_and_ask(0, "GET " MATCH " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    if (stored && !deleted)
        EXPECT(a, 200, "{'durable':true,'obstacle_count':0}");
    else
        ck_assert_int_eq(status, 404);
    expect_building(a, "/v1/maps/bystander", "kept");
}
END_TEST

static int count_in_log(const process *p, const char *text) {
    int count = 0;
    for (const char *at = process_log(p); (at = strstr(at, text)) != NULL; at++)
        count++;
    return count;
}

/* The match goes to a fallback node, home, and to the fallback node again. */
START_TEST(haproxy_never_leads_back_to_an_old_copy) {
    process proxy = start_proxy();
    client game = client_to(proxy.address);
    EVENTUALLY(client_get(&game, MAP) == 200);
    char match[40];
    for (int i = 0; i == 0 || client_get(a, match) != 200; i++) {
        snprintf(match, sizeof match, MATCH "%d", i);
        make_match(&game, match, "built-0");
    }
    for (int move = 1; move <= 3; move++) {
        bool leaves = move & 1;
        kill(nodes[0].pid, leaves ? SIGSTOP : SIGCONT);
        EVENTUALLY(count_in_log(&proxy, leaves ? "daemons/a is DOWN" : "daemons/a is UP") ==
                   (move + 1) / 2);
        EXPECT_GET(&game, match, 404, GONE);
        make_match(&game, match, text_of("built-%d", move));
        expect_building(&game, match, text_of("built-%d", move));
    }
    kill(nodes[0].pid, SIGCONT);
    client_close(&game);
    process_signal_and_wait(&proxy, SIGTERM);
}
END_TEST

/* The hang lasts until the test ends it, so whatever waited for the database would get a 503 or,
 * after eight seconds, show in the log. */
START_TEST(matches_go_on_while_the_database_hangs) {
    put_behind_relay(0);
    make_match(a, "/v1/maps/running", "old");
    relay_hangs = true;
    client writer = client_to(nodes[0].address);
    const char *delete = "DELETE " MAP " HTTP/1.1\r\nHost: localhost\r\nIf-Match: \"0\"\r\n\r\n";
    ck_assert(client_write(&writer, delete, strlen(delete)));
    poll(NULL, 0, 50);
    make_match(a, MATCH, "new");
    expect_building(a, "/v1/maps/running", "old");
    EXPECT_GET(a, "/v1/maps/unknown", 404, GONE);
    ck_assert_msg(!strstr(process_log(&nodes[0]), "does not answer"), "%s", process_log(&nodes[0]));
    relay_hangs = false;
    ck_assert_int_eq(client_read(&writer, true), 412);
    client_close(&writer);
    expect_building(a, MATCH, "new");
}
END_TEST

START_TEST(without_the_database_if_match_guards_and_then_the_latest_copy_wins) {
    put_behind_relay(0);
    make_match(a, "/v1/maps/left", "old");
    make_match(b, "/v1/maps/joined", "old");
    relay_hangs = true;
    make_match(a, "/v1/maps/joined", "new");
    make_match(a, "/v1/maps/passed", "old");
    make_match(b, "/v1/maps/passed", "new");
    make_match(b, "/v1/maps/left", "new");
    char guard[96];
    snprintf(guard, sizeof guard, "If-Match: %s\r\n", client_header(b, "ETag"));
    const char *tick = quoted("{'queries':[{'op':'los','from':[2,0],'to':[3,0]}]}");
    ck_assert_int_eq(client_send(a, "POST", "/v1/maps/left/batch", guard, tick, strlen(tick)), 412);
    ck_assert_int_eq(client_send(b, "POST", "/v1/maps/left/batch", guard, tick, strlen(tick)), 200);

    relay_hangs = false;
    EVENTUALLY(client_get(a, "/v1/maps/left") == 404 && client_get(a, "/v1/maps/passed") == 404 &&
               client_get(b, "/v1/maps/joined") == 404);
    expect_building(a, "/v1/maps/joined", "new");
    expect_building(b, "/v1/maps/left", "new");
    expect_building(b, "/v1/maps/passed", "new");
}
END_TEST

START_TEST(a_claim_that_was_held_up_loses_to_a_later_one) {
    put_behind_relay(0);
    make_match(a, "/v1/maps/first", "old");
    relay_hangs_at = "make_claims";
    make_match(a, MATCH, "old");
    ck_assert(relay_hangs);
    make_match(b, MATCH, "new");
    relay_hangs = false;
    EVENTUALLY(client_get(a, MATCH) == 404);
    expect_building(b, MATCH, "new");
}
END_TEST

START_TEST(claims_come_back_after_a_crash) {
    make_match(a, MATCH, "old");
    postgres("crash");
    expect_building(a, MATCH, "old");
    postgres("start");
    EVENTUALLY(backend_sql("SELECT count(*) FROM @claims WHERE name = 'match'") == 1);
    expect_building(a, MATCH, "old");
    EVENTUALLY(client_get(b, MAP) == 200);
    EVENTUALLY(client_call(b, "PUT", MATCH "?clone_of=m", NULL) == 201);
    EVENTUALLY(client_get(a, MATCH) == 404);
}
END_TEST

START_TEST(abandoned_claims_are_dropped) {
    make_match(a, MATCH, "old");
    backend_sql("UPDATE @claims SET renewed_at = now() - interval '2 hours' WHERE name = 'm'");
    stop_node(2);
    start_node(2, backend_place(), "256M");
    ck_assert_int_eq(backend_sql("SELECT count(*) FROM @claims"), 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, stop_nodes);
    tcase_add_test(tests, the_old_copy_is_gone_once_the_new_is_acknowledged);
    tcase_add_test(tests, a_refused_put_takes_nothing_over);
    tcase_add_loop_test(tests, a_paused_node_does_not_answer_from_its_old_copy, 0, 8);
    tcase_add_test(tests, haproxy_never_leads_back_to_an_old_copy);
    tcase_add_test(tests, matches_go_on_while_the_database_hangs);
    tcase_add_test(tests, without_the_database_if_match_guards_and_then_the_latest_copy_wins);
    tcase_add_test(tests, a_claim_that_was_held_up_loses_to_a_later_one);
    tcase_add_test(tests, claims_come_back_after_a_crash);
    tcase_add_test(tests, abandoned_claims_are_dropped);
}
