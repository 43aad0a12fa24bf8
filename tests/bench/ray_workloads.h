/* The rays that are timed, in process and over HTTP, and libtcod's time for them. */
#ifndef BENCH_RAY_WORKLOADS_H
#define BENCH_RAY_WORKLOADS_H

#include "bench/bench.h"

enum {
    RAY_COUNT = 200000,
    RAY_MAP_COUNT = 3
};

typedef enum ray_workload {
    RAYS_SIGHT,    /* at most 32 tiles long */
    RAYS_ANYWHERE, /* any two points */
    RAYS_OPEN,     /* clear, and at least 64 tiles long */
    RAYS_SCORED_COUNT,
    RAYS_CENTRES =
        RAYS_SCORED_COUNT, /* as sight, between tile centres, so often through vertices */
    RAYS_WORKLOAD_COUNT
} ray_workload;

extern const char *const ray_map_names[RAY_MAP_COUNT];
extern const char *const ray_workload_names[RAYS_WORKLOAD_COUNT];

typedef struct float_ray {
    float ax, ay, bx, by;
} float_ray;

/* RAY_COUNT seeded rays with both ends in open tiles; the caller frees them. */
float_ray *ray_workload_make(const grid *g, const gs_map *map, ray_workload workload);

/* Seconds for libtcod's line walk over all the rays. */
double ray_workload_tcod_seconds(const grid *g, const float_ray *rays);

#endif
