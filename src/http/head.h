/* The headers of requests and replies, where libmicrohttpd leaves HTTP's rules to its user. */
#ifndef HTTP_HEAD_H
#define HTTP_HEAD_H

#include <microhttpd.h>

#include "api/exchange.h"

/* How a request's body comes. */
typedef struct framing {
    uint64_t declared;   /* bytes; 0 if it is chunked */
    bool awaits_consent; /* the client sent Expect */
} framing;

/* Fills in the headers of `x->request`, whose method is set, or else sets the problem. A list that
 * came on several lines is joined in `*joined`, to be freed after the request. */
bool head_read(struct MHD_Connection *link, exchange *x, framing *body, char **joined);

/* The reply borrows the body of `r`. NULL if out of memory. */
struct MHD_Response *head_make_reply(const response *r);

#endif
