#include "store/history.h"

#include <math.h>

#include "store/catalog.h"
#include "support/clock.h"

/* Stands for the versions from `first` to `last.version`: just one, if it has a map. */
typedef struct old_version {
    TAILQ_ENTRY(old_version) by_age, in_list;
    slot *owner; /* NULL once forgotten */
    uint64_t first;
    map_version last;
    double expires_at;
} old_version;

static void append(store *s, version_list *list, uint64_t first, const map_version *last) {
    old_version *old = gs_allocate(&s->memory->requests, sizeof *old);
    if (!old)
        return;
    *old = (old_version){.first = first, .last = map_version_copy(last)};
    TAILQ_INSERT_TAIL(list, old, in_list);
}

static void destroy(store *s, old_version *old) {
    map_version_release(&old->last);
    gs_release(&s->memory->requests, old, sizeof *old);
}

void history_add(store *s, version_list *list, const map_version *replaced) {
    if (replaced->map)
        append(s, list, replaced->version, replaced);
    else if (replaced->durable)
        history_add_skipped(s, list, replaced->version, replaced->version);
}

void history_add_skipped(store *s, version_list *list, uint64_t first, uint64_t last) {
    if (store_is_shared(s) && first <= last)
        append(s, list, first, &(map_version){.version = last});
}

void history_discard(store *s, version_list *list) {
    for (old_version *old = TAILQ_FIRST(list), *next; old; old = next) {
        next = TAILQ_NEXT(old, in_list);
        destroy(s, old);
    }
    TAILQ_INIT(list);
}

void history_keep(store *s, slot *entry, version_list *list) {
    double expires_at = clock_seconds() + STORAGE_HISTORY_SECONDS;
    for (old_version *old = TAILQ_FIRST(list); old; old = TAILQ_NEXT(old, in_list)) {
        old->owner = entry;
        old->expires_at = expires_at;
        TAILQ_INSERT_TAIL(&s->history, old, by_age);
    }
    TAILQ_CONCAT(&entry->history, list, in_list);
}

void history_forget(store *s, slot *entry) {
    for (old_version *old = TAILQ_FIRST(&entry->history); old; old = TAILQ_NEXT(old, in_list)) {
        old->owner = NULL;
        old->expires_at = -INFINITY;
        TAILQ_REMOVE(&s->history, old, by_age);
        TAILQ_INSERT_HEAD(&s->history, old, by_age);
    }
    TAILQ_INIT(&entry->history);
}

history_place history_find(const slot *entry, uint64_t version, map_version *found) {
    history_place place = HISTORY_GONE;
    for (const old_version *old = TAILQ_LAST(&entry->history, version_list); old;
         old = TAILQ_PREV(old, version_list, in_list)) {
        if (version < old->first || version > old->last.version)
            continue;
        if (old->last.map) {
            *found = map_version_copy(&old->last);
            return HISTORY_IN_MEMORY;
        }
        place = HISTORY_IN_STORAGE;
    }
    return place;
}

/* One at a time, because freeing a map takes too long to do with the mutex held. */
static bool drop_oldest_before(store *s, double time) {
    pthread_mutex_lock(&s->mutex);
    old_version *old = TAILQ_FIRST(&s->history);
    bool due = old && old->expires_at < time;
    if (due) {
        TAILQ_REMOVE(&s->history, old, by_age);
        if (old->owner)
            TAILQ_REMOVE(&old->owner->history, old, in_list);
    }
    pthread_mutex_unlock(&s->mutex);
    if (due)
        destroy(s, old);
    return due;
}

void history_expire(store *s) {
    double now = clock_seconds();
    while (drop_oldest_before(s, now))
        continue;
}

bool history_drop_oldest(store *s) {
    return drop_oldest_before(s, INFINITY);
}
