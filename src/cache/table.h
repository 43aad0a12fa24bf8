/* The inside of the cache: entries found by key, by owner and by age. Every function here needs the
 * cache's lock, which threads with connections take too, so nothing is built or freed under it. */
#ifndef CACHE_TABLE_H
#define CACHE_TABLE_H

#include <pthread.h>
#include <sys/queue.h>

#include "cache/cache.h"

#define CACHE_BUCKETS ((size_t)1 << 15)

typedef struct cache_entry {
    LIST_ENTRY(cache_entry) in_bucket, in_owner;
    TAILQ_ENTRY(cache_entry) in_age; /* only while it has an item */
    const cache_owner *owner;
    const derived_type *type;
    const void *item; /* NULL until its first building ends */
    size_t bytes;
    uint64_t version, last_use;
    double used_at;       /* if its type is fleeting */
    atomic_bool *builder; /* the `is_awaited` of the request that builds for it, or NULL */
    double claimed_at;    /* by that request */
    size_t key_size;
    char key[];
} cache_entry;

LIST_HEAD(entry_list, cache_entry);
TAILQ_HEAD(entry_queue, cache_entry);

struct cache_owner {
    cache *cache;
    cache_owner *parent;
    struct entry_list entries;
    atomic_size_t references;
};

struct cache {
    const gs_allocator *allocator;
    pthread_mutex_t lock;
    pthread_cond_t built;
    cache_stats stats;
    uint64_t uses;
    struct entry_queue by_age[2]; /* idlest first; [1] has the fleeting types */
    struct entry_list buckets[CACHE_BUCKETS];
};

cache_entry *table_find(const cache_owner *owner, const cache_request *request);
/* `entry` has room for the request's key. */
void table_insert(cache_owner *owner, const cache_request *request, cache_entry *entry);
/* Moves the entry to `removed`, for table_free_entries. */
void table_remove(cache *c, cache_entry *entry, struct entry_list *removed);

/* Takes a reference to the entry's item, which counts as used. NULL if it has none. */
const void *table_use(cache *c, cache_entry *entry);
/* Takes over a reference to `item`, and returns that to the one replaced, or NULL. */
const void *table_replace(cache *c, cache_entry *entry, const void *item, size_t bytes);

/* Each leaves alone the entries that are being built for. The first is false if no other is left.
 */
bool table_evict_idlest(cache *c, struct entry_list *removed);
void table_evict_surplus(cache *c, struct entry_list *removed);

/* Without the lock. */
void table_free_entries(const cache *c, struct entry_list *removed);

#endif
