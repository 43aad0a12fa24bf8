/* The store's lifetime and its readers; transaction.c has its writers. */
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/load.h"
#include "store/maintenance.h"
#include "store/transaction.h"
#include "support/clock.h"

#define MIN_VERSION_WAIT_SECONDS 1.0

static bool reclaim(void *context) {
    return (store_is_shared(context) && catalog_evict(context)) || catalog_shed(context);
}

store *store_open(budget *memory, storage *database, problem *p) {
    store *s = malloc(sizeof *s);
    if (!s) {
        if (database)
            database->close(database);
        problem_out_of_memory(p);
        return NULL;
    }
    *s = (store){
        .memory = memory, .database = database, .reachable = true, .in_sync_at = clock_seconds()};
    pthread_mutex_init(&s->mutex, NULL);
    clock_condition_init(&s->published);
    clock_condition_init(&s->closing_changed);
    memory->reclaim = reclaim;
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
    if (s->database)
        s->database->close(s->database);
    pthread_cond_destroy(&s->published);
    pthread_cond_destroy(&s->closing_changed);
    pthread_mutex_destroy(&s->mutex);
    free(s);
}

bool store_is_durable(const store *s) {
    return s->database != NULL;
}

/* Copies the name's current version, first waiting until `deadline` while it is below
 * `min_version`. Returns whether the map is known to be damaged. */
static bool look_up(store *s, const char *name, uint64_t min_version, double deadline,
                    map_version *found) {
    double now = clock_seconds();
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    for (bool waiting = deadline > now;
         waiting && entry && entry->state.current.version < min_version;
         entry = catalog_find(s, name))
        waiting = clock_wait_until(&s->published, &s->mutex, deadline);
    *found = entry ? map_version_copy(&entry->state.current) : (map_version){0};
    bool damaged = entry && entry->state.damaged;
    if (entry)
        entry->last_used = now;
    pthread_mutex_unlock(&s->mutex);
    return damaged;
}

/* Loads the map if need be, then waits briefly for a write or the follower to reach `min_version`.
 */
static bool fetch(store *s, const char *name, uint64_t min_version, map_version *found,
                  problem *p) {
    if (!found->map && !transaction_refresh(s, name, found, p))
        return false;
    if (!found->version || found->version >= min_version)
        return true;
    map_version_release(found);
    look_up(s, name, min_version, clock_seconds() + MIN_VERSION_WAIT_SECONDS, found);
    return found->map || !found->version || transaction_refresh(s, name, found, p);
}

pin_result store_pin(store *s, const char *name, uint64_t min_version, bool may_wait,
                     map_version *pinned, problem *p) {
    bool damaged = look_up(s, name, 0, 0, pinned);
    if (pinned->map && pinned->version >= min_version)
        return PIN_DONE;
    if (damaged && pinned->version >= min_version) {
        load_problem_damaged(p, name);
        return PIN_FAILED;
    }
    if (pinned->version || store_is_shared(s)) {
        if (!may_wait) {
            map_version_release(pinned);
            return PIN_MUST_WAIT;
        }
        if (!fetch(s, name, min_version, pinned, p))
            return PIN_FAILED;
    }
    if (pinned->map && pinned->version >= min_version)
        return PIN_DONE;
    map_version_release(pinned);
    if (pinned->version)
        problem_in_field(p, PROBLEM_VERSION_NOT_REACHED, "min_version",
                         "the map is at version %ju here, not yet at %ju",
                         (uintmax_t)pinned->version, (uintmax_t)min_version);
    else
        catalog_problem_no_map(p, name);
    return PIN_FAILED;
}

bool store_pin_latest(store *s, const char *name, map_version *pinned, problem *p) {
    look_up(s, name, 0, 0, pinned);
    if (pinned->map && !(pinned->durable && store_is_shared(s)))
        return true;
    map_version_release(pinned);
    return transaction_refresh(s, name, pinned, p) &&
           (pinned->map || catalog_problem_no_map(p, name));
}

/* Advances `name` to the next map, and copies its current version. */
static bool next_map(store *s, char name[GS_MAX_NAME + 1], map_version *found) {
    pthread_mutex_lock(&s->mutex);
    size_t at = catalog_position(s, name);
    while (at < s->count &&
           (!s->slots[at]->state.current.version || strcmp(s->slots[at]->name, name) == 0))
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
                         .database_reachable = s->reachable,
                         .lag_seconds = store_is_shared(s) ? clock_seconds() - s->in_sync_at : 0};
    for (size_t at = 0; at < s->count; at++) {
        const map_state *state = &s->slots[at]->state;
        stats.maps += state->current.version != 0;
        stats.loaded_maps += state->current.map != NULL;
        stats.damaged_maps += state->damaged;
    }
    pthread_mutex_unlock(&s->mutex);
    return stats;
}
