/* The list of edits that PATCH and batch take. */
#ifndef API_EDITS_H
#define API_EDITS_H

#include "api/exchange.h"
#include "api/reply.h"

#define SCHEMA_EDIT SCHEMA_NAMED("Edit")

/* An op's name and its other fields. The table ends with one that has no name. */
typedef struct edit_op {
    const char *name;
    const field *fields;
} edit_op;

extern const edit_op edit_ops[];

/* Applies `list` to the pinned map's name, all or none; the result becomes the pinned map. */
bool edits_apply(exchange *x, const cJSON *list);

#endif
