/* What the first release stored (released/write.sh) must open whole in every later one. */
#include <stdio.h>
#include <stdlib.h>

#include "e2e/expect.h"
#include "store/backend.h"

#define FOLDER "tests/store/released/"

static void restore_data_directory(void) {
    process copy = process_start(ARGUMENTS("install", "-D", "-m", "600", (FOLDER "gridsweep.db"),
                                           text_of("%s/gridsweep.db", backend_place())));
    ck_assert_int_eq(process_wait(&copy), 0);
}

/* Into the test's own schema, in place of the dump's. */
static void restore_dump(void) {
    char *dump = file_contents(FOLDER "postgres.sql", NULL);
    const char *const dropped[] = {"public.",
                                   "SELECT pg_catalog.set_config('search_path', '', false);"};
    for (size_t i = 0; i < sizeof dropped / sizeof *dropped; i++)
        for (char *at = dump; (at = strstr(at, dropped[i])) != NULL;)
            memset(at, ' ', strlen(dropped[i]));
    backend_sql(dump);
    free(dump);
}

static void start(void) {
    served = daemon_start(ARGUMENTS(backend_flag(), backend_place(), "--maps", (FOLDER "maps")));
    http = client_to(served.address);
}

static void stop(void) {
    client_close(&http);
    daemon_stop(&served);
}

static void set_up(void) {
    if (backend_is_postgres())
        restore_dump();
    else
        restore_data_directory();
    start();
}

START_TEST(every_map_answers_as_it_did) {
    char *answers = file_contents(
        backend_is_postgres() ? FOLDER "postgres-answers.txt" : FOLDER "sqlite-answers.txt", NULL);
    int count = 0;
    for (char *rest = answers; *rest; count++) {
        const char *target = strsep(&rest, " "), *answer = strsep(&rest, "\n");
        EXPECT_GET(&http, target, 200, answer);
    }
    free(answers);
    ck_assert_int_eq(count, 12);
    EXPECT_GET(&http, "/v1/maps/deleted", 404, "{}");
    EXPECT_GET(&http, "/v1/maps/match", 404, "{}");
}
END_TEST

/* The release itself saw through this smoke, and not through this rubble. */
START_TEST(what_a_removed_house_covered_comes_back_right) {
    EXPECT_GET(&http, "/v1/maps/smoke/los?from_tile=0,1&to_tile=6,1", 200,
               "{'clear':false,'hit':{'obstacle':'smoke'}}");
    EXPECT_GET(&http, "/v1/maps/smoke", 200, "{'blocked':{'ground':0,'sight':1}}");
    EXPECT_GET(&http, "/v1/maps/rubble/los?from_tile=0,1&to_tile=6,1", 200, "{'clear':true}");
    EXPECT_GET(&http, "/v1/maps/rubble", 200, "{'blocked':{'ground':1,'sight':0}}");
}
END_TEST

START_TEST(its_logs_and_versions_go_on) {
    double last = (double)backend_sql("SELECT version FROM @maps WHERE name = 'deleted'");
    EXPECT_CALL(&http, "PUT", "/v1/maps/deleted", "..", 201, "{}");
    ck_assert(last > 0 && client_number(&http, "version") > last);
    EXPECT_CALL(&http, "PATCH", "/v1/maps/compacted", "{'edits':[{'op':'remove','id':'wall-5'}]}",
                200, "{'obstacle_count':4}");
    char etag[64];
    snprintf(etag, sizeof etag, "%s", client_header(&http, "ETag"));
    stop();
    start();
    EXPECT_GET(&http, "/v1/maps/compacted", 200, "{'obstacle_count':4}");
    ck_assert_str_eq(client_header(&http, "ETag"), etag);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, stop);
    tcase_add_test(tests, every_map_answers_as_it_did);
    tcase_add_test(tests, what_a_removed_house_covered_comes_back_right);
    tcase_add_test(tests, its_logs_and_versions_go_on);
}
