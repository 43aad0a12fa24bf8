/* Tables of fields and of reply members as JSON Schema. */
#ifndef API_SCHEMA_H
#define API_SCHEMA_H

#include "query/bind/field.h"
#include "query/reply.h"
#include "support/buffer.h"

/* Appends OpenAPI parameters to the open array: the fields that a query string can hold. */
void schema_write_parameters(buffer *out, const field *fields);

/* An object with these fields and no others. `op`, if given, is its member of that name. */
void schema_write_input(buffer *out, const field *fields, const char *op);

/* An object with the members of both tables; `more` may be NULL. */
void schema_write_reply(buffer *out, const reply_member *members, const reply_member *more);

#endif
