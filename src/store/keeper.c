#include "store/keeper.h"

#include <stdio.h>

#include "store/group.h"
#include "support/buffer.h"
#include "support/clock.h"
#include "support/log.h"

#define ROUND_SECONDS 0.1
#define SURVEY_SECONDS 30.0 /* notifications are only a wake-up, so also compare on a timer */

/* Maps that are not durable leave no trace of their versions. So the storage holds a ceiling, kept
 * this far ahead of them, and after a restart new maps begin above it. */
#define VERSIONS_AHEAD ((uint64_t)1 << 20)

typedef struct survey {
    store *store;
    buffer names; /* of maps whose state here differs from their head, each ended by a NUL */
} survey;

static void compare_head(void *context, const char *name, const storage_head *head) {
    survey *found = context;
    store *s = found->store;
    if (!gs_name_is_valid(name))
        return;
    pthread_mutex_lock(&s->mutex);
    const slot *entry = catalog_find(s, name);
    const snapshot *now = entry ? &entry->state.current : &(snapshot){0};
    bool level = head->exists ? now->durable && now->version == head->version : !now->durable;
    if (!head->exists && head->version > s->floor)
        s->floor = head->version;
    pthread_mutex_unlock(&s->mutex);
    if (!level)
        buffer_append(&found->names, name, strlen(name) + 1);
}

static bool refresh_names(survey *found, bool load, problem *p) {
    bool done = !found->names.failure || problem_out_of_memory(p);
    for (size_t at = 0; done && at < found->names.length;
         at += strlen(found->names.data + at) + 1) {
        const char *name = found->names.data + at;
        snapshot pinned = {0};
        done = group_refresh(found->store, name, load ? &pinned : NULL, p);
        snapshot_release(&pinned);
        if (!done && p->code == PROBLEM_OUT_OF_MEMORY)
            log_error("map '%s' is not loaded: %s", name, p->detail);
        done |= p->code == PROBLEM_OUT_OF_MEMORY || p->code == PROBLEM_DAMAGED_MAP;
    }
    return done;
}

static bool survey_all(store *s, problem *p) {
    survey found = {.store = s};
    bool done = s->database->list(s->database, compare_head, &found, p) &&
                refresh_names(&found, !store_is_shared(s), p);
    buffer_free(&found.names);
    return done;
}

/* One round of following shared storage; returns whether this daemon is level with it. */
static bool follow(store *s, double *survey_due) {
    survey found = {.store = s};
    problem p = {0};
    bool missed = false;
    bool level = s->database->watch(s->database, ROUND_SECONDS, compare_head, &found, &missed, &p);
    double now = clock_seconds();
    level = level && refresh_names(&found, false, &p);
    buffer_free(&found.names);
    if (level && (missed || now >= *survey_due)) {
        level = survey_all(s, &p);
        *survey_due = now + SURVEY_SECONDS;
    }
    if (!level)
        *survey_due = now;

    pthread_mutex_lock(&s->mutex);
    bool changed = level != s->reachable;
    s->reachable = level;
    if (level)
        s->level_at = now;
    pthread_mutex_unlock(&s->mutex);
    if (changed && level)
        log_info("the database is back, and every map has caught up");
    else if (changed)
        log_warning("loaded maps still answer, but %s", p.detail);
    return level;
}

/* A failure is tried again in the next round. */
static void reserve_versions(store *s) {
    pthread_mutex_lock(&s->mutex);
    uint64_t highest = s->highest_volatile > s->floor ? s->highest_volatile : s->floor;
    pthread_mutex_unlock(&s->mutex);
    uint64_t ceiling = highest + VERSIONS_AHEAD;
    if (s->ceiling < ceiling - VERSIONS_AHEAD / 2 &&
        s->database->raise_ceiling(s->database, &ceiling, &(problem){0}))
        s->ceiling = ceiling;
}

/* Returns whether to go on. */
static bool rest(store *s, double seconds) {
    pthread_mutex_lock(&s->mutex);
    if (!s->closing && seconds > 0)
        clock_wait_until(&s->closing_changed, &s->mutex, clock_seconds() + seconds);
    bool closing = s->closing;
    pthread_mutex_unlock(&s->mutex);
    return !closing;
}

static void *keep(void *context) {
    store *s = context;
    double survey_due = 0, chores_due = 0;
    for (bool following = false; rest(s, following ? 0 : ROUND_SECONDS);) {
        following = store_is_shared(s) && follow(s, &survey_due);
        if (following && clock_seconds() < chores_due)
            continue;
        chores_due = clock_seconds() + ROUND_SECONDS;
        catalog_expire(s);
        if (following || (s->database && !store_is_shared(s)))
            reserve_versions(s);
    }
    return NULL;
}

bool keeper_start(store *s, problem *p) {
    if (s->database) {
        if (!s->database->raise_ceiling(s->database, &s->floor, p) || !survey_all(s, p))
            return false;
        reserve_versions(s);
    }
    s->keeper_started = pthread_create(&s->keeper, NULL, keep, s) == 0;
    return s->keeper_started || problem_set(p, PROBLEM_OUT_OF_MEMORY, "cannot start a thread");
}

void keeper_stop(store *s) {
    pthread_mutex_lock(&s->mutex);
    s->closing = true;
    pthread_cond_signal(&s->closing_changed);
    pthread_mutex_unlock(&s->mutex);
    if (s->keeper_started)
        pthread_join(s->keeper, NULL);
}
