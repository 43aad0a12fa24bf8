/* A growing run of bytes. A failure sticks and later appends do nothing, so a writer checks once,
 * at the end. Start from `{.allocator = ...}`; a null allocator means malloc. */
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include <gridsweep/base.h>

#include <string.h>

#include "support/problem.h"

typedef enum buffer_failure {
    BUFFER_OK,
    BUFFER_NO_MEMORY,
    BUFFER_PAST_LIMIT
} buffer_failure;

typedef struct buffer {
    char *data;
    size_t length, capacity;
    size_t limit; /* on `length`; 0 for none */
    const gs_allocator *allocator;
    buffer_failure failure;
    bool borrowed; /* `data` is the owner's own storage, used until it is outgrown */
} buffer;

char *buffer_grow(buffer *b, size_t extra);

/* Returns room for `extra` bytes after `length`, which the caller then advances; or NULL. Memory
 * from the allocator is aligned as by malloc, so a buffer also serves as a growing array. */
static inline char *buffer_reserve(buffer *b, size_t extra) {
    if (b->failure == BUFFER_OK && extra < b->capacity - b->length)
        return b->data + b->length;
    return buffer_grow(b, extra);
}

/* Adds `count` bytes for the caller to fill, and returns them; or NULL. */
static inline void *buffer_extend(buffer *b, size_t count) {
    char *room = buffer_reserve(b, count);
    if (room)
        b->length += count;
    return room;
}

static inline void buffer_append(buffer *b, const void *bytes, size_t count) {
    char *room = buffer_extend(b, count);
    if (room && count)
        memcpy(room, bytes, count);
}

static inline void buffer_append_text(buffer *b, const char *text) {
    buffer_append(b, text, strlen(text));
}

void buffer_printf(buffer *b, const char *format, ...) PRINTF_LIKE(2);

/* The content with a NUL after it, which `length` does not count; NULL after a failure. */
const char *buffer_text(buffer *b);

/* Cuts the content back to `length` and forgets any failure. */
void buffer_rewind(buffer *b, size_t length);

/* Leaves an empty buffer with the same allocator and limit. */
void buffer_free(buffer *b);

#endif
