/* Listening sockets. */
#ifndef HTTP_LISTENER_H
#define HTTP_LISTENER_H

#include "support/problem.h"

typedef struct listener {
    int socket;
    char address[128]; /* as bound: HOST:PORT with any port 0 resolved, or unix:PATH */
} listener;

/* `address` is HOST:PORT, [IPV6]:PORT or unix:PATH. */
bool listener_open(listener *l, const char *address, problem *p);
/* Also removes a unix socket's file. */
void listener_close(listener *l);

#endif
