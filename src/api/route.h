/* A route that is not a query. Each file of routes/ defines `routes_FILE`, a list of them. */
#ifndef API_ROUTE_H
#define API_ROUTE_H

#include "api/exchange.h"
#include "api/reply.h"

#define MAP_PATH "/v1/maps/{map}"

typedef enum access_level {
    ACCESS_READ, /* under MAP_PATH, also takes `min_version` */
    ACCESS_WRITE,
    ACCESS_PUBLIC
} access_level;

typedef struct route {
    const char *method; /* GET also serves HEAD */
    const char *path;
    const char *summary;
    access_level access;
    const field *fields;      /* of the query string; NULL for none, which the caller checks */
    const field *body_fields; /* if the body is a JSON object */
    size_t body_limit;        /* 0 if there may be no body */
    const reply_member *reply;
    /* Writes the reply's body; by default that is JSON with status 200. See exchange.h for false.
     */
    bool (*handle)(exchange *x);
    const char *reply_type; /* for OpenAPI: the one media type of a route that has no `reply` */
} route;

#endif
