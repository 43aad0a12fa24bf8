#include "api/openapi/document_schema.h"

#include "query/reply.h"

#define PROPERTY(name, schema) "\"" name "\":" schema
#define CLOSED_OBJECT(properties)                                                                  \
    "\"type\":\"object\",\"additionalProperties\":false,\"properties\":{" properties "}"
#define NAMES SCHEMA_ARRAY(SCHEMA_STRING)
/* Rows of numbers, or packed. */
#define GRID SCHEMA_EITHER(SCHEMA_ARRAY(SCHEMA_ARRAY(SCHEMA_NUMBER)), SCHEMA_STRING)

// clang-format off
#define OBSTACLE "{" CLOSED_OBJECT(                                                                \
    PROPERTY("id", SCHEMA_STRING) ","                                                              \
    PROPERTY("rect", SCHEMA_RECT) ","                                                              \
    PROPERTY("blocks", NAMES) ","                                                                  \
    PROPERTY("open_to", SCHEMA_ARRAY(SCHEMA_INTEGER))) ",\"required\":[\"id\",\"rect\"]}"

const char document_schema[] = "{" CLOSED_OBJECT(
    PROPERTY("format_version", SCHEMA_INTEGER) ","
    PROPERTY("width", SCHEMA_INTEGER) ","
    PROPERTY("height", SCHEMA_INTEGER) ","
    PROPERTY("tile_size", SCHEMA_POINT) ","
    PROPERTY("origin", SCHEMA_POINT) ","
    PROPERTY("outside", "{\"enum\":[\"blocked\",\"open\"]}") ","
    PROPERTY("layers", NAMES) ","
    PROPERTY("legend", SCHEMA_DICTIONARY(NAMES)) ","
    PROPERTY("rows", SCHEMA_ARRAY(SCHEMA_EITHER(SCHEMA_STRING, SCHEMA_ARRAY(SCHEMA_NUMBER)))) ","
    PROPERTY("tiles", SCHEMA_STRING) ","
    PROPERTY("heights", GRID) ","
    PROPERTY("costs", SCHEMA_DICTIONARY(GRID)) ","
    PROPERTY("obstacles", SCHEMA_ARRAY(OBSTACLE))) ","
    "\"allOf\":[" SCHEMA_EITHER("{\"required\":[\"rows\"]}",
                               "{\"required\":[\"tiles\",\"width\",\"height\"]}") "]}";
// clang-format on
