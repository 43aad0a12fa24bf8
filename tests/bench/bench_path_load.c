/* The tick over HTTP, alone and while a second connection asks for long paths. */
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>

#include "bench/tick.h"
#include "e2e/process.h"

enum {
    TICKS = 300,
    PATHS_A_TICK = 10,
    SHORTEST_PATH = 300 /* tiles, as the crow flies */
};

typedef struct load {
    const grid *g;
    client http;
    sem_t ticks;
    rng r;
    double ms[TICKS * PATHS_A_TICK];
    size_t count;
} load;

/* Orders that need no search do not count. */
static void ask_for_long_path(load *l) {
    for (;;) {
        gs_vec2 from = bench_open_position(&l->r, l->g), to = bench_open_position(&l->r, l->g);
        if (hypot(to.x - from.x, to.y - from.y) < SHORTEST_PATH)
            continue;
        char target[160];
        snprintf(target, sizeof target, TICK_MAP "/path?from=%.3f,%.3f&to=%.3f,%.3f&box=0.75,0.75",
                 from.x, from.y, to.x, to.y);
        double start = bench_wall_seconds();
        if (client_get(&l->http, target) != 200)
            give_up("a path was answered with %d", l->http.status);
        l->ms[l->count] = (bench_wall_seconds() - start) * 1e3;
        if (strcmp(client_string(&l->http, "status"), "found") == 0) {
            l->count++;
            return;
        }
    }
}

static void *run_load(void *context) {
    load *l = context;
    for (int i = 0; i < TICKS; i++) {
        sem_wait(&l->ticks);
        for (int path = 0; path < PATHS_A_TICK; path++)
            ask_for_long_path(l);
    }
    return NULL;
}

static void announce_tick(void *context) {
    sem_post(&((load *)context)->ticks);
}

int main(void) {
    process daemon = daemon_start(NULL);
    tick t = tick_prepare(daemon.address, TICK_FIVE_PLACES);
    tick_times alone = tick_measure(&t, TICKS);

    static load l = {.r = {1}};
    l.g = &t.g;
    l.http = client_to(daemon.address);
    pthread_t thread;
    if (sem_init(&l.ticks, 0, 0) != 0 || pthread_create(&thread, NULL, run_load, &l) != 0)
        give_up("cannot start the load");
    t.before_each = announce_tick;
    t.context = &l;
    tick_times loaded = tick_measure(&t, TICKS);
    pthread_join(thread, NULL);

    printf("The tick, ms over %d ticks %19s %9s\n", TICKS, "median", "p99");
    printf("  %-36s %9.2f %9.2f\n", "alone", alone.median_ms, alone.p99_ms);
    printf("  %-36s %9.2f %9.2f\n", "with 10 long paths a tick", loaded.median_ms, loaded.p99_ms);
    double median = bench_percentile(l.ms, l.count, 0.5);
    printf("  %-36s %9.2f %9.2f\n", "one of those paths", median,
           bench_percentile(l.ms, l.count, 0.99));
    bench_at_most("the tick's p99 under path load, times that without",
                  loaded.p99_ms / alone.p99_ms, 1.5);
    client_close(&l.http);
    tick_free(&t);
    daemon_stop(&daemon);
    return 0;
}
