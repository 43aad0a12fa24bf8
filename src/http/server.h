/* The HTTP server: an acceptor that deals connections to loops, and the workers behind them. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "api/exchange.h"
#include "http/listener.h"

typedef struct server server;

/* Takes over `l`, also when it fails and returns NULL. */
server *server_start(service *shared, listener *l, size_t threads);

/* Stops accepting, gives requests in flight a few seconds to finish, and frees the server. */
void server_stop(server *s);

#endif
