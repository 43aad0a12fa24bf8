/* What twelve slow batches do to other requests, and how soon they stop. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>

#include "bench/tick.h"
#include "e2e/process.h"
#include "e2e/scrape.h"
#include "e2e/slow_batch.h"

#define SHORT_PATH "/v1/maps/riverlands/path?from=16,16&to=112,90&use_costs=false"

enum {
    SLOW_BATCHES = 12,
    ROUNDS = 60,
    GRACE_MS = 8000
};

static void start_slow_batches(const process *daemon, client *slow) {
    for (int i = 0; i < SLOW_BATCHES; i++)
        slow[i] = slow_batch_send(daemon->address, "");
}

static void close_all(client *slow) {
    for (int i = 0; i < SLOW_BATCHES; i++)
        client_close(&slow[i]);
}

static void await_refusals(client *slow) {
    for (int i = 0; i < SLOW_BATCHES; i++)
        if (client_read(&slow[i], true) != 503)
            give_up("a slow batch gave %d", slow[i].status);
}

static double ms_since(double start) {
    return (bench_wall_seconds() - start) * 1e3;
}

static double worst_path_ms(client *http) {
    double ms[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        poll(NULL, 0, 5);
        double start = bench_wall_seconds();
        client_must(http, "GET", SHORT_PATH, NULL);
        ms[i] = ms_since(start);
    }
    return bench_percentile(ms, ROUNDS, 1);
}

static double ms_until_none_is_long(client *http) {
    double start = bench_wall_seconds();
    while (scrape(http, "gridsweep_long_requests") > 0)
        poll(NULL, 0, 1);
    return ms_since(start);
}

static void measure_beside_them(void) {
    process daemon = daemon_start(ARGUMENTS("--maps", "config/maps"));
    tick t = tick_prepare(daemon.address, TICK_FIVE_PLACES);
    client slow[SLOW_BATCHES];
    slow_batch_put_map(&t.http);
    start_slow_batches(&daemon, slow);
    printf("  %-62s %11.2f\n", "a tick that arrives together with them, ms",
           tick_measure(&t, 1).worst_ms);
    if (!scrape_until(&t.http, "gridsweep_long_requests", SLOW_BATCHES))
        give_up("the slow batches are not running");
    bench_at_most("another map's slowest tick, ms", tick_measure(&t, ROUNDS).worst_ms, 50);
    bench_at_most("another map's slowest short path, ms", worst_path_ms(&t.http), 50);
    if (scrape(&t.http, "gridsweep_long_requests") != SLOW_BATCHES)
        give_up("the slow batches ended too soon");
    close_all(slow);
    bench_at_most("ms from their clients leaving until all have stopped",
                  ms_until_none_is_long(&t.http), 100);

    start_slow_batches(&daemon, slow);
    tick_free(&t);
    double start = bench_wall_seconds();
    kill(daemon.pid, SIGTERM);
    await_refusals(slow);
    bench_at_most("ms from the end of SIGTERM's grace until all have stopped",
                  ms_since(start) - GRACE_MS, 100);
    if (process_wait(&daemon) != 0)
        give_up("the daemon did not stop cleanly");
    bench_at_most("s from SIGTERM until the exit", ms_since(start) / 1e3, 10);
    close_all(slow);
}

static void measure_timeout(void) {
    process daemon = daemon_start(ARGUMENTS("--request-timeout", "1"));
    client http = client_to(daemon.address), slow[SLOW_BATCHES];
    slow_batch_put_map(&http);
    start_slow_batches(&daemon, slow);
    /* By then the daemon has surely read the last of their request lines. */
    client_must(&http, "GET", "/healthz", NULL);
    double start = bench_wall_seconds();
    await_refusals(slow);
    bench_at_most("ms from the timeout until all have stopped", ms_since(start) - 1000, 100);
    close_all(slow);
    client_close(&http);
    daemon_stop(&daemon);
}

int main(void) {
    printf("With %d slow batches running\n", SLOW_BATCHES);
    measure_beside_them();
    measure_timeout();
    return 0;
}
