/* The army tick over HTTP, and how many matches of it one core holds.
 *
 * Two teams have four groups each, of three sizes. One CBOR batch has a crowd step on eight orders,
 * targets, and each team's fog. Every 20th tick places a building, and every 40th gives one group a
 * new order. With ARMY_REQUEST=file, one tick is also written there, for a load test. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/battlefield.h"
#include "bench/cbor_request.h"
#include "bench/tick.h"
#include "e2e/process.h"

#define TEMPLATE "/v1/maps/battlefield"
#define STEP_TILES 0.15

enum {
    WARM_UP_TICKS = 20,
    TICKS = 400,
    TICKS_A_BUILDING = 20,
    TICKS_AN_ORDER = 40,
    BUILDING_SIDE = 4,
    TARGET_RANGE = 10,
    FOG_RANGE = 12,
    RESULTS = 4
};

/* Units are in order of team, and then of group. */
typedef struct army {
    char path[64];
    size_t count;
    gs_vec2 at[BATTLE_UNITS], goals[BATTLE_GROUPS];
    float radius[BATTLE_UNITS];
    uint32_t state[BATTLE_UNITS];
    uint8_t order[BATTLE_UNITS], team[BATTLE_UNITS];
    rng r;
} army;

static grid terrain;
static gs_vec2 deployed[BATTLE_UNITS];

/* Groups march on one another's camps. */
static gs_vec2 any_camp(army *a) {
    return deployed[rng_between(&a->r, 0, BATTLE_UNITS - 1)];
}

static army *muster(client *http, size_t count, int number) {
    static const float radii[] = {0.3F, 0.4F, 0.5F};
    army *a = calloc(1, sizeof *a);
    a->count = count;
    a->r.state = (uint64_t)number;
    snprintf(a->path, sizeof a->path, "/v1/maps/army-%d", number);
    client_must(http, "PUT", text_of("%s?clone_of=battlefield", a->path), NULL);
    const size_t group_size = count / BATTLE_GROUPS;
    for (size_t i = 0; i < count; i++) {
        const size_t group = i / group_size, team = group / (BATTLE_GROUPS / 2);
        const size_t camp = 2 * (group % (BATTLE_GROUPS / 2)) + team;
        a->at[i] = deployed[camp * BATTLE_GROUP_SIZE + i % group_size];
        a->radius[i] = radii[group % 3];
        a->order[i] = (uint8_t)group;
        a->team[i] = (uint8_t)team;
    }
    for (int group = 0; group < BATTLE_GROUPS; group++)
        a->goals[group] = any_camp(a);
    return a;
}

static void give_new_order(army *a, int group) {
    a->goals[group] = any_camp(a);
    for (size_t i = 0; i < a->count; i++)
        if (a->order[i] == group)
            a->state[i] = 0;
}

static void write_crowd(writer w, const army *a) {
    request_begin_op(w, "crowd");
    request_add_packed(w, "at", PACKED_F64, a->at, 2 * a->count);
    request_add_packed(w, "radius", PACKED_F32, a->radius, a->count);
    request_add_packed(w, "order", PACKED_U8, a->order, a->count);
    request_add_packed(w, "state", PACKED_U32, a->state, a->count);
    request_add_number(w, "max_distance", STEP_TILES);
    WRITE_KEY(w, "orders");
    write_begin_list(w);
    for (int group = 0; group < BATTLE_GROUPS; group++) {
        write_begin_object(w);
        request_add_pair(w, "to", a->goals[group]);
        write_end_object(w);
    }
    write_end_list(w);
    write_end_object(w);
}

static void write_sight(writer w, const army *a) {
    request_begin_op(w, "targets");
    request_add_points(w, "at", a->at, a->count);
    request_add_packed(w, "team", PACKED_U8, a->team, a->count);
    request_add_number(w, "range", TARGET_RANGE);
    write_end_object(w);
    for (size_t team = 0; team < 2; team++) {
        request_begin_op(w, "fov");
        request_add_number(w, "range", FOG_RANGE);
        WRITE_KEY(w, "viewers");
        write_begin_object(w);
        request_add_points(w, "at", a->at + team * a->count / 2, a->count / 2);
        write_end_object(w);
        write_end_object(w);
    }
}

