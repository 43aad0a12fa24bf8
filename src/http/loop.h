/* One thread that serves its share of the connections.
 *
 * Each loop drives a libmicrohttpd daemon of its own from outside. The library's own threads would
 * not do: its epoll thread stalls when exactly 128 events are ready, and its pool shares
 * connections out unevenly. Other threads reach a loop only through its pipe. */
#ifndef HTTP_LOOP_H
#define HTTP_LOOP_H

#include <microhttpd.h>
#include <pthread.h>

#include "api/exchange.h"
#include "http/workers.h"

typedef struct loop {
    service *service;
    workers *const *lanes; /* LANE_COUNT of them; none for LANE_CONNECTION */
    struct MHD_Daemon *daemon;
    pthread_t thread;
    int pipe[2];
    atomic_uint connections, requests; /* open, and in flight */
} loop;

bool loop_start(loop *l, service *s, workers *const *lanes);
/* No connection may be suspended. */
void loop_stop(loop *l);

/* From any thread. */
void loop_adopt(loop *l, int socket);
void loop_resume(loop *l, struct MHD_Connection *connection);

#endif
