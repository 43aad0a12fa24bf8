/* The inside of the store: a sorted table with one slot a name, under one short-held mutex. */
#ifndef STORE_CATALOG_H
#define STORE_CATALOG_H

#include <gridsweep/sharing.h>

#include "store/history.h"
#include "support/combiner.h"

typedef struct map_state {
    map_version current;
    uint64_t last_version;                    /* stays when the map is deleted */
    uint64_t file_checksum, snapshot_version; /* as in storage_head */
    uint64_t replay_cost;                     /* of the edits stored since that snapshot */
    problem_code fault; /* why this version's records do not load, if they do not */
    bool doubtful;      /* a commit failed, so the storage may hold it all the same */
} map_state;

typedef TAILQ_HEAD(waiter_list, store_waiter) waiter_list;

/* See claims.h. */
typedef struct name_claim {
    uint64_t stamp; /* 0 unless the storage is shared */
    uint64_t epoch; /* in which the storage last confirmed it; 0 for never */
} name_claim;

typedef struct slot {
    char name[GS_MAX_NAME + 1];
    /* Under the store's mutex. While `users` is not 0, only the running transaction changes
     * `state`. */
    map_state state;
    name_claim claim;
    uint64_t rival_stamp; /* of the latest claim that another daemon is known to have made */
    version_list history;
    waiter_list waiters;
    double last_used;
    size_t users;
    uint64_t last_scan; /* the number of the last scan of the storage that listed it */
    combiner tasks;
} slot;

struct store {
    budget *memory;
    storage *database;
    cache *derived;
    gs_sharing *sharing; /* while the maps are first loaded, so that clones share memory again */

    pthread_mutex_t mutex;
    slot **slots;
    size_t count, capacity;
    uint64_t floor;            /* no name without a slot has had a higher version */
    uint64_t highest_volatile; /* the highest version of a map that is not durable */
    version_list history;      /* of all slots, oldest first */
    waiter_list waiters;       /* all, by deadline */
    uint64_t evictions, superseded;
    bool reachable;
    double in_sync_at;

    /* See claims.h. An epoch lasts while no other daemon's claim can have gone unheard. */
    uint64_t claims_epoch;
    double trusted_until, answered_at, ticked_at, running_since;

    pthread_t threads[3];
    int thread_count;
    pthread_cond_t closing_changed, schedule_changed;
    bool closing;
    uint64_t ceiling, scans; /* the follower's own */
};

static inline bool store_is_shared(const store *s) {
    return s->database && s->database->shared;
}

/* With the mutex held: where `name` is or would go, and its slot or NULL. */
size_t catalog_position(const store *s, const char *name);
slot *catalog_find(const store *s, const char *name);

/* Finds or makes the slot, and keeps it until catalog_leave. NULL if out of memory. */
slot *catalog_enter(store *s, const char *name);
void catalog_leave(store *s, slot *entry);

/* With the mutex held: makes `*state` what readers see, and takes over its references and the
 * versions that it `replaced`. Returns the old version, to release once the mutex is not held. */
map_version catalog_publish(store *s, slot *entry, const map_state *state, version_list *replaced);

/* Deletes the maps that have been idle for their ttl, or are superseded. */
void catalog_expire(store *s);
void catalog_clear(store *s);

bool catalog_problem_no_map(problem *p, const char *name);

#endif
