#include "bench/load.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

void load_put_grid(client *c, const char *target, const grid *g) {
    buffer text = {0};
    for (int32_t y = 0; y < g->def.height; y++) {
        for (int32_t x = 0; x < g->def.width; x++)
            buffer_append(&text, &".~.#"[g->tiles[y * g->def.width + x] & 3], 1);
        buffer_append(&text, "\n", 1);
    }
    client_must(c, "PUT", target, buffer_text(&text));
    buffer_free(&text);
}

void load_use_core(int core) {
    static cpu_set_t allowed;
    if (CPU_COUNT(&allowed) == 0)
        sched_getaffinity(0, sizeof allowed, &allowed);
    cpu_set_t chosen = allowed;
    for (int cpu = 0; core >= 0 && cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed)) {
            CPU_ZERO(&chosen);
            CPU_SET(cpu, &chosen);
            core--;
        }
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
}

const char *load_building(rng *r, int id, int32_t side) {
    int32_t x = rng_between(r, 0, side - 4), y = rng_between(r, 0, side - 4);
    return text_of("{\"op\":\"place\",\"id\":\"b%d\",\"rect\":[%d,%d,4,4]}", id, x, y);
}

typedef struct writer {
    pthread_t thread;
    client http;
    char target[80];
    double until;
    int number, edits;
} writer;

static void *write_edits(void *context) {
    writer *w = context;
    rng r = {(uint64_t)w->number};
    for (; bench_wall_seconds() < w->until; w->edits++)
        client_must(&w->http, "PATCH", w->target,
                    text_of("{\"edits\":[%s]}", load_building(&r, w->edits % 50, 512)));
    client_close(&w->http);
    return NULL;
}

double load_edit_rate(const process *daemons, int daemon_count, const char *prefix, int maps,
                      int writers, double seconds) {
    writer all[64];
    double start = bench_wall_seconds();
    for (int i = 0; i < writers; i++) {
        all[i] = (writer){.http = client_to(daemons[i % daemon_count].address),
                          .until = start + seconds,
                          .number = i};
        snprintf(all[i].target, sizeof all[i].target, "/v1/maps/%s%d", prefix, i % maps);
        pthread_create(&all[i].thread, NULL, write_edits, &all[i]);
    }
    int edits = 0;
    for (int i = 0; i < writers; i++) {
        pthread_join(all[i].thread, NULL);
        edits += all[i].edits;
    }
    return edits / (bench_wall_seconds() - start);
}
