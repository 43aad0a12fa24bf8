/* Problems as RFC 9457 documents. */
#ifndef API_ERRORS_H
#define API_ERRORS_H

#include "api/reply.h"
#include "support/buffer.h"

typedef struct error_kind {
    unsigned status;
    const char *code; /* stable: clients match on it */
} error_kind;

extern const error_kind error_kinds[PROBLEM_CODE_COUNT];
extern const reply_member error_members[];

void errors_write(buffer *out, const problem *p);

/* False, with the problem, if `reply` has failed. */
bool errors_check_reply(const buffer *reply, problem *p);

#endif
