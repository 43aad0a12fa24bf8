#include "store/transaction.h"

#include "store/claims.h"
#include "store/load.h"
#include "store/record.h"
#include "support/clock.h"
#include "support/log.h"

/* A log is compacted once replaying it would take longer than loading the map, or than this many
 * tiles on a small one: about a thousand small edits. */
#define LEAST_COST_TO_COMPACT ((uint64_t)1 << 22)

typedef struct task {
    combined_task link;
    map_write *write; /* NULL to refresh */
    map_version *pinned;
    problem *problem;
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

static task *after(const task *t) {
    return (task *)t->link.next;
}

static bool fail_unavailable(const transaction *tx, problem *p) {
    *p = tx->unavailable;
    return false;
}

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
    for (task *t = tx->tasks; t; t = after(t)) {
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

static void retire(transaction *tx) {
    if (tx->state.current.durable)
        tx->retired = tx->state.current.version;
    map_version_release(&tx->state.current);
    tx->state = (map_state){.last_version = tx->state.last_version};
}

static bool apply_put(transaction *tx, map_write *w, problem *p) {
    store *s = tx->store;
    if (w->durable && !s->database)
        return problem_in_field(p, PROBLEM_NO_STORAGE, "durable",
                                "this daemon stores nothing; start it with --data-dir");
    cache_owner *derived = w->template_derived ? cache_owner_for_clone(w->template_derived)
                                               : cache_owner_create(s->derived);
    if (!derived)
        return problem_out_of_memory(p);

    w->outcome = tx->state.current.version ? WRITE_CHANGED : WRITE_CREATED;
    retire(tx);
    pthread_mutex_lock(&s->mutex);
    uint64_t floor = s->floor > tx->ceiling ? s->floor : tx->ceiling;
    pthread_mutex_unlock(&s->mutex);
    if (w->outcome == WRITE_CREATED && floor > tx->state.last_version)
        tx->state.last_version = floor;
    tx->state.current = (map_version){.version = ++tx->state.last_version,
                                      .checksum = gs_map_checksum(w->map),
                                      .map = gs_map_retain(w->map),
                                      .derived = derived,
                                      .durable = w->durable,
                                      .ttl = w->ttl};
    tx->state.file_checksum = w->kind == WRITE_OFFER ? tx->state.current.checksum : 0;
    tx->needs_snapshot = true;
    return true;
}

static bool apply_offer(transaction *tx, map_write *w, problem *p) {
    const map_state *state = &tx->state;
    uint64_t offered = gs_map_checksum(w->map);
    if (!state->current.version)
        return apply_put(tx, w, p);
    if (offered == state->file_checksum || offered == state->current.checksum)
        w->outcome = WRITE_NEEDLESS;
    else if (state->current.checksum != state->file_checksum)
        w->outcome = WRITE_DECLINED;
    else
        return apply_put(tx, w, p);
    return true;
}

static bool same_layers(const gs_map *a, const gs_map *b) {
    const gs_map_def *def = gs_map_describe(a);
    for (int i = 0; i < def->layer_count; i++)
        if (gs_map_find_layer(b, def->layer_names[i]) != i)
            return false;
    return true;
}

static bool apply_edit(transaction *tx, task *t) {
    map_write *w = t->write;
    map_version *now = &tx->state.current;
    if (!now->map)
        return fail_unavailable(tx, t->problem);
    if (!same_layers(w->map, now->map))
        return problem_set(t->problem, PROBLEM_NOT_READY,
                           "the map was just replaced by one with other layers; send this again");
    const gs_map *edited;
    gs_status status =
        gs_map_edit_metered(now->map, w->edits, w->edit_count, w->meter, &edited, &w->failed_edit);
    if (status == GS_ERROR_MEMORY)
        return problem_out_of_memory(t->problem);
    if (status == GS_ERROR_STOPPED)
        return problem_too_much_work(t->problem);
    if (status != GS_OK)
        return problem_set(t->problem, PROBLEM_INVALID_FIELD, "%s", gs_status_text(status));

    /* Older daemons can load a map that uses nothing new only if its log does not either. */
    if (now->durable && !record_map_needs_later_format(edited))
        tx->needs_snapshot |= record_map_needs_later_format(now->map) ||
                              record_edits_need_later_format(w->edits, w->edit_count);
    gs_map_release(now->map);
    now->map = edited;
    now->checksum = gs_map_checksum(edited);
    tx->state.last_version = ++now->version;
    tx->state.replay_cost += record_replay_cost(w->edits, w->edit_count);
    return true;
}

static bool apply_write(transaction *tx, task *t) {
    map_write *w = t->write;
    const map_version *now = &tx->state.current;
    if (tx->storage_failed && (now->durable || w->durable || tx->state.doubtful))
        return fail_unavailable(tx, t->problem);
    if (!now->version && (w->kind == WRITE_EDIT || w->kind == WRITE_DELETE))
        return catalog_problem_no_map(t->problem, tx->slot->name);
    if (!map_version_check(now, w->condition, t->problem))
        return false;
    switch (w->kind) {
    case WRITE_PUT:
        return apply_put(tx, w, t->problem);
    case WRITE_OFFER:
        return apply_offer(tx, w, t->problem);
    case WRITE_EDIT:
        return apply_edit(tx, t);
    case WRITE_DELETE:
        retire(tx);
    }
    return true;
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

static bool log_is_long(const map_state *state) {
    const gs_map_def *def = gs_map_describe(state->current.map);
    return state->replay_cost > LEAST_COST_TO_COMPACT &&
           state->replay_cost > (uint64_t)def->width * (uint64_t)def->height;
}

/* A record for each stored version that the writes made, up to `last`. */
static void encode_versions(const transaction *tx, uint64_t last, record_list *list) {
    for (task *t = tx->tasks; t; t = after(t)) {
        const map_write *w = t->write;
        if (!t->made_version || !w->result.durable || w->result.version > last)
            continue;
        if (w->kind == WRITE_EDIT)
            record_write_edits(&list->bytes, w->edits, w->edit_count);
        else
            record_write_map(&list->bytes, w->result.map);
        record_list_note(list, w->result.version);
    }
}

static void encode_records(transaction *tx, record_list *list) {
    map_state *state = &tx->state;
    uint64_t version = state->current.version;
    if (tx->needs_snapshot || log_is_long(state)) {
        if (store_is_shared(tx->store)) /* Other daemons may be asked for the ones between. */
            encode_versions(tx, version - 1, list);
        record_write_map(&list->bytes, state->current.map);
        if (!list->bytes.failure || tx->needs_snapshot) {
            record_list_note(list, version);
            state->snapshot_version = version;
            state->replay_cost = 0;
            return;
        }
        record_list_free(list); /* Compaction can wait for memory. */
    }
    encode_versions(tx, version, list);
}

static bool commit(transaction *tx, problem *p) {
    const map_state *state = &tx->state;
    storage *database = tx->store->database;
    buffer empty = {.allocator = &tx->store->memory->requests};
    record_list list = {empty, empty, 0};
    storage_change change = {.head.version = tx->retired};
    if (state->current.durable) {
        encode_records(tx, &list);
        change.head = (storage_head){true,
                                     state->current.version,
                                     state->current.checksum,
                                     state->snapshot_version,
                                     state->file_checksum,
                                     0};
    }
    bool stored = record_list_attach(&list, &change, p) &&
                  database->commit(database, &tx->session, &change, p);
    if (!stored)
        log_error("cannot store map '%s': %s", tx->slot->name, p->detail);
    record_list_free(&list);
    return stored;
}

/* Later writes were judged on earlier ones that did not happen, so all fail alike. */
static void undo(transaction *tx, const map_state *before, const problem *cause) {
    for (task *t = tx->tasks; t; t = after(t)) {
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
    for (task *t = tx->tasks; t; t = after(t)) {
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
    for (task *t = tx->tasks; t; t = after(t)) {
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

static void run_transaction(void *context, combined_task *tasks) {
    transaction *tx = context;
    tx->tasks = (task *)tasks;
    take_state(tx);
    open_session(tx);
    map_state before = tx->state;
    before.current = map_version_copy(&before.current);

    for (task *t = tx->tasks; t; t = after(t)) {
        if (!t->write)
            t->succeeded = apply_refresh(tx, t);
    }
    for (task *t = tx->tasks; t; t = after(t)) {
        if (!t->write)
            continue;
        uint64_t last_version = tx->state.last_version;
        t->succeeded = apply_write(tx, t);
        t->made_version = tx->state.last_version != last_version;
        t->write->result = map_version_copy(&tx->state.current);
    }

    const map_version *now = &tx->state.current;
    problem cause;
    if ((tx->retired || (now->durable && now->version != before.current.version)) &&
        !commit(tx, &cause))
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
    combiner_run(&tx.slot->tasks, &t->link, run_transaction, &tx);
    if (t->write || t->pinned) {
        pthread_mutex_lock(&s->mutex);
        tx.slot->last_used = clock_seconds();
        pthread_mutex_unlock(&s->mutex);
    }
    catalog_leave(s, tx.slot);
    return t->succeeded;
}

bool store_write(store *s, const char *name, map_write *write, problem *p) {
    write->result = (map_version){0};
    write->outcome = WRITE_CHANGED;
    write->settled_at = 0;
    return run_task(s, name, &(task){.write = write, .problem = p});
}

bool transaction_refresh(store *s, const char *name, map_version *pinned, problem *p) {
    return run_task(s, name, &(task){.pinned = pinned, .problem = p});
}
