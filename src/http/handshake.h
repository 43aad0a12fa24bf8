/* Lets TLS handshakes sleep.
 *
 * libmicrohttpd takes a connection whose handshake waits for the peer as always ready, and would
 * spin on it. So between the library's rounds such a connection is suspended, and its socket is
 * watched here. */
#ifndef HTTP_HANDSHAKE_H
#define HTTP_HANDSHAKE_H

#include <microhttpd.h>
#include <stdbool.h>
#include <sys/queue.h>

typedef struct handshake {
    LIST_ENTRY(handshake) entry;
    struct MHD_Connection *link; /* NULL unless the handshake is under way */
    void *session;
    int socket;
} handshake;

typedef struct handshake_set {
    LIST_HEAD(, handshake) awake, asleep;
    int epoll; /* readable when a sleeper can go on */
} handshake_set;

bool handshakes_init(handshake_set *set);
void handshakes_free(handshake_set *set);

void handshake_begin(handshake_set *set, handshake *h, struct MHD_Connection *link, void *session,
                     int socket);
/* Does nothing to one that is not under way. */
void handshake_end(handshake *h);

/* Call before each round of the library, and after it. */
void handshakes_wake_ready(handshake_set *set);
void handshakes_suspend_waiting(handshake_set *set);
/* The library cannot stop while a connection is suspended. */
void handshakes_wake_all(handshake_set *set);

#endif
