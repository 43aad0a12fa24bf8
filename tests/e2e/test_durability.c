/* What a data directory survives. */
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "e2e/expect.h"
#include "store/backend.h"
#include "support/random.h"

static process start_stored(void) {
    return daemon_start(ARGUMENTS("--data-dir", backend_place(), "--maps", "config/maps"));
}

enum {
    WRITERS = 3
};

/* List number n moves the writer's two obstacles to the same tile, which tells n. The wide fill
 * between them makes the log long enough to be compacted under fire. */
typedef struct writer {
    pthread_t thread;
    client http;
    int number, acknowledged;
} writer;

static const char *map_of(const writer *w) {
    return w->number ? "/v1/maps/riverlands" : "/v1/maps/copy";
}

static void *write_until_killed(void *context) {
    writer *w = context;
    for (;; w->acknowledged++) {
        int n = w->acknowledged + 1;
        const char *rect = text_of("'rect':[%d,%d,1,1]", n % 128, n / 128 % 128);
        const char *body = text_of("{'edits':[{'op':'place','id':'a%d',%s},{'op':'fill','rect':[0,"
                                   "0,128,128]},{'op':'place','id':'b%d',%s}]}",
                                   w->number, rect, w->number, rect);
        if (client_call(&w->http, "PATCH", map_of(w), quoted(body)) == 0)
            return NULL;
        EXPECT(&w->http, 200, "{'durable':true}");
    }
}

static int list_number_of(client *c, const char *id) {
    for (const cJSON *o = client_json(c, "obstacles")->child; o; o = o->next) {
        const cJSON *x = cJSON_GetObjectItem(o, "rect")->child;
        if (strcmp(cJSON_GetObjectItem(o, "id")->valuestring, id) == 0)
            return x->valueint + 128 * x->next->valueint;
    }
    return 0;
}

/* The one list in flight may have been stored without being acknowledged. */
static void check_survivors(writer *w) {
    client_must(&w->http, "GET", text_of("%s/obstacles", map_of(w)), NULL);
    int a = list_number_of(&w->http, text_of("a%d", w->number)),
        b = list_number_of(&w->http, text_of("b%d", w->number));
    REQUIRE(a == b, "lists %d and %d are each half applied", a, b);
    int ahead = (a - w->acknowledged) & (128 * 128 - 1);
    REQUIRE(ahead <= 1, "list %d was acknowledged, but %d is stored", w->acknowledged, a);
    w->acknowledged += ahead;
}

START_TEST(kill_9_loses_nothing_acknowledged) {
    rng r = {9};
    writer writers[WRITERS] = {0};
    for (int round = 0, rounds = is_sampling() ? 10 : 200; round <= rounds; round++) {
        process daemon = start_stored();
        for (int i = 0; i < WRITERS; i++) {
            writers[i].number = i;
            writers[i].http = client_to(daemon.address);
            if (round == 0 && i == 0)
                client_must(&writers[i].http, "PUT",
                            "/v1/maps/copy?clone_of=riverlands&durable=true", NULL);
            check_survivors(&writers[i]);
        }
        client_must(&writers[0].http, "GET", "/v1/maps/riverlands", NULL);
        ck_assert_int_eq(client_number(&writers[0].http, "version"),
                         1 + writers[1].acknowledged + writers[2].acknowledged);
        for (int i = 0; i < WRITERS; i++)
            pthread_create(&writers[i].thread, NULL, write_until_killed, &writers[i]);
        nanosleep(&(struct timespec){.tv_nsec = rng_between(&r, 0, 25000000)}, NULL);
        process_signal_and_wait(&daemon, SIGKILL);
        for (int i = 0; i < WRITERS; i++) {
            pthread_join(writers[i].thread, NULL);
            client_close(&writers[i].http);
        }
    }
    ck_assert_int_gt(writers[0].acknowledged, 0);
}
END_TEST

