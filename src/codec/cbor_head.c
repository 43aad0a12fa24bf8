/* libcbor's streaming decoder, which reads one head and builds no tree. */
#include "codec/cbor_head.h"

#include <cbor.h>

static void on_number(void *context, double number) {
    *(head *)context = (head){.value = {VALUE_NUMBER, .number = number}};
}

static void on_float(void *context, float number) {
    on_number(context, number);
}

#define ON_INTEGERS(bits)                                                                          \
    static void on_uint##bits(void *context, uint##bits##_t number) {                              \
        on_number(context, (double)number);                                                        \
    }                                                                                              \
    static void on_negint##bits(void *context, uint##bits##_t number) {                            \
        on_number(context, -1 - (double)number);                                                   \
    }

ON_INTEGERS(8)
ON_INTEGERS(16)
ON_INTEGERS(32)
ON_INTEGERS(64)

static void on_bytes(void *context, cbor_data bytes, size_t length) {
    *(head *)context = (head){.value = {VALUE_BYTES, .bytes = bytes}, .count = length};
}

static void on_text(void *context, cbor_data bytes, size_t length) {
    *(head *)context = (head){.value = {VALUE_TEXT, .bytes = bytes}, .count = length};
}

static void on_list(void *context, size_t count) {
    *(head *)context = (head){.value.kind = VALUE_LIST, .count = count};
}

static void on_object(void *context, size_t count) {
    *(head *)context = (head){.value.kind = VALUE_OBJECT, .count = count};
}

#define ON_INDEFINITE(name, what)                                                                  \
    static void on_indefinite_##name(void *context) {                                              \
        *(head *)context = (head){.value.kind = (what), .is_indefinite = true};                    \
    }

ON_INDEFINITE(bytes, VALUE_BYTES)
ON_INDEFINITE(text, VALUE_TEXT)
ON_INDEFINITE(list, VALUE_LIST)
ON_INDEFINITE(object, VALUE_OBJECT)

static void on_tag(void *context, uint64_t tag) {
    *(head *)context = (head){HEAD_TAG, .count = tag};
}

static void on_null(void *context) {
    *(head *)context = (head){.value.kind = VALUE_NULL};
}

static void on_flag(void *context, bool flag) {
    *(head *)context = (head){.value = {VALUE_FLAG, .flag = flag}};
}

static void on_undefined(void *context) {
    *(head *)context = (head){.kind = HEAD_UNDEFINED};
}

static void on_break(void *context) {
    *(head *)context = (head){.kind = HEAD_BREAK};
}

static const struct cbor_callbacks callbacks = {.uint8 = on_uint8,
                                                .uint16 = on_uint16,
                                                .uint32 = on_uint32,
                                                .uint64 = on_uint64,
                                                .negint8 = on_negint8,
                                                .negint16 = on_negint16,
                                                .negint32 = on_negint32,
                                                .negint64 = on_negint64,
                                                .float2 = on_float,
                                                .float4 = on_float,
                                                .float8 = on_number,
                                                .byte_string = on_bytes,
                                                .byte_string_start = on_indefinite_bytes,
                                                .string = on_text,
                                                .string_start = on_indefinite_text,
                                                .array_start = on_list,
                                                .indef_array_start = on_indefinite_list,
                                                .map_start = on_object,
                                                .indef_map_start = on_indefinite_object,
                                                .tag = on_tag,
                                                .null = on_null,
                                                .boolean = on_flag,
                                                .undefined = on_undefined,
                                                .indef_break = on_break};

size_t cbor_read_head(const unsigned char *bytes, size_t length, head *h) {
    struct cbor_decoder_result result = cbor_stream_decode(bytes, length, &callbacks, h);
    if (result.status != CBOR_DECODER_FINISHED)
        *h = (head){.kind = result.status == CBOR_DECODER_NEDATA ? HEAD_CUT_SHORT : HEAD_INVALID};
    return result.read;
}
