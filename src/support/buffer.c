#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    FIRST_CAPACITY = 256
};

/* The capacity always exceeds the length, which leaves room for buffer_text's NUL. */
char *buffer_grow(buffer *b, size_t extra) {
    size_t limit = b->limit ? b->limit : SIZE_MAX / 4;
    if (b->failure == BUFFER_OK && (b->length > limit || extra > limit - b->length))
        b->failure = BUFFER_PAST_LIMIT;
    if (b->failure != BUFFER_OK)
        return NULL;

    size_t capacity = b->capacity < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * b->capacity;
    if (capacity > limit)
        capacity = limit + 1;
    if (capacity <= b->length + extra)
        capacity = b->length + extra + 1;
    char *data = gs_allocate(b->allocator, capacity);
    if (!data) {
        b->failure = BUFFER_NO_MEMORY;
        return NULL;
    }
    if (b->length)
        memcpy(data, b->data, b->length);
    if (!b->borrowed)
        gs_release(b->allocator, b->data, b->capacity);
    b->data = data;
    b->capacity = capacity;
    b->borrowed = false;
    return data + b->length;
}

void buffer_printf(buffer *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = length > 0 ? buffer_extend(b, (size_t)length) : NULL;
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *buffer_text(buffer *b) {
    char *end = buffer_reserve(b, 0);
    if (!end)
        return NULL;
    *end = '\0';
    return b->data;
}

void buffer_rewind(buffer *b, size_t length) {
    b->length = length;
    b->failure = BUFFER_OK;
}

void buffer_free(buffer *b) {
    if (!b->borrowed)
        gs_release(b->allocator, b->data, b->capacity);
    *b = (buffer){.allocator = b->allocator, .limit = b->limit};
}
