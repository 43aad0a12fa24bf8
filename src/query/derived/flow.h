/* The flow that a query needs, from the cache. */
#ifndef QUERY_FLOW_H
#define QUERY_FLOW_H

#include <gridsweep/flow.h>

#include "query/parts/walls.h"

/* Gives a flow on `w->map` that serves `asked`, for the caller to release. If there is no room to
 * keep it, it is made in scratch memory. */
gs_status flow_for(call *c, const walls *w, const gs_flow_query *asked, const gs_flow **flow);

#endif
