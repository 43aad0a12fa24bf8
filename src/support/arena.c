#include "support/arena.h"

#include <stdalign.h>

typedef struct arena_block {
    alignas(max_align_t) struct arena_block *older;
    size_t size;
} arena_block;

void *arena_allocate(arena *a, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    size += sizeof(arena_block);
    arena_block *block = gs_allocate(a->allocator, size);
    if (!block)
        return NULL;
    *block = (arena_block){a->newest, size};
    a->newest = block;
    return block + 1;
}

void arena_free(arena *a) {
    while (a->newest) {
        arena_block *block = a->newest;
        a->newest = block->older;
        gs_release(a->allocator, block, block->size);
    }
}
