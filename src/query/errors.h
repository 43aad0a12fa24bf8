/* Problems as RFC 9457 documents, which is also how a batch reports them. */
#ifndef QUERY_ERRORS_H
#define QUERY_ERRORS_H

#include "query/reply.h"
#include "query/writer.h"

typedef struct error_kind {
    unsigned status;
    const char *code; /* stable: clients match on it */
} error_kind;

extern const error_kind error_kinds[PROBLEM_CODE_COUNT];
extern const reply_member error_members[];

void errors_write(writer out, const problem *p);

/* False, with the problem, if `reply` has failed. */
bool errors_check_reply(const buffer *reply, problem *p);

#endif
