/* In place of libcbor, which Debian does not build for WebAssembly. It reads what cbor.js writes:
 * no indefinite lengths, and no floats but float64. */
#include "codec/cbor_head.h"

#include <string.h>

enum {
    ONE_BYTE_FOLLOWS = 24,
    EIGHT_BYTES_FOLLOW = 27,
    SIMPLE_FALSE = 20,
    SIMPLE_TRUE = 21,
    SIMPLE_NULL = 22
};

static head simple_head(unsigned detail, uint64_t bits) {
    head h = {.value.kind = VALUE_NUMBER};
    if (detail == EIGHT_BYTES_FOLLOW)
        memcpy(&h.value.number, &bits, sizeof bits);
    else if (detail == SIMPLE_FALSE || detail == SIMPLE_TRUE)
        h.value = (input_value){VALUE_FLAG, .flag = detail == SIMPLE_TRUE};
    else if (detail == SIMPLE_NULL)
        h.value = (input_value){.kind = VALUE_NULL};
    else
        h.kind = HEAD_INVALID;
    return h;
}

size_t cbor_read_head(const unsigned char *bytes, size_t length, head *h) {
    static const uint8_t kinds[] = {VALUE_NUMBER, VALUE_NUMBER, VALUE_BYTES,
                                    VALUE_TEXT,   VALUE_LIST,   VALUE_OBJECT};
    const unsigned major = bytes[0] >> 5, detail = bytes[0] & 31;
    const size_t size = 1 + (detail < ONE_BYTE_FOLLOWS ? 0 : 1U << (detail - ONE_BYTE_FOLLOWS));
    if (detail > EIGHT_BYTES_FOLLOW || size > length) {
        *h = (head){.kind = HEAD_INVALID};
        return 0;
    }
    uint64_t argument = size == 1 ? detail : 0;
    for (size_t i = 1; i < size; i++)
        argument = argument << 8 | bytes[i];
    if (major >= sizeof kinds)
        *h = major == sizeof kinds ? (head){HEAD_TAG, .count = argument}
                                   : simple_head(detail, argument);
    else if (kinds[major] == VALUE_NUMBER)
        *h = (head){
            .value = {VALUE_NUMBER, .number = major ? -1 - (double)argument : (double)argument}};
    else
        *h = (head){.value.kind = kinds[major], .count = argument};
    if (h->value.kind != VALUE_BYTES && h->value.kind != VALUE_TEXT)
        return size;
    h->value.bytes = bytes + size;
    if (argument > length - size)
        h->kind = HEAD_CUT_SHORT;
    return size + (size_t)argument;
}