START_TEST(uploads_are_durable_and_clones_are_not) {
    process daemon = start_stored();
    client c = client_to(daemon.address);
    EXPECT_CALL(&c, "PUT", "/v1/maps/upload", ".#", 201, "{'durable':true}");
    const char *etag = client_header(&c, "ETag");
    EXPECT_CALL(&c, "PUT", "/v1/maps/clone?clone_of=upload", NULL, 201, "{'durable':false}");
    EXPECT_CALL(&c, "PUT", "/v1/maps/x?ttl=5", ".#", 400, "{'field':'ttl'}");

    process second =
        daemon_spawn(ARGUMENTS("--listen", "127.0.0.1:0", "--data-dir", backend_place()));
    ck_assert(process_wait(&second) == 1 && strstr(process_log(&second), "another gridsweepd"));
    client_close(&c);
    daemon_stop(&daemon);

    daemon = start_stored();
    c = client_to(daemon.address);
    ck_assert_int_eq(client_get(&c, "/v1/maps/clone"), 404);
    ck_assert_int_eq(client_get(&c, "/v1/maps/upload"), 200);
    ck_assert_str_eq(client_header(&c, "ETag"), etag);
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

/* A limit on file size stands in for a full disk. */
static void limit_files(const process *p, rlim_t bytes) {
    ck_assert_int_eq(prlimit(p->pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL),
                     0);
}

START_TEST(a_full_disk_fails_the_write_alone) {
    const char *edit = "{'edits':[{'op':'place','id':'a','rect':[0,0,1,1]}]}";
    process daemon = start_stored();
    client c = client_to(daemon.address);
    limit_files(&daemon, 4000);
    EXPECT_CALL(&c, "PATCH", "/v1/maps/demo", edit, 507, "{'code':'storage_failed'}");
    EXPECT_CALL(&c, "PUT", "/v1/maps/demo", ".", 507, "{'code':'storage_failed'}");
    EXPECT_CALL(&c, "PUT", "/v1/maps/new", ".", 507, "{'code':'storage_failed'}");
    EXPECT_GET(&c, "/v1/maps/demo", 200, "{'version':1,'width':16,'obstacle_count':0}");
    ck_assert_int_eq(client_get(&c, "/v1/maps/new"), 404);
    client_must(&c, "PUT", "/v1/maps/match?clone_of=demo", NULL);
    client_must(&c, "PATCH", "/v1/maps/match", quoted(edit));

    limit_files(&daemon, RLIM_INFINITY);
    EXPECT_CALL(&c, "PATCH", "/v1/maps/demo", edit, 200, "{'version':2,'obstacle_count':1}");
    client_close(&c);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(damage_is_logged_and_a_newer_schema_is_untouched) {
    process daemon = start_stored();
    daemon_stop(&daemon);
    backend_sql("UPDATE records SET bytes = zeroblob(99) WHERE name = 'demo'");
    daemon = start_stored();
    client c = client_to(daemon.address);
    ck_assert_ptr_nonnull(strstr(process_log(&daemon), "map 'demo' is damaged"));
    EXPECT_GET(&c, "/v1/maps/demo/sweep?from=1,1&to=2,2", 500, "{'code':'damaged_map'}");
    EXPECT_GET(&c, "/v1/maps/riverlands", 200, "{'width':128}");
    ck_assert_int_eq(client_call(&c, "DELETE", "/v1/maps/demo", NULL), 204);
    client_close(&c);
    daemon_stop(&daemon);

    backend_sql("PRAGMA user_version = 2");
    size_t size, size_after;
    char *before = file_contents(text_of("%s/gridsweep.db", backend_place()), &size);
    daemon = daemon_spawn(ARGUMENTS("--listen", "127.0.0.1:0", "--data-dir", backend_place()));
    ck_assert(process_wait(&daemon) == 1 && strstr(process_log(&daemon), "newer"));
    char *after = file_contents(text_of("%s/gridsweep.db", backend_place()), &size_after);
    ck_assert(size == size_after && memcmp(before, after, size) == 0);
    free(before);
    free(after);
}
END_TEST

START_TEST(a_map_on_a_corrupt_page_can_be_replaced) {
    process daemon = start_stored();
    client c = client_to(daemon.address);
    buffer noise = {0};
    rng r = {1};
    for (int i = 1; i <= 401 * 400; i++)
        buffer_append(&noise, i % 401 ? &".#~"[rng_between(&r, 0, 2)] : "\n", 1);
    client_must(&c, "PUT", "/v1/maps/noise", buffer_text(&noise));
    buffer_free(&noise);
    client_close(&c);
    daemon_stop(&daemon);

    /* The file ends in the pages of that map's snapshot. */
    FILE *file = fopen(text_of("%s/gridsweep.db", backend_place()), "r+b");
    ck_assert(file && fseek(file, -4 * 4096L, SEEK_END) == 0 &&
              fputs("\x7f\xff\xff\xff", file) >= 0 && fclose(file) == 0);
    for (int round = 0; round < 2; round++) {
        daemon = start_stored();
        c = client_to(daemon.address);
        EXPECT_GET(&c, "/v1/maps/noise", round ? 200 : 500,
                   round ? "{'width':2}" : "{'code':'damaged_map'}");
        EXPECT_CALL(&c, "PUT", "/v1/maps/noise", "..", 200, "{'width':2}");
        client_close(&c);
        daemon_stop(&daemon);
    }
}
END_TEST

START_TEST(stalled_writes_hold_no_reader_up) {
    enum {
        STALLED = 60
    };
    process daemon = daemon_start(
        ARGUMENTS("--data-dir", backend_place(), "--maps", "config/maps", "--threads", "1"));
    client reader = client_to(daemon.address), stalled[STALLED];
    client_must(&reader, "PUT", "/v1/maps/match?clone_of=demo", NULL);
    sqlite3 *other;
    sqlite3_open(text_of("%s/gridsweep.db", backend_place()), &other);
    ck_assert_int_eq(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    const char *tick = "{'edits':[{'op':'remove','id':'a'}],'queries':[{'op':'path','from':[500,"
                       "200],'to':[900,500]}]}";
    for (int i = 0; i < STALLED; i++) {
        stalled[i] = client_to(daemon.address);
        const char *request = text_of(
            "POST /v1/maps/demo/batch HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s",
            strlen(tick), quoted(tick));
        client_write(&stalled[i], request, strlen(request));
    }
    EXPECT_CALL(&reader, "POST", "/v1/maps/match/batch", tick, 200,
                "{'results':[{'status':'found'}]}");
    EXPECT_GET(&reader, "/v1/maps/demo/export", 200, "{}");

    /* Had the reader waited for them, they would have given up on the lock by now. */
    sqlite3_close(other);
    for (int i = 0; i < STALLED; i++) {
        client_read(&stalled[i], true);
        EXPECT(&stalled[i], 200, "{'results':[{'status':'found'}]}");
        client_close(&stalled[i]);
    }
    EXPECT_GET(&reader, "/v1/maps/demo", 200, text_of("{'version':%d}", 1 + STALLED));
    client_close(&reader);
    daemon_stop(&daemon);
}
END_TEST

/* The documented backup, taken while the daemon runs. */
START_TEST(a_live_backup_opens) {
    process daemon = start_stored();
    client c = client_to(daemon.address);
    client_must(&c, "PATCH", "/v1/maps/demo", "{\"edits\":[]}");
    backend_sql(text_of("VACUUM INTO '%s'", scratch_write("backup/gridsweep.db", "")));
    process restored =
        daemon_start(ARGUMENTS("--data-dir", text_of("%s/backup", scratch_folder())));
    client_close(&c);
    c = client_to(restored.address);
    EXPECT_GET(&c, "/v1/maps/demo", 200, "{'version':2}");
    client_close(&c);
    daemon_stop(&restored);
    daemon_stop(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, kill_9_loses_nothing_acknowledged);
    tcase_add_test(tests, uploads_are_durable_and_clones_are_not);
    tcase_add_test(tests, a_full_disk_fails_the_write_alone);
    tcase_add_test(tests, damage_is_logged_and_a_newer_schema_is_untouched);
    tcase_add_test(tests, a_map_on_a_corrupt_page_can_be_replaced);
    tcase_add_test(tests, stalled_writes_hold_no_reader_up);
    tcase_add_test(tests, a_live_backup_opens);
}
