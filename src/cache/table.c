#include "cache/table.h"

#include <string.h>

#include "support/clock.h"

#define FLEETING_SECONDS 30.0
#define MOST_ITEMS (8 * CACHE_BUCKETS)

static struct entry_list *bucket_of(const cache_owner *owner, const cache_request *request) {
    uint64_t hash = (uintptr_t)owner ^ (uintptr_t)request->type;
    const unsigned char *key = request->key;
    for (size_t i = 0; i < request->key_size; i++)
        hash = hash * 31 + key[i];
    return &owner->cache->buckets[(hash * 0x9e3779b97f4a7c15U >> 32) % CACHE_BUCKETS];
}

static struct entry_queue *queue_of(cache *c, const cache_entry *entry) {
    return &c->by_age[entry->type->is_fleeting];
}

cache_entry *table_find(const cache_owner *owner, const cache_request *request) {
    for (cache_entry *e = LIST_FIRST(bucket_of(owner, request)); e; e = LIST_NEXT(e, in_bucket))
        if (e->owner == owner && e->type == request->type && e->key_size == request->key_size &&
            memcmp(e->key, request->key, e->key_size) == 0)
            return e;
    return NULL;
}

void table_insert(cache_owner *owner, const cache_request *request, cache_entry *entry) {
    *entry = (cache_entry){.owner = owner, .type = request->type, .key_size = request->key_size};
    memcpy(entry->key, request->key, request->key_size);
    struct entry_list *bucket = bucket_of(owner, request);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    LIST_INSERT_HEAD(&owner->entries, entry, in_owner);
}

static void count_item(cache *c, cache_entry *entry) {
    entry->last_use = ++c->uses;
    if (entry->type->is_fleeting)
        entry->used_at = clock_seconds();
    TAILQ_INSERT_TAIL(queue_of(c, entry), entry, in_age);
    c->stats.items++;
    c->stats.bytes += entry->bytes;
}

static void uncount_item(cache *c, cache_entry *entry) {
    TAILQ_REMOVE(queue_of(c, entry), entry, in_age);
    c->stats.items--;
    c->stats.bytes -= entry->bytes;
}

void table_remove(cache *c, cache_entry *entry, struct entry_list *removed) {
    if (entry->item)
        uncount_item(c, entry);
    LIST_REMOVE(entry, in_bucket);
    LIST_REMOVE(entry, in_owner);
    LIST_INSERT_HEAD(removed, entry, in_owner);
}

const void *table_use(cache *c, cache_entry *entry) {
    if (!entry || !entry->item)
        return NULL;
    uncount_item(c, entry);
    count_item(c, entry);
    entry->type->retain(entry->item);
    return entry->item;
}

const void *table_replace(cache *c, cache_entry *entry, const void *item, size_t bytes) {
    const void *replaced = entry->item;
    if (replaced)
        uncount_item(c, entry);
    entry->item = item;
    entry->bytes = bytes + sizeof *entry + entry->key_size;
    count_item(c, entry);
    return replaced;
}

static cache_entry *idlest_of(cache *c, bool fleeting) {
    cache_entry *entry = TAILQ_FIRST(&c->by_age[fleeting]);
    while (entry && entry->builder)
        entry = TAILQ_NEXT(entry, in_age);
    return entry;
}

bool table_evict_idlest(cache *c, struct entry_list *removed) {
    cache_entry *idlest = idlest_of(c, false), *fleeting = idlest_of(c, true);
    if (!idlest || (fleeting && fleeting->last_use < idlest->last_use))
        idlest = fleeting;
    if (!idlest)
        return false;
    table_remove(c, idlest, removed);
    c->stats.evictions++;
    return true;
}

void table_evict_surplus(cache *c, struct entry_list *removed) {
    const double long_ago = clock_seconds() - FLEETING_SECONDS;
    for (cache_entry *e = idlest_of(c, true); e && e->used_at < long_ago; e = idlest_of(c, true))
        table_remove(c, e, removed);
    while (c->stats.bytes > c->stats.most_bytes || c->stats.items > MOST_ITEMS)
        if (!table_evict_idlest(c, removed))
            break;
}

void table_free_entries(const cache *c, struct entry_list *removed) {
    for (cache_entry *entry = LIST_FIRST(removed), *next; entry; entry = next) {
        next = LIST_NEXT(entry, in_owner);
        if (entry->item)
            entry->type->release(entry->item);
        gs_release(c->allocator, entry, sizeof *entry + entry->key_size);
    }
}
