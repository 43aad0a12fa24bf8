#include "store/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/claims.h"
#include "store/waiters.h"
#include "support/clock.h"

size_t catalog_position(const store *s, const char *name) {
    size_t low = 0, high = s->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(s->slots[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

slot *catalog_find(const store *s, const char *name) {
    size_t at = catalog_position(s, name);
    return at < s->count && strcmp(s->slots[at]->name, name) == 0 ? s->slots[at] : NULL;
}

/* Slots come from the requests' share, so that a full daemon can still say 404 and delete. */
static slot *slot_create(store *s, const char *name) {
    slot *entry = gs_allocate(&s->memory->requests, sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (slot){.last_used = clock_seconds()};
    snprintf(entry->name, sizeof entry->name, "%s", name);
    TAILQ_INIT(&entry->history);
    TAILQ_INIT(&entry->waiters);
    combiner_init(&entry->tasks);
    return entry;
}

/* Not with the mutex held: freeing a large map takes a while. */
static void slot_destroy(store *s, slot *entry) {
    if (!entry)
        return;
    map_version_release(&entry->state.current);
    combiner_destroy(&entry->tasks);
    gs_release(&s->memory->requests, entry, sizeof *entry);
}

static bool insert(store *s, slot *entry) {
    if (s->count == s->capacity) {
        size_t capacity = s->capacity ? 2 * s->capacity : 64;
        slot **slots = realloc(s->slots, capacity * sizeof(slot *));
        if (!slots)
            return false;
        s->slots = slots;
        s->capacity = capacity;
    }
    size_t at = catalog_position(s, entry->name);
    memmove(s->slots + at + 1, s->slots + at, (s->count++ - at) * sizeof(slot *));
    s->slots[at] = entry;
    return true;
}

static slot *take_out(store *s, size_t at) {
    slot *entry = s->slots[at];
    if (entry->state.last_version > s->floor)
        s->floor = entry->state.last_version;
    history_forget(s, entry);
    waiters_wake_all(s, entry);
    memmove(s->slots + at, s->slots + at + 1, (--s->count - at) * sizeof(slot *));
    return entry;
}

slot *catalog_enter(store *s, const char *name) {
    /* Allocating may evict, which takes the mutex. */
    slot *spare = slot_create(s, name);
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    if (!entry && spare && insert(s, spare)) {
        entry = spare;
        spare = NULL;
    }
    if (entry)
        entry->users++;
    pthread_mutex_unlock(&s->mutex);
    slot_destroy(s, spare);
    return entry;
}

void catalog_leave(store *s, slot *entry) {
    pthread_mutex_lock(&s->mutex);
    bool unneeded = --entry->users == 0 && !entry->state.current.version && !entry->state.doubtful;
    if (unneeded)
        take_out(s, catalog_position(s, entry->name));
    pthread_mutex_unlock(&s->mutex);
    if (unneeded) {
        slot_destroy(s, entry);
        history_expire(s);
    }
}

/* It does not after a delete or a restored database, or if a match gives way to a stored map. */
static bool continues(const map_version *next, const map_version *old) {
    if (next->version == old->version)
        return next->checksum == old->checksum;
    return next->version > old->version;
}

map_version catalog_publish(store *s, slot *entry, const map_state *state, version_list *replaced) {
    map_version old = entry->state.current;
    entry->state = *state;
    history_keep(s, entry, replaced);
    if (!continues(&state->current, &old))
        history_forget(s, entry);
    if (!state->current.durable && state->last_version > s->highest_volatile)
        s->highest_volatile = state->last_version;
    waiters_wake_ready(s, entry);
    return old;
}

void catalog_expire(store *s) {
    double now = clock_seconds();
    pthread_mutex_lock(&s->mutex);
    for (size_t at = 0; at < s->count;) {
        slot *entry = s->slots[at];
        double ttl = entry->state.current.ttl;
        bool expired = ttl > 0 && now - entry->last_used >= ttl;
        if (entry->users || !(expired || slot_is_superseded(entry))) {
            at++;
            continue;
        }
        take_out(s, at);
        pthread_mutex_unlock(&s->mutex);
        slot_destroy(s, entry);
        pthread_mutex_lock(&s->mutex);
    }
    pthread_mutex_unlock(&s->mutex);
}

void catalog_clear(store *s) {
    while (history_drop_oldest(s))
        continue;
    for (size_t at = 0; at < s->count; at++)
        slot_destroy(s, s->slots[at]);
    free(s->slots);
}

bool catalog_problem_no_map(problem *p, const char *name) {
    return problem_set(p, PROBLEM_NO_SUCH_MAP, "there is no map '%s'; GET /v1/maps lists them",
                       name);
}
