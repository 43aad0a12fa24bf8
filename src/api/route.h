/* A route that is not a query. Each file of routes/ defines `routes_FILE`, a list of them. */
#ifndef API_ROUTE_H
#define API_ROUTE_H

#include "api/exchange.h"
#include "query/reply.h"

#define MAP_PATH "/v1/maps/{map}"

typedef enum access_level {
    ACCESS_READ, /* under MAP_PATH, also takes the version_fields of router.h */
    ACCESS_WRITE,
    ACCESS_PUBLIC
} access_level;

/* What is done for a route before its handler is called. */
typedef enum map_use {
    MAP_UNUSED,
    MAP_READ,  /* the map is pinned, and If-Match is checked */
    MAP_EDITED /* it is pinned; the write checks the conditions */
} map_use;

typedef struct route {
    const char *method; /* GET also serves HEAD */
    const char *path;
    const char *summary;
    access_level access;
    const field *fields;      /* of the query string; NULL for none, which the caller checks */
    const field *body_fields; /* if the body is an object, which is decoded first */
    size_t body_limit;        /* 0 if there may be no body */
    const reply_member *reply;
    map_use map_use;
    pool pool; /* where the handler starts */
    /* Writes the reply's body, by default through the call's writer and with status 200. */
    outcome (*handle)(exchange *x);
    const char *reply_type; /* for OpenAPI: the one media type of a route that has no `reply`,
                               unless that is a map file */
} route;

#endif
