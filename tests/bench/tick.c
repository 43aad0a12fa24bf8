#include "bench/tick.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    UNITS = 2000,
    EDITS = 5,
    MOVES = 1200,
    RAYS = 4300,
    SWEEPS = 40,
    SIGHT_TILES = 32,
    BUILDING_SIDE = 4
};

typedef struct builder {
    const grid *g;
    rng random;
    const char *number_format;
    gs_vec2 units[UNITS];
    buffer *out;
} builder;

static void upload(tick *t) {
    buffer text = {0};
    for (int32_t y = 0; y < t->g.def.height; y++) {
        for (int32_t x = 0; x < t->g.def.width; x++)
            buffer_append(&text, &".~##"[t->g.tiles[y * t->g.def.width + x]], 1);
        buffer_append(&text, "\n", 1);
    }
    client_must(&t->http, "PUT", TICK_MAP "?durable=false", buffer_text(&text));
    buffer_free(&text);
}

static gs_vec2 within(builder *b, gs_vec2 centre, double tiles) {
    double angle = rng_unit(&b->random) * 2 * M_PI, length = rng_unit(&b->random) * tiles;
    return (gs_vec2){centre.x + length * cos(angle), centre.y + length * sin(angle)};
}

static gs_vec2 any_unit(builder *b) {
    return b->units[rng_between(&b->random, 0, UNITS - 1)];
}

static void add_pair(builder *b, const char *before, gs_vec2 pair) {
    buffer_append_text(b->out, before);
    buffer_printf(b->out, b->number_format, pair.x, pair.y);
}

/* Each moves a building, so that it changes the map in two places. */
static void add_edits(builder *b) {
    for (int i = 0; i < EDITS; i++) {
        int32_t x = rng_between(&b->random, 0, b->g->def.width - BUILDING_SIDE);
        int32_t y = rng_between(&b->random, 0, b->g->def.height - BUILDING_SIDE);
        buffer_printf(b->out, "%s{\"op\":\"place\",\"id\":\"b%d\",\"rect\":[%d,%d,%d,%d]}",
                      i ? "," : "", i, x, y, BUILDING_SIDE, BUILDING_SIDE);
    }
}

static void add_body_query(builder *b, const char *start, gs_vec2 from, gs_vec2 to) {
    add_pair(b, start, from);
    add_pair(b, "],\"to\":[", to);
    buffer_append_text(b->out, "],\"box\":[0.75,0.75]},");
}

static void add_rays(builder *b) {
    buffer_append_text(b->out, "{\"op\":\"rays\",\"rays\":[");
    for (int i = 0; i < RAYS; i++) {
        gs_vec2 from = any_unit(b), to = within(b, from, SIGHT_TILES);
        while (grid_blocks(b->g, 0, (int64_t)floor(to.x), (int64_t)floor(to.y)))
            to = within(b, from, SIGHT_TILES);
        add_pair(b, i ? "],[" : "[", from);
        add_pair(b, ",", to);
    }
    buffer_append_text(b->out, "]]}");
}

/* Units stand anywhere in open tiles, so those beside a wall also have to be pushed out. */
static void build_request(builder *b) {
    for (int i = 0; i < UNITS; i++)
        b->units[i] = within(b, bench_open_position(&b->random, b->g), 1e-9);
    buffer_append_text(b->out, "{\"edits\":[");
    add_edits(b);
    buffer_append_text(b->out, "],\"queries\":[");
    for (int i = 0; i < MOVES; i++)
        add_body_query(b, "{\"op\":\"move\",\"from\":[", b->units[i], within(b, b->units[i], 1));
    for (int i = 0; i < SWEEPS; i++)
        add_body_query(b, "{\"op\":\"sweep\",\"from\":[", b->units[i], any_unit(b));
    add_rays(b);
    buffer_append_text(b->out, "]}");
}

static void send_tick(tick *t, size_t number) {
    const buffer *body = &t->requests[number % TICK_VARIANTS];
    if (client_send(&t->http, "POST", TICK_MAP "/batch", NULL, body->data, body->length) != 200)
        give_up("the tick gave %d %.300s", t->http.status, t->http.body);
}

tick tick_prepare(const char *address, tick_digits digits) {
    tick t = {.g = bench_grid("BigGameHunters"), .http = client_to(address)};
    upload(&t);
    builder b = {.g = &t.g,
                 .random = {2000},
                 .number_format = digits == TICK_FULL_DOUBLES ? "%.17g,%.17g" : "%.5f,%.5f"};
    for (size_t i = 0; i < TICK_VARIANTS; i++) {
        b.out = &t.requests[i];
        build_request(&b);
        send_tick(&t, i);
        if (strstr(t.http.body, "\"error\"") ||
            cJSON_GetArraySize(client_json(&t.http, "results")) != MOVES + SWEEPS + 1)
            give_up("a query of the tick failed: %.300s", t.http.body);
    }
    send_tick(&t, TICK_VARIANTS - 1); /* so that no timed request frees that parsed reply */
    return t;
}

void tick_free(tick *t) {
    for (size_t i = 0; i < TICK_VARIANTS; i++)
        buffer_free(&t->requests[i]);
    client_close(&t->http);
    grid_free(&t->g);
}

static void sleep_until(double seconds) {
    struct timespec then = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &then, NULL);
}

tick_times tick_measure(tick *t, size_t count) {
    double *samples = malloc(count * sizeof *samples), first = bench_wall_seconds();
    for (size_t i = 0; i < count; i++) {
        sleep_until(first + (double)i / TICK_HERTZ);
        if (t->before_each)
            t->before_each(t->context);
        double start = bench_wall_seconds();
        send_tick(t, i);
        samples[i] = (bench_wall_seconds() - start) * 1e3;
    }
    tick_times times = {bench_percentile(samples, count, 0.5),
                        bench_percentile(samples, count, 0.99),
                        bench_percentile(samples, count, 1)};
    free(samples);
    return times;
}
