/* A query is one file of ops/ that defines `query_FILE`. Every way of asking it, and every
 * description of it, comes from this struct. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/bind/field.h"
#include "query/call.h"
#include "query/reply.h"

#define MAX_QUERY_INPUT 2048

typedef struct query {
    const char *name, *summary;
    const field *fields;
    size_t input_size;    /* at most MAX_QUERY_INPUT */
    const void *defaults; /* an input; NULL for all zero */
    const reply_member *reply;
    const named_fields *objects; /* that the schemas of its fields name; NULL for none */
    bool needs_no_map;
    bool needs_a_body; /* its input does not fit a query string */
    /* What each entry of its columns is likely to take. The host hears of that before they are
     * bound, so that a query which must move is not bound twice. */
    uint64_t work_of_a_unit;
    bool is_a_search; /* asked by itself, it gives way to other work */
    /* The field that may be sent as bare bytes, and the most of them; the reply is then raw. */
    const char *raw_field;
    size_t raw_limit;
    bool offers_raw_reply; /* to any request that asks for one */
    /* Writes its members into the open object. Unless it answers, what it wrote is dropped, and
     * once the meter has stopped, what it returns does not matter. */
    query_outcome (*run)(call *c, const void *input);
} query;

/* Every query that the build found, then NULL; see rules.mk. */
extern const query *const all_queries[];

/* NULL if there is none of that name. */
const query *query_named(const char *name);

/* A query's fields come from the members of up to two objects. */
typedef struct query_input {
    const input_value *parameters, *body; /* either may be NULL */
    const char *selector;                 /* a member of `body` that is no field, such as "op" */
} query_input;

/* Binds the input, runs the query and writes its reply as one object, or else writes nothing. */
query_outcome query_answer(call *c, const query *q, query_input input);

#endif
