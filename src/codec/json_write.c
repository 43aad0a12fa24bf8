#include "codec/codec.h"
#include "support/base64.h"
#include "support/json_writer.h"

static void write_json_key(buffer *out, const char *name, size_t length) {
    char *at = buffer_reserve(out, length + sizeof ",\"\":");
    if (!at)
        return;
    *at = ',';
    at += at[-1] != '{';
    *at++ = '"';
    at = mempcpy(at, name, length);
    *at++ = '"';
    *at++ = ':';
    out->length = (size_t)(at - out->data);
}

static void write_json_bytes(buffer *out, const void *bytes, size_t length, gs_meter *meter) {
    JSON_LITERAL(out, "\"");
    buffer_reserve(out, length / 3 * 4 + ROOM_AFTER_BYTES);
    append_in_pieces(out, base64_append, bytes, length, meter);
    buffer_append_text(out, "\"");
}

/* Copies of one size, so that the verdicts cause no branches. */
static void write_verdicts(buffer *out, const uint8_t *verdicts, size_t count) {
    static const char words[][8] = {"true,", "false,", "null,"};
    char *at = count ? buffer_reserve(out, count * sizeof *words) : NULL;
    if (!at)
        return;
    for (size_t i = 0; i < count; i++) {
        memcpy(at, words[verdicts[i]], sizeof *words);
        at += strlen("true,") + (verdicts[i] == GS_BLOCKED);
    }
    out->length = (size_t)(at - out->data) - 1;
}

static void write_entry(buffer *out, const gs_map *map, column_type type, const void *entries,
                        size_t i) {
    if (type == COLUMN_POINTS && ((const gs_point *)entries)[i].x == NO_POINT.x)
        json_null(out);
    else if (type == COLUMN_POINTS)
        json_point(out, map, ((const gs_point *)entries)[i]);
    else if (type == COLUMN_COSTS)
        json_rounded(out, ((const double *)entries)[i]);
    else if (type == COLUMN_INTEGERS)
        json_integer(out, ((const int32_t *)entries)[i]);
    else if (type == COLUMN_BITS)
        json_integer(out, ((const uint32_t *)entries)[i]);
    else if (type == COLUMN_CODES)
        json_integer(out, ((const uint8_t *)entries)[i]);
    else
        json_bool(out, ((const uint8_t *)entries)[i]);
}

static void write_json_column(buffer *out, const gs_map *map, column_type type, const void *entries,
                              size_t count) {
    json_begin_array(out);
    if (type == COLUMN_VERDICTS)
        write_verdicts(out, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            write_entry(out, map, type, entries, i);
    json_end_array(out);
}

const writer_methods json_writer = {.begin_object = json_begin_object,
                                    .end_object = json_end_object,
                                    .begin_list = json_begin_array,
                                    .end_list = json_end_array,
                                    .key = write_json_key,
                                    .null = json_null,
                                    .flag = json_bool,
                                    .integer = json_integer,
                                    .exact = json_exact,
                                    .rounded = json_rounded,
                                    .height = json_height,
                                    .text = json_string,
                                    .point = json_point,
                                    .tile = json_tile,
                                    .bytes = write_json_bytes,
                                    .column = write_json_column};
