/* Paths in process: beside libtcod's A*, and what each stage before the search saves. */
#include <gridsweep/edit.h>

#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "support/counting_allocator.h"
#include "support/scenarios.h"

enum {
    MAP_COUNT = 3,
    PEER_STRIDE = 40, /* libtcod is too slow for every row */
    ORDER_COUNT = 2000,
    SIGHT_RANGE = 32,
    EDIT_COUNT = 300,
    CLONE_COUNT = 1000,
    BUILDING_COUNT = 50,
    ROUNDS = 5
};

static const char *const map_names[MAP_COUNT] = {"BigGameHunters", "AcrosstheCape", "TheFrozenSea"};

typedef struct job {
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    gs_path_query *queries;
    size_t count;
    size_t found; /* in the last run */
} job;

static job job_open(const grid *g, size_t count) {
    job j = {grid_to_map(g), .queries = calloc(count, sizeof *j.queries), .count = count};
    require(gs_regions_build(j.map, &(gs_path_query){0}, NULL, &j.regions));
    require(gs_search_create(NULL, &j.search));
    return j;
}

static void job_close(job *j) {
    gs_search_destroy(j->search);
    gs_regions_release(j->regions);
    gs_map_release(j->map);
    free(j->queries);
}

static void run_paths(void *context) {
    job *j = context;
    j->found = 0;
    for (size_t i = 0; i < j->count; i++) {
        gs_path path;
        require(gs_path_find(j->search, j->map, j->regions, &j->queries[i], &path));
        j->found += path.status == GS_PATH_FOUND;
    }
}

static void run_sweeps(void *context) {
    job *j = context;
    for (size_t i = 0; i < j->count; i++)
        if (gs_sweep(j->map, j->queries[i].from, j->queries[i].to, NULL, NULL) != GS_CLEAR)
            give_up("a long sweep is blocked");
}

static double micros_each(void (*run)(void *), job *j, int rounds) {
    return bench_best_seconds(run, j, rounds) * 1e6 / (double)j->count;
}

static void set_mode(job *j, gs_path_mode mode) {
    for (size_t i = 0; i < j->count; i++)
        j->queries[i].mode = mode;
}

/* Between two open positions no more than `range` tiles apart. */
static gs_path_query random_order(rng *r, const grid *g, double range) {
    gs_vec2 from = bench_open_position(r, g), to;
    do
        to = bench_open_position(r, g);
    while (hypot(to.x - from.x, to.y - from.y) > range);
    return (gs_path_query){.from = point_at(from.x, from.y), .to = point_at(to.x, to.y)};
}

static bool is_reachable(const job *j, const gs_path_query *query) {
    bool reachable;
    require(gs_reachable(j->map, j->regions, query, NULL, &reachable, NULL));
    return reachable;
}

/* The map's scenarios, or without MAPS random pairs that are connected. */
static job scenario_job(const grid *g, const char *name) {
    char file[128];
    snprintf(file, sizeof file, "movingai/%s.map.scen", name);
    const char *path = bench_real_path(file);
    scenario_list rows = path ? scenarios_read(path) : (scenario_list){.count = ORDER_COUNT};
    if (!rows.count)
        give_up("cannot read %s", file);
    job j = job_open(g, rows.count);
    rng r = {1};
    for (size_t i = 0; i < j.count; i++)
        do
            j.queries[i] = rows.items ? scenario_query(&rows.items[i], GS_PATH_GRID)
                                      : random_order(&r, g, INFINITY);
        while (!rows.items && !is_reachable(&j, &j.queries[i]));
    free(rows.items);
    return j;
}

static double tcod_micros(const grid *g, const job *j) {
    TCOD_Map *map = TCOD_map_new(g->def.width, g->def.height);
    for (int32_t y = 0; y < g->def.height; y++)
        for (int32_t x = 0; x < g->def.width; x++)
            TCOD_map_set_properties(map, x, y, true, !grid_blocks(g, 0, x, y));
    TCOD_path_t path = TCOD_path_new_using_map(map, (float)M_SQRT2);
    double start = bench_cpu_seconds();
    int runs = 0;
    for (size_t i = 0; i < j->count; i += PEER_STRIDE, runs++) {
        gs_point from = j->queries[i].from, to = j->queries[i].to;
        if (!TCOD_path_compute(path, from.x / GS_ONE, from.y / GS_ONE, to.x / GS_ONE,
                               to.y / GS_ONE))
            give_up("libtcod found no path");
    }
    double seconds = bench_cpu_seconds() - start;
    TCOD_path_delete(path);
    TCOD_map_delete(map);
    return seconds * 1e6 / runs;
}

