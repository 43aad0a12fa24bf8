#include "store/record.h"
#include "store/transaction_steps.h"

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

bool transaction_apply_write(transaction *tx, task *t) {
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
