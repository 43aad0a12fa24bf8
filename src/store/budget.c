#include "store/budget.h"

#include <stdlib.h>

#include "support/heap.h"
#include "support/limits.h"

#define MALLOC_OVERHEAD 16
#define MOST_KEPT_FOR_REQUESTS (512 * MIB)

static bool take(atomic_size_t *used, size_t size, size_t limit) {
    size_t now = atomic_load_explicit(used, memory_order_relaxed);
    do
        if (size > limit - now)
            return false;
    while (!atomic_compare_exchange_weak(used, &now, now + size));
    return true;
}

static void give_back(budget *b, size_t charge, bool for_maps) {
    heap_note_free(charge);
    b->used -= charge;
    if (for_maps)
        b->used_by_maps -= charge;
}

static bool take_both(budget *b, size_t charge, bool for_maps) {
    if (!take(&b->used, charge, b->limit))
        return false;
    if (!for_maps || take(&b->used_by_maps, charge, b->maps_limit))
        return true;
    b->used -= charge;
    return false;
}

static size_t excess(size_t wanted, size_t limit) {
    return wanted > limit ? wanted - limit : 0;
}

static bool make_room(budget *b, size_t charge, bool for_maps) {
    size_t missing = excess(b->used + charge, b->limit);
    size_t missing_for_maps = for_maps ? excess(b->used_by_maps + charge, b->maps_limit) : 0;
    if (missing_for_maps > missing)
        missing = missing_for_maps;
    return missing == 0 || (b->reclaim && b->reclaim(b->reclaim_context, missing));
}

static void *allocate(budget *b, size_t size, bool for_maps) {
    if (size > (for_maps ? b->maps_limit : b->limit))
        return NULL;
    size_t charge = size + MALLOC_OVERHEAD;
    while (!take_both(b, charge, for_maps))
        if (!make_room(b, charge, for_maps))
            return NULL;
    /* Maps are written as soon as they are allocated. A request's buffers may fill slowly. */
    size_t by_maps = b->used_by_maps, by_all = b->used;
    size_t unwritten = (by_all > by_maps ? by_all - by_maps : 0) + (for_maps ? charge : 0);
    void *memory = heap_admit(charge, by_all, unwritten) ? malloc(size ? size : 1) : NULL;
    if (!memory)
        give_back(b, charge, for_maps);
    return memory;
}

static void *allocate_for_map(void *context, size_t size) {
    return allocate(context, size, true);
}

static void *allocate_for_request(void *context, size_t size) {
    return allocate(context, size, false);
}

static void release_from_map(void *context, void *memory, size_t size) {
    free(memory);
    give_back(context, size + MALLOC_OVERHEAD, true);
}

static void release_from_request(void *context, void *memory, size_t size) {
    free(memory);
    give_back(context, size + MALLOC_OVERHEAD, false);
}

void budget_init(budget *b, size_t limit) {
    size_t kept = limit / 8 < MOST_KEPT_FOR_REQUESTS ? limit / 8 : MOST_KEPT_FOR_REQUESTS;
    *b = (budget){.maps = {allocate_for_map, release_from_map, b},
                  .requests = {allocate_for_request, release_from_request, b},
                  .limit = limit,
                  .maps_limit = limit - kept};
}
