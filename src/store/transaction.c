#include "store/transaction.h"

#include "store/claims.h"
#include "store/load.h"
#include "store/transaction_steps.h"
#include "support/clock.h"

/* Most names that are not known to be stored are not, and one quick look shows that. Returns
 * whether it takes a session after all. */
static bool turns_out_stored(transaction *tx) {
    storage *database = tx->store->database;
    storage_head head = {0};
    tx->storage_failed = !database->peek(database, tx->slot->name, &head, &tx->unavailable);
    tx->ceiling = head.ceiling;
    if (head.exists && !tx->state.current.version)
        tx->state = load_state_of_head(&head);
    else if (head.version > tx->state.last_version)
        tx->state.last_version = head.version;
    return head.exists;
}

static void open_session(transaction *tx) {
    store *s = tx->store;
    const map_version *now = &tx->state.current;
    bool writes = false, stores = false, refreshes = false, wanted = false;
    for (task *t = tx->tasks; t; t = next_task(t)) {
        writes |= t->write != NULL;
        stores |= t->write && t->write->durable;
        refreshes |= t->write == NULL;
        wanted |= t->pinned || (t->write && t->write->kind == WRITE_EDIT);
    }
    if (!s->database)
        return;
    if (!now->durable && !stores && !tx->state.doubtful) {
        /* Another daemon may have stored a name that is unknown here. */
        bool uncertain = store_is_shared(s) && (refreshes || !now->version);
        if (!uncertain || !turns_out_stored(tx))
            return;
    }

    bool in_sync = !store_is_shared(s) && now->map && !tx->state.doubtful;
    storage_head head = {0};
    tx->session.name = tx->slot->name;
    tx->in_session = s->database->begin(s->database, &tx->session, writes, in_sync ? NULL : &head,
                                        &tx->unavailable);
    bool loaded =
        tx->in_session && (in_sync || load_state(s, &tx->session, &head, wanted, &tx->state,
                                                 &tx->replaced, &tx->unavailable));
    tx->ceiling = head.ceiling;
    tx->storage_failed = !loaded && !load_failed_for_the_map(&tx->unavailable);
}

/* Runs before the transaction's writes, so that it shows nothing that is not stored yet. */
static bool apply_refresh(const transaction *tx, task *t) {
    const map_version *now = &tx->state.current;
    if (t->pinned ? now->version && !now->map : tx->storage_failed)
        return fail_unavailable(tx, t->problem);
    if (t->pinned)
        *t->pinned = map_version_copy(now);
    return true;
}

/* Later writes were judged on earlier ones that did not happen, so all fail alike. */
static void undo(transaction *tx, const map_state *before, const problem *cause) {
    for (task *t = tx->tasks; t; t = next_task(t)) {
        if (!t->write)
            continue;
        map_version_release(&t->write->result);
        t->write->result = map_version_copy(&before->current);
        *t->problem = *cause;
        t->succeeded = t->made_version = false;
    }
    map_version_release(&tx->state.current);
    tx->state = *before;
    tx->state.current = map_version_copy(&before->current);
    tx->state.doubtful = cause->code != PROBLEM_OUT_OF_MEMORY;
}

/* A stored map that replaces a stored one needs no claim: the first has made it. */
static void claim_new_map(transaction *tx, const map_version *before) {
    const map_version *now = &tx->state.current;
    if (!store_is_shared(tx->store) || !now->version || (now->durable && before->durable))
        return;
    double settled_at = 0;
    for (task *t = tx->tasks; t; t = next_task(t)) {
        if (!t->made_version || t->write->kind == WRITE_EDIT)
            continue;
        if (!tx->claim.stamp)
            tx->claim = claims_make(tx->store, tx->slot, now->durable, &settled_at);
        t->write->settled_at = settled_at;
    }
}

