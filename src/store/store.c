/* The store's lifetime and what it tells of itself; pin.c has its readers, transaction.c its
 * writers. */
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/claims.h"
#include "store/maintenance.h"
#include "store/reclaim.h"
#include "support/clock.h"

store *store_open(budget *memory, storage *database, problem *p) {
    cache *derived = cache_create(&memory->maps, memory->limit / 4);
    store *s = derived ? malloc(sizeof *s) : NULL;
    if (!s) {
        cache_destroy(derived);
        if (database)
            database->close(database);
        problem_out_of_memory(p);
        return NULL;
    }
    *s = (store){.memory = memory,
                 .database = database,
                 .derived = derived,
                 .reachable = true,
                 .in_sync_at = clock_seconds()};
    pthread_mutex_init(&s->mutex, NULL);
    TAILQ_INIT(&s->history);
    TAILQ_INIT(&s->waiters);
    clock_condition_init(&s->schedule_changed);
    clock_condition_init(&s->closing_changed);
    memory->reclaim = reclaim_memory;
    memory->reclaim_context = s;
    if (maintenance_start(s, p))
        return s;
    store_close(s);
    return NULL;
}

void store_close(store *s) {
    if (!s)
        return;
    maintenance_stop(s);
    s->memory->reclaim = NULL;
    catalog_clear(s);
    cache_destroy(s->derived);
    if (s->database)
        s->database->close(s->database);
    pthread_cond_destroy(&s->schedule_changed);
    pthread_cond_destroy(&s->closing_changed);
    pthread_mutex_destroy(&s->mutex);
    free(s);
}

cache *store_cache(const store *s) {
    return s->derived;
}

bool store_is_durable(const store *s) {
    return s->database != NULL;
}

/* Advances `name` to the next map, and copies its current version. */
static bool next_map(store *s, char name[GS_MAX_NAME + 1], map_version *found) {
    pthread_mutex_lock(&s->mutex);
    size_t at = catalog_position(s, name);
    while (at < s->count &&
           (!s->slots[at]->state.current.version || slot_is_superseded(s->slots[at]) ||
            strcmp(s->slots[at]->name, name) == 0))
        at++;
    bool exists = at < s->count;
    if (exists) {
        memcpy(name, s->slots[at]->name, GS_MAX_NAME + 1);
        *found = map_version_copy(&s->slots[at]->state.current);
    }
    pthread_mutex_unlock(&s->mutex);
    return exists;
}

bool store_list(store *s, const char *after, size_t limit, store_visitor *visit, void *context) {
    char name[GS_MAX_NAME + 1];
    snprintf(name, sizeof name, "%s", after);
    map_version found;
    for (size_t visited = 0; next_map(s, name, &found); visited++) {
        if (visited < limit)
            visit(context, name, &found);
        map_version_release(&found);
        if (visited == limit)
            return true;
    }
    return false;
}

store_stats store_read_stats(store *s) {
    pthread_mutex_lock(&s->mutex);
    store_stats stats = {.evictions = s->evictions,
                         .superseded = s->superseded,
                         .database_reachable = s->reachable,
                         .lag_seconds = store_is_shared(s) ? clock_seconds() - s->in_sync_at : 0};
    for (size_t at = 0; at < s->count; at++) {
        const map_state *state = &s->slots[at]->state;
        stats.maps += state->current.version != 0;
        stats.loaded_maps += state->current.map != NULL;
        stats.damaged_maps += state->fault == PROBLEM_DAMAGED_MAP;
    }
    pthread_mutex_unlock(&s->mutex);
    return stats;
}
