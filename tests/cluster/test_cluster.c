/* Three daemons on one PostgreSQL, and HAProxy before them. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cluster/nodes.h"
#include "cluster/relay.h"

#define WRITERS 6

START_TEST(changes_hold_on_every_node) {
    EXPECT_CALL(a, "PUT", MAP, "....", 201, "{'durable':true}");
    double version = client_number(a, "version");
    const char *etag = client_header(a, "ETag");
    ck_assert(is_at(b, version) && strcmp(client_header(b, "ETag"), etag) == 0);
    const char *edit = quoted(PLACE("x")), *condition = text_of("If-Match: %s\r\n", etag);
    ck_assert_int_eq(client_send(c, "PATCH", MAP, condition, edit, strlen(edit)), 200);
    ck_assert_int_eq(client_send(b, "PATCH", MAP, condition, edit, strlen(edit)), 412);
    EXPECT_GET(a, text_of(MAP "/sweep?from_tile=3,0&to_tile=0,0&min_version=%.0f", version + 1),
               200, "{'hit':{'obstacle':'x'}}");
    ck_assert_int_eq(client_send(b, "PUT", MAP, "If-None-Match: *\r\n", ".", 1), 412);

    client_must(b, "DELETE", MAP, NULL);
    EVENTUALLY(client_get(a, MAP) == 404 && client_get(c, MAP) == 404);
    EXPECT_CALL(c, "PUT", MAP, "##", 201, "{'width':2}");
    ck_assert(client_number(c, "version") > version + 1);
    EVENTUALLY(is_at(a, client_number(c, "version")));
    EVENTUALLY(client_get(b, "/v1/maps") == 200 && *client_string(b, "maps.0.name"));

    EXPECT_CALL(b, "PUT", "/v1/maps/match?clone_of=m", NULL, 201, "{'durable':false,'width':2}");
    ck_assert_int_eq(client_get(a, "/v1/maps/match"), 404);
}
END_TEST

/* Changes the tables behind every node's back, so that no notification tells of it. */
static void rename_stored(const char *from, const char *to) {
    backend_sql(
        text_of("DELETE FROM @maps WHERE name = '%2$s'; DELETE FROM @records WHERE name = '%2$s';"
                "UPDATE @maps SET name = '%2$s' WHERE name = '%1$s'; UPDATE @records SET name = "
                "'%2$s' WHERE name = '%1$s'",
                from, to));
}

START_TEST(writes_build_on_what_is_acknowledged_elsewhere) {
    client_must(a, "PUT", MAP, "..");
    ck_assert(client_get(b, MAP) == 200 && client_get(c, MAP) == 200);
    client_must(a, "PUT", "/v1/maps/wider", "....");
    client_must(a, "PUT", "/v1/maps/wider", "....");
    rename_stored("wider", "m");
    EXPECT_CALL(b, "PUT", "/v1/maps/match?clone_of=m", NULL, 201, "{'width':4}");
    EXPECT_CALL(c, "PATCH", MAP, "{'edits':[{'op':'place','id':'x','rect':[3,0,1,1]}]}", 200,
                "{'width':4}");

    double version = client_number(b, "version");
    EVENTUALLY(backend_sql("SELECT ceiling FROM @meta") > version);
    EXPECT_CALL(a, "PUT", "/v1/maps/match", ".", 201, "{'durable':true}");
    ck_assert(client_number(a, "version") > version);
}
END_TEST

START_TEST(nodes_follow_a_restored_database) {
    client_must(a, "PUT", MAP, "..");
    double version = client_number(a, "version");
    client_must(a, "PUT", "/v1/maps/other", "####");
    ck_assert(client_get(b, MAP) == 200 && client_get(b, "/v1/maps/other") == 200);
    backend_sql(text_of("UPDATE @maps SET version = %1$.0f, snapshot_version = %1$.0f; UPDATE "
                        "@records SET version = %1$.0f",
                        version));
    rename_stored("other", "m");
    drop_connections();
    EVENTUALLY(is_at(b, version) && client_number(b, "width") == 4 &&
               client_get(b, "/v1/maps/other") == 404);
}
END_TEST

