/* Flows and weighted paths, for the hash of answers.c. */
#ifndef TESTS_PORTABILITY_FLOWS_H
#define TESTS_PORTABILITY_FLOWS_H

#include "support/grid.h"

/* Gives `add` every number of the answers to seeded queries on `plain`, the map of `g`. */
void add_flows(const grid *g, const gs_map *plain, void (*add)(double value));

#endif
