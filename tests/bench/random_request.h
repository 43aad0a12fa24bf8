/* Requests for any query, made from its table of fields. Each field's value comes from a seed of
 * its own, so that a search can change one at a time. */
#ifndef BENCH_RANDOM_REQUEST_H
#define BENCH_RANDOM_REQUEST_H

#include "query/query.h"
#include "support/random.h"

typedef struct recipe {
    const query *query; /* NULL for a list of edits */
    int map;            /* of hard_maps.h */
    int entries;        /* in each list */
    uint64_t seeds[64]; /* for each field; 0 leaves it out */
} recipe;

recipe recipe_new(rng *r, const query *q);
void recipe_mutate(rng *r, recipe *changed);

/* Appends the JSON of the query's body, or of the list of edits. */
void recipe_write(const recipe *asked, const gs_map *map, buffer *out);

#endif
