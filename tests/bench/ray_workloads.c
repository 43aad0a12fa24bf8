#include "bench/ray_workloads.h"

#include <gridsweep/sweep.h>

#include <libtcod/bresenham.h>
#include <libtcod/fov.h>
#include <math.h>
#include <stdlib.h>

const char *const ray_map_names[] = {"BigGameHunters", "AcrosstheCape", "Berlin_0_512"};
const char *const ray_workload_names[] = {"sight", "anywhere", "open", "centres"};

static bool draw_ray(rng *r, const grid *g, const gs_map *map, ray_workload workload,
                     float_ray *ray) {
    gs_vec2 a = bench_open_position(r, g), b;
    if (workload == RAYS_SIGHT || workload == RAYS_CENTRES) {
        b.x = (float)(a.x + 64 * rng_unit(r) - 32);
        b.y = (float)(a.y + 64 * rng_unit(r) - 32);
        if (hypot(b.x - a.x, b.y - a.y) > 32 ||
            grid_blocks(g, 0, (int64_t)floor(b.x), (int64_t)floor(b.y)))
            return false;
    } else {
        b = bench_open_position(r, g);
    }
    if (workload == RAYS_CENTRES) {
        a = (gs_vec2){floor(a.x) + 0.5, floor(a.y) + 0.5};
        b = (gs_vec2){floor(b.x) + 0.5, floor(b.y) + 0.5};
    }
    *ray = (float_ray){(float)a.x, (float)a.y, (float)b.x, (float)b.y};
    return workload != RAYS_OPEN ||
           (hypot(b.x - a.x, b.y - a.y) >= 64 &&
            gs_sweep(map, point_at(a.x, a.y), point_at(b.x, b.y), NULL, NULL) == GS_CLEAR);
}

float_ray *ray_workload_make(const grid *g, const gs_map *map, ray_workload workload) {
    float_ray *rays = malloc(RAY_COUNT * sizeof *rays);
    rng r = {workload};
    for (size_t i = 0; i < RAY_COUNT;)
        i += draw_ray(&r, g, map, workload, &rays[i]);
    return rays;
}

typedef struct tcod_run {
    TCOD_Map *map;
    const float_ray *rays;
    size_t clear;
} tcod_run;

static void run_tcod(void *context) {
    tcod_run *run = context;
    for (const float_ray *ray = run->rays; ray < run->rays + RAY_COUNT; ray++) {
        TCOD_bresenham_data_t line;
        int x = (int)ray->ax, y = (int)ray->ay;
        TCOD_line_init_mt(x, y, (int)ray->bx, (int)ray->by, &line);
        bool clear = true;
        while (clear && !TCOD_line_step_mt(&x, &y, &line))
            clear = TCOD_map_is_transparent(run->map, x, y);
        run->clear += clear;
    }
}

double ray_workload_tcod_seconds(const grid *g, const float_ray *rays) {
    tcod_run run = {TCOD_map_new(g->def.width, g->def.height), rays, 0};
    for (int y = 0; y < g->def.height; y++)
        for (int x = 0; x < g->def.width; x++)
            TCOD_map_set_properties(run.map, x, y, !grid_blocks(g, 0, x, y), true);
    double seconds = bench_best_seconds(run_tcod, &run, 3);
    TCOD_map_delete(run.map);
    return seconds;
}
