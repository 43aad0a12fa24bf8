/* Flows and weighted paths in process, beside libtcod's Dijkstra and A* with the same costs. */
#include <gridsweep/costs.h>

#include <libtcod/fov.h>
#include <libtcod/path.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "support/flow_checks.h"

enum {
    MAP_COUNT = 3,
    PATCH_SIDE = 11,
    UNIT_COUNT = 500,
    PATH_COUNT = 12,
    RANGE_COUNT = 200,
    ROUNDS = 7,
    PEER_ROUNDS = 2
};

static const char *const map_names[MAP_COUNT] = {"BigGameHunters", "AcrosstheCape", "TheFrozenSea"};

typedef struct job {
    const grid *g;
    uint8_t *costs;
    const gs_map *map;
    gs_goal goal;
    gs_flow_query query;
    gs_point units[UNIT_COUNT]; /* each has a way to the goal */
    const gs_flow *flow;
    const gs_regions *regions;
    gs_search *search;
    gs_path_mode mode;
    double cost_sum; /* of the last run's paths */
} job;

static const gs_flow *built(const gs_map *map, const gs_flow_query *query, const gs_flow *earlier) {
    const gs_flow *flow;
    require(gs_flow_build(map, query, earlier, NULL, &flow));
    return flow;
}

static gs_point open_centre(rng *r, const grid *g) {
    gs_vec2 at = bench_open_position(r, g);
    return point_at(floor(at.x) + 0.5, floor(at.y) + 0.5);
}

/* False if the goal turns out to be on a small island. */
static bool place_units(job *j, rng *r) {
    j->goal.point = open_centre(r, j->g);
    const gs_flow *flow = built(j->map, &j->query, NULL);
    int placed = 0;
    for (int tries = 0; tries < 2 * UNIT_COUNT && placed < UNIT_COUNT; tries++) {
        gs_vec2 at = bench_open_position(r, j->g);
        j->units[placed] = point_at(at.x, at.y);
        placed += gs_flow_steer(flow, j->units[placed]).goal == 0;
    }
    gs_flow_release(flow);
    return placed == UNIT_COUNT;
}

static void job_open(job *j, const grid *g, int32_t patch_side, int highest_cost) {
    rng r = {1};
    *j = (job){.g = g, .costs = costs_in_patches(&r, g, patch_side, 1, highest_cost)};
    j->map = grid_to_costly_map(g, j->costs);
    j->query.goals = (gs_goals){.list = &j->goal, .count = 1};
    r = (rng){2};
    while (!place_units(j, &r))
        continue;
    require(gs_regions_build(j->map, &(gs_path_query){0}, NULL, &j->regions));
    require(gs_search_create(NULL, &j->search));
}

static void job_close(job *j) {
    gs_search_destroy(j->search);
    gs_regions_release(j->regions);
    gs_flow_release(j->flow);
    gs_map_release(j->map);
    free(j->costs);
}

/* As a cache does, it lets the last flow go once it has the next. */
static void run_build(void *context) {
    job *j = context;
    const gs_flow *flow = built(j->map, &j->query, NULL);
    gs_flow_release(j->flow);
    j->flow = flow;
}

static void run_repeat(void *context) {
    job *j = context;
    gs_heading headings[UNIT_COUNT];
    if (!gs_flow_serves(j->flow, j->map, &j->query))
        give_up("a flow does not serve its own query");
    require(gs_flow_read(j->flow, &j->query, headings));
}

static void run_first(void *context) {
    run_build(context);
    run_repeat(context);
}

static void run_steering(void *context) {
    job *j = context;
    for (int i = 0; i < UNIT_COUNT; i++)
        j->cost_sum += gs_flow_steer(j->flow, j->units[i]).cost;
}

