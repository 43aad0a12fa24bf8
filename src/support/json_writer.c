#include "support/json_writer.h"

#include <math.h>

#include "support/number.h"
#include "support/utf8.h"

void json_string(buffer *out, const char *text) {
    JSON_LITERAL(out, "\"");
    const char *plain = text, *end = text + strlen(text);
    while (text < end) {
        unsigned char c = (unsigned char)*text;
        size_t length = c < 0x80 ? 1 : utf8_character_length(text, (size_t)(end - text));
        if (length && c >= ' ' && c != '"' && c != '\\' && c != 0x7f) {
            text += length;
            continue;
        }
        buffer_append(out, plain, (size_t)(text - plain));
        if (c == '"' || c == '\\')
            buffer_printf(out, "\\%c", c);
        else
            buffer_printf(out, "\\u%04x", length ? c : 0xfffdU);
        plain = ++text;
    }
    buffer_append(out, plain, (size_t)(end - plain));
    buffer_append(out, "\"", 1);
}

void json_key(buffer *out, const char *name) {
    json_string(out, name);
    buffer_append(out, ":", 1);
}

/* Room for `count` numbers and their punctuation, after any comma; end with `commit`. */
static char *begin_numbers(buffer *out, size_t count) {
    JSON_LITERAL(out, "");
    return buffer_reserve(out, count * (NUMBER_MAX_TEXT + 2));
}

static void commit(buffer *out, const char *end) {
    out->length = (size_t)(end - out->data);
}

void json_integer(buffer *out, int64_t value) {
    char *at = begin_numbers(out, 1);
    if (at)
        commit(out, number_write_integer(at, value));
}

static void write_double(buffer *out, double value, char *(*write)(char *, double)) {
    if (!isfinite(value)) {
        json_null(out);
        return;
    }
    char *at = begin_numbers(out, 1);
    if (at)
        commit(out, write(at, value));
}

void json_exact(buffer *out, double value) {
    write_double(out, value, number_write_exact);
}

void json_rounded(buffer *out, double value) {
    write_double(out, value, number_write_rounded);
}

static void write_snapped(buffer *out, int32_t snapped, double origin, double tile_size) {
    char *at = begin_numbers(out, 1);
    if (at)
        commit(out, number_write_snapped(at, snapped, origin, tile_size));
}

void json_height(buffer *out, int32_t height) {
    write_snapped(out, height, 0, 1);
}

void json_point(buffer *out, const gs_map *map, gs_point point) {
    const gs_map_def *def = gs_map_describe(map);
    json_begin_array(out);
    write_snapped(out, point.x, def->origin.x, def->tile_size.x);
    write_snapped(out, point.y, def->origin.y, def->tile_size.y);
    json_end_array(out);
}

void json_pair(buffer *out, gs_vec2 pair) {
    json_begin_array(out);
    json_exact(out, pair.x);
    json_exact(out, pair.y);
    json_end_array(out);
}

static void write_integers(buffer *out, const int32_t *values, size_t count) {
    char *at = begin_numbers(out, count);
    if (!at)
        return;
    for (size_t i = 0; i < count; i++) {
        *at++ = i ? ',' : '[';
        at = number_write_integer(at, values[i]);
    }
    *at++ = ']';
    commit(out, at);
}

void json_tile(buffer *out, gs_tile tile) {
    write_integers(out, (int32_t[]){tile.x, tile.y}, 2);
}

void json_rect(buffer *out, gs_rect rect) {
    write_integers(out, (int32_t[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

void json_layers(buffer *out, const gs_map *map, gs_layers layers) {
    const gs_map_def *def = gs_map_describe(map);
    json_begin_array(out);
    for (int i = 0; i < def->layer_count; i++)
        if (layers >> i & 1)
            json_string(out, def->layer_names[i]);
    json_end_array(out);
}
