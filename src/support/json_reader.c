#include "support/json_reader.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/utf8.h"

enum {
    ALIGNMENT = _Alignof(cJSON)
};

/* cJSON's hooks take no context, so each thread says here where its parse in progress allocates.
 * At any other time they are malloc and free. */
static _Thread_local struct { char *next, *end, *newest; } arena;

static void *arena_allocate(size_t size) {
    if (!arena.next)
        return malloc(size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > (size_t)(arena.end - arena.next))
        return NULL;
    arena.newest = arena.next;
    arena.next += size;
    return arena.newest;
}

/* Some releases of cJSON take a temporary for each number, so the newest block is reused. */
static void arena_release(void *memory) {
    if (!arena.next)
        free(memory);
    else if (memory && memory == arena.newest)
        arena.next = memory;
}

static void install_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){arena_allocate, arena_release});
}

static bool refuse(problem *p, const char *text, const char *at, const char *reason) {
    size_t line = 1, column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    return problem_at(p, PROBLEM_INVALID_JSON, line, column, "%s", reason);
}

typedef struct census {
    size_t values, strings; /* upper bounds */
} census;

static bool take_census(const char *text, size_t length, census *found, problem *p) {
    const char *end = text + length, *at = memchr(text, '\0', length);
    if (at)
        return refuse(p, text, at, "JSON cannot hold a NUL byte; send it as UTF-8");
    *found = (census){.values = 1};
    for (at = text; at < end; at++) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        size_t values = 0;
        for (quote = quote ? quote : end; at < quote; at++)
            values += (*at == ',') | ((*at | 0x20) == '{'); /* '[' or '{' */
        found->values += values;
        if (at == end)
            break;

        found->strings++;
        for (at++; at < end && *at != '"';) {
            size_t step = *at & 0x80 ? utf8_character_length(at, (size_t)(end - at)) : 1;
            if (step == 0)
                return refuse(p, text, at, "the text is not UTF-8");
            if (*at == '\\' && strncmp(at, "\\u0000", 6) == 0)
                return refuse(p, text, at, "a string cannot hold \\u0000");
            at += *at == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : step;
        }
        if (at == end)
            break;
    }
    return true;
}

static const char *syntax_error(const char *text, const char *at) {
    size_t depth = 0;
    for (; text < at; text++) {
        depth += (*text | 0x20) == '{';
        depth -= (*text | 0x20) == '}' && depth;
    }
    if (depth >= CJSON_NESTING_LIMIT)
        return "the JSON is nested more than 1000 deep";
    return *at ? "the JSON is not valid here" : "the JSON ends too soon";
}

bool json_parse(json_document *document, const char *text, size_t length, size_t max_values,
                const gs_allocator *allocator, problem *p) {
    static pthread_once_t hooks_installed = PTHREAD_ONCE_INIT;
    pthread_once(&hooks_installed, install_hooks);

    *document = (json_document){.allocator = allocator};
    census found = {0};
    if (!take_census(text, length, &found, p))
        return false;
    if (found.values > max_values)
        return problem_set(p, PROBLEM_BODY_TOO_LARGE,
                           "the JSON holds about %zu values, and the limit is %zu", found.values,
                           max_values);
    document->size = found.values * sizeof(cJSON) + (found.strings + 2) * ALIGNMENT + length;
    document->memory = gs_allocate(allocator, document->size);
    if (!document->memory)
        return problem_out_of_memory(p);

    const char *stopped = text;
    arena.next = document->memory;
    arena.end = arena.next + document->size;
    document->root = cJSON_ParseWithLengthOpts(text, length + 1, &stopped, true);
    arena.next = arena.newest = NULL;
    if (document->root)
        return true;
    json_free(document);
    return refuse(p, text, stopped, syntax_error(text, stopped));
}

void json_free(json_document *document) {
    gs_release(document->allocator, document->memory, document->size);
    *document = (json_document){0};
}
