/* The list of edits that PATCH and batch take. */
#ifndef QUERY_EDITS_H
#define QUERY_EDITS_H

#include <gridsweep/edit.h>

#include "query/query.h"

#define SCHEMA_EDIT SCHEMA_NAMED("Edit")

/* Of a body that has only the list, whose input is a pointer to it. */
extern const field edit_list_fields[];

/* Each op, and its other fields. */
extern const named_fields edit_ops[];

typedef struct edit_list {
    const gs_edit *edits;
    size_t count;
    buffer edit_memory;
    buffer sources; /* of uint32_t: the index in the request of each, as one may give several */
} edit_list;

/* Reads `items` against the call's map. Free the list whether or not that succeeds. */
bool edit_list_read(edit_list *list, call *c, const input_value *items);
void edit_list_free(edit_list *list);

/* Adds to a problem with edit `failed` of the list where that stood in the request. */
void edit_list_blame(const edit_list *list, size_t failed, problem *p);

/* Makes the map that results from `items`, for the caller to release; the call's map stays. */
query_outcome edits_try(call *c, const input_value *items, const gs_map **edited);

#endif