/* Returns how many times faster than libtcod the grid paths are. */
static double compare_searches(const grid *g, const char *name) {
    job j = scenario_job(g, name);
    set_mode(&j, GS_PATH_ANY_ANGLE);
    double any_angle = micros_each(run_paths, &j, 1);
    set_mode(&j, GS_PATH_GRID);
    double on_grid = micros_each(run_paths, &j, 1), peer = tcod_micros(g, &j);
    if (j.found != j.count)
        give_up("a scenario has no path");
    printf("  %-16s %9.1f %9.1f %9.0f %7.0f\n", name, any_angle, on_grid, peer, peer / on_grid);
    job_close(&j);
    return peer / on_grid;
}

/* Grid mode is the same search with no sweep before it, and no smoothing after. */
static void report_orders(const grid *g, const char *name, double range) {
    job j = job_open(g, ORDER_COUNT);
    rng r = {2};
    for (size_t i = 0; i < j.count; i++)
        j.queries[i] = random_order(&r, g, range);
    double all = micros_each(run_paths, &j, 2);
    size_t direct = 0;
    for (size_t i = 0; i < j.count; i++)
        if (gs_sweep(j.map, j.queries[i].from, j.queries[i].to, NULL, NULL) == GS_CLEAR)
            j.queries[direct++] = j.queries[i];
    j.count = direct;
    double swept = micros_each(run_paths, &j, ROUNDS);
    set_mode(&j, GS_PATH_GRID);
    double searched = micros_each(run_paths, &j, ROUNDS), share = (double)direct / ORDER_COUNT;
    double saved = share * (searched - swept);
    printf("  %-16s %-9s %6.1f%% %9.2f %9.2f %9.2f %6.1f%%\n", name,
           isinf(range) ? "map-wide" : "sight", 100 * share, swept, searched, all,
           100 * saved / (all + saved));
    job_close(&j);
}

/* Orders onto an island, against clear sweeps of at least 64 tiles. */
static void report_unreachable(const grid *source) {
    grid g = grid_new(source->def.width, source->def.height);
    for (int32_t i = 0; i < g.def.width * g.def.height; i++)
        g.tiles[i] = source->tiles[i];
    grid_fill(&g, (gs_rect){500, 500, 24, 24}, 1);
    grid_fill(&g, (gs_rect){502, 502, 20, 20}, 0);
    job j = job_open(&g, ORDER_COUNT);
    rng r = {3};
    for (size_t i = 0; i < j.count; i++)
        do {
            j.queries[i] = random_order(&r, &g, INFINITY);
            j.queries[i].to = point_at(503 + 18 * rng_unit(&r), 503 + 18 * rng_unit(&r));
        } while (is_reachable(&j, &j.queries[i]));
    double unreachable = micros_each(run_paths, &j, 4 * ROUNDS);
    for (gs_path_query *q = j.queries; q < j.queries + j.count; q++)
        do
            *q = random_order(&r, &g, INFINITY);
        while (hypot(q->from.x - q->to.x, q->from.y - q->to.y) < 64 * GS_ONE ||
               gs_sweep(j.map, q->from, q->to, NULL, NULL) != GS_CLEAR);
    double sweep = micros_each(run_sweeps, &j, 4 * ROUNDS);
    printf("Unreachable goal on 1024 x 1024: %.0f ns; a long clear sweep: %.0f ns\n",
           unreachable * 1e3, sweep * 1e3);
    bench_at_most("unreachable goal, in long sweeps", unreachable / sweep, 10);
    job_close(&j);
    grid_free(&g);
}

static const gs_map *with_buildings(rng *r, const gs_map *map, int count) {
    gs_edit edits[BUILDING_COUNT];
    char ids[BUILDING_COUNT][24];
    for (int i = 0; i < count; i++) {
        snprintf(ids[i], sizeof ids[i], "b%d", rng_between(r, 0, INT32_MAX));
        edits[i] = (gs_edit){.op = GS_EDIT_PLACE, .rect = {0, 0, 4, 4}, .id = ids[i]};
        edits[i].rect.x = rng_between(r, 0, gs_map_describe(map)->width - 4);
        edits[i].rect.y = rng_between(r, 0, gs_map_describe(map)->height - 4);
    }
    const gs_map *edited;
    require(gs_map_edit(map, edits, (size_t)count, &edited, NULL));
    return edited;
}