typedef struct writer {
    pthread_t thread;
    int number;
    atomic_int acknowledged;
} writer;

static char addresses[NODES][128];
static atomic_bool writing;

/* Each acknowledged edit is an obstacle of its own. After a failure it tries the next node. */
static void *race(void *context) {
    writer *w = context;
    for (int node = w->number; writing; node++, poll(NULL, 0, 10)) {
        client http_client = client_to(addresses[node % NODES]);
        while (writing &&
               client_call(&http_client, "PATCH", MAP,
                           quoted(text_of(PLACE("w%d-%d"), w->number, w->acknowledged))) == 200) {
            w->acknowledged++;
            poll(NULL, 0, 5);
        }
        REQUIRE(!writing || http_client.status == 0 || http_client.status == 503, "%s",
                http_client.body);
        client_close(&http_client);
    }
    return NULL;
}

static void await_progress(writer *writers) {
    for (int i = 0; i < WRITERS; i++) {
        int goal = writers[i].acknowledged + 10;
        EVENTUALLY(writers[i].acknowledged >= goal);
    }
}

static int count_stored(client *node, const writer *w) {
    int count = 0, number, index;
    for (char after[80] = "a"; *after;
         snprintf(after, sizeof after, "%s", client_string(node, "next"))) {
        client_must(node, "GET", text_of(MAP "/obstacles?after=%s", after), NULL);
        for (const cJSON *o = client_json(node, "obstacles")->child; o; o = o->next)
            count += sscanf(o->child->valuestring, "w%d-%d", &number, &index) == 2 &&
                     number == w->number && index < w->acknowledged;
    }
    return count;
}

START_TEST(racing_writers_outlive_a_node_and_the_database) {
    client_must(a, "PUT", MAP, "....");
    writer writers[WRITERS] = {0};
    for (int i = 0; i < NODES; i++)
        memcpy(addresses[i], nodes[i].address, sizeof addresses[i]);
    writing = true;
    for (int i = 0; i < WRITERS; i++) {
        writers[i].number = i;
        pthread_create(&writers[i].thread, NULL, race, &writers[i]);
    }
    await_progress(writers);
    process_signal_and_wait(&nodes[1], SIGKILL);
    client_close(b);
    await_progress(writers);
    postgres("crash");
    postgres("start");
    await_progress(writers);
    start_node(1, backend_place(), "256M");
    writing = false;
    for (int i = 0; i < WRITERS; i++)
        pthread_join(writers[i].thread, NULL);

    double version = (double)backend_sql("SELECT version FROM @maps");
    for (int i = 0; i < NODES; i++) {
        EVENTUALLY(is_at(&clients[i], version));
        ck_assert_str_eq(client_string(&clients[i], "checksum"), client_string(a, "checksum"));
    }
    for (int i = 0; i < WRITERS; i++)
        ck_assert_int_eq(count_stored(c, &writers[i]), writers[i].acknowledged);
}
END_TEST

START_TEST(loaded_maps_answer_while_the_database_is_down) {
    client_must(a, "PUT", MAP, "..#.");
    client_must(b, "GET", MAP, NULL);
    EVENTUALLY(client_get(c, "/v1/maps") == 200 && *client_string(c, "maps.0.name"));
    postgres("crash");
    EXPECT_CALL(b, "PATCH", MAP, PLACE("x"), 503, "{'code':'storage_unavailable'}");
    expect_no_password(b->body);
    EVENTUALLY(metric(b, "lag_seconds") > 0.5);
    EXPECT_GET(b, MAP "/los?from_tile=0,0&to_tile=3,0", 200, "{'clear':false}");
    EXPECT_GET(b, "/readyz", 200, "{}");
    EXPECT_GET(c, MAP, 503, "{'code':'storage_unavailable'}");
    client_must(b, "PUT", "/v1/maps/match?clone_of=m", NULL);
    EXPECT_CALL(b, "PATCH", "/v1/maps/match", PLACE("x"), 200, "{'obstacle_count':1}");

    postgres("start");
    EVENTUALLY(client_call(a, "PATCH", MAP, quoted(PLACE("y"))) == 200);
    EVENTUALLY(is_at(b, client_number(a, "version")) && metric(b, "lag_seconds") < 0.5);
}
END_TEST

