#include "bench/bench.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_wall_seconds(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

double bench_cpu_seconds(void) {
    return seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

double bench_best_seconds(void (*run)(void *context), void *context, int rounds) {
    double best = INFINITY;
    while (rounds-- > 0) {
        double start = bench_cpu_seconds();
        run(context);
        best = fmin(best, bench_cpu_seconds() - start);
    }
    return best;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_percentile(double *samples, size_t count, double share) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(size_t)fmax(ceil(share * (double)count) - 1, 0)];
}

const char *bench_real_path(const char *relative) {
    static char path[PATH_MAX];
    const char *folder = getenv("TEST_MAPS");
    if (!folder || !*folder)
        return NULL;
    snprintf(path, sizeof path, "%s/%s", folder, relative);
    return path;
}

grid bench_generated_grid(int32_t side, uint64_t seed) {
    rng r = {seed};
    grid g = grid_new(side, side);
    for (int blob = 0; blob < side * side / 3500; blob++) {
        double x = rng_unit(&r) * side, y = rng_unit(&r) * side, heading = rng_unit(&r) * 2 * M_PI;
        for (int length = rng_between(&r, 2, 40); length > 0; length--) {
            int32_t size = rng_between(&r, 3, 14);
            heading += rng_unit(&r) - 0.5;
            x = fmax(x + 3 * cos(heading), 0);
            y = fmax(y + 3 * sin(heading), 0);
            grid_fill(&g, (gs_rect){(int32_t)x, (int32_t)y, size, size}, 3);
        }
    }
    return g;
}

static grid generated_city(int32_t side) {
    rng r = {7};
    grid g = grid_new(side, side);
    for (int32_t y = 4; y < side; y += 32)
        for (int32_t x = 4; x < side; x += 32)
            if (rng_chance(&r, 0.6)) {
                int32_t width = rng_between(&r, 10, 26);
                grid_fill(&g, (gs_rect){x, y, width, rng_between(&r, 10, 26)}, 3);
            }
    return g;
}

grid bench_grid(const char *name) {
    char relative[128];
    snprintf(relative, sizeof relative, "movingai/%s.map", name);
    const char *path = bench_real_path(relative);
    if (path) {
        grid g = grid_read_movingai(path);
        if (!g.tiles)
            give_up("cannot read %s", path);
        return g;
    }
    if (strncmp(name, "Berlin", 6) == 0)
        return generated_city(512);
    int32_t side = strcmp(name, "TheFrozenSea") == 0    ? 1024
                   : strcmp(name, "AcrosstheCape") == 0 ? 768
                                                        : 512;
    return bench_generated_grid(side, (uint64_t)side);
}

gs_vec2 bench_open_position(rng *r, const grid *g) {
    for (;;) {
        /* Floats, so that packed rays and their peers get the very same positions. */
        double x = (float)(rng_unit(r) * g->def.width), y = (float)(rng_unit(r) * g->def.height);
        if (!grid_blocks(g, 0, (int64_t)x, (int64_t)y))
            return (gs_vec2){x, y};
    }
}

static void report(const char *what, double measured, const char *relation, double target,
                   bool met) {
    printf("  %-62s %9.2f   target %s %g: %s\n", what, measured, relation, target,
           met ? "met" : "MISSED");
    fflush(stdout);
}

void bench_at_least(const char *what, double measured, double target) {
    report(what, measured, ">=", target, measured >= target);
}

void bench_at_most(const char *what, double measured, double target) {
    report(what, measured, "<=", target, measured <= target);
}
