/* Compares all that a map holds, and all that it derives from that, with a model. */
#ifndef TESTS_MAP_CHECKS_H
#define TESTS_MAP_CHECKS_H

#include "oracle/map_model.h"

/* Each returns what differs, or NULL. A team's view may have smaller skip entries than it could. */
const char *map_differs(const gs_map *map, const map_model *m, bool has_exact_skips);
/* As a query sees one layer that ignores the ids with a bit in `listed`, and `also` unless -1. */
const char *ignoring_differs(const gs_map *map, const map_model *m, int layer, unsigned listed,
                             int also);

#endif
