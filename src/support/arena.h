/* Memory that is given back all at once. Start from `{.allocator = ...}`. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <gridsweep/base.h>

typedef struct arena {
    const gs_allocator *allocator;
    struct arena_block *newest;
} arena;

/* Room for `count` items, aligned as by malloc and not cleared; NULL if out of memory. */
void *arena_allocate(arena *a, size_t count, size_t item_size);

/* The arena may be used again. */
void arena_free(arena *a);

#endif
