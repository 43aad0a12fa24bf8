/* A query is one file of queries/ that defines `query_FILE`. GET, POST and batch all run it from
 * this description. */
#ifndef API_QUERY_H
#define API_QUERY_H

#include "api/exchange.h"
#include "api/reply.h"
#include "support/json_writer.h"

/* What a query runs on. */
typedef struct call {
    exchange *exchange; /* for exchange_spend and exchange_on_lane */
    const gs_map *map;
    attachment *attachment;
    const gs_allocator *scratch;
    problem *problem;
    buffer *out;
    /* Neither is ever set in a batch. */
    const buffer *packed_body; /* if the query takes one and got one */
    bool accepts_bytes;        /* the client would rather have MEDIA_BYTES than JSON */
    bool replied_bytes;
} call;

#define MAX_QUERY_INPUT 2048

typedef struct query {
    const char *name, *summary;
    const field *fields;
    size_t input_size;    /* at most MAX_QUERY_INPUT */
    const void *defaults; /* an input; NULL for all zero */
    const reply_member *reply;
    bool needs_no_map;   /* served at /v1/NAME */
    bool post_only;      /* its input does not fit a query string */
    bool may_search;     /* may ask for LANE_SEARCH, so a batch with it starts there */
    size_t packed_limit; /* the largest MEDIA_BYTES body that it takes; 0 for none */
    /* Appends its members to the open JSON object in `c->out`; a failure of that buffer is the
     * caller's to notice. Returns false with a problem, or to move lanes: what it wrote is dropped.
     */
    bool (*run)(call *c, const void *input);
} query;

/* Drops the JSON begun so far: what the query appends to `c->out` from now is the whole reply. */
void call_reply_bytes(call *c);

/* Fails with the library's words for `status`, at `field_name` unless memory ran out. */
bool call_refuse(call *c, const char *field_name, gs_status status);

/* The handler of every query's own route. */
bool query_handle(exchange *x);

/* Appends the answer to a batch's `item` to the reply. */
bool query_run_item(exchange *x, const query *q, const cJSON *item);

#endif
