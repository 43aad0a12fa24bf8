/* The one cache for data that is derived from maps, such as regions.
 *
 * An item is immutable and counts its references. The cache keeps the latest for each owner, type
 * and key, and never trusts it: the type says whether it serves what is needed, and otherwise
 * builds one that does, from it. So an edit costs nothing here, and the cache never changes an
 * answer. */
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include <gridsweep/meter.h>

#include <stdatomic.h>

typedef struct cache cache;

/* Entries come from `allocator`. Past `most_bytes`, the items that have been idle longest go. NULL
 * if out of memory. */
cache *cache_create(const gs_allocator *allocator, size_t most_bytes);
/* After its last owner. NULL is allowed. */
void cache_destroy(cache *c);
/* Lets the idlest item go; false if there is none. From any thread, also within an allocation. */
bool cache_shed(cache *c);

typedef struct cache_stats {
    size_t items, bytes, most_bytes;
    uint64_t builds, evictions;
} cache_stats;

cache_stats cache_read_stats(cache *c);

/* All versions of one map. Its items go with its last reference. */
typedef struct cache_owner cache_owner;

/* Each returns NULL if out of memory. */
cache_owner *cache_owner_create(cache *c);
/* For a clone, which starts from the items of the first template in its line. */
cache_owner *cache_owner_for_clone(cache_owner *of_template);
/* For a map that lasts one request. It starts from the items of `base`, and leaves them alone. */
cache_owner *cache_owner_for_trial(cache_owner *base);
/* Both allow NULL. */
cache_owner *cache_owner_retain(cache_owner *owner);
void cache_owner_release(cache_owner *owner);

/* `need` is the type's own description of a map and a question. */
typedef struct derived_type {
    bool (*serves)(const void *item, const void *need);
    /* `earlier` has the same key and may be NULL, or of any other map. */
    gs_status (*build)(const void *need, const void *earlier, gs_meter *meter, const void **item);
    void (*retain)(const void *item);
    void (*release)(const void *item);
    size_t (*bytes)(const void *item);
    /* Its keys come and go, as goals do, so an idle item is dropped before room runs out. */
    bool is_fleeting;
} derived_type;

typedef struct cache_request {
    const derived_type *type;
    const void *key; /* compared as bytes, so it has no padding */
    size_t key_size;
    const void *need;
    uint64_t version; /* of the map: an item never replaces that of a later one */
    gs_meter *meter;  /* for building */
    /* Asked every few milliseconds while another thread builds the same key, which it has been at
     * for `seconds`. */
    bool (*may_wait)(void *context, double seconds);
    void *context;
    atomic_bool *is_awaited; /* true while others wait for this request's building */
} cache_request;

/* Gives an item that serves the need, for the caller to release. One thread at a time builds for a
 * key. The status is that of building, or GS_ERROR_STOPPED if the request may not wait. After a
 * failure `*item` is NULL. */
gs_status cache_fetch(cache_owner *owner, const cache_request *request, const void **item);

#endif
