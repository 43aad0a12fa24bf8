/* Each node of cJSON's tree becomes a value where it lies, which takes no more memory. */
#include "codec/codec.h"
#include "support/json_reader.h"
#include "support/limits.h"

_Static_assert(sizeof(input_value) <= sizeof(cJSON), "a value fits in a node");

/* Converts a node and those after it. Returns how many they are. */
static uint32_t convert(cJSON *node) {
    uint32_t count = 0;
    for (cJSON *next; node; node = next, count++) {
        next = node->next;
        input_value v = {.kind = VALUE_NULL, .name = node->string, .next = (const void *)next};
        if (json_is(node, cJSON_Number)) {
            v.kind = VALUE_NUMBER;
            v.number = node->valuedouble;
        } else if (json_is(node, cJSON_Array | cJSON_Object)) {
            v.kind = json_is(node, cJSON_Array) ? VALUE_LIST : VALUE_OBJECT;
            v.first = (const void *)node->child;
            v.count = convert(node->child);
        } else if (json_is(node, cJSON_String)) {
            v.kind = VALUE_TEXT;
            v.text = node->valuestring;
        } else if (json_is(node, cJSON_True | cJSON_False)) {
            v.kind = VALUE_FLAG;
            v.flag = json_is(node, cJSON_True);
        }
        memcpy(node, &v, sizeof v);
    }
    return count;
}

bool json_decode(decoded *result, const char *bytes, size_t length, const gs_allocator *allocator,
                 problem *p) {
    *result = (decoded){0};
    if (length == 0)
        return problem_set(p, PROBLEM_INVALID_JSON, "the body is empty; send JSON");
    json_document document;
    if (!json_parse(&document, bytes, length, LIMIT_QUERY_VALUES, allocator, p))
        return false;
    convert((cJSON *)document.root);
    *result = (decoded){(const void *)document.root, document.memory, document.size, allocator};
    return true;
}
