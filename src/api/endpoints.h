/* Every method and path that the daemon serves, numbered, for metrics and the OpenAPI document. */
#ifndef API_ENDPOINTS_H
#define API_ENDPOINTS_H

#include "api/route.h"

typedef struct endpoint {
    const route *route;
    const query *query; /* if the route is a query's */
    char path[96];
} endpoint;

typedef struct endpoint_list {
    endpoint *items;
    size_t count;
} endpoint_list;

static inline bool route_is_of_the_viewer(const route *r) {
    return r->access == ACCESS_PUBLIC && !r->reply;
}

/* The viewer's files are one endpoint, "/". False if out of memory. Free `items`. */
bool endpoints_list(endpoint_list *list);

/* The number of the request's endpoint; `list->count` if it has none. */
size_t endpoints_find(const endpoint_list *list, const exchange *x);

#endif
