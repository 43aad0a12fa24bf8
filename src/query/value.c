#include "query/value.h"

#include <math.h>
#include <string.h>

#include "support/little_endian.h"
#include "support/number.h"

const char *value_member_text(const input_value *object, const char *name) {
    const input_value *member = value_is(object, VALUE_OBJECT) ? object->first : NULL;
    while (member && strcmp(member->name, name) != 0)
        member = member->next;
    return value_is(member, VALUE_TEXT) ? member->text : NULL;
}

size_t value_flat_count(const input_value *v) {
    if (value_is_packed(v) || v->count == 0)
        return v->count;
    size_t count = 1;
    for (size_t i = 0; i < v->count; i++)
        count += v->untyped[i] == ',';
    return count;
}

size_t packed_type_size(packed_type type) {
    static const uint8_t sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8};
    return sizes[type];
}

static double from_half_precision(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

/* A loop for each type, which the compiler can put on the vector unit. */
#define WIDEN(tag, type, convert)                                                                  \
    case tag:                                                                                      \
        for (size_t i = 0; i < v->count; i++) {                                                    \
            type number;                                                                           \
            memcpy(&number, bytes + i * sizeof number, sizeof number);                             \
            numbers[i] = convert(number);                                                          \
        }                                                                                          \
        break

static void read_packed(const input_value *v, double *numbers) {
    const char *bytes = v->bytes;
    switch ((packed_type)v->packed_type) {
        WIDEN(PACKED_U8, uint8_t, (double));
        WIDEN(PACKED_U16, uint16_t, (double));
        WIDEN(PACKED_U32, uint32_t, (double));
        WIDEN(PACKED_U64, uint64_t, (double));
        WIDEN(PACKED_I8, int8_t, (double));
        WIDEN(PACKED_I16, int16_t, (double));
        WIDEN(PACKED_I32, int32_t, (double));
        WIDEN(PACKED_I64, int64_t, (double));
        WIDEN(PACKED_F16, uint16_t, from_half_precision);
        WIDEN(PACKED_F32, float, (double));
        WIDEN(PACKED_F64, double, (double));
    }
}

static bool read_untyped(const input_value *v, double *numbers, size_t count) {
    const char *at = v->untyped, *end = at + v->count;
    for (size_t i = 0; i < count; i++) {
        const char *comma = i + 1 < count ? memchr(at, ',', (size_t)(end - at)) : end;
        if (!comma)
            return false;
        while (at < comma && *at == ' ')
            at++;
        if (!number_read(at, (size_t)(comma - at), &numbers[i]))
            return false;
        at = comma + 1;
    }
    return true;
}

bool value_read_numbers(const input_value *v, double *numbers, size_t count) {
    if (v->kind == VALUE_UNTYPED)
        return read_untyped(v, numbers, count);
    if ((v->kind != VALUE_LIST && !value_is_packed(v)) || v->count != count)
        return false;
    if (value_is_packed(v)) {
        read_packed(v, numbers);
        return true;
    }
    for (const input_value *item = v->first; item; item = item->next) {
        if (item->kind != VALUE_NUMBER)
            return false;
        *numbers++ = item->number;
    }
    return true;
}
