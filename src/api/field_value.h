#ifndef API_FIELD_VALUE_H
#define API_FIELD_VALUE_H

#include "api/field.h"

/* A value from JSON, or else from a query string. */
typedef struct field_value {
    const char *name; /* as the user wrote it */
    bool names_tile;
    const cJSON *json;
    char *text;
    size_t length;
} field_value;

/* Checks `value` against `f` and stores it in the binder's input. */
bool field_value_store(binder *b, const field *f, const field_value *value);

#endif
