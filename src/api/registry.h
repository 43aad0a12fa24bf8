/* Every query and route that the build found; see rules.mk. */
#ifndef API_REGISTRY_H
#define API_REGISTRY_H

#include "api/query.h"
#include "api/route.h"

/* Both end in NULL, and each list of routes in one with no method. */
extern const query *const all_queries[];
extern const route *const all_route_lists[];

/* NULL if there is none of that name. */
const query *query_named(const char *name);

#endif
