/* The grid walk that a user would write. */
#ifndef BENCH_PLAIN_WALK_H
#define BENCH_PLAIN_WALK_H

#include <math.h>
#include <stdlib.h>

#include "bench/ray_workloads.h"

typedef struct plain_grid {
    uint8_t *memory; /* for the caller to free */
    const uint8_t *walls;
    int width;
} plain_grid;

static inline plain_grid plain_grid_of(const grid *g) {
    /* Spare rows, since rounding can take the walk a step past its end. */
    size_t width = (size_t)g->def.width, count = width * (size_t)g->def.height;
    uint8_t *memory = calloc(count + 4 * width, 1);
    for (size_t i = 0; i < count; i++)
        memory[2 * width + i] = g->tiles[i] & 1;
    return (plain_grid){memory, memory + 2 * width, g->def.width};
}

/* Amanatides and Woo's walk, in floats. Returns whether the ray is blocked. */
static inline bool plain_walk(const plain_grid *g, float_ray ray) {
    int x = (int)ray.ax, y = (int)ray.ay;
    int left_x = abs((int)ray.bx - x), left_y = abs((int)ray.by - y);
    int step_x = ray.bx < ray.ax ? -1 : 1, step_y = ray.by < ray.ay ? -g->width : g->width;
    float delta_x = 1 / fabsf(ray.bx - ray.ax), delta_y = 1 / fabsf(ray.by - ray.ay);
    float next_x = (step_x < 0 ? ray.ax - (float)x : (float)x + 1 - ray.ax) * delta_x;
    float next_y = (step_y < 0 ? ray.ay - (float)y : (float)y + 1 - ray.ay) * delta_y;
    const uint8_t *tile = g->walls + y * g->width + x;
    for (int steps = left_x + left_y; !*tile; steps--) {
        if (steps == 0)
            return false;
        if (next_x < next_y) {
            next_x += delta_x;
            tile += step_x;
        } else {
            next_y += delta_y;
            tile += step_y;
        }
    }
    return true;
}

#endif
