/* What the document's reader and writer need of cJSON and zlib, which Debian does not build for
 * WebAssembly. JavaScript parses the JSON and inflates; this only carries the results over. */
#include <stdlib.h>

#include "codec/codec.h"
#include "format/compression.h"
#include "support/json_reader.h"

/* Gives the CBOR of valid JSON, in memory from malloc; NULL if there is none. */
__attribute__((import_module("host"), import_name("json_to_cbor"))) char *
host_json_to_cbor(const char *text, size_t length, size_t *cbor_length);

static size_t count_nodes(const input_value *v) {
    size_t count = 0;
    for (; v; v = v->next)
        count += 1 + (v->kind == VALUE_LIST || v->kind == VALUE_OBJECT ? count_nodes(v->first) : 0);
    return count;
}

/* Takes nodes from `*spare`. Text is moved by `shift`, to where its block was copied. */
static cJSON *convert(const input_value *v, cJSON **spare, ptrdiff_t shift) {
    cJSON *first = NULL;
    for (cJSON **link = &first; v; v = v->next, link = &(*link)->next) {
        cJSON *node = *link = (*spare)++;
        *node = (cJSON){.type = cJSON_NULL, .string = v->name ? (char *)v->name + shift : NULL};
        if (v->kind == VALUE_NUMBER) {
            node->type = cJSON_Number;
            node->valuedouble = v->number;
        } else if (v->kind == VALUE_TEXT) {
            node->type = cJSON_String;
            node->valuestring = (char *)v->text + shift;
        } else if (v->kind == VALUE_FLAG) {
            node->type = v->flag ? cJSON_True : cJSON_False;
        } else if (v->kind != VALUE_NULL) {
            node->type = v->kind == VALUE_LIST ? cJSON_Array : cJSON_Object;
            node->child = convert(v->first, spare, shift);
        }
    }
    return first;
}

static bool adopt(json_document *document, const decoded *values, problem *p) {
    const size_t node_count = count_nodes(values->root);
    document->size = node_count * sizeof(cJSON) + values->size;
    cJSON *nodes = document->memory = gs_allocate(document->allocator, document->size);
    if (!nodes)
        return problem_out_of_memory(p);
    const char *copy = memcpy(nodes + node_count, values->memory, values->size);
    document->root = convert(values->root, &nodes, copy - (const char *)values->memory);
    return true;
}

bool json_parse(json_document *document, const char *text, size_t length, size_t max_values,
                const gs_allocator *allocator, problem *p) {
    (void)max_values; /* CBOR's own limit is lower */
    *document = (json_document){.allocator = allocator};
    size_t cbor_length = 0;
    char *cbor = host_json_to_cbor(text, length, &cbor_length);
    if (!cbor)
        return problem_out_of_memory(p);
    decoded values;
    bool parsed =
        cbor_decode(&values, cbor, cbor_length, allocator, p) && adopt(document, &values, p);
    if (!parsed && p->code == PROBLEM_INVALID_CBOR)
        problem_set(p, PROBLEM_INVALID_JSON,
                    "the document is nested too deep, or has a NUL in its text");
    decoded_free(&values);
    free(cbor);
    return parsed;
}

void json_free(json_document *document) {
    gs_release(document->allocator, document->memory, document->size);
    *document = (json_document){0};
}

int cJSON_GetArraySize(const cJSON *array) {
    int count = 0;
    for (const cJSON *item = array->child; item; item = item->next)
        count++;
    return count;
}

cJSON *cJSON_GetObjectItemCaseSensitive(const cJSON *const object, const char *const string) {
    cJSON *member = object ? object->child : NULL;
    while (member && !(member->string && strcmp(member->string, string) == 0))
        member = member->next;
    return member;
}

/* document.js has inflated every packed field already. */
bool decompress(compression method, const void *bytes, size_t length, buffer *out) {
    (void)method;
    buffer_append(out, bytes, length);
    return true;
}

/* A zlib stream of stored blocks (RFC 1950 and 1951), which any reader takes. */
void compress_zlib(const void *bytes, size_t length, buffer *out) {
    enum {
        ADLER_MODULUS = 65521
    };
    const uint8_t *at = bytes, *end = at + length;
    uint32_t low = 1, high = 0;
    buffer_append(out, "\x78\x01", 2);
    do {
        const uint16_t size = end - at < UINT16_MAX ? (uint16_t)(end - at) : UINT16_MAX;
        buffer_append(out, &(uint8_t){at + size == end}, 1);
        buffer_append(out, (uint16_t[]){size, (uint16_t)~size}, 2 * sizeof size);
        buffer_append(out, at, size);
        for (const uint8_t *stop = at + size; at < stop; at++) {
            low = (low + *at) % ADLER_MODULUS;
            high = (high + low) % ADLER_MODULUS;
        }
    } while (at < end);
    buffer_append(out, &(uint32_t){__builtin_bswap32(high << 16 | low)}, sizeof low);
}
