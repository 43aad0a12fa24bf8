/* Checks and stores many values of a field at once, on the vector unit. */
#ifndef QUERY_BULK_H
#define QUERY_BULK_H

#include "query/bind/field.h"

/* As field_numbers_store for `count` values. It names no fault, and may also give up on values that
 * are valid but unusual: false means only that they must be stored one by one. */
bool bulk_store(const gs_map *map, const field *f, const double *numbers, size_t count,
                void *entries);

#endif
