/* What the benchmark programs share. Each tests/bench/bench_*.c is one program. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "support/grid.h"
#include "support/scratch.h"

static inline void require(gs_status status) {
    if (status != GS_OK)
        give_up("%s", gs_status_text(status));
}

double bench_wall_seconds(void);
/* This thread's processor time, which other programs disturb less than the wall clock. */
double bench_cpu_seconds(void);

/* The least processor time that `run` takes in `rounds` calls. */
double bench_best_seconds(void (*run)(void *context), void *context, int rounds);

/* Sorts `samples` and returns the one that `share` of them do not exceed. */
double bench_percentile(double *samples, size_t count, double share);

/* The path of a file in the folder of real maps, valid until the next call; NULL without MAPS. */
const char *bench_real_path(const char *relative);

/* With MAPS, movingai/NAME.map; without, a generated map of the same size and sort. */
grid bench_grid(const char *name);
/* Lakes and cliffs round open ground. */
grid bench_generated_grid(int32_t side, uint64_t seed);

/* A random position in a tile that is open on the first layer. */
gs_vec2 bench_open_position(rng *r, const grid *g);

/* Prints a measured figure beside its target. A miss fails `make bench`. */
void bench_at_least(const char *what, double measured, double target);
void bench_at_most(const char *what, double measured, double target);

#endif
