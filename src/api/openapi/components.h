/* The named schemas of the OpenAPI document. Each query has three, such as SweepFields for its
 * body, SweepQuery for the same in a batch, and SweepResult. */
#ifndef API_COMPONENTS_H
#define API_COMPONENTS_H

#include "query/query.h"

/* Appends the member "schemas". */
void components_write_schemas(buffer *out);

/* Appends a reference to the schema that is named after a query or an edit, and then `suffix`. */
void components_write_reference(buffer *out, const char *name, const char *suffix);

#endif
