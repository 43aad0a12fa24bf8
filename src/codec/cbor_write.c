/* Lists and objects have no declared length, so nothing is written twice. Every number is the one
 * that JSON's digits would stand for. */
#include <math.h>

#include "codec/codec.h"
#include "support/little_endian.h"
#include "support/number.h"
#include "support/utf8.h"

enum major_type {
    MAJOR_UNSIGNED = 0 << 5,
    MAJOR_NEGATIVE = 1 << 5,
    MAJOR_BYTES = 2 << 5,
    MAJOR_TEXT = 3 << 5,
    MAJOR_LIST = 4 << 5,
    MAJOR_OBJECT = 5 << 5,
    MAJOR_TAG = 6 << 5
};

enum {
    ONE_BYTE_FOLLOWS = 24, /* and then two, four and eight */
    INDEFINITE = 31,
    BYTE_FALSE = 0xf4,
    BYTE_TRUE = 0xf5,
    BYTE_NULL = 0xf6,
    BYTE_FLOAT64 = 0xfb,
    BYTE_BREAK = 0xff,
    TAG_UINT8 = 64,
    TAG_UINT32 = 70,
    TAG_INT32 = 78,
    TAG_FLOAT64 = 86
};

static void write_byte(buffer *out, unsigned byte) {
    buffer_append(out, &(uint8_t){(uint8_t)byte}, 1);
}

static void write_big_endian(buffer *out, unsigned first_byte, uint64_t bits, size_t size) {
    uint8_t *at = (uint8_t *)buffer_reserve(out, 1 + sizeof bits);
    if (!at)
        return;
    at[0] = (uint8_t)first_byte;
    bits = __builtin_bswap64(bits << (64 - 8 * size));
    memcpy(at + 1, &bits, sizeof bits);
    out->length += 1 + size;
}

static void write_head(buffer *out, enum major_type major, uint64_t argument) {
    if (argument < ONE_BYTE_FOLLOWS) {
        write_byte(out, major | (unsigned)argument);
        return;
    }
    unsigned doublings =
        (unsigned)((argument > UINT8_MAX) + (argument > UINT16_MAX) + (argument > UINT32_MAX));
    write_big_endian(out, major | (ONE_BYTE_FOLLOWS + doublings), argument, (size_t)1 << doublings);
}

static void begin_object(buffer *out) {
    write_byte(out, MAJOR_OBJECT | INDEFINITE);
}

static void begin_list(buffer *out) {
    write_byte(out, MAJOR_LIST | INDEFINITE);
}

static void end_either(buffer *out) {
    write_byte(out, BYTE_BREAK);
}

static void put_key(buffer *out, const char *name, size_t length) {
    write_head(out, MAJOR_TEXT, length);
    buffer_append(out, name, length);
}

static void put_null(buffer *out) {
    write_byte(out, BYTE_NULL);
}

static void put_flag(buffer *out, bool flag) {
    write_byte(out, flag ? BYTE_TRUE : BYTE_FALSE);
}

static void put_exact(buffer *out, double number) {
    uint64_t bits;
    number += 0.0; /* JSON has no negative zero */
    memcpy(&bits, &number, sizeof bits);
    if (isfinite(number))
        write_big_endian(out, BYTE_FLOAT64, bits, sizeof bits);
    else
        put_null(out);
}

/* JavaScript's readers make a BigInt of any integer of eight bytes, and no number of JSON's. */
static void put_integer(buffer *out, int64_t integer) {
    if (integer > UINT32_MAX || integer < INT32_MIN)
        put_exact(out, (double)integer);
    else if (integer < 0)
        write_head(out, MAJOR_NEGATIVE, (uint64_t)(-1 - integer));
    else
        write_head(out, MAJOR_UNSIGNED, (uint64_t)integer);
}

static void put_rounded(buffer *out, double number) {
    put_exact(out, number_rounded(number));
}

static void put_height(buffer *out, int32_t height) {
    put_exact(out, number_snapped(height, 0, 1));
}

