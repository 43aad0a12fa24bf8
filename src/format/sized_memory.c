#include "format/sized_memory.h"

#include <string.h>

typedef struct header {
    _Alignas(max_align_t) size_t size;
} header;

void *sized_allocate(const gs_allocator *allocator, size_t size) {
    header *block = size < SIZE_MAX / 2 ? gs_allocate(allocator, sizeof *block + size) : NULL;
    if (!block)
        return NULL;
    block->size = size;
    return block + 1;
}

void *sized_resize(const gs_allocator *allocator, void *memory, size_t size) {
    void *moved = sized_allocate(allocator, size);
    if (moved && memory) {
        size_t old_size = ((header *)memory - 1)->size;
        memcpy(moved, memory, old_size < size ? old_size : size);
        sized_release(allocator, memory);
    }
    return moved;
}

void sized_release(const gs_allocator *allocator, void *memory) {
    if (!memory)
        return;
    header *block = (header *)memory - 1;
    gs_release(allocator, block, sizeof *block + block->size);
}
