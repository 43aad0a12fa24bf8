/* What the benchmarks over HTTP share. */
#ifndef BENCH_LOAD_H
#define BENCH_LOAD_H

#include "bench/bench.h"
#include "e2e/client.h"
#include "e2e/process.h"
#include "support/scratch.h"

/* PUTs the grid's tiles as a text grid. `target` may have a query string. */
void load_put_grid(client *c, const char *target, const grid *g);

/* Keeps this thread, and programs that it starts from now on, to one core: the first or second
 * that it was allowed at the start. -1 allows them all again. */
void load_use_core(int core);

/* An edit that places a 4 x 4 building somewhere on a square map. */
const char *load_building(rng *r, int id, int32_t side);

/* Edits a second from `writers` connections over `seconds`, dealt over the given daemons and over
 * the maps /v1/maps/PREFIX0 and up, which are 512 tiles a side. */
double load_edit_rate(const process *daemons, int daemon_count, const char *prefix, int maps,
                      int writers, double seconds);

#endif
