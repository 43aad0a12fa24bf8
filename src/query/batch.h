/* One game tick: edits, then any queries on the map that they make. The host applies the edits. */
#ifndef QUERY_BATCH_H
#define QUERY_BATCH_H

#include "query/query.h"

typedef struct batch {
    const input_value *edits; /* a list with at least one, or NULL */
    bool dry_run;

    bool has_begun;
    const input_value *next_query;
    size_t queries_left;
    bool reply_has_begun;
} batch;

extern const field batch_fields[];
extern const reply_member batch_reply[];

/* Reads the body, checks the limits and makes room for the reply, all before anything changes. */
bool batch_begin(batch *b, call *c, const input_value *body);

/* Answers the queries that are left. It is never refused, as a query that fails has its error in
 * its place. If it is stopped, the next call goes on with the query that was running. */
query_outcome batch_answer(batch *b, call *c);

/* Completes the reply of a stopped batch, with the call's problem for each query that is left. */
void batch_give_up(batch *b, call *c);

#endif
