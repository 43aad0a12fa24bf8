/* Finding an item, or becoming the one thread that builds it. */
#include "cache/table.h"
#include "support/clock.h"

#define SECONDS_BETWEEN_QUESTIONS 0.004

/* The nearest item in the owner's line, whether or not it serves. Needs the lock. */
static const void *use_nearest(const cache_owner *owner, const cache_request *request) {
    const void *item = NULL;
    for (; owner && !item; owner = owner->parent)
        item = table_use(owner->cache, table_find(owner, request));
    return item;
}

static void release(const cache_request *request, const void *item) {
    if (item)
        request->type->release(item);
}

typedef enum claim_result {
    CLAIM_WON,
    CLAIM_LOST, /* another thread has built meanwhile, or is building */
    CLAIM_NO_MEMORY
} claim_result;

/* Claims the owner's entry for building, unless its item is no longer `seen`. */
static claim_result claim(cache_owner *owner, const cache_request *request, const void *seen,
                          cache_entry **claimed) {
    cache *c = owner->cache;
    const size_t size = sizeof(cache_entry) + request->key_size;
    cache_entry *spare = gs_allocate(c->allocator, size);
    if (!spare)
        return CLAIM_NO_MEMORY;
    pthread_mutex_lock(&c->lock);
    cache_entry *entry = table_find(owner, request);
    if (!entry) {
        table_insert(owner, request, spare);
        entry = spare;
        spare = NULL;
    }
    bool won = !entry->builder && (!entry->item || entry->item == seen);
    if (won) {
        entry->builder = request->is_awaited;
        entry->claimed_at = clock_seconds();
    }
    pthread_mutex_unlock(&c->lock);
    gs_release(c->allocator, spare, size);
    *claimed = entry;
    return won ? CLAIM_WON : CLAIM_LOST;
}

/* Waits a moment for the key's builder, if it has one. False if the request may not wait. */
static bool await_builder(const cache_owner *owner, const cache_request *request) {
    cache *c = owner->cache;
    pthread_mutex_lock(&c->lock);
    const cache_entry *entry = table_find(owner, request);
    const bool is_being_built = entry && entry->builder;
    const double seconds = is_being_built ? clock_seconds() - entry->claimed_at : 0;
    if (is_being_built)
        *entry->builder = true;
    pthread_mutex_unlock(&c->lock);
    if (!request->may_wait(request->context, seconds))
        return false;
    pthread_mutex_lock(&c->lock);
    entry = table_find(owner, request);
    if (entry && entry->builder)
        clock_wait_until(&c->built, &c->lock, clock_seconds() + SECONDS_BETWEEN_QUESTIONS);
    pthread_mutex_unlock(&c->lock);
    return true;
}

/* Ends a claim. `item` is NULL if there is nothing to keep. */
static void publish(cache *c, cache_entry *entry, const void *item, uint64_t version) {
    const derived_type *type = entry->type;
    const size_t bytes = item ? type->bytes(item) : 0;
    const void *replaced = NULL;
    struct entry_list removed = {0};
    pthread_mutex_lock(&c->lock);
    if (item && version >= entry->version) {
        type->retain(item);
        replaced = table_replace(c, entry, item, bytes);
        entry->version = version;
    }
    table_evict_surplus(c, &removed);
    *entry->builder = false;
    entry->builder = NULL;
    if (!entry->item)
        table_remove(c, entry, &removed);
    pthread_cond_broadcast(&c->built);
    pthread_mutex_unlock(&c->lock);
    if (replaced)
        type->release(replaced);
    table_free_entries(c, &removed);
}

/* A template is seldom asked itself, so the first of its clones leaves an item for the others. */
static void leave_for_other_clones(cache_owner *owner, const cache_request *request,
                                   const void *item) {
    while (owner->parent)
        owner = owner->parent;
    cache_entry *entry = NULL;
    if (claim(owner, request, NULL, &entry) == CLAIM_WON)
        publish(owner->cache, entry, item, 0);
}

static gs_status build(cache_owner *owner, const cache_request *request, cache_entry *entry,
                       const void *earlier, const void **item) {
    gs_status status = request->type->build(request->need, earlier, request->meter, item);
    if (status != GS_OK)
        *item = NULL;
    cache *c = owner->cache;
    pthread_mutex_lock(&c->lock);
    c->stats.builds += status == GS_OK;
    pthread_mutex_unlock(&c->lock);
    publish(c, entry, *item, request->version);
    if (*item && !earlier && owner->parent)
        leave_for_other_clones(owner, request, *item);
    return status;
}

gs_status cache_fetch(cache_owner *owner, const cache_request *request, const void **item) {
    cache *c = owner->cache;
    for (*item = NULL;;) {
        pthread_mutex_lock(&c->lock);
        const void *nearest = use_nearest(owner, request);
        pthread_mutex_unlock(&c->lock);
        if (nearest && request->type->serves(nearest, request->need)) {
            *item = nearest;
            return GS_OK;
        }
        cache_entry *entry = NULL;
        claim_result result = claim(owner, request, nearest, &entry);
        gs_status status =
            result == CLAIM_WON ? build(owner, request, entry, nearest, item) : GS_ERROR_MEMORY;
        release(request, nearest);
        if (result != CLAIM_LOST)
            return status;
        if (!await_builder(owner, request))
            return GS_ERROR_STOPPED;
    }
}