/* libtcod multiplies this by the length of a diagonal step. It lets such a step cut corners. */
static float peer_step_cost(int from_x, int from_y, int to_x, int to_y, void *context) {
    const job *j = context;
    size_t width = (size_t)j->g->def.width, to = (size_t)to_y * width + (size_t)to_x;
    if (j->g->tiles[to] & 1)
        return 0;
    return 0.5F * (float)(j->costs[to] + j->costs[(size_t)from_y * width + (size_t)from_x]);
}

/* Without costs it gets a map of its own, which is quicker than a function. */
static double peer_dijkstra_seconds(job *j) {
    int32_t width = j->g->def.width, height = j->g->def.height;
    TCOD_Map *map = TCOD_map_new(width, height);
    for (int32_t i = 0; i < width * height; i++)
        TCOD_map_set_properties(map, i % width, i / width, true, !(j->g->tiles[i] & 1));
    TCOD_dijkstra_t peer =
        gs_map_costly_layers(j->map)
            ? TCOD_dijkstra_new_using_function(width, height, peer_step_cost, j, (float)M_SQRT2)
            : TCOD_dijkstra_new(map, (float)M_SQRT2);
    double best = INFINITY;
    for (int round = 0; round < PEER_ROUNDS && (!round || best < 0.1); round++) {
        double start = bench_cpu_seconds();
        TCOD_dijkstra_compute(peer, j->goal.point.x / GS_ONE, j->goal.point.y / GS_ONE);
        best = fmin(best, bench_cpu_seconds() - start);
    }
    TCOD_dijkstra_delete(peer);
    TCOD_map_delete(map);
    return best;
}

/* Returns how many times faster than libtcod the whole map is. */
static double compare_whole_map(job *j, const char *name, const char *ground) {
    j->query.costs_only = true;
    j->query.simd = GS_SIMD_SCALAR;
    double portable = bench_best_seconds(run_build, j, PEER_ROUNDS);
    j->query.simd = GS_SIMD_AUTO;
    double ours = bench_best_seconds(run_build, j, ROUNDS), peer = peer_dijkstra_seconds(j);
    printf("  %-16s %-8s %8.2f %9.2f %8.1f %7.1f\n", name, ground, ours * 1e3, portable * 1e3,
           peer * 1e3, peer / ours);
    j->query.costs_only = false;
    return peer / ours;
}

/* Returns the repeat's share of the first time. */
static double compare_repeat(job *j, double radius) {
    if (radius > 0)
        require(gs_body_circle(j->map, radius, &j->query.body));
    j->query.from = j->units;
    j->query.from_count = UNIT_COUNT;
    double first = bench_best_seconds(run_first, j, ROUNDS);
    double repeat = bench_best_seconds(run_repeat, j, ROUNDS);
    double steering = bench_best_seconds(run_steering, j, ROUNDS);
    printf("    %d units of radius %g: %.2f ms at first, %.3f ms again; steering %.0f ns each\n",
           UNIT_COUNT, radius, first * 1e3, repeat * 1e3, steering * 1e9 / UNIT_COUNT);
    j->query.from_count = 0;
    j->query.body = (gs_body){0};
    return repeat / first;
}

static void run_paths(void *context) {
    job *j = context;
    j->cost_sum = 0;
    for (size_t i = 0; i < PATH_COUNT; i++) {
        gs_path_query query = {.from = j->units[2 * i], .to = j->units[2 * i + 1], .mode = j->mode};
        gs_path path;
        require(gs_path_find(j->search, j->map, j->regions, &query, &path));
        if (path.status != GS_PATH_FOUND && path.status != GS_PATH_DIRECT)
            give_up("a weighted path was not found");
        j->cost_sum += path.cost;
    }
}

static double peer_path_seconds(job *j) {
    TCOD_path_t peer = TCOD_path_new_using_function(j->g->def.width, j->g->def.height,
                                                    peer_step_cost, j, (float)M_SQRT2);
    double start = bench_cpu_seconds();
    for (size_t i = 0; i < PATH_COUNT; i++) {
        gs_point from = j->units[2 * i], to = j->units[2 * i + 1];
        if (!TCOD_path_compute(peer, from.x / GS_ONE, from.y / GS_ONE, to.x / GS_ONE,
                               to.y / GS_ONE))
            give_up("libtcod found no path");
    }
    double seconds = bench_cpu_seconds() - start;
    TCOD_path_delete(peer);
    return seconds;
}

