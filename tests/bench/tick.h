/* One game tick over HTTP: a batch of 5 edits, 1,200 short box moves, 4,300 sight rays and 40 long
 * sweeps, for 2,000 units on a map of 512 x 512 that is not durable. */
#ifndef BENCH_TICK_H
#define BENCH_TICK_H

#include "bench/bench.h"
#include "e2e/client.h"

#define TICK_MAP "/v1/maps/tick"

enum {
    TICK_HERTZ = 20,
    TICK_VARIANTS = 16 /* different requests, sent in turn */
};

typedef enum tick_form {
    TICK_FIVE_PLACES,  /* JSON with all that snapping keeps, as the daemon prints positions */
    TICK_FULL_DOUBLES, /* JSON with 17 digits, as from a client that does not round */
    TICK_CBOR          /* with `moves`, and float32 in typed arrays */
} tick_form;

typedef struct tick {
    grid g; /* the terrain of TICK_MAP */
    client http;
    tick_form form;
    buffer requests[TICK_VARIANTS];
    /* If set, called just before each tick is sent: the place to start other load. */
    void (*before_each)(void *context);
    void *context;
} tick;

/* Uploads TICK_MAP to the daemon at `address`, builds the requests and checks their answers. */
tick tick_prepare(const char *address, tick_form form);
void tick_free(tick *t);

/* From the first byte sent to the last received. */
typedef struct tick_times {
    double median_ms, p99_ms, worst_ms;
} tick_times;

/* Of `count` samples, which it sorts. */
tick_times tick_times_of(double *ms, size_t count);

/* Sleeps until tick `number` of a game that started at `start`, by bench_wall_seconds. */
void tick_await(double start, size_t number);

/* Uploads the terrain of `g` as a map that is not durable. */
void tick_upload(client *http, const char *map_path, const grid *g);

/* Sends `count` ticks, TICK_HERTZ a second. */
tick_times tick_measure(tick *t, size_t count);

#endif
