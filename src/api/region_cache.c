#include "api/region_cache.h"

#include <pthread.h>
#include <string.h>

enum {
    KINDS_KEPT = 16
};

typedef struct entry {
    const gs_regions *regions;
    uint64_t key, version, last_used;
} entry;

/* Nothing is built or freed under the mutex, as threads with connections take it too. */
typedef struct region_cache {
    attached base;
    const gs_allocator *allocator;
    pthread_mutex_t mutex;
    uint64_t clock;
    entry entries[KINDS_KEPT];
} region_cache;

static bool shed(attached *base) {
    region_cache *cache = (region_cache *)base;
    entry dropped[KINDS_KEPT];
    pthread_mutex_lock(&cache->mutex);
    memcpy(dropped, cache->entries, sizeof dropped);
    memset(cache->entries, 0, sizeof dropped);
    pthread_mutex_unlock(&cache->mutex);
    bool held = false;
    for (int i = 0; i < KINDS_KEPT; i++) {
        held |= dropped[i].regions != NULL;
        gs_regions_release(dropped[i].regions);
    }
    return held;
}

static void destroy(attached *base) {
    region_cache *cache = (region_cache *)base;
    shed(base);
    pthread_mutex_destroy(&cache->mutex);
    gs_release(cache->allocator, cache, sizeof *cache);
}

/* NULL if out of memory. */
static region_cache *cache_of(attachment *a) {
    attached *existing = a->value;
    if (existing)
        return (region_cache *)existing;
    region_cache *cache = gs_allocate(a->allocator, sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (region_cache){{shed, destroy}, a->allocator, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (atomic_compare_exchange_strong(&a->value, &existing, &cache->base))
        return cache;
    destroy(&cache->base);
    return (region_cache *)existing;
}

/* The entry with that key, or else the one to replace. */
static entry *entry_for(region_cache *cache, uint64_t key) {
    entry *idlest = cache->entries;
    for (entry *e = cache->entries; e < cache->entries + KINDS_KEPT; e++) {
        if (e->key == key)
            return e;
        if (e->last_used < idlest->last_used)
            idlest = e;
    }
    return idlest;
}

static const gs_regions *find(attachment *a, uint64_t key) {
    region_cache *cache = a ? (region_cache *)a->value : NULL;
    if (!cache)
        return NULL;
    pthread_mutex_lock(&cache->mutex);
    entry *e = entry_for(cache, key);
    const gs_regions *regions = e->key == key ? gs_regions_retain(e->regions) : NULL;
    if (regions)
        e->last_used = ++cache->clock;
    pthread_mutex_unlock(&cache->mutex);
    return regions;
}

/* Keeps `regions`, unless a slow search on an old version would put back older ones. */
static void keep(attachment *a, uint64_t key, const gs_regions *regions, uint64_t version) {
    region_cache *cache = cache_of(a);
    if (!cache)
        return;
    const gs_regions *replaced = NULL;
    pthread_mutex_lock(&cache->mutex);
    entry *e = entry_for(cache, key);
    if (e->key != key || e->version < version) {
        replaced = e->regions;
        *e = (entry){gs_regions_retain(regions), key, version, ++cache->clock};
    }
    pthread_mutex_unlock(&cache->mutex);
    gs_regions_release(replaced);
}

const gs_regions *region_cache_peek(const map_version *s, const gs_path_query *query) {
    uint64_t key = gs_regions_key(query);
    const gs_regions *own = find(s->attachment, key);
    return own ? own : find(s->attachment->ancestor, key);
}

const gs_regions *region_cache_refresh(const map_version *s, const gs_path_query *query,
                                       uint64_t *work) {
    const gs_regions *earlier = region_cache_peek(s, query), *current = NULL;
    if (gs_regions_are_current(earlier, s->map, query) ||
        gs_regions_build(s->map, query, earlier, &current) != GS_OK)
        return earlier;
    *work += gs_regions_work(current);
    keep(s->attachment, gs_regions_key(query), current, s->version);
    /* A template is seldom queried itself, so its first clone leaves these for the others. */
    if (!earlier && s->attachment->ancestor)
        keep(s->attachment->ancestor, gs_regions_key(query), current, 0);
    gs_regions_release(earlier);
    return current;
}