static void write_tick(buffer *out, army *a, int number) {
    const writer w = {&cbor_writer, out};
    buffer_rewind(out, 0);
    if (number % TICKS_AN_ORDER == TICKS_AN_ORDER / 4)
        give_new_order(a, number / TICKS_AN_ORDER % BATTLE_GROUPS);
    write_begin_object(w);
    if (number % TICKS_A_BUILDING == 0) {
        gs_rect rect = {rng_between(&a->r, 0, terrain.def.width - BUILDING_SIDE),
                        rng_between(&a->r, 0, terrain.def.height - BUILDING_SIDE), BUILDING_SIDE,
                        BUILDING_SIDE};
        WRITE_KEY(w, "edits");
        write_begin_list(w);
        request_place(w, text_of("b%d", number), rect);
        write_end_list(w);
    }
    WRITE_KEY(w, "queries");
    write_begin_list(w);
    write_crowd(w, a);
    write_sight(w, a);
    write_end_list(w);
    write_end_object(w);
}

/* Returns the milliseconds from the first byte sent to the last received. */
static double play(client *http, army *a, int number, buffer *request) {
    write_tick(request, a, number);
    const char *target = text_of("%s/batch", a->path);
    const double start = bench_wall_seconds();
    if (client_send(http, "POST", target, CBOR_HEADERS, request->data, request->length) != 200)
        give_up("the army tick gave %d %.300s", http->status, http->body);
    const double ms = (bench_wall_seconds() - start) * 1e3;
    decoded reply = reply_decode(http->body, http->length, RESULTS);
    const input_value *crowd = reply_member_of(reply.root, "results")->first;
    memcpy(a->at, reply_member_of(crowd, "at")->bytes, a->count * sizeof *a->at);
    memcpy(a->state, reply_member_of(crowd, "state")->bytes, a->count * sizeof *a->state);
    decoded_free(&reply);
    return ms;
}

static void save_request(const buffer *request, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(request->data, 1, request->length, file) != request->length ||
        fclose(file) != 0)
        give_up("cannot write %s", path);
}

static void time_one_match(client *http) {
    army *a = muster(http, BATTLE_UNITS, 0);
    buffer request = {0};
    for (int i = 0; i < WARM_UP_TICKS; i++)
        play(http, a, i, &request);
    if (getenv("ARMY_REQUEST"))
        save_request(&request, getenv("ARMY_REQUEST"));
    double ms[TICKS];
    const double start = bench_wall_seconds();
    for (int i = 0; i < TICKS; i++) {
        tick_await(start, (size_t)i);
        ms[i] = play(http, a, WARM_UP_TICKS + i, &request);
    }
    printf("The army tick of %d units, %d times at %d Hz: %zu kB in, %zu kB out\n", BATTLE_UNITS,
           TICKS, TICK_HERTZ, request.length / 1000, http->length / 1000);
    const tick_times times = tick_times_of(ms, TICKS);
    bench_at_most("its median, ms", times.median_ms, 2.5);
    bench_at_most("its p99, ms", times.p99_ms, 10);
    buffer_free(&request);
    free(a);
}

/* The matches take turns with no pause, each on its own clone, so that they share the core's caches
 * as they would in service. */
static void time_many_matches(size_t units, int count) {
    process daemon = daemon_start(ARGUMENTS("--threads", "1"));
    client http = client_to(daemon.address);
    tick_upload(&http, TEMPLATE, &terrain);
    const double idle_megabytes = process_megabytes(&daemon);
    army **armies = calloc((size_t)count, sizeof(army *));
    buffer request = {0};
    for (int i = 0; i < count; i++) {
        armies[i] = muster(&http, units, 1 + i);
        play(&http, armies[i], 0, &request);
    }
    const int ticks = 2 * TICKS_AN_ORDER;
    const double before = process_cpu_seconds(&daemon);
    for (int number = 1; number <= ticks; number++)
        for (int i = 0; i < count; i++)
            play(&http, armies[i], number + i, &request);
    const double seconds = (process_cpu_seconds(&daemon) - before) / ticks / count;
    printf("  %d matches of %4zu units: %.2f ms of a core a tick, so %.0f a core; %.0f MB each\n",
           count, units, seconds * 1e3, 1 / (seconds * TICK_HERTZ),
           (process_megabytes(&daemon) - idle_megabytes) / count);
    for (int i = 0; i < count; i++)
        free(armies[i]);
    free(armies);
    buffer_free(&request);
    client_close(&http);
    daemon_stop(&daemon);
}

int main(void) {
    terrain = bench_grid("BigGameHunters");
    battlefield_deploy(&terrain, BATTLE_JOINED, deployed);
    process daemon = daemon_start(NULL);
    client http = client_to(daemon.address);
    tick_upload(&http, TEMPLATE, &terrain);
    time_one_match(&http);
    client_close(&http);
    daemon_stop(&daemon);
    time_many_matches(BATTLE_UNITS / 10, 40);
    time_many_matches(BATTLE_UNITS, 15);
    grid_free(&terrain);
    return 0;
}
