/* cache.h for one thread: a list of items, the last used first. */
#include "cache/cache.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ITEMS = 1024,
    MOST_BYTES = 128 << 20
};

struct cache_owner {
    cache_owner *parent;
    size_t references;
};

typedef struct entry {
    struct entry *next;
    const cache_owner *owner;
    const derived_type *type;
    const void *item;
    size_t bytes, key_size;
    char key[];
} entry;

static entry *entries;

static void drop(entry **link) {
    entry *dropped = *link;
    *link = dropped->next;
    dropped->type->release(dropped->item);
    free(dropped);
}

static cache_owner *create_owner(cache_owner *parent) {
    cache_owner *owner = malloc(sizeof *owner);
    if (owner)
        *owner = (cache_owner){cache_owner_retain(parent), 1};
    return owner;
}

cache_owner *cache_owner_create(cache *c) {
    (void)c;
    return create_owner(NULL);
}

cache_owner *cache_owner_for_clone(cache_owner *of_template) {
    while (of_template->parent)
        of_template = of_template->parent;
    return create_owner(of_template);
}

cache_owner *cache_owner_for_trial(cache_owner *base) {
    return create_owner(base);
}

cache_owner *cache_owner_retain(cache_owner *owner) {
    if (owner)
        owner->references++;
    return owner;
}

void cache_owner_release(cache_owner *owner) {
    if (!owner || --owner->references)
        return;
    for (entry **link = &entries; *link;) {
        if ((*link)->owner == owner)
            drop(link);
        else
            link = &(*link)->next;
    }
    cache_owner_release(owner->parent);
    free(owner);
}

/* Moves the nearest entry in the owner's line to the front; NULL if there is none. */
static entry *use_nearest(const cache_owner *owner, const cache_request *request) {
    for (; owner; owner = owner->parent) {
        for (entry **link = &entries; *link; link = &(*link)->next) {
            entry *e = *link;
            if (e->owner != owner || e->type != request->type || e->key_size != request->key_size ||
                memcmp(e->key, request->key, e->key_size) != 0)
                continue;
            *link = e->next;
            e->next = entries;
            return entries = e;
        }
    }
    return NULL;
}

static void drop_surplus(void) {
    size_t count = 0, bytes = 0;
    for (entry **link = &entries->next; *link;) {
        if (++count < MOST_ITEMS && (*link)->bytes <= MOST_BYTES - bytes) {
            bytes += (*link)->bytes;
            link = &(*link)->next;
        } else {
            drop(link);
        }
    }
}

static void keep(const cache_owner *owner, const cache_request *request, const void *item) {
    const entry *earlier = use_nearest(owner, request);
    if (earlier && earlier->owner == owner)
        drop(&entries);
    entry *e = malloc(sizeof *e + request->key_size);
    if (!e)
        return;
    request->type->retain(item);
    *e =
        (entry){entries, owner, request->type, item, request->type->bytes(item), request->key_size};
    memcpy(e->key, request->key, request->key_size);
    entries = e;
    drop_surplus();
}

gs_status cache_fetch(cache_owner *owner, const cache_request *request, const void **item) {
    const derived_type *type = request->type;
    const entry *nearest = use_nearest(owner, request);
    const void *earlier = nearest ? nearest->item : NULL;
    if (earlier)
        type->retain(earlier);
    *item = earlier;
    if (earlier && type->serves(earlier, request->need))
        return GS_OK;
    /* Building may fetch, and so drop, other items. */
    gs_status status = type->build(request->need, earlier, request->meter, item);
    if (earlier)
        type->release(earlier);
    if (status == GS_OK)
        keep(owner, request, *item);
    else
        *item = NULL;
    return status;
}