/* Starts from the slot's state, less any map that another daemon's has superseded. */
static void take_state(transaction *tx) {
    store *s = tx->store;
    map_version superseded = {0};
    TAILQ_INIT(&tx->replaced);
    pthread_mutex_lock(&s->mutex);
    if (slot_is_superseded(tx->slot)) {
        map_state none = {.last_version = tx->slot->state.last_version};
        superseded = catalog_publish(s, tx->slot, &none, &tx->replaced);
    }
    tx->state = tx->slot->state;
    pthread_mutex_unlock(&s->mutex);
    tx->state.current = map_version_copy(&tx->state.current);
    map_version_release(&superseded);
}

/* Publishes the new state, and keeps each version that a write replaced. */
static void publish(transaction *tx, const map_version *before) {
    store *s = tx->store;
    const map_version *previous = before;
    for (task *t = tx->tasks; t; t = next_task(t)) {
        if (t->made_version) {
            history_add(s, &tx->replaced, previous);
            previous = &t->write->result;
        }
    }
    pthread_mutex_lock(&s->mutex);
    if (tx->claim.stamp)
        tx->slot->claim = tx->claim;
    map_version old = catalog_publish(s, tx->slot, &tx->state, &tx->replaced);
    pthread_mutex_unlock(&s->mutex);
    map_version_release(&old);
}

static bool may_need_storage(const map_state *state) {
    return !state->current.version || state->current.durable || state->doubtful;
}

static void run_transaction(void *context, combined_task *tasks) {
    transaction *tx = context;
    tx->tasks = (task *)tasks;
    take_state(tx);
    if (tx->tasks->must_not_wait && may_need_storage(&tx->state)) {
        map_version_release(&tx->state.current);
        return;
    }
    open_session(tx);
    map_state before = tx->state;
    before.current = map_version_copy(&before.current);

    for (task *t = tx->tasks; t; t = next_task(t)) {
        if (!t->write)
            t->succeeded = apply_refresh(tx, t);
    }
    for (task *t = tx->tasks; t; t = next_task(t)) {
        if (!t->write)
            continue;
        uint64_t last_version = tx->state.last_version;
        t->succeeded = transaction_apply_write(tx, t);
        t->made_version = tx->state.last_version != last_version;
        t->write->result = map_version_copy(&tx->state.current);
    }

    const map_version *now = &tx->state.current;
    problem cause;
    if ((tx->retired || (now->durable && now->version != before.current.version)) &&
        !transaction_commit(tx, &cause))
        undo(tx, &before, &cause);
    if (tx->in_session)
        tx->store->database->end(tx->store->database, &tx->session);
    claim_new_map(tx, &before.current);
    publish(tx, &before.current);
    map_version_release(&before.current);
}

static bool run_task(store *s, const char *name, task *t) {
    transaction tx = {.store = s, .slot = catalog_enter(s, name)};
    if (!tx.slot)
        return problem_out_of_memory(t->problem);
    if (t->must_not_wait)
        combiner_try_run(&tx.slot->tasks, &t->link, run_transaction, &tx);
    else
        combiner_run(&tx.slot->tasks, &t->link, run_transaction, &tx);
    if (t->write || t->pinned) {
        pthread_mutex_lock(&s->mutex);
        tx.slot->last_used = clock_seconds();
        pthread_mutex_unlock(&s->mutex);
    }
    catalog_leave(s, tx.slot);
    return t->succeeded;
}

static void clear_results(map_write *write) {
    write->result = (map_version){0};
    write->outcome = WRITE_CHANGED;
    write->settled_at = 0;
}

bool store_try_edit(store *s, const char *name, map_write *write) {
    problem ignored;
    clear_results(write);
    if (run_task(s, name, &(task){.write = write, .problem = &ignored, .must_not_wait = true}))
        return true;
    map_version_release(&write->result);
    return false;
}

bool store_write(store *s, const char *name, map_write *write, problem *p) {
    clear_results(write);
    return run_task(s, name,
                    &(task){.link.patience = write->patience, .write = write, .problem = p});
}

bool transaction_refresh(store *s, const char *name, map_version *pinned, problem *p) {
    return run_task(s, name, &(task){.pinned = pinned, .problem = p});
}
