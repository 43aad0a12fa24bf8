/* What a transport calls; exchange.h has the request and the reply. */
#ifndef API_API_H
#define API_API_H

#include "api/exchange.h"

/* Judges a request by its head, before its body costs memory. `declared_length` is 0 if it is not
 * known. On false the reply is complete. */
bool api_admit(exchange *x, uint64_t declared_length);

/* Adds to the body. On false the reply is complete. */
bool api_receive(exchange *x, const char *bytes, size_t length);

/* Handles the request on a thread of the pool `current`. Once it is done or refused, the reply is
 * complete. After a move, call it again from a worker of `x->wanted_pool`; after parking, from any.
 */
outcome api_run(exchange *x, pool current);

/* Completes the reply as the error in `x->problem`. Returns false. */
bool api_refuse(exchange *x);

#endif
