/* What a transport calls; exchange.h has the request and the reply. */
#ifndef API_API_H
#define API_API_H

#include "api/exchange.h"

/* Judges a request by its head, before its body costs memory. `declared_length` is 0 if it is not
 * known. On false the reply is complete. */
bool api_admit(exchange *x, uint64_t declared_length);

/* Adds to the body. On false the reply is complete. */
bool api_receive(exchange *x, const char *bytes, size_t length);

/* Handles the request on lane `current`. True once the reply is complete; on false, call it again
 * from a worker of `x->wanted_lane`. */
bool api_run(exchange *x, lane current);

/* Completes the reply as the error in `x->problem`. Returns false. */
bool api_refuse(exchange *x);

#endif