/* Returns the length of `text` once mended, and appends that if `out` is given. */
static size_t mend_text(buffer *out, const char *text) {
    static const char replacement[] = "\xef\xbf\xbd";
    size_t mended = 0;
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = *text & 0x80 ? utf8_character_length(text, (size_t)(end - text)) : 1;
        size_t written = length ? length : strlen(replacement);
        if (out)
            buffer_append(out, length ? text : replacement, written);
        mended += written;
        text += length ? length : 1;
    }
    return mended;
}

static void put_text(buffer *out, const char *text) {
    write_head(out, MAJOR_TEXT, mend_text(NULL, text));
    mend_text(out, text);
}

/* `pairs` gets a gs_vec2 for each point, unaligned. */
static void store_points(char *pairs, const gs_map *map, const gs_point *points, size_t count) {
    const gs_map_def *def = gs_map_describe(map);
    number_snapped_points(points, count, def->origin, def->tile_size, pairs);
    for (size_t i = 0; i < count; i++)
        if (points[i].x == NO_POINT.x)
            memcpy(pairs + i * sizeof(gs_vec2), &(gs_vec2){NAN, NAN}, sizeof(gs_vec2));
}

static void put_point(buffer *out, const gs_map *map, gs_point point) {
    const gs_map_def *def = gs_map_describe(map);
    const bool is_absent = point.x == NO_POINT.x;
    write_head(out, MAJOR_LIST, 2);
    put_exact(out, is_absent ? NAN : number_snapped(point.x, def->origin.x, def->tile_size.x));
    put_exact(out, is_absent ? NAN : number_snapped(point.y, def->origin.y, def->tile_size.y));
}

static void put_tile(buffer *out, gs_tile tile) {
    write_head(out, MAJOR_LIST, 2);
    put_integer(out, tile.x);
    put_integer(out, tile.y);
}

static void put_bytes(buffer *out, const void *bytes, size_t length, gs_meter *meter) {
    write_head(out, MAJOR_BYTES, length);
    buffer_reserve(out, length + ROOM_AFTER_BYTES);
    append_in_pieces(out, buffer_append, bytes, length, meter);
}

static void put_column(buffer *out, const gs_map *map, column_type type, const void *entries,
                       size_t count) {
    static const struct {
        uint8_t tag, size;
    } forms[] = {[COLUMN_POINTS] = {TAG_FLOAT64, 16}, [COLUMN_COSTS] = {TAG_FLOAT64, 8},
                 [COLUMN_INTEGERS] = {TAG_INT32, 4},  [COLUMN_BITS] = {TAG_UINT32, 4},
                 [COLUMN_CODES] = {TAG_UINT8, 1},     [COLUMN_FLAGS] = {TAG_UINT8, 1},
                 [COLUMN_VERDICTS] = {TAG_UINT8, 1}};
    const size_t size = count * forms[type].size;
    write_head(out, MAJOR_TAG, forms[type].tag);
    write_head(out, MAJOR_BYTES, size);
    char *at = buffer_extend(out, size);
    if (!at || !count)
        return;
    if (type == COLUMN_POINTS) {
        store_points(at, map, entries, count);
    } else if (type == COLUMN_COSTS) {
        for (size_t i = 0; i < count; i++) {
            double cost = number_rounded(((const double *)entries)[i]);
            memcpy(at + i * sizeof cost, &cost, sizeof cost);
        }
    } else {
        memcpy(at, entries, size);
    }
}

const writer_methods cbor_writer = {.begin_object = begin_object,
                                    .end_object = end_either,
                                    .begin_list = begin_list,
                                    .end_list = end_either,
                                    .key = put_key,
                                    .null = put_null,
                                    .flag = put_flag,
                                    .integer = put_integer,
                                    .exact = put_exact,
                                    .rounded = put_rounded,
                                    .height = put_height,
                                    .text = put_text,
                                    .point = put_point,
                                    .tile = put_tile,
                                    .bytes = put_bytes,
                                    .column = put_column};
