#ifndef API_ROUTER_H
#define API_ROUTER_H

#include "api/route.h"

/* The two routes that all queries share. */
extern const route query_get_route, query_post_route;

/* Takes the request's target apart, and sets the route, query, map name and parameters. */
bool router_resolve(exchange *x);

#endif
