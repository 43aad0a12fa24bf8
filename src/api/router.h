#ifndef API_ROUTER_H
#define API_ROUTER_H

#include "api/route.h"

/* Takes the request's target apart, and sets the route, query, map name and parameters. */
bool router_resolve(exchange *x);

#endif
