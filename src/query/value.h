/* A request's input, decoded. Every encoding gives this same tree, and owns its memory. */
#ifndef QUERY_VALUE_H
#define QUERY_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum value_kind {
    VALUE_NULL,
    VALUE_FLAG,
    VALUE_NUMBER, /* may be infinite or NaN */
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,
    VALUE_BYTES,  /* which may also serve as packed numbers of one byte */
    VALUE_PACKED, /* a flat list of little-endian numbers of one type, not aligned */
    VALUE_UNTYPED /* text to be read as its field needs; a list is written with commas */
} value_kind;

typedef enum packed_type {
    PACKED_U8,
    PACKED_U16,
    PACKED_U32,
    PACKED_U64,
    PACKED_I8,
    PACKED_I16,
    PACKED_I32,
    PACKED_I64,
    PACKED_F16,
    PACKED_F32,
    PACKED_F64
} packed_type;

typedef struct input_value {
    uint8_t kind;        /* a value_kind */
    uint8_t packed_type; /* of VALUE_PACKED; PACKED_U8 for bytes */
    uint32_t count;      /* of items, members, bytes, packed numbers or untyped characters */
    const char *name;    /* of an object's member; it may be repeated */
    const struct input_value *next; /* in the same list or object */
    union {
        bool flag;
        double number;
        const char *text; /* UTF-8, with its only NUL at the end */
        const struct input_value *first;
        const void *bytes; /* of VALUE_BYTES and VALUE_PACKED */
        char *untyped;     /* binding a list of names puts NULs in place of its commas */
    };
} input_value;

static inline bool value_is(const input_value *v, value_kind kind) {
    return v && v->kind == kind;
}

static inline bool value_is_packed(const input_value *v) {
    return v->kind == VALUE_PACKED || v->kind == VALUE_BYTES;
}

/* The text of an object's first member of that name; NULL if there is no such text. */
const char *value_member_text(const input_value *object, const char *name);

/* How many numbers a packed or untyped list has. */
size_t value_flat_count(const input_value *v);

/* Reads exactly `count` numbers from any kind of list. They need not be finite. */
bool value_read_numbers(const input_value *v, double *numbers, size_t count);

size_t packed_type_size(packed_type type);

#endif
