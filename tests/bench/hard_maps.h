/* Maps that are built to be slow. Each has the obstacles "o0" and "cover", some of them gates. */
#ifndef BENCH_HARD_MAPS_H
#define BENCH_HARD_MAPS_H

#include <gridsweep/map.h>

enum {
    HARD_MAP_COUNT = 12
};

const char *hard_map_name(int number);
const gs_map *hard_map_create(int number);

#endif
