/* Binds the fields that have an entry for each unit. */
#ifndef QUERY_COLUMN_H
#define QUERY_COLUMN_H

#include "query/bind/field_value.h"

bool column_store(binder *b, const field *f, const field_value *v, column *target);

/* Repeats each single value until its column is as long as the lists. */
bool columns_complete(binder *b);

#endif
