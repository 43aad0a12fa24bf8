#include "query/batch.h"

#include "query/edits.h"
#include "query/errors.h"
#include "support/limits.h"

/* Once the edits are in the reply must not fail, so room for a short error is kept for each query.
 */
enum {
    ROOM_FOR_AN_ERROR = 112
};

typedef struct batch_input {
    const input_value *edits, *queries;
    bool dry_run;
} batch_input;

const field batch_fields[] = {
    {"edits", FIELD_LIST, offsetof(batch_input, edits), "Applied first, all or none.",
     .schema = SCHEMA_ARRAY(SCHEMA_EDIT)},
    {"queries", FIELD_LIST, offsetof(batch_input, queries),
     "Each names its query in op, beside that query's fields.",
     .schema = SCHEMA_ARRAY(SCHEMA_NAMED("Query"))},
    {"dry_run", FIELD_FLAG, offsetof(batch_input, dry_run),
     .help = "Answer as if the edits were made, and change nothing."},
    {0},
};

const reply_member batch_reply[] = {
    {"version", SCHEMA_INTEGER, "The version that every query saw, or that a dry run started from.",
     false},
    {"results", SCHEMA_ARRAY(SCHEMA_NAMED("Result")),
     "Each query's answer, or {\"error\": ...}, in order.", false},
    {0},
};

static bool keep_room(call *c, size_t queries) {
    return buffer_reserve(c->out.out, (queries + 1) * ROOM_FOR_AN_ERROR) != NULL;
}

bool batch_begin(batch *b, call *c, const input_value *body) {
    batch_input in = {0};
    binder fields = binder_for(c, batch_fields, &in);
    if (!bind_object(&fields, body, NULL))
        return false;
    *b = (batch){.edits = in.edits && in.edits->count ? in.edits : NULL,
                 .dry_run = in.dry_run,
                 .has_begun = true,
                 .next_query = in.queries ? in.queries->first : NULL,
                 .queries_left = in.queries ? in.queries->count : 0};
    if (b->queries_left > LIMIT_BATCH_QUERIES)
        return problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "queries",
                                "a batch may have at most %zu queries", LIMIT_BATCH_QUERIES);
    return keep_room(c, b->queries_left + 1) || problem_out_of_memory(c->problem);
}

static void write_error(writer out, const problem *p) {
    write_begin_object(out);
    WRITE_KEY(out, "error");
    errors_write(out, p);
    write_end_object(out);
}

/* Puts the call's problem in place of all that follows `start`. */
static void replace_by_error(const batch *b, call *c, size_t start) {
    static const problem no_room = {PROBLEM_OUT_OF_MEMORY, .detail = "the reply is full"};
    buffer_rewind(c->out.out, start);
    write_error(c->out, c->problem);
    if (keep_room(c, b->queries_left - 1))
        return;
    buffer_rewind(c->out.out, start);
    write_error(c->out, &no_room);
}

static query_outcome answer_next(const batch *b, call *c) {
    const char *op = value_member_text(b->next_query, "op");
    const query *q = op ? query_named(op) : NULL;
    if (!q) {
        problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "op",
                         "a query is an object whose 'op' names one, such as \"sweep\"");
        return QUERY_REFUSED;
    }
    query_outcome outcome = query_answer(c, q, (query_input){NULL, b->next_query, "op"});
    if (outcome != QUERY_ANSWERED)
        return outcome;
    keep_room(c, b->queries_left - 1);
    return errors_check_reply(c->out.out, c->problem) ? QUERY_ANSWERED : QUERY_REFUSED;
}

static void begin_reply(batch *b, const call *c) {
    if (b->reply_has_begun)
        return;
    b->reply_has_begun = true;
    write_begin_object(c->out);
    WRITE_KEY(c->out, "version");
    write_integer(c->out, (int64_t)c->version);
    WRITE_KEY(c->out, "results");
    write_begin_list(c->out);
}

static void end_reply(const call *c) {
    write_end_list(c->out);
    write_end_object(c->out);
}

query_outcome batch_answer(batch *b, call *c) {
    begin_reply(b, c);
    for (; b->queries_left; b->queries_left--, b->next_query = b->next_query->next) {
        size_t start = c->out.out->length;
        query_outcome outcome = answer_next(b, c);
        if (outcome == QUERY_STOPPED)
            return QUERY_STOPPED;
        if (outcome == QUERY_REFUSED)
            replace_by_error(b, c, start);
    }
    end_reply(c);
    return QUERY_ANSWERED;
}

void batch_give_up(batch *b, call *c) {
    begin_reply(b, c);
    for (; b->queries_left; b->queries_left--)
        replace_by_error(b, c, c->out.out->length);
    end_reply(c);
}
