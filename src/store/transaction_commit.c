#include "store/record.h"
#include "store/transaction_steps.h"
#include "support/log.h"

/* A log is compacted once replaying it would take longer than loading the map, or than this many
 * tiles on a small one: about a thousand small edits. */
#define LEAST_COST_TO_COMPACT ((uint64_t)1 << 22)

static bool log_is_long(const map_state *state) {
    const gs_map_def *def = gs_map_describe(state->current.map);
    return state->replay_cost > LEAST_COST_TO_COMPACT &&
           state->replay_cost > (uint64_t)def->width * (uint64_t)def->height;
}

/* A record for each stored version that the writes made, up to `last`. */
static void encode_versions(const transaction *tx, uint64_t last, record_list *list) {
    for (task *t = tx->tasks; t; t = next_task(t)) {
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

bool transaction_commit(transaction *tx, problem *p) {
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
