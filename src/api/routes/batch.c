#include "api/pace.h"
#include "api/parts/editing.h"
#include "api/route.h"
#include "support/limits.h"

static bool begin(exchange *x) {
    batch *b = &x->batch;
    if (!batch_begin(b, &x->call, x->body.root))
        return false;
    /* A write checks its conditions as it is made. */
    bool writes = b->edits && !b->dry_run;
    if (writes && x->wanted_version.exactly)
        return problem_in_field(
            &x->problem, PROBLEM_INVALID_FIELD, "at_version",
            "only the current version can be edited; leave 'at_version' out, or add dry_run");
    return writes || exchange_check_match(x);
}

static outcome handle(exchange *x) {
    batch *b = &x->batch;
    if (!b->has_begun && !begin(x))
        return OUTCOME_REFUSED;
    if (b->edits) {
        outcome edited = b->dry_run ? editing_try(x, b->edits) : editing_apply(x, b->edits);
        if (edited != OUTCOME_DONE)
            return edited;
        b->edits = NULL;
    }
    outcome answered = pace_outcome(x, batch_answer(b, &x->call));
    if (answered != OUTCOME_REFUSED || !x->has_written)
        return answered;
    /* An error would say that nothing has changed. */
    batch_give_up(b, &x->call);
    return OUTCOME_DONE;
}

const route routes_batch[] = {
    {"POST", MAP_PATH "/batch", "Apply edits, then answer queries on that one version.",
     ACCESS_READ, .map_use = MAP_EDITED, .body_fields = batch_fields,
     .body_limit = LIMIT_QUERY_BYTES, .reply = batch_reply, .handle = handle},
    {0},
};
