/* Where a request's work may go on. The meter asks, and the answers depend on the clock; none of
 * them changes what the request answers, only whether and when. */
#ifndef API_PACE_H
#define API_PACE_H

#include "api/exchange.h"

/* Work of about this length makes a request a long one. */
#define LONG_REQUEST_SECONDS 0.01

extern const query_host pace_host;

/* Before a step that is not metered, and will take about `work`. */
outcome pace_expect(exchange *x, uint64_t work);

/* What the outcome of a query, or of a batch, means for its request. */
outcome pace_outcome(exchange *x, query_outcome of_query);

/* Sets the problem for `why`, which is not the need of a worker. Returns OUTCOME_REFUSED. */
outcome pace_refuse(exchange *x, interruption why);

#endif
