#include "api/parts/editing.h"

#include "api/pace.h"
#include "query/edits.h"

enum {
    MOST_EDITS_ON_A_CONNECTION = 16
};

static bool read_and_write(exchange *x, const input_value *items) {
    edit_list list;
    bool written = false;
    if (edit_list_read(&list, &x->call, items)) {
        map_write write = {.kind = WRITE_EDIT,
                           .map = x->pinned.map,
                           .edits = list.edits,
                           .edit_count = list.count,
                           .meter = &x->call.meter};
        x->call.is_awaited = true;
        written = exchange_write(x, &write);
        x->call.is_awaited = false;
        if (!written)
            edit_list_blame(&list, write.failed_edit, &x->problem);
    }
    edit_list_free(&list);
    return written;
}

/* Whether there is a newer version than the pinned one, which then takes its place. */
static bool pin_newer(exchange *x) {
    map_version latest;
    if (!store_pin_latest(x->service->store, x->map_name, &latest, &(problem){0}))
        return false;
    bool newer = latest.version != x->pinned.version;
    exchange_replace_pin(x, latest);
    return newer;
}

/* A tick's few edits take less time than the way to a worker and back. If anything is in the way,
 * or goes wrong, a worker starts afresh. */
static bool apply_on_connection(exchange *x, const input_value *items) {
    if (x->pool != POOL_NONE || x->pinned.durable || items->count > MOST_EDITS_ON_A_CONNECTION)
        return false;
    const gs_meter before = x->call.meter;
    if (read_and_write(x, items))
        return true;
    x->call.meter = before;
    x->interruption = INTERRUPTION_NONE;
    return false;
}

outcome editing_apply(exchange *x, const input_value *items) {
    if (apply_on_connection(x, items))
        return OUTCOME_DONE;
    if (exchange_move_to(x, x->pinned.durable ? POOL_WRITE : POOL_WORK) == OUTCOME_MOVE)
        return OUTCOME_MOVE;
    bool written = read_and_write(x, items);
    /* Another daemon may just have replaced the map by one that the edits do fit. */
    if (!written && x->problem.code == PROBLEM_INVALID_FIELD && pin_newer(x))
        written = read_and_write(x, items);
    return written ? OUTCOME_DONE : pace_outcome(x, call_settle(&x->call, 0, QUERY_REFUSED));
}

outcome editing_try(exchange *x, const input_value *items) {
    if (exchange_move_to(x, POOL_WORK) == OUTCOME_MOVE)
        return OUTCOME_MOVE;
    outcome tried = pace_outcome(x, edits_try(&x->call, items, &x->trial_map));
    if (tried != OUTCOME_DONE)
        return tried;
    x->trial_derived = cache_owner_for_trial(x->pinned.derived);
    x->call.map = x->trial_map;
    x->call.derived = x->trial_derived;
    return done_if(x->trial_derived || problem_out_of_memory(&x->problem));
}
