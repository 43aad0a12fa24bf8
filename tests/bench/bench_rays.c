/* Rays in process, beside libtcod and the grid walk that a user would write. */
#include <gridsweep/rays.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/plain_walk.h"

typedef struct run {
    const gs_map *map;
    plain_grid walls;
    const float_ray *rays;
    gs_simd simd;
    uint8_t verdicts[RAY_COUNT];
} run;

static void run_plain(void *context) {
    run *r = context;
    for (size_t i = 0; i < RAY_COUNT; i++)
        r->verdicts[i] = plain_walk(&r->walls, r->rays[i]);
}

static void run_single(void *context) {
    run *r = context;
    for (size_t i = 0; i < RAY_COUNT; i++) {
        gs_point from, to;
        gs_map_snap(r->map, (gs_vec2){r->rays[i].ax, r->rays[i].ay}, &from);
        gs_map_snap(r->map, (gs_vec2){r->rays[i].bx, r->rays[i].by}, &to);
        r->verdicts[i] = (uint8_t)gs_sweep(r->map, from, to, NULL, NULL);
    }
}

static void run_batch(void *context) {
    run *r = context;
    gs_rays rays = {.coordinates = r->rays, .count = RAY_COUNT, .simd = r->simd};
    if (gs_sweep_rays(r->map, &rays, NULL, r->verdicts, NULL) != GS_OK)
        give_up("the batch was refused");
}

static void run_batch_with_hits(void *context) {
    static gs_hit hits[1000];
    run *r = context;
    for (size_t i = 0; i < RAY_COUNT; i += 1000)
        gs_sweep_rays(r->map, &(gs_rays){.coordinates = r->rays + i, .count = 1000}, NULL,
                      r->verdicts + i, hits);
}

static const struct method {
    const char *column, *title;
    void (*run)(void *);
    gs_simd simd;
    double target;
} methods[] = {
    {"plain", "plain walk", run_plain, GS_SIMD_AUTO, 0},
    {"single", "one ray at a time", run_single, GS_SIMD_AUTO, 0.8},
    {"avx2", "batch on AVX2", run_batch, GS_SIMD_AVX2, 5},
    {"best", "batch on the best path", run_batch, GS_SIMD_AUTO, 5},
    {"hits", "the same with every first hit", run_batch_with_hits, GS_SIMD_AUTO, 0},
};
enum {
    METHOD_COUNT = sizeof methods / sizeof *methods
};

static void time_map(const char *name, double log_ratios[METHOD_COUNT]) {
    static run r;
    grid g = bench_grid(name);
    r = (run){.map = grid_to_map(&g), .walls = plain_grid_of(&g)};

    for (ray_workload workload = 0; workload < RAYS_WORKLOAD_COUNT; workload++) {
        float_ray *rays = ray_workload_make(&g, r.map, workload);
        double tcod = ray_workload_tcod_seconds(&g, rays);
        printf("  %-15s %-9s %8.1f", name, ray_workload_names[workload], tcod * 1e9 / RAY_COUNT);
        for (int m = 0; m < METHOD_COUNT; m++) {
            r.rays = rays;
            r.simd = methods[m].simd;
            double seconds =
                gs_simd_is_supported(r.simd) ? bench_best_seconds(methods[m].run, &r, 5) : NAN;
            printf(" %8.1f", seconds * 1e9 / RAY_COUNT);
            if (workload < RAYS_SCORED_COUNT)
                log_ratios[m] += log(tcod / seconds);
        }
        printf("\n");
        free(rays);
    }
    gs_map_release(r.map);
    free(r.walls.memory);
    grid_free(&g);
}

int main(void) {
    printf("Rays in process, ns a ray\n  %25s %8s", "", "libtcod");
    for (int m = 0; m < METHOD_COUNT; m++)
        printf(" %8s", methods[m].column);
    printf("\n");
    double log_ratios[METHOD_COUNT] = {0};
    for (int i = 0; i < RAY_MAP_COUNT; i++)
        time_map(ray_map_names[i], log_ratios);

    const int rows = RAY_MAP_COUNT * RAYS_SCORED_COUNT;
    printf("Times the plain walk, geometric mean without the centres rows\n");
    printf("  %-62s %9.2f\n", "libtcod", exp(-log_ratios[0] / rows));
    for (int m = 1; m < METHOD_COUNT; m++) {
        double ratio = exp((log_ratios[m] - log_ratios[0]) / rows);
        if (methods[m].target > 0 && !isnan(ratio))
            bench_at_least(methods[m].title, ratio, methods[m].target);
        else
            printf("  %-62s %9.2f\n", methods[m].title, ratio);
    }
    return 0;
}
