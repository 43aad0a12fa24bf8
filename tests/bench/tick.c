#include "bench/tick.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "bench/cbor_request.h"

enum {
    UNITS = 2000,
    EDITS = 5,
    MOVES = 1200,
    RAYS = 4300,
    SWEEPS = 40,
    SIGHT_TILES = 32,
    BUILDING_SIDE = 4
};

/* What one tick asks, in any form. Unit n makes move n and sweep n. */
typedef struct plan {
    gs_vec2 units[UNITS];
    gs_rect buildings[EDITS];
    gs_vec2 moved_to[MOVES], swept_to[SWEEPS], ray_ends[2 * RAYS];
} plan;

static const gs_vec2 BOX = {0.75, 0.75};

void tick_upload(client *http, const char *map_path, const grid *g) {
    buffer text = {0};
    for (int32_t y = 0; y < g->def.height; y++) {
        for (int32_t x = 0; x < g->def.width; x++)
            buffer_append(&text, &".~##"[g->tiles[y * g->def.width + x]], 1);
        buffer_append(&text, "\n", 1);
    }
    client_must(http, "PUT", text_of("%s?durable=false", map_path), buffer_text(&text));
    buffer_free(&text);
}

static gs_vec2 within(rng *r, gs_vec2 centre, double tiles) {
    double angle = rng_unit(r) * 2 * M_PI, length = rng_unit(r) * tiles;
    return (gs_vec2){centre.x + length * cos(angle), centre.y + length * sin(angle)};
}

/* Units stand anywhere in open tiles, so those beside a wall also have to be pushed out. Each edit
 * moves a building, so that it changes the map in two places. */
static void make_plan(plan *p, rng *r, const grid *g) {
    for (int i = 0; i < UNITS; i++)
        p->units[i] = within(r, bench_open_position(r, g), 1e-9);
    for (int i = 0; i < EDITS; i++) {
        int32_t x = rng_between(r, 0, g->def.width - BUILDING_SIDE);
        int32_t y = rng_between(r, 0, g->def.height - BUILDING_SIDE);
        p->buildings[i] = (gs_rect){x, y, BUILDING_SIDE, BUILDING_SIDE};
    }
    for (int i = 0; i < MOVES; i++)
        p->moved_to[i] = within(r, p->units[i], 1);
    for (int i = 0; i < SWEEPS; i++)
        p->swept_to[i] = p->units[rng_between(r, 0, UNITS - 1)];
    for (gs_vec2 *ends = p->ray_ends; ends < p->ray_ends + 2 * RAYS; ends += 2) {
        ends[0] = p->units[rng_between(r, 0, UNITS - 1)];
        do
            ends[1] = within(r, ends[0], SIGHT_TILES);
        while (grid_blocks(g, 0, (int64_t)floor(ends[1].x), (int64_t)floor(ends[1].y)));
    }
}

static void add_pair(buffer *out, tick_form form, const char *before, gs_vec2 pair) {
    buffer_printf(out, form == TICK_FULL_DOUBLES ? "%s%.17g,%.17g" : "%s%.5f,%.5f", before, pair.x,
                  pair.y);
}

static void add_body_query(buffer *out, tick_form form, const char *op, gs_vec2 from, gs_vec2 to) {
    add_pair(out, form, text_of("{\"op\":\"%s\",\"from\":[", op), from);
    add_pair(out, form, "],\"to\":[", to);
    buffer_printf(out, "],\"box\":[%g,%g]},", BOX.x, BOX.y);
}

