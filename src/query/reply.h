/* Describes the members of a reply, for the OpenAPI document. */
#ifndef QUERY_REPLY_H
#define QUERY_REPLY_H

#include <stdbool.h>

/* A table ends with a member that has no name. */
typedef struct reply_member {
    const char *name;
    const char *schema; /* JSON Schema */
    const char *help;
    bool optional;
} reply_member;

#define SCHEMA_BOOLEAN "{\"type\":\"boolean\"}"
#define SCHEMA_INTEGER "{\"type\":\"integer\"}"
#define SCHEMA_NUMBER "{\"type\":\"number\"}"
#define SCHEMA_STRING "{\"type\":\"string\"}"
#define SCHEMA_DICTIONARY(entry) "{\"type\":\"object\",\"additionalProperties\":" entry "}"
#define SCHEMA_ARRAY(item) "{\"type\":\"array\",\"items\":" item "}"
#define SCHEMA_TUPLE(item, count)                                                                  \
    "{\"type\":\"array\",\"items\":" item ",\"minItems\":" #count ",\"maxItems\":" #count "}"
#define SCHEMA_EITHER(a, b) "{\"anyOf\":[" a "," b "]}"
#define SCHEMA_OR_NULL(schema) SCHEMA_EITHER(schema, "{\"type\":\"null\"}")
#define SCHEMA_POINT SCHEMA_TUPLE(SCHEMA_NUMBER, 2)
#define SCHEMA_TILE SCHEMA_TUPLE(SCHEMA_INTEGER, 2)
#define SCHEMA_RECT SCHEMA_TUPLE(SCHEMA_INTEGER, 4)
/* A reply's column. The comment names its typed array in CBOR, for those who generate types. */
#define SCHEMA_COLUMN(entry, typed_array)                                                          \
    "{\"type\":\"array\",\"items\":" entry ",\"$comment\":\"" typed_array "\"}"
#define SCHEMA_BYTES "{\"type\":\"string\",\"contentEncoding\":\"base64\"}"
#define SCHEMA_NAMED(name) "{\"$ref\":\"#/components/schemas/" name "\"}"
#define SCHEMA_HIT SCHEMA_NAMED("Hit")

#endif
