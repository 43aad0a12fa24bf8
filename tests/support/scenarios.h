/* The rows of a Moving AI scenario file. */
#ifndef TESTS_SCENARIOS_H
#define TESTS_SCENARIOS_H

#include <gridsweep/path.h>

typedef struct scenario {
    gs_tile from, to;
    double length; /* the published optimum */
} scenario;

typedef struct scenario_list {
    scenario *items; /* the caller frees them */
    size_t count;    /* 0 if the file cannot be read */
} scenario_list;

scenario_list scenarios_read(const char *path);

/* For a point, between the two tiles' centres. */
gs_path_query scenario_query(const scenario *s, gs_path_mode mode);

#endif
