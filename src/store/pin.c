/* Finding the version of a map that a request is to use. */
#include "store/claims.h"
#include "store/load.h"
#include "store/transaction.h"
#include "support/clock.h"

typedef struct finding {
    map_version found; /* the version wanted if it is in memory, and otherwise the current one */
    problem_code fault;
    bool in_doubt;
    history_place place; /* of an older version, if one is wanted */
} finding;

static bool wants_older(wanted_version wanted, const map_version *current) {
    return wanted.exactly && wanted.exactly < current->version &&
           wanted.at_least <= current->version;
}

static finding look_up(store *s, const char *name, wanted_version wanted) {
    finding f = {0};
    double now = clock_seconds();
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    if (entry && slot_is_superseded(entry))
        entry = NULL;
    f.in_doubt = entry && slot_is_in_doubt(s, entry, now);
    if (entry && !f.in_doubt) {
        entry->last_used = now;
        f.fault = entry->state.fault;
        if (wants_older(wanted, &entry->state.current))
            f.place = history_find(entry, wanted.exactly, &f.found);
        if (f.place != HISTORY_IN_MEMORY)
            f.found = map_version_copy(&entry->state.current);
    }
    pthread_mutex_unlock(&s->mutex);
    return f;
}

static bool problem_gone(problem *p, uint64_t version, uint64_t current) {
    return problem_in_field(
        p, PROBLEM_VERSION_GONE, "at_version",
        "version %ju is gone, and the map is at version %ju; a replaced version "
        "is kept for %g seconds while memory allows",
        (uintmax_t)version, (uintmax_t)current, STORAGE_HISTORY_SECONDS);
}

/* Keeps what it loads, since more requests for that version tend to follow. */
static bool load_older(store *s, const char *name, uint64_t version, map_version *pinned,
                       problem *p) {
    map_version older;
    if (!load_old_version(s, name, version, &older, p))
        return false;
    if (!older.map)
        return problem_gone(p, version, pinned->version);
    *pinned = older;
    version_list list = TAILQ_HEAD_INITIALIZER(list);
    history_add(s, &list, &older);
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    if (entry && entry->state.current.durable)
        history_keep(s, entry, &list);
    pthread_mutex_unlock(&s->mutex);
    history_discard(s, &list);
    return true;
}

static pin_result pin_older(store *s, const char *name, uint64_t version, history_place place,
                            bool may_load, map_version *pinned, problem *p) {
    map_version_release(pinned);
    if (place == HISTORY_GONE) {
        problem_gone(p, version, pinned->version);
        return PIN_FAILED;
    }
    if (!may_load)
        return PIN_MUST_LOAD;
    return load_older(s, name, version, pinned, p) ? PIN_DONE : PIN_FAILED;
}

static pin_result pin_current(const char *name, wanted_version wanted, map_version *pinned,
                              problem *p) {
    uint64_t goal = wanted_version_to_reach(wanted);
    if (!pinned->version) {
        catalog_problem_no_map(p, name);
        return PIN_FAILED;
    }
    if (pinned->version >= goal)
        return PIN_DONE;
    map_version_release(pinned);
    problem_in_field(p, PROBLEM_VERSION_NOT_REACHED,
                     goal == wanted.exactly ? "at_version" : "min_version",
                     "the map is at version %ju here, not yet at %ju", (uintmax_t)pinned->version,
                     (uintmax_t)goal);
    return PIN_NOT_YET;
}

pin_result store_pin(store *s, const char *name, wanted_version wanted, bool may_load,
                     map_version *pinned, problem *p) {
    for (;;) {
        finding f = look_up(s, name, wanted);
        *pinned = f.found;
        if (f.in_doubt) {
            problem_set(p, PROBLEM_NOT_READY,
                        "this daemon has yet to hear from the database that '%s' has not moved to "
                        "another; send this again",
                        name);
            return PIN_NOT_YET;
        }
        if (f.place == HISTORY_IN_MEMORY)
            return PIN_DONE;
        if (wants_older(wanted, pinned))
            return pin_older(s, name, wanted.exactly, f.place, may_load, pinned, p);
        bool may_be_stored = pinned->version || store_is_shared(s);
        if (pinned->map || !may_be_stored)
            return pin_current(name, wanted, pinned, p);
        if (f.fault && pinned->version >= wanted_version_to_reach(wanted)) {
            load_problem(p, f.fault, name);
            return PIN_FAILED;
        }
        if (!may_load)
            return PIN_MUST_LOAD;
        if (!transaction_refresh(s, name, pinned, p))
            return PIN_FAILED;
        if (!wants_older(wanted, pinned))
            return pin_current(name, wanted, pinned, p);
        map_version_release(pinned); /* The map has moved on, so look in its history. */
    }
}

typedef struct sleeper {
    store_waiter waiter;
    pthread_cond_t woken;
} sleeper;

static void wake_sleeper(store_waiter *waiter) {
    pthread_cond_signal(&((sleeper *)waiter)->woken);
}

bool store_pin_blocking(store *s, const char *name, wanted_version wanted, map_version *pinned,
                        problem *p) {
    sleeper self = {.waiter.wake = wake_sleeper, .woken = PTHREAD_COND_INITIALIZER};
    pin_result result;
    while ((result = store_pin(s, name, wanted, true, pinned, p)) == PIN_NOT_YET &&
           store_park(s, name, wanted, &self.waiter)) {
        pthread_mutex_lock(&s->mutex);
        while (self.waiter.parked)
            pthread_cond_wait(&self.woken, &s->mutex);
        pthread_mutex_unlock(&s->mutex);
    }
    pthread_cond_destroy(&self.woken);
    return result == PIN_DONE;
}

/* Looks past the name's queue, in which a writer may be waiting for a storage that hangs. */
static bool may_be_behind(store *s, const char *name, const map_version *pinned) {
    storage_head head;
    return pinned->durable && store_is_shared(s) &&
           s->database->peek(s->database, name, &head, &(problem){0}) &&
           !(head.exists && load_is_at_head(pinned, &head));
}

bool store_pin_latest(store *s, const char *name, map_version *pinned, problem *p) {
    if (!store_pin_blocking(s, name, ANY_VERSION, pinned, p))
        return false;
    if (!may_be_behind(s, name, pinned))
        return true;
    map_version_release(pinned);
    return transaction_refresh(s, name, pinned, p) &&
           (pinned->map || catalog_problem_no_map(p, name));
}
