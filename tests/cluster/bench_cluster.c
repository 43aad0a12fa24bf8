/* Three daemons on one PostgreSQL, all on this machine. */
#include <stdio.h>

#include "bench/load.h"
#include "cluster/relay.h"
#include "store/backend.h"

enum {
    NODES = 3,
    MAPS = 16,
    SAMPLES = 1500 /* more than one compaction's worth */
};

/* From sending the edit to one node until another shows it unasked, so with no min_version. */
static void time_visibility(client *writer, client *reader) {
    static double milliseconds[SAMPLES];
    rng r = {1};
    client_must(reader, "GET", "/v1/maps/m0", NULL);
    for (int i = 0; i < SAMPLES; i++) {
        double start = bench_wall_seconds();
        client_must(writer, "PATCH", "/v1/maps/m0",
                    text_of("{\"edits\":[%s]}", load_building(&r, i % 50, 512)));
        do
            client_must(reader, "GET", "/v1/maps/m0/los?from=9,9&to=20,20", NULL);
        while (client_number(reader, "version") < client_number(writer, "version"));
        milliseconds[i] = (bench_wall_seconds() - start) * 1e3;
    }
    bench_at_most(text_of("ms from an edit to its sight on another node: median %.2f, p99",
                          bench_percentile(milliseconds, SAMPLES, 0.5)),
                  bench_percentile(milliseconds, SAMPLES, 0.99), 20);
}

static double median_micros(client *c, const char *method, const char *format, int count) {
    static double micros[SAMPLES];
    for (int i = 0; i < count; i++) {
        const char *target = text_of(format, i);
        double start = bench_wall_seconds();
        client_must(c, method, target, NULL);
        micros[i] = (bench_wall_seconds() - start) * 1e6;
    }
    return bench_percentile(micros, (size_t)count, 0.5);
}

static void time_queries(client *with_database, const grid *g) {
    const char *query = "/v1/maps/template/sweep?from=%d,100&to=300,300";
    process plain = daemon_start(NULL);
    client without = client_to(plain.address);
    load_put_grid(&without, "/v1/maps/template", g);
    double micros[2][9];
    for (int round = 0; round < 9; round++)
        for (int i = 0; i < 2; i++)
            micros[i][round] = median_micros(i ? &without : with_database, "GET", query, 500);
    printf("  a sweep's round trip: %.0f us with the database, %.0f us without\n",
           bench_percentile(micros[0], 9, 0.5), bench_percentile(micros[1], 9, 0.5));
    client_close(&without);
    daemon_stop(&plain);
}

/* As with a slow disk or a distant replica. Commits that wait together share the delay. */
static void time_slow_commits(void) {
    const char *url =
        text_of("%s%%20-ccommit_delay%%3D20000%%20-ccommit_siblings%%3D0", backend_place());
    process node = daemon_start(ARGUMENTS("--database", url));
    double one = load_edit_rate(&node, 1, "m", 1, 1, 2),
           eight = load_edit_rate(&node, 1, "m", 8, 8, 2);
    bench_at_least(
        text_of("with 20 ms a commit, 8 writers on 8 maps (%.0f edits a second) to 1 (%.0f)", eight,
                one),
        eight / one, 5);
    daemon_stop(&node);
}

static void time_clones_in_a_hang(void) {
    process node = daemon_start(ARGUMENTS("--database", relay_start(backend_place())));
    client c = client_to(node.address);
    client_must(&c, "GET", "/v1/maps/template", NULL);
    relay_hangs = true;
    double first = median_micros(&c, "PUT", "/v1/maps/first%d?clone_of=template", 1);
    double later =
        median_micros(&c, "PUT", "/v1/maps/later%d?clone_of=template", first < 1e6 ? 20 : 1);
    relay_hangs = false;
    bench_at_most(
        text_of("ms to clone while the database hangs: later %.2f, the first", later / 1e3),
        first / 1e3, 1000);
    client_close(&c);
    daemon_stop(&node);
}

int main(void) {
    printf("Three daemons and PostgreSQL on one machine, maps of 512 x 512\n");
    process nodes[NODES];
    client clients[NODES];
    for (int i = 0; i < NODES; i++) {
        nodes[i] = daemon_start(ARGUMENTS("--database", backend_place()));
        clients[i] = client_to(nodes[i].address);
    }
    grid g = bench_grid("BigGameHunters");
    load_put_grid(clients, "/v1/maps/template", &g);
    for (int i = 0; i < MAPS; i++)
        client_must(clients, "PUT", text_of("/v1/maps/m%d?clone_of=template&durable=true", i),
                    NULL);

    time_queries(clients, &g);
    printf("  first use of a map on another node: %.0f us\n",
           median_micros(&clients[1], "GET", "/v1/maps/m%d", MAPS));
    printf("  cloning a match: %.0f us\n",
           median_micros(&clients[1], "PUT", "/v1/maps/match%d?clone_of=template", 200));
    time_visibility(&clients[0], &clients[1]);
    printf("  durable edits a second: %.0f from 1 writer,", load_edit_rate(nodes, 1, "m", 1, 1, 2));
    printf(" %.0f from 15 on one map over all nodes,", load_edit_rate(nodes, NODES, "m", 1, 15, 2));
    printf(" %.0f from 15 on 15 maps\n", load_edit_rate(nodes, NODES, "m", 15, 15, 2));
    for (int i = 0; i < NODES; i++) {
        client_close(&clients[i]);
        daemon_stop(&nodes[i]);
    }
    time_slow_commits();
    time_clones_in_a_hang();
    grid_free(&g);
    return 0;
}
