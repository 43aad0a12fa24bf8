/* What a server's threads share. */
#ifndef HTTP_SITE_H
#define HTTP_SITE_H

#include "api/metrics/metrics.h"
#include "http/server.h"
#include "http/turns.h"
#include "http/workers.h"

#define TOO_MANY_CONNECTIONS "too many connections are open; try again shortly"

typedef struct site {
    service *service;
    server_config config;
    workers *pools[POOL_COUNT]; /* none for POOL_NONE */
    turns turns;
    atomic_size_t parked;           /* requests that wait for a version */
    atomic_size_t connections;      /* accepted and not yet closed */
    _Atomic double refused_last_at; /* when a connection last found no room; 0 for never */
    atomic_bool closing;            /* requests on workers are stopped, and queued ones refused */
} site;

#endif
