/* On shared storage, keeps a daemon from answering with a map that is not durable once another
 * daemon has made one of the same name, as when a match moves while its node is paused.
 *
 * Whoever makes a map claims its name in the storage, and the latest claim wins. Each daemon asks
 * for others' claims ten times a second, and trusts its own maps for a lease of half a second from
 * each asking; after a pause, requests wait for the next answer. A claim that takes a name from
 * another daemon is acknowledged only when that daemon's lease must have run out.
 *
 * While the storage does not answer, the daemon goes on trusting its maps, and claims new ones
 * later as of the time when they were made. */
#ifndef STORE_CLAIMS_H
#define STORE_CLAIMS_H

#include "store/catalog.h"

/* With the mutex held. */
static inline bool slot_is_claimed(const slot *entry) {
    return entry->claim.stamp && entry->state.current.version && !entry->state.current.durable;
}

static inline bool slot_is_superseded(const slot *entry) {
    return slot_is_claimed(entry) && entry->rival_stamp > entry->claim.stamp;
}

/* Whether it may be superseded, for all that this daemon knows. */
static inline bool slot_is_in_doubt(const store *s, const slot *entry, double now) {
    return slot_is_claimed(entry) &&
           (now >= s->trusted_until ||
            (entry->claim.epoch != s->claims_epoch && !s->database->silent));
}

/* Claims the name for a map just made, or notes that for later. Sets `*settled_at` as in map_write.
 */
name_claim claims_make(store *s, slot *entry, bool durable, double *settled_at);

/* Asks the storage once, before the store is used; claims_run is the thread that goes on asking. */
bool claims_prepare(store *s, problem *p);
void *claims_run(void *context);

/* Call often, from a thread that never waits for the storage: notices when that has gone silent. */
void claims_tick(store *s);

#endif
