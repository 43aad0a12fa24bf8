/* The named maps of a daemon. Readers pin a version and never wait for a writer; a write becomes
 * visible whole, and for a durable map only once it is stored. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include <gridsweep/edit.h>

#include <sys/queue.h>

#include "store/backend/storage.h"
#include "store/budget.h"
#include "store/map_version.h"
#include "support/combiner.h"

typedef struct store store;

/* Takes over `database`, which may be NULL, and loads its maps unless it is shared. A map that
 * cannot be loaded is logged and answers with its problem. NULL on failure. */
store *store_open(budget *memory, storage *database, problem *p);
void store_close(store *s);
bool store_is_durable(const store *s);
/* Of the data derived from its maps. */
cache *store_cache(const store *s);

/* A request's min_version and at_version; 0 for none. */
typedef struct wanted_version {
    uint64_t at_least, exactly;
} wanted_version;

#define ANY_VERSION ((wanted_version){0})

static inline uint64_t wanted_version_to_reach(wanted_version wanted) {
    return wanted.exactly > wanted.at_least ? wanted.exactly : wanted.at_least;
}

typedef enum pin_result {
    PIN_DONE,
    PIN_FAILED,
    PIN_MUST_LOAD, /* only if `may_load` was false: ask again where waiting for storage is fine */
    PIN_NOT_YET    /* park and ask again; the problem is the answer for when the time is up */
} pin_result;

/* On PIN_DONE the caller releases `*pinned`, whose map is in memory. Never waits unless `may_load`,
 * and then only for the storage. */
pin_result store_pin(store *s, const char *name, wanted_version wanted, bool may_load,
                     map_version *pinned, problem *p);
/* The same for a caller whose thread may do all the waiting. */
bool store_pin_blocking(store *s, const char *name, wanted_version wanted, map_version *pinned,
                        problem *p);

/* A request that waits without a thread. Start from zero, set `wake`, and use it for one request.
 */
typedef struct store_waiter {
    /* Called once for each parking, from any thread, and perhaps before store_park returns. The
     * store is locked meanwhile, so it only hands the request over, and calls nothing here. */
    void (*wake)(struct store_waiter *self);

    /* The store's own. */
    TAILQ_ENTRY(store_waiter) by_deadline, in_slot;
    struct slot *slot;
    uint64_t version;
    double deadline;
    bool parked;
} store_waiter;

/* After PIN_NOT_YET: wakes the waiter when the version is there, the map is gone or the time is up.
 * It has one second over all its parkings; once that is spent, this returns false and parks
 * nothing. No waiter may be left when the store closes. */
bool store_park(store *s, const char *name, wanted_version wanted, store_waiter *waiter);
/* Wakes the waiter when clock_seconds reaches `time`. */
void store_park_until(store *s, double time, store_waiter *waiter);

/* For a write that builds on the map: first takes in what other daemons have acknowledged, if the
 * storage can be reached. May wait. */
bool store_pin_latest(store *s, const char *name, map_version *pinned, problem *p);

/* Visits up to `limit` maps whose names sort after `after`, and says whether more follow. */
typedef void store_visitor(void *context, const char *name, const map_version *s);
bool store_list(store *s, const char *after, size_t limit, store_visitor *visit, void *context);

typedef enum write_kind {
    WRITE_PUT,
    /* A map from a file: replaces only what that file gave earlier and nobody has changed since. */
    WRITE_OFFER,
    WRITE_EDIT,
    WRITE_DELETE
} write_kind;

typedef enum write_outcome {
    WRITE_CHANGED,
    WRITE_CREATED,
    WRITE_NEEDLESS, /* the offer is the same file as before */
    WRITE_DECLINED  /* the offer is new, but the map has changes of its own */
} write_outcome;

typedef struct map_write {
    write_kind kind;
    precondition condition;
    /* To put or offer; for an edit, the version whose layer numbers `edits` use. */
    const gs_map *map;
    cache_owner *template_derived; /* if `map` is a clone */
    bool durable;
    double ttl;
    const gs_edit *edits;
    size_t edit_count;
    gs_meter *meter;     /* for the edits, or NULL; it may be used from another writer's thread */
    wait_limit patience; /* with the name's other writers */

    /* Results. The caller releases `result`: the map after the write, or as the write found it. */
    map_version result;
    write_outcome outcome;
    size_t failed_edit; /* with PROBLEM_INVALID_FIELD */
    /* Another daemon may answer from its own map of this name until this time, which is 0 if none
     * does. The write must not be acknowledged before then: see store_park_until. */
    double settled_at;
} map_write;

/* May wait for other writers and for the disk. A failed write changes nothing. */
bool store_write(store *s, const char *name, map_write *write, problem *p);

/* An edit that waits for nothing. False, with nothing changed or to release, if the map is stored
 * or has another writer, or if the edit fails. */
bool store_try_edit(store *s, const char *name, map_write *write);

typedef struct store_stats {
    size_t maps, loaded_maps, damaged_maps;
    uint64_t evictions, superseded;
    bool database_reachable; /* true unless shared storage is down */
    double lag_seconds;      /* since this daemon last knew itself in sync with shared storage */
} store_stats;

store_stats store_read_stats(store *s);

#endif
