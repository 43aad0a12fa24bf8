/* Eight teams with gates against none, in the daemon's processor time, and what `ignore` costs a
 * path in process. */
#include <gridsweep/edit.h>
#include <gridsweep/path.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "bench/load.h"

enum {
    TEAMS = 8,
    SIZES = 3,
    GATES_A_TEAM = 20,
    PATHS = 10 * TEAMS * SIZES,
    RAYS_A_TEAM = 500,
    TICKS = 24,
    SHORT_PATHS = 200
};

static gs_vec2 position_near(rng *r, const grid *g, gs_vec2 from, double reach) {
    for (;;) {
        gs_vec2 to = {from.x + (2 * rng_unit(r) - 1) * reach,
                      from.y + (2 * rng_unit(r) - 1) * reach};
        if (!grid_blocks(g, 0, (int64_t)floor(to.x), (int64_t)floor(to.y)))
            return to;
    }
}

static gs_rect rect_near(const grid *g, gs_vec2 at, int32_t width, int32_t height) {
    return (gs_rect){(int32_t)fmin(at.x, g->def.width - width),
                     (int32_t)fmin(at.y, g->def.height - height), width, height};
}

/* Both maps get the same obstacles; only one has them as gates. */
static void put_match(client *c, const grid *g, bool has_gates) {
    const char *name = has_gates ? "/v1/maps/gates" : "/v1/maps/plain";
    load_put_grid(c, name, g);
    rng r = {1};
    buffer body = {0};
    for (int i = 0; i < TEAMS * GATES_A_TEAM; i++) {
        gs_rect at = rect_near(g, bench_open_position(&r, g), 3, 1);
        buffer_printf(&body, "%s{\"op\":\"place\",\"id\":\"gate-%d\",\"rect\":[%d,%d,3,1]",
                      i ? "," : "{\"edits\":[", i, at.x, at.y);
        if (has_gates)
            buffer_printf(&body, ",\"open_to\":[%d]", i % TEAMS);
        buffer_append_text(&body, "}");
    }
    buffer_append_text(&body, "]}");
    client_must(c, "PATCH", name, buffer_text(&body));
    buffer_free(&body);
}

static void report(const char *what, double ratio, double target) {
    if (target > 0)
        bench_at_most(what, ratio, target);
    else
        printf("  %-62s %9.2f\n", what, ratio);
}

typedef struct workload {
    const char *name;
    double reach; /* of paths; 0 for rays instead */
    int edits;
    double target; /* 0 for none */
} workload;

static void write_paths(buffer *body, rng *r, const grid *g, double reach, bool has_gates) {
    for (int i = 0; i < PATHS; i++) {
        gs_vec2 from = bench_open_position(r, g), to = position_near(r, g, from, reach);
        double size = i / TEAMS % SIZES + 0.75;
        buffer_printf(body,
                      "%s{\"op\":\"path\",\"from\":[%.2f,%.2f],\"to\":[%.2f,%.2f],\"box\":[%g,%g]",
                      i ? "," : "", from.x, from.y, to.x, to.y, size, size);
        if (has_gates)
            buffer_printf(body, ",\"team\":%d", i % TEAMS);
        buffer_append_text(body, "}");
    }
}

static void write_rays(buffer *body, rng *r, const grid *g, bool has_gates) {
    for (int team = 0; team < TEAMS; team++) {
        buffer_printf(body, "%s{\"op\":\"rays\",", team ? "," : "");
        if (has_gates)
            buffer_printf(body, "\"team\":%d,", team);
        for (int i = 0; i < RAYS_A_TEAM; i++) {
            gs_vec2 from = bench_open_position(r, g), to = position_near(r, g, from, 30);
            buffer_printf(body, "%s[%.2f,%.2f,%.2f,%.2f]", i ? "," : "\"rays\":[", from.x, from.y,
                          to.x, to.y);
        }
        buffer_append_text(body, "]}");
    }
}