START_TEST(a_node_catches_up_past_a_compacted_log) {
    client_must(a, "PUT", MAP, "....");
    client_must(b, "GET", MAP, NULL);
    kill(nodes[1].pid, SIGSTOP);
    buffer edits = {0};
    for (int i = 0; i < 5000; i++)
        buffer_append_text(
            &edits, i ? ",[1,0]" : "{\"edits\":[{\"op\":\"fill\",\"height\":1,\"tiles\":[[0,0]");
    buffer_append_text(&edits, "]}]}");
    for (int i = 0; i < 5; i++)
        client_must(a, "PATCH", MAP, buffer_text(&edits));
    buffer_free(&edits);
    EVENTUALLY(backend_sql("SELECT min(version) FROM @records") > client_number(b, "version") + 1);
    kill(nodes[1].pid, SIGCONT);
    EVENTUALLY(is_at(b, client_number(a, "version")));
    ck_assert_str_eq(client_string(b, "checksum"), client_string(a, "checksum"));
}
END_TEST

START_TEST(a_lost_commit_reply_applies_the_edit_once) {
    stop_node(0);
    start_node(0, relay_start(backend_place()), "256M");
    client_must(a, "PUT", MAP, "....");
    double version = client_number(a, "version");
    next_fault = RELAY_LOSE_REPLY;
    EXPECT_CALL(a, "PATCH", MAP, PLACE("x"), 200, text_of("{'version':%.0f}", version + 1));
    ck_assert(next_fault == RELAY_FAITHFUL &&
              backend_sql("SELECT version FROM @maps") == version + 1);
    next_fault = RELAY_LOSE_COMMIT;
    EXPECT_CALL(a, "PATCH", MAP, PLACE("y"), 503, "{'code':'storage_unavailable'}");
    EXPECT_CALL(a, "PATCH", MAP, PLACE("z"), 200,
                text_of("{'version':%.0f,'obstacle_count':2}", version + 2));
}
END_TEST

START_TEST(a_small_node_serves_more_than_it_holds) {
    stop_node(1);
    start_node(1, backend_place(), "2M");
    char *terrain = file_contents("config/maps/riverlands.json", NULL);
    for (int i = 0; i < 60; i++)
        client_must(&clients[i & 1], "PUT", text_of("/v1/maps/m%d", i), terrain);
    free(terrain);
    client_must(b, "PUT", "/v1/maps/match?clone_of=m0", NULL);
    for (int i = 0; i < 120; i++)
        EXPECT_CALL(b, "PATCH", text_of("/v1/maps/m%d", i % 60), PLACE("x"), 200, "{'width':128}");
    ck_assert(metric(b, "evictions") > 60);
    EXPECT_GET(b, "/v1/maps/match", 200, "{'width':128}");
}
END_TEST

START_TEST(nodes_that_start_together_share_one_schema) {
    stop_nodes();
    backend_sql("DROP TABLE @meta, @maps, @records, @claims");
    for (int i = 0; i < NODES; i++)
        nodes[i] = daemon_spawn(ARGUMENTS("--listen", "127.0.0.1:0", "--database", backend_place(),
                                          "--maps", "config/maps"));
    for (int i = 0; i < NODES; i++)
        ck_assert_msg(process_await_log(&nodes[i], "listening on"), "%s", process_log(&nodes[i]));
    ck_assert(backend_sql("SELECT count(*) FROM @meta") == 1 &&
              backend_sql("SELECT count(*) FROM @records") == 2);
}
END_TEST

START_TEST(a_bad_url_does_not_show_its_password) {
    static const char *const forms[] = {"postgresql://gridsweep:hunter2@127.0.0.1:%s/postgres",
                                        "postgresql://u:x@hunter2@127.0.0.1:%s/postgres",
                                        "postgresql://localhost:hunter2/x@127.0.0.1:%s/postgres",
                                        "postgresql://u:hunter2%%zz@127.0.0.1:%s/postgres",
                                        "host=127.0.0.1 port=%s password=x hunter2"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        process p = daemon_spawn(ARGUMENTS("--listen", "127.0.0.1:0", "--database",
                                           text_of(forms[i], getenv("TEST_POSTGRES_PORT"))));
        ck_assert_int_ne(process_wait(&p), 0);
        ck_assert_msg(strstr(process_log(&p), "database") && !strstr(process_log(&p), "hunter2"),
                      "%s", process_log(&p));
    }
}
END_TEST

