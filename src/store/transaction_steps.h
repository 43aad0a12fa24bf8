/* The inside of a transaction (transaction.h), for the files that take its steps. */
#ifndef STORE_TRANSACTION_STEPS_H
#define STORE_TRANSACTION_STEPS_H

#include "store/catalog.h"

typedef struct task {
    combined_task link;
    map_write *write; /* NULL to refresh */
    map_version *pinned;
    problem *problem;
    bool must_not_wait; /* only for an edit; it is then the transaction's one task */
    bool succeeded;
    bool made_version;
} task;

typedef struct transaction {
    store *store;
    slot *slot;
    task *tasks;
    storage_session session;
    bool in_session;
    map_state state;
    version_list replaced;
    problem unavailable; /* why the stored map is not in memory, or the storage not at hand */
    bool storage_failed;
    uint64_t retired; /* the last version of a stored map that the transaction has ended */
    uint64_t ceiling; /* of the versions that other daemons' maps of this name may have */
    bool needs_snapshot;
    name_claim claim; /* if it has made one */
} transaction;

static inline task *next_task(const task *t) {
    return (task *)t->link.next;
}

static inline bool fail_unavailable(const transaction *tx, problem *p) {
    *p = tx->unavailable;
    return false;
}

/* Makes the task's write in `tx->state`, which nobody else sees yet. */
bool transaction_apply_write(transaction *tx, task *t);
/* Stores what the writes have changed. */
bool transaction_commit(transaction *tx, problem *p);

#endif
