/* The HTTP server: an acceptor that deals connections to loops, and the workers behind them. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "api/exchange.h"
#include "http/listener.h"
#include "http/tls.h"

/* This many connections past the limit are still read, to be told so in full or to check health. */
#define SURPLUS_CONNECTIONS 32

/* It bounds a request's head. The library clears it for each request, and reads bodies in pieces of
 * half its size: twice this would slow small requests by about as much as it speeds large ones. */
#define CONNECTION_BUFFER_BYTES ((size_t)16 << 10)

typedef struct server_config {
    size_t threads, most_connections, most_queued;
    double request_seconds, idle_seconds;
    bool access_log;
    const tls *tls; /* NULL for plain HTTP */
} server_config;

typedef struct server server;

/* Takes over `l`, also when it fails and returns NULL. */
server *server_start(service *shared, listener *l, const server_config *config);

/* Whether every loop has come round within the last `seconds`. */
bool server_is_alive(const server *s, double seconds);

/* Stops accepting, gives requests in flight a few seconds to finish, and frees the server. */
void server_stop(server *s);

#endif
