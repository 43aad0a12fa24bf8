/* What a server's threads share. */
#ifndef HTTP_SITE_H
#define HTTP_SITE_H

#include "api/metrics.h"
#include "http/server.h"
#include "http/workers.h"

#define TOO_MANY_CONNECTIONS "too many connections are open; try again shortly"

typedef struct site {
    service *service;
    server_config config;
    workers *lanes[LANE_COUNT];     /* none for LANE_CONNECTION */
    atomic_size_t connections;      /* accepted and not yet closed */
    _Atomic double refused_last_at; /* when a connection last found no room; 0 for never */
    atomic_bool closing;            /* queued requests are refused rather than run */
} site;

#endif