static int copy_to_database(const char *folder) {
    process copy = daemon_spawn(
        ARGUMENTS("--copy-to-database", "--data-dir", folder, "--database", backend_place()));
    return process_wait(&copy);
}

START_TEST(a_data_directory_moves_to_the_database) {
    const char *folder = text_of("%s/data", scratch_folder());
    process single = daemon_start(ARGUMENTS("--data-dir", folder, "--maps", "config/maps"));
    client old = client_to(single.address);
    client_must(&old, "PATCH", "/v1/maps/demo", quoted(PLACE("x")));
    const char *etag = client_header(&old, "ETag");
    client_close(&old);
    daemon_stop(&single);

    ck_assert(copy_to_database(folder) == 0 && copy_to_database(folder) == 0);
    EXPECT_GET(b, "/v1/maps/demo", 200, "{'obstacle_count':1,'has_heights':true}");
    ck_assert_str_eq(client_header(b, "ETag"), etag);
    EXPECT_CALL(c, "PATCH", "/v1/maps/riverlands", PLACE("x"), 200, "{'version':2}");
    ck_assert_int_ne(copy_to_database(folder), 0);
    EXPECT_GET(a, "/v1/maps/riverlands?min_version=2", 200, "{'obstacle_count':1}");
}
END_TEST

START_TEST(haproxy_keeps_a_match_on_its_node) {
    enum {
        MATCHES = 30
    };
    process proxy = start_proxy();
    client game = client_to(proxy.address);
    EVENTUALLY(client_call(&game, "PUT", MAP, "....") == 201);
    bool on_first[MATCHES];
    int lost = 0;
    for (int i = 0; i < MATCHES; i++) {
        client_must(&game, "PUT", text_of("/v1/maps/match%d?clone_of=m", i), NULL);
        client_must(&game, "POST", text_of("/v1/maps/match%d/batch", i), quoted(PLACE("x")));
        on_first[i] = client_get(a, text_of("/v1/maps/match%d", i)) == 200;
        lost += on_first[i];
    }
    ck_assert(lost > 0 && lost < MATCHES);

    stop_node(0);
    ck_assert_msg(process_await_log(&proxy, "daemons/a is DOWN"), "%s", process_log(&proxy));
    for (int i = 0; i < MATCHES; i++) {
        ck_assert_int_eq(client_get(&game, text_of("/v1/maps/match%d/los?from=2,0&to=3,0", i)),
                         on_first[i] ? 404 : 200);
        ck_assert_int_eq(client_call(&game, "PUT", text_of("/v1/maps/match%d?clone_of=m", i), NULL),
                         on_first[i] ? 201 : 200);
    }
    client_close(&game);
    process_signal_and_wait(&proxy, SIGTERM);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start_nodes, stop_nodes);
    tcase_add_test(tests, changes_hold_on_every_node);
    tcase_add_test(tests, writes_build_on_what_is_acknowledged_elsewhere);
    tcase_add_test(tests, nodes_follow_a_restored_database);
    tcase_add_test(tests, a_node_catches_up_past_a_compacted_log);
    tcase_add_test(tests, a_lost_commit_reply_applies_the_edit_once);
    tcase_add_test(tests, a_small_node_serves_more_than_it_holds);
    tcase_add_test(tests, nodes_that_start_together_share_one_schema);
    tcase_add_test(tests, a_bad_url_does_not_show_its_password);
    tcase_add_test(tests, a_data_directory_moves_to_the_database);
    tcase_add_test(tests, haproxy_keeps_a_match_on_its_node);
    tcase_add_test(tests, racing_writers_outlive_a_node_and_the_database);
    tcase_add_test(tests, loaded_maps_answer_while_the_database_is_down);
}
