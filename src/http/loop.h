/* One thread that serves its share of the connections.
 *
 * Each loop drives a libmicrohttpd daemon of its own from outside. The library's own threads would
 * not do: its epoll thread stalls when exactly 128 events are ready, and its pool shares
 * connections out unevenly. Other threads reach a loop only through its pipe. */
#ifndef HTTP_LOOP_H
#define HTTP_LOOP_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdalign.h>

#include "http/connection.h"

#define MESSAGES_A_ROUND 64

typedef struct loop {
    alignas(64) site *site; /* no two loops share a cache line */
    size_t number;
    struct MHD_Daemon *daemon;
    pthread_t thread;
    int pipe[2];
    connection_set watched;
    handshake_set handshakes;
    /* Offered to the library in this round, and not yet announced by it. */
    connection *arriving[MESSAGES_A_ROUND];
    size_t arriving_count;
    /* Memory of ended requests. It is too large for malloc's quick path. */
    void *spares[128];
    size_t spare_count;
    atomic_uint connections, requests; /* open, and in flight */
    atomic_int unread_messages;
    _Atomic double patrolled_at;
} loop;

bool loop_start(loop *l, site *s, size_t number);
/* No connection may be suspended. */
void loop_stop(loop *l);

/* From any thread. A surplus connection is one past the limit. */
void loop_adopt(loop *l, int socket, bool surplus);
void loop_resume(loop *l, struct MHD_Connection *suspended);

#endif
