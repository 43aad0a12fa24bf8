/* Versions that were replaced a moment ago, which reads may still ask for. They are the first thing
 * to go when memory is short. */
#ifndef STORE_HISTORY_H
#define STORE_HISTORY_H

#include <sys/queue.h>

#include "store/store.h"

struct slot;

typedef TAILQ_HEAD(version_list, old_version) version_list;

/* A change gathers what it replaces in a list of its own, not with the store's mutex held. A
 * version for which there is no memory is left out. */
void history_add(store *s, version_list *list, const map_version *replaced);
/* Versions that other daemons made and replaced, and that this one never held. */
void history_add_skipped(store *s, version_list *list, uint64_t first, uint64_t last);
void history_discard(store *s, version_list *list);

/* The rest of these need the mutex. */

/* Moves the list into the slot's history. */
void history_keep(store *s, struct slot *entry, version_list *list);
/* Empties the slot's history; history_expire then frees it. */
void history_forget(store *s, struct slot *entry);

typedef enum history_place {
    HISTORY_GONE,
    HISTORY_IN_MEMORY, /* and copied to `*found` */
    HISTORY_IN_STORAGE
} history_place;

history_place history_find(const struct slot *entry, uint64_t version, map_version *found);

/* These take the mutex. */
void history_expire(store *s);
/* False if no map has any history. */
bool history_drop_oldest(store *s);

#endif
