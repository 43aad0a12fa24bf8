/* The part of a query that says which flow it asks for, as a list of words. */
#ifndef GS_CORE_IDENTITY_H
#define GS_CORE_IDENTITY_H

#include <gridsweep/flow.h>

/* Returns how many words there are, and writes them unless `words` is NULL. */
size_t gs_identity_write(const gs_flow_query *query, uint64_t *words);

bool gs_identity_matches(const gs_flow_query *query, const uint64_t *words, size_t length);

#endif
