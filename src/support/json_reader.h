/* Parses JSON with cJSON, after closing its gaps: values are counted before they cost memory, and
 * trailing text, NUL in any form and broken UTF-8 are refused. The tree lives in one block.
 *
 * Left to the caller: cJSON keeps repeated keys, its look-up ignores case unless asked, indexing
 * an array is linear, and 1e999 is infinity. */
#ifndef SUPPORT_JSON_READER_H
#define SUPPORT_JSON_READER_H

#include <gridsweep/base.h>

#include <cjson/cJSON.h>

#include "support/problem.h"

typedef struct json_document {
    const cJSON *root;
    void *memory;
    size_t size;
    const gs_allocator *allocator;
} json_document;

/* `text[length]` must be NUL. Fails with PROBLEM_INVALID_JSON and a line and column,
 * PROBLEM_BODY_TOO_LARGE past `max_values`, or PROBLEM_OUT_OF_MEMORY. */
bool json_parse(json_document *document, const char *text, size_t length, size_t max_values,
                const gs_allocator *allocator, problem *p);

/* Also allowed on a zeroed document, and after a failed parse. */
void json_free(json_document *document);

/* cJSON_IsNumber and its like are calls into a shared library; this is for hot loops. */
static inline bool json_is(const cJSON *value, int type) {
    return value && value->type & type;
}

/* Reads an array of exactly `count` numbers, which may be infinite. */
static inline bool json_read_numbers(const cJSON *array, double *numbers, size_t count) {
    if (!json_is(array, cJSON_Array))
        return false;
    const cJSON *item = array->child;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if (!json_is(item, cJSON_Number))
            return false;
        numbers[i] = item->valuedouble;
    }
    return item == NULL;
}

#endif
