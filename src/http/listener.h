/* Listening sockets. */
#ifndef HTTP_LISTENER_H
#define HTTP_LISTENER_H

#include "http/address.h"

typedef struct listener {
    int socket;
    socket_address bound; /* with any port 0 resolved */
    bool owns_file;
} listener;

bool listener_open(listener *l, const socket_address *address, problem *p);
/* Takes over a socket that already listens. */
bool listener_adopt(listener *l, int socket, problem *p);
/* Also removes the file of a unix socket that listener_open made. */
void listener_close(listener *l);

#endif