/* Each edit is followed by one order to a place nearby, on the grid so that it needs regions. */
static void report_edits(int32_t side) {
    grid g = bench_generated_grid(side, 4);
    job j = job_open(&g, 1);
    rng r = {5};
    const gs_regions *regions;
    double start = bench_cpu_seconds(), following = 0, first = 0, later = 0;
    require(gs_regions_build(j.map, j.queries, NULL, &regions));
    double afresh = bench_cpu_seconds() - start;
    gs_regions_release(regions);
    for (int i = 0; i < EDIT_COUNT; i++) {
        const gs_map *edited = with_buildings(&r, j.map, 1);
        gs_map_release(j.map);
        j.map = edited;
        j.queries[0] = random_order(&r, &g, 4 * SIGHT_RANGE);
        j.queries[0].mode = GS_PATH_GRID;
        start = bench_cpu_seconds();
        require(gs_regions_build(j.map, j.queries, j.regions, &regions));
        gs_regions_release(j.regions);
        j.regions = regions;
        following += bench_cpu_seconds() - start;
        run_paths(&j);
        first += bench_cpu_seconds() - start;
        later += bench_best_seconds(run_paths, &j, 1);
    }
    printf("  %4d x %-9d %9.1f %9.1f %9.1f %9.0f\n", side, side, first * 1e6 / EDIT_COUNT,
           following * 1e6 / EDIT_COUNT, later * 1e6 / EDIT_COUNT, afresh * 1e6);
    job_close(&j);
    grid_free(&g);
}

static void report_memory(const grid *g) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_path_query query = {0};
    const gs_map *template, *clones[CLONE_COUNT];
    const gs_regions *shared, *own[CLONE_COUNT];
    require(gs_map_create(&g->def, g->tiles, NULL, &counter.allocator, &template));
    rng r = {6};
    for (int i = 0; i < CLONE_COUNT; i++)
        clones[i] = with_buildings(&r, template, BUILDING_COUNT);
    size_t maps = counter.bytes;
    require(gs_regions_build(template, &query, NULL, &shared));
    size_t one = counter.bytes - maps;
    for (int i = 0; i < CLONE_COUNT; i++)
        require(gs_regions_build(clones[i], &query, shared, &own[i]));
    printf("Regions of 512 x 512: %.2f bytes a tile. %d clones with %d scattered buildings each: "
           "%.0f MB of regions beside %.0f MB of maps\n",
           (double)one / g->def.width / g->def.height, CLONE_COUNT, BUILDING_COUNT,
           (double)(counter.bytes - maps) / 1e6, (double)maps / 1e6);
    for (int i = 0; i < CLONE_COUNT; i++) {
        gs_regions_release(own[i]);
        gs_map_release(clones[i]);
    }
    gs_regions_release(shared);
    gs_map_release(template);
}

int main(void) {
    grid grids[MAP_COUNT];
    double product = 1;
    printf("Paths, mean us over all scenarios (libtcod: every %dth)\n", PEER_STRIDE);
    printf("  %-16s %9s %9s %9s %7s\n", "", "any angle", "grid", "libtcod", "ratio");
    for (int i = 0; i < MAP_COUNT; i++) {
        grids[i] = bench_grid(map_names[i]);
        product *= compare_searches(&grids[i], map_names[i]);
    }
    bench_at_least("grid paths, times libtcod's A* (geometric mean)", cbrt(product), 250);
    report_unreachable(&grids[2]);

    printf("Orders that the sweep alone settles, and us for one of those or for any order\n");
    printf("  %-26s %7s %9s %9s %9s %7s\n", "", "share", "swept", "searched", "any", "saved");
    for (int i = 0; i < 2 * MAP_COUNT; i++)
        report_orders(&grids[i / 2], map_names[i / 2], i % 2 ? INFINITY : SIGHT_RANGE);

    printf("A short path after a 4 x 4 edit, us\n");
    printf("  %-16s %9s %9s %9s %9s\n", "", "first", "(regions)", "second", "afresh");
    report_edits(512);
    report_edits(1024);
    report_edits(4096);
    report_memory(&grids[0]);
    for (int i = 0; i < MAP_COUNT; i++)
        grid_free(&grids[i]);
    return 0;
}
