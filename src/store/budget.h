/* The memory limit. All memory that grows with what users send comes from one of two allocators,
 * which refuse rather than pass it. */
#ifndef STORE_BUDGET_H
#define STORE_BUDGET_H

#include <gridsweep/base.h>

#include <stdatomic.h>

typedef struct budget {
    /* Maps and their derived data stop short of the limit, so that a full daemon still answers. */
    gs_allocator maps;
    gs_allocator requests;
    size_t limit, maps_limit;
    atomic_size_t used, used_by_maps;
    /* If set, called before a refusal, from any thread; true if it let something go. */
    bool (*reclaim)(void *context, size_t missing_bytes);
    void *reclaim_context;
} budget;

void budget_init(budget *b, size_t limit);

#endif