static void write_json(buffer *out, tick_form form, const plan *p) {
    buffer_append_text(out, "{\"edits\":[");
    for (int i = 0; i < EDITS; i++) {
        gs_rect at = p->buildings[i];
        buffer_printf(out, "%s{\"op\":\"place\",\"id\":\"b%d\",\"rect\":[%d,%d,%d,%d]}",
                      i ? "," : "", i, at.x, at.y, at.width, at.height);
    }
    buffer_append_text(out, "],\"queries\":[");
    for (int i = 0; i < MOVES; i++)
        add_body_query(out, form, "move", p->units[i], p->moved_to[i]);
    for (int i = 0; i < SWEEPS; i++)
        add_body_query(out, form, "sweep", p->units[i], p->swept_to[i]);
    buffer_append_text(out, "{\"op\":\"rays\",\"rays\":[");
    for (int i = 0; i < 2 * RAYS; i++)
        add_pair(out, form, i % 2 ? "," : i ? "],[" : "[", p->ray_ends[i]);
    buffer_append_text(out, "]]}]}");
}

static void write_cbor(buffer *out, const plan *p) {
    const writer w = {&cbor_writer, out};
    write_begin_object(w);
    WRITE_KEY(w, "edits");
    write_begin_list(w);
    for (int i = 0; i < EDITS; i++)
        request_place(w, text_of("b%d", i), p->buildings[i]);
    write_end_list(w);
    WRITE_KEY(w, "queries");
    write_begin_list(w);
    request_begin_op(w, "moves");
    request_add_points(w, "from", p->units, MOVES);
    request_add_points(w, "to", p->moved_to, MOVES);
    request_add_pair(w, "box", BOX);
    write_end_object(w);
    for (int i = 0; i < SWEEPS; i++) {
        request_begin_op(w, "sweep");
        request_add_pair(w, "from", p->units[i]);
        request_add_pair(w, "to", p->swept_to[i]);
        request_add_pair(w, "box", BOX);
        write_end_object(w);
    }
    request_begin_op(w, "rays");
    request_add_points(w, "rays", p->ray_ends, 2 * RAYS);
    write_end_object(w);
    write_end_list(w);
    write_end_object(w);
}

static void send_tick(tick *t, size_t number) {
    const buffer *body = &t->requests[number % TICK_VARIANTS];
    const char *headers = t->form == TICK_CBOR ? CBOR_HEADERS : NULL;
    if (client_send(&t->http, "POST", TICK_MAP "/batch", headers, body->data, body->length) != 200)
        give_up("the tick gave %d %.300s", t->http.status, t->http.body);
}

static void check_reply(tick *t) {
    if (t->form == TICK_CBOR) {
        decoded reply = reply_decode(t->http.body, t->http.length, 1 + SWEEPS + 1);
        decoded_free(&reply);
    } else if (strstr(t->http.body, "\"error\"") ||
               cJSON_GetArraySize(client_json(&t->http, "results")) != MOVES + SWEEPS + 1) {
        give_up("a query of the tick failed: %.300s", t->http.body);
    }
}

tick tick_prepare(const char *address, tick_form form) {
    tick t = {bench_grid("BigGameHunters"), client_to(address), .form = form};
    tick_upload(&t.http, TICK_MAP, &t.g);
    static plan p;
    rng r = {2000};
    for (size_t i = 0; i < TICK_VARIANTS; i++) {
        make_plan(&p, &r, &t.g);
        if (form == TICK_CBOR)
            write_cbor(&t.requests[i], &p);
        else
            write_json(&t.requests[i], form, &p);
        send_tick(&t, i);
        check_reply(&t);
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

tick_times tick_times_of(double *ms, size_t count) {
    return (tick_times){bench_percentile(ms, count, 0.5), bench_percentile(ms, count, 0.99),
                        bench_percentile(ms, count, 1)};
}

void tick_await(double start, size_t number) {
    const double seconds = start + (double)number / TICK_HERTZ;
    struct timespec then = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &then, NULL);
}

tick_times tick_measure(tick *t, size_t count) {
    double *samples = malloc(count * sizeof *samples), first = bench_wall_seconds();
    for (size_t i = 0; i < count; i++) {
        tick_await(first, i);
        if (t->before_each)
            t->before_each(t->context);
        double start = bench_wall_seconds();
        send_tick(t, i);
        samples[i] = (bench_wall_seconds() - start) * 1e3;
    }
    tick_times times = tick_times_of(samples, count);
    free(samples);
    return times;
}