/* Returns how many times faster than libtcod the grid paths are. */
static double compare_paths(job *j) {
    j->mode = GS_PATH_ANY_ANGLE;
    double any_angle = bench_best_seconds(run_paths, j, PEER_ROUNDS), smoothed_cost = j->cost_sum;
    j->mode = GS_PATH_GRID;
    double on_grid = bench_best_seconds(run_paths, j, ROUNDS), peer = peer_path_seconds(j);
    printf("    paths: grid %.2f ms, any-angle %.2f ms and %.1f%% cheaper, libtcod %.1f ms\n",
           on_grid * 1e3 / PATH_COUNT, any_angle * 1e3 / PATH_COUNT,
           100 * (1 - smoothed_cost / j->cost_sum), peer * 1e3 / PATH_COUNT);
    return peer / on_grid;
}

static bool count_tile(void *context, gs_tile tile, double cost) {
    (void)tile;
    *(double *)context += cost;
    return true;
}

static void run_ranges(void *context) {
    job *j = context;
    for (int i = 0; i < RANGE_COUNT; i++) {
        j->goal.point = point_at(100.5 + i, 100.5 + i % 31);
        run_build(j);
        require(gs_flow_visit(j->flow, &j->query, count_tile, &j->cost_sum));
    }
}

static double range_micros(int32_t side) {
    job j = {.query = {.has_max_cost = true, .max_cost = 8, .costs_only = true}};
    j.query.goals = (gs_goals){.list = &j.goal, .count = 1};
    require(gs_map_create(&(gs_map_def){.width = side, .height = side}, NULL, NULL, NULL, &j.map));
    double micros = bench_best_seconds(run_ranges, &j, ROUNDS) * 1e6 / RANGE_COUNT;
    job_close(&j);
    return micros;
}

int main(void) {
    double uniform = INFINITY, patches = INFINITY, paths = INFINITY, repeat = 0;
    printf("A flow over the whole map, in ms\n  %-16s %-8s %8s %9s %8s %7s\n", "map", "costs",
           "flow", "portable", "libtcod", "times");
    static job j;
    for (int i = 0; i < MAP_COUNT; i++) {
        grid g = bench_grid(map_names[i]);
        job_open(&j, &g, GS_MAX_SIDE, 1);
        uniform = fmin(uniform, compare_whole_map(&j, map_names[i], "uniform"));
        repeat = fmax(repeat, compare_repeat(&j, 0));
        compare_repeat(&j, 0.5);
        job_close(&j);
        job_open(&j, &g, PATCH_SIDE, 8);
        patches = fmin(patches, compare_whole_map(&j, map_names[i], "patches"));
        compare_repeat(&j, 0);
        paths = fmin(paths, compare_paths(&j));
        job_close(&j);
        if (i == 0) {
            job_open(&j, &g, 1, 255);
            compare_whole_map(&j, map_names[i], "noise");
            job_close(&j);
        }
        grid_free(&g);
    }
    double small = range_micros(512), large = range_micros(4096);
    printf("A move range of 8: %.1f us on 512 x 512, %.1f us on 4096 x 4096\n", small, large);
    bench_at_least("whole flow on uniform ground, times libtcod, worst map", uniform, 8);
    bench_at_least("whole flow on patches, times libtcod, worst map", patches, 30);
    bench_at_most("500 units again, % of the first time, worst map", 100 * repeat, 10);
    bench_at_least("weighted grid path, times libtcod, worst map", paths, 30);
    bench_at_most("move range, 4096 over 512 tiles a side", large / small, 1.25);
    return 0;
}