/* Unlike a round trip, this leaves out other programs and the waking of threads. */
static double processor_seconds(const process *daemon) {
    clockid_t clock;
    struct timespec now;
    if (clock_getcpuclockid(daemon->pid, &clock) != 0 || clock_gettime(clock, &now) != 0)
        give_up("cannot read the daemon's processor time");
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_tick(const process *daemon, client *c, const grid *g, const workload *w,
                        int tick, bool has_gates) {
    rng r = {(uint64_t)tick};
    buffer body = {0};
    buffer_append_text(&body, "{");
    for (int i = 0; i < w->edits; i++)
        buffer_printf(&body, "%s%s%s", i ? "," : "\"edits\":[",
                      load_building(&r, (tick * w->edits + i) % 50, g->def.width),
                      i + 1 < w->edits ? "" : "],");
    buffer_append_text(&body, "\"queries\":[");
    if (w->reach > 0)
        write_paths(&body, &r, g, w->reach, has_gates);
    else
        write_rays(&body, &r, g, has_gates);
    buffer_append_text(&body, "]}");
    double start = processor_seconds(daemon);
    client_must(c, "POST", has_gates ? "/v1/maps/gates/batch" : "/v1/maps/plain/batch",
                buffer_text(&body));
    double ms = (processor_seconds(daemon) - start) * 1e3;
    if (strstr(c->body, "\"error\""))
        give_up("a query failed: %.200s", strstr(c->body, "\"error\""));
    buffer_free(&body);
    return ms;
}

static void time_gates(const grid *g) {
    static const workload workloads[] = {{"paths across the map", 512, 0, 1.3},
                                         {"the same after an edit", 512, 1, 1.3},
                                         {"the same after 5 edits", 512, 5, 1.3},
                                         {"paths within 30 tiles", 30, 0, 1.3},
                                         {"the same after an edit", 30, 1, 1.3},
                                         {"the same after 5 edits", 30, 5, 0},
                                         {"rays", 0, 0, 1.3},
                                         {"the same after 5 edits", 0, 5, 1.3}};
    printf(
        "A batch of %d paths or %d rays by %d teams with %d gates each, times that with no gates\n",
        PATHS, TEAMS * RAYS_A_TEAM, TEAMS, GATES_A_TEAM);
    process daemon = daemon_start(NULL);
    client c = client_to(daemon.address);
    put_match(&c, g, false);
    put_match(&c, g, true);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        double plain[TICKS], ratios[TICKS];
        for (int tick = 0; tick < TICKS; tick++) {
            double ms[2];
            for (int turn = 0; turn < 2; turn++)
                ms[(tick + turn) % 2] =
                    time_tick(&daemon, &c, g, &workloads[i], tick, (tick + turn) % 2);
            plain[tick] = ms[0];
            ratios[tick] = ms[1] / ms[0];
        }
        report(text_of("%s (%.2f ms with none)", workloads[i].name,
                       bench_percentile(plain, TICKS, 0.5)),
               bench_percentile(ratios, TICKS, 0.5), workloads[i].target);
    }
    client_close(&c);
    daemon_stop(&daemon);
}

typedef struct short_paths {
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    gs_path_query queries[SHORT_PATHS];
    char ids[SHORT_PATHS][16];
    bool ignores;
} short_paths;

static void find_short_paths(void *context) {
    const short_paths *s = context;
    for (int i = 0; i < SHORT_PATHS; i++) {
        const char *id = s->ids[i];
        gs_path_query query = s->queries[i];
        query.filter = (gs_filter){.ignore = &id, .ignore_count = s->ignores};
        gs_path path;
        if (gs_path_find(s->search, s->map, s->regions, &query, &path) != GS_OK)
            give_up("a path was refused");
    }
}

/* Each path needs a search, with or without the building that it ignores. */
static void time_ignore(const grid *g, double target) {
    static short_paths s;
    s.ignores = false;
    gs_edit buildings[SHORT_PATHS];
    rng r = {2};
    for (int i = 0; i < SHORT_PATHS; i++) {
        snprintf(s.ids[i], sizeof s.ids[i], "building-%d", i);
        buildings[i] = (gs_edit){GS_EDIT_PLACE, rect_near(g, bench_open_position(&r, g), 4, 4),
                                 .id = s.ids[i]};
    }
    const gs_map *bare = grid_to_map(g);
    if (gs_map_edit(bare, buildings, SHORT_PATHS, &s.map, NULL) != GS_OK ||
        gs_regions_build(s.map, &(gs_path_query){0}, NULL, &s.regions) != GS_OK ||
        gs_search_create(NULL, &s.search) != GS_OK)
        give_up("no memory");
    for (int i = 0; i < SHORT_PATHS;) {
        gs_vec2 from = bench_open_position(&r, g), to = position_near(&r, g, from, 15);
        s.queries[i] =
            (gs_path_query){.from = point_at(from.x, from.y), .to = point_at(to.x, to.y)};
        gs_path path;
        gs_path_find(s.search, s.map, s.regions, &s.queries[i], &path);
        i += path.status == GS_PATH_FOUND && path.length < 60 && !path.pushed_out &&
             gs_sweep(bare, s.queries[i].from, s.queries[i].to, NULL, NULL) == GS_BLOCKED;
    }
    double plain = bench_best_seconds(find_short_paths, &s, 9) * 1e6 / SHORT_PATHS;
    s.ignores = true;
    double ignoring = bench_best_seconds(find_short_paths, &s, 9) * 1e6 / SHORT_PATHS;
    printf("A short path in process, on %d x %d\n", g->def.width, g->def.height);
    report(text_of("%.1f us ignoring one building over %.1f us", ignoring, plain), ignoring / plain,
           target);
    gs_search_destroy(s.search);
    gs_regions_release(s.regions);
    gs_map_release(s.map);
    gs_map_release(bare);
}

int main(void) {
    grid g = bench_grid("BigGameHunters");
    time_ignore(&g, 3);
    grid large = bench_generated_grid(2048, 1);
    time_ignore(&large, 0);
    grid_free(&large);
    time_gates(&g);
    grid_free(&g);
    return 0;
}
