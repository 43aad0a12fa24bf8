/* The lifetimes of the cache and of its owners; fetch.c finds and builds items. */
#include <stdlib.h>

#include "cache/table.h"
#include "support/clock.h"

cache *cache_create(const gs_allocator *allocator, size_t most_bytes) {
    cache *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->allocator = allocator;
    c->stats.most_bytes = most_bytes;
    pthread_mutex_init(&c->lock, NULL);
    clock_condition_init(&c->built);
    TAILQ_INIT(&c->by_age[0]);
    TAILQ_INIT(&c->by_age[1]);
    return c;
}

void cache_destroy(cache *c) {
    if (!c)
        return;
    pthread_cond_destroy(&c->built);
    pthread_mutex_destroy(&c->lock);
    free(c);
}

bool cache_shed(cache *c) {
    struct entry_list removed = {0};
    pthread_mutex_lock(&c->lock);
    bool found = table_evict_idlest(c, &removed);
    pthread_mutex_unlock(&c->lock);
    table_free_entries(c, &removed);
    return found;
}

cache_stats cache_read_stats(cache *c) {
    pthread_mutex_lock(&c->lock);
    cache_stats stats = c->stats;
    pthread_mutex_unlock(&c->lock);
    return stats;
}

static cache_owner *create_owner(cache *c, cache_owner *parent) {
    cache_owner *owner = gs_allocate(c->allocator, sizeof *owner);
    if (owner)
        *owner = (cache_owner){c, cache_owner_retain(parent), .references = 1};
    return owner;
}

cache_owner *cache_owner_create(cache *c) {
    return create_owner(c, NULL);
}

cache_owner *cache_owner_for_clone(cache_owner *of_template) {
    while (of_template->parent)
        of_template = of_template->parent;
    return create_owner(of_template->cache, of_template);
}

cache_owner *cache_owner_for_trial(cache_owner *base) {
    return create_owner(base->cache, base);
}

cache_owner *cache_owner_retain(cache_owner *owner) {
    if (owner)
        atomic_fetch_add_explicit(&owner->references, 1, memory_order_relaxed);
    return owner;
}

void cache_owner_release(cache_owner *owner) {
    if (!owner || atomic_fetch_sub_explicit(&owner->references, 1, memory_order_acq_rel) != 1)
        return;
    cache *c = owner->cache;
    struct entry_list removed = {0};
    pthread_mutex_lock(&c->lock);
    while (!LIST_EMPTY(&owner->entries))
        table_remove(c, LIST_FIRST(&owner->entries), &removed);
    pthread_mutex_unlock(&c->lock);
    table_free_entries(c, &removed);
    cache_owner_release(owner->parent);
    gs_release(c->allocator, owner, sizeof *owner);
}
