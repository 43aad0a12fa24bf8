/* Appends JSON to a buffer. cJSON's printer is slow and changes some doubles, so it is not used.
 * Commas are implied: each key or value is preceded by one unless it is the first in its place. */
#ifndef SUPPORT_JSON_WRITER_H
#define SUPPORT_JSON_WRITER_H

#include <gridsweep/map.h>

#include "support/buffer.h"

/* Appends one value that is already JSON. */
static inline void json_raw(buffer *out, const char *json, size_t length) {
    char *at = buffer_reserve(out, length + 1);
    if (!at)
        return;
    if (out->length && at[-1] != ':' && at[-1] != '[' && at[-1] != '{')
        *at++ = ',';
    memcpy(at, json, length);
    out->length = (size_t)(at - out->data) + length;
}

#define JSON_LITERAL(out, literal) json_raw(out, literal, sizeof(literal) - 1)
/* `name` is a string literal that needs no escaping. */
#define JSON_KEY(out, name) JSON_LITERAL(out, "\"" name "\":")

static inline void json_begin_object(buffer *out) {
    JSON_LITERAL(out, "{");
}

static inline void json_end_object(buffer *out) {
    buffer_append(out, "}", 1);
}

static inline void json_begin_array(buffer *out) {
    JSON_LITERAL(out, "[");
}

static inline void json_end_array(buffer *out) {
    buffer_append(out, "]", 1);
}

static inline void json_null(buffer *out) {
    JSON_LITERAL(out, "null");
}

static inline void json_bool(buffer *out, bool value) {
    if (value)
        JSON_LITERAL(out, "true");
    else
        JSON_LITERAL(out, "false");
}

/* Any bytes may be given: those that are not UTF-8 become U+FFFD. */
void json_key(buffer *out, const char *name);
void json_string(buffer *out, const char *text);

/* See number.h. A double that is not finite becomes null. */
void json_integer(buffer *out, int64_t value);
void json_exact(buffer *out, double value);
void json_rounded(buffer *out, double value);
void json_height(buffer *out, int32_t height);

/* Each is an array of numbers. */
void json_point(buffer *out, const gs_map *map, gs_point point);
void json_pair(buffer *out, gs_vec2 pair);
void json_tile(buffer *out, gs_tile tile);
void json_rect(buffer *out, gs_rect rect);
/* An array of the layers' names. */
void json_layers(buffer *out, const gs_map *map, gs_layers layers);

#endif
