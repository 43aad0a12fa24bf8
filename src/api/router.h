#ifndef API_ROUTER_H
#define API_ROUTER_H

#include "api/route.h"

/* Every file of routes/ that the build found, then NULL. Each list ends in a route with no method.
 */
extern const route *const all_route_lists[];

/* What the query string of any read of a map may have, beside the route's own fields. */
extern const field version_fields[];

/* Takes the request's target apart, and sets the route, query, map name and parameters. */
bool router_resolve(exchange *x);

#endif
