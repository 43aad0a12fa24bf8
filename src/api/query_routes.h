/* The two routes that all queries share. */
#ifndef API_QUERY_ROUTES_H
#define API_QUERY_ROUTES_H

#include "api/route.h"

extern const route query_get_route, query_post_route;

#endif
