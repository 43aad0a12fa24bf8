#include "query/query.h"

#include <stdalign.h>

#include "query/errors.h"

#define QUERY(name) extern const query query_##name;
#include "queries.inc"
#undef QUERY

#define QUERY(name) &query_##name,
const query *const all_queries[] = {
#include "queries.inc" // NOLINT(readability-duplicate-include)
    NULL};

enum {
    WORK_OF_A_QUERY = 256 /* to bind it and to write a small reply */
};

const query *query_named(const char *name) {
    const query *const *q = all_queries;
    while (*q && ((*q)->name[0] != name[0] || strcmp((*q)->name, name) != 0))
        q++;
    return *q;
}

static query_outcome bind_and_run(call *c, const query *q, query_input given) {
    if (!gs_meter_add(&c->meter, WORK_OF_A_QUERY))
        return QUERY_STOPPED;
    alignas(max_align_t) char input[MAX_QUERY_INPUT];
    if (q->defaults)
        memcpy(input, q->defaults, q->input_size);
    else
        memset(input, 0, q->input_size);
    binder b = binder_for(c, q->fields, input);
    b.work_of_a_unit = q->work_of_a_unit;
    if ((given.parameters && !bind_object(&b, given.parameters, NULL)) ||
        (given.body && !bind_object(&b, given.body, given.selector)) || !bind_finish(&b))
        return QUERY_REFUSED;

    write_begin_object(c->out);
    if (!q->needs_no_map) {
        WRITE_KEY(c->out, "version");
        write_integer(c->out, (int64_t)c->version);
    }
    query_outcome outcome = q->run(c, input);
    if (outcome != QUERY_ANSWERED)
        return outcome;
    write_end_object(c->out);
    return errors_check_reply(c->out.out, c->problem) ? QUERY_ANSWERED : QUERY_REFUSED;
}

query_outcome query_answer(call *c, const query *q, query_input input) {
    const size_t length_before = c->out.out->length;
    const uint64_t work_before = c->meter.work;
    const tally tally_before = c->tally;
    query_outcome outcome = call_settle(c, work_before, bind_and_run(c, q, input));
    arena_free(&c->memory);
    if (outcome != QUERY_ANSWERED) {
        buffer_rewind(c->out.out, length_before);
        c->tally = tally_before;
    }
    return outcome;
}
