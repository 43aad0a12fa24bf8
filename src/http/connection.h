/* A loop's connections, and the patrol that cuts those which overstay.
 *
 * libmicrohttpd's own timeout counts only silence, which a dripping client avoids, and it misses a
 * close that arrives together with data. So it is off, and time is kept here. A connection is cut
 * by shutting its socket down; the library then sees the end and cleans up as for any other. */
#ifndef HTTP_CONNECTION_H
#define HTTP_CONNECTION_H

#include <sys/queue.h>

#include "http/handshake.h"
#include "http/site.h"

#define PATROL_SECONDS 0.25

typedef enum phase {
    PHASE_NEW, /* no request line yet */
    PHASE_RECEIVING,
    PHASE_WORKING, /* suspended, and not the client's delay */
    PHASE_SENDING,
    PHASE_IDLE
} phase;

typedef struct connection {
    LIST_ENTRY(connection) link;
    int socket;
    phase phase;
    double since;             /* the start of the request or of the wait for one */
    double worked;            /* seconds of that spent with workers */
    size_t bytes;             /* of the body so far and the reply */
    const exchange *exchange; /* NULL between requests */
    handshake handshake;
    bool surplus, hung_up, cut;
} connection;

typedef struct connection_set {
    LIST_HEAD(, connection) all;
    int hang_ups; /* an epoll descriptor */
} connection_set;

bool connections_init(connection_set *set);
void connections_free(connection_set *set);

/* NULL if out of memory. */
connection *connection_add(connection_set *set, int socket, bool surplus);
void connection_remove(connection *c);

static inline void connection_restart(connection *c, phase next, const exchange *x, double now) {
    c->exchange = x;
    c->phase = next;
    c->since = now;
    c->worked = 0;
    c->bytes = 0;
}

/* Call every PATROL_SECONDS. */
void connections_patrol(connection_set *set, site *s, double now);

/* Writes a whole 503 reply past the library, unless the socket speaks TLS. It never waits. */
void connection_send_refusal(const site *s, int socket, const char *detail);

#endif
