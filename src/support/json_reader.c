#include "support/json_reader.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/json_numbers.h"
#include "support/utf8.h"

enum {
    ALIGNMENT = _Alignof(cJSON),
    CENSUS_BLOCK = 128,
    DENSE_BYTES_A_VALUE = 32 /* longer values are mostly strings, and not worth an outline */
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
    size_t values, arrays, strings; /* upper bounds */
} census;

/* Counters of one byte, so that a whole block takes a few vector instructions. */
static inline void count_punctuation(const char *text, size_t length, census *found) {
    unsigned char others = 0, arrays = 0;
    for (size_t i = 0; i < length; i++) {
        others = (unsigned char)(others + ((text[i] == ',') | (text[i] == '{')));
        arrays = (unsigned char)(arrays + (text[i] == '['));
    }
    found->values += (size_t)others + arrays;
    found->arrays += arrays;
}

/* cJSON reads either of these as the end of the string. */
static const char *fault_of_escape(const char *escape) {
    if (escape[1] != 'u')
        return NULL;
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)escape[i]))
            return "\\u must be followed by four hexadecimal digits";
    return memcmp(escape + 2, "0000", 4) == 0 ? "a string cannot hold \\u0000" : NULL;
}

static bool take_census(const char *text, size_t length, census *found, problem *p) {
    const char *end = text + length, *at = memchr(text, '\0', length);
    if (at)
        return refuse(p, text, at, "JSON cannot hold a NUL byte; send it as UTF-8");
    *found = (census){.values = 1};
    for (at = text; at < end; at++) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        quote = quote ? quote : end;
        for (; quote - at >= CENSUS_BLOCK; at += CENSUS_BLOCK)
            count_punctuation(at, CENSUS_BLOCK, found);
        count_punctuation(at, (size_t)(quote - at), found);
        at = quote;
        if (at == end)
            break;

        found->strings++;
        for (at++; at < end && *at != '"';) {
            size_t step = *at & 0x80 ? utf8_character_length(at, (size_t)(end - at)) : 1;
            if (step == 0)
                return refuse(p, text, at, "the text is not UTF-8");
            const char *fault = *at == '\\' ? fault_of_escape(at) : NULL;
            if (fault)
                return refuse(p, text, at, fault);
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

static cJSON *parse_into(char *memory, char *end, const char *text, size_t length,
                         const char **stopped) {
    arena.next = memory;
    arena.end = end;
    cJSON *root = cJSON_ParseWithLengthOpts(text, length + 1, stopped, true);
    arena.next = arena.newest = NULL;
    return root;
}

/* The outline takes the end of the document's memory. */
static cJSON *parse_by_outline(const json_document *document, const char *text, size_t length) {
    char *outline = (char *)document->memory + document->size - (length + 1);
    json_numbers numbers = {.spare = document->memory};
    length = json_numbers_lift(&numbers, text, length, outline);
    cJSON *root = parse_into((char *)numbers.spare, outline, outline, length, NULL);
    json_numbers_graft(&numbers, root);
    return root;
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
    bool outlines = found.arrays && length / found.values < DENSE_BYTES_A_VALUE;
    if (outlines) /* a lifted array has a node in both trees */
        document->size += found.arrays * sizeof(cJSON) + length + 1;
    document->memory = gs_allocate(allocator, document->size);
    if (!document->memory)
        return problem_out_of_memory(p);

    const char *stopped = text;
    document->root = outlines ? parse_by_outline(document, text, length) : NULL;
    /* Also after a failure, whose place in the outline would mean nothing to the user. */
    if (!document->root)
        document->root = parse_into(document->memory, (char *)document->memory + document->size,
                                    text, length, &stopped);
    if (document->root)
        return true;
    json_free(document);
    return refuse(p, text, stopped, syntax_error(text, stopped));
}

void json_free(json_document *document) {
    gs_release(document->allocator, document->memory, document->size);
    *document = (json_document){0};
}
