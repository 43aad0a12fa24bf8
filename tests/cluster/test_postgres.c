/* Daemons in a database that is set up as operators do: published, shared, and with narrow roles.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cluster/nodes.h"

static void undo_additions(void) {
    backend_sql("DROP TABLE @claims; ALTER TABLE @meta DROP CONSTRAINT gridsweep_meta_pkey");
}

START_TEST(published_tables_still_work) {
    client_must(a, "PUT", MAP, "....");
    stop_nodes();
    if (_i)
        undo_additions();
    backend_sql("CREATE PUBLICATION everything FOR ALL TABLES");
    start_nodes();
    EXPECT_CALL(a, "PATCH", MAP, PLACE("x"), 200, "{'obstacle_count':1}");
    EXPECT_CALL(b, "PUT", "/v1/maps/match?clone_of=m", NULL, 201, "{'obstacle_count':1}");
    client_must(b, "DELETE", MAP, NULL);
    backend_sql("DROP PUBLICATION everything");
}
END_TEST

/* What each node hears comes in order, so once it shows `marker` it has heard all that came before.
 */
static void expect_only(client *node, const char *marker) {
    EVENTUALLY(client_get(node, "/v1/maps") == 200 && strstr(node->body, marker));
    EXPECT(node, 200, text_of("{'maps':[{'name':'%s'}]}", marker));
}

START_TEST(schemas_do_not_hear_each_other) {
    backend_sql("CREATE SCHEMA neighbour");
    stop_node(2);
    start_node(2, text_of("%s?options=-csearch_path%%3Dneighbour", getenv("TEST_DATABASE")),
               "256M");
    client_must(c, "PUT", "/v1/maps/theirs", "..");
    client_must(c, "PUT", "/v1/maps/ours?durable=false", "..");
    /* As a daemon of the first release would tell of a map in yet another schema. */
    backend_sql("NOTIFY gridsweep, '77 1 5 6 5 0 stray'");
    client_must(a, "PUT", "/v1/maps/ours", "....");
    expect_only(b, "ours");
    EXPECT_GET(c, "/v1/maps", 200, "{'maps':[{'name':'ours','width':2},{'name':'theirs'}]}");
    stop_node(2);
    backend_sql("DROP SCHEMA neighbour CASCADE");
}
END_TEST

static const char *url_of_new_role(void) {
    backend_sql(text_of("CREATE ROLE role%1$d LOGIN PASSWORD 'pass%1$d';"
                        "GRANT USAGE ON SCHEMA test%1$d TO role%1$d",
                        getpid()));
    return text_of("postgresql://role%1$d:pass%1$d%2$s", getpid(), strchr(backend_place(), '@'));
}

static void expect_refusal(const char *url, const char *reason) {
    process p = daemon_spawn(ARGUMENTS("--listen", "127.0.0.1:0", "--database", url));
    ck_assert_int_ne(process_wait(&p), 0);
    ck_assert_msg(strstr(process_log(&p), reason), "%s", process_log(&p));
}

static void expect_full_service(const char *url) {
    start_node(0, url, "256M");
    client_must(a, "PUT", MAP, "....");
    client_must(a, "PATCH", MAP, quoted(PLACE("x")));
    client_must(a, "PUT", "/v1/maps/match?clone_of=m", NULL);
    client_must(a, "DELETE", MAP, NULL);
    ck_assert_int_eq(backend_sql("SELECT count(*) FROM @claims"), 2);
}

START_TEST(the_documented_grant_lets_a_role_create_the_tables) {
    stop_nodes();
    backend_sql("DROP TABLE @meta, @maps, @records, @claims");
    const char *url = url_of_new_role();
    expect_refusal(url, "CREATE on the schema");
    backend_sql(text_of("GRANT CREATE ON SCHEMA test%1$d TO role%1$d", getpid()));
    expect_full_service(url);
}
END_TEST

START_TEST(the_documented_grant_lets_a_role_use_anothers_tables) {
    stop_nodes();
    const char *url = url_of_new_role();
    backend_sql(text_of("GRANT SELECT, INSERT, UPDATE, DELETE ON @meta, @maps, @records, @claims "
                        "TO role%d",
                        getpid()));
    expect_full_service(url);
    stop_node(0);
    undo_additions();
    expect_refusal(url, "owns any gridsweep tables");
}
END_TEST

START_TEST(every_node_answers_on_a_replaced_version) {
    client_must(a, "PUT", MAP, "....");
    client_must(b, "GET", MAP, NULL);
    enum {
        VERSIONS = 6
    };
    double versions[VERSIONS];
    char etags[VERSIONS][64];
    for (int i = 0; i < VERSIONS; i++) {
        if (i == 3)
            client_must(a, "PUT", MAP, "#.");
        else
            client_must(a, "PATCH", MAP, quoted(text_of(PLACE("x%d"), i)));
        versions[i] = client_number(a, "version");
        snprintf(etags[i], sizeof etags[i], "%s", client_header(a, "ETag"));
    }
    /* One node wrote them, one followed, and one has never loaded the map. */
    for (int node = 0; node < NODES; node++) {
        for (int i = 0; i < VERSIONS; i++) {
            EXPECT_GET(&clients[node], text_of(MAP "?at_version=%.0f", versions[i]), 200,
                       text_of("{'obstacle_count':%d}", i < 3 ? i + 1 : i - 3));
            ck_assert_str_eq(client_header(&clients[node], "ETag"), etags[i]);
        }
    }
    for (int node = 0; node < NODES; node++)
        EVENTUALLY(client_get(&clients[node], text_of(MAP "?at_version=%.0f", versions[4])) == 410);
    EVENTUALLY(backend_sql("SELECT count(*) FROM @records") == 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start_nodes, stop_nodes);
    tcase_add_loop_test(tests, published_tables_still_work, 0, 2);
    tcase_add_test(tests, schemas_do_not_hear_each_other);
    tcase_add_test(tests, the_documented_grant_lets_a_role_create_the_tables);
    tcase_add_test(tests, the_documented_grant_lets_a_role_use_anothers_tables);
    tcase_add_test(tests, every_node_answers_on_a_replaced_version);
}
