/* Socket addresses, as settings and logs write them. */
#ifndef HTTP_ADDRESS_H
#define HTTP_ADDRESS_H

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "support/problem.h"

#define ADDRESS_TEXT_SIZE 128

typedef struct socket_address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
    };
    socklen_t length;
} socket_address;

/* `text` is HOST:PORT, [IPV6]:PORT or unix:PATH. */
bool address_resolve(socket_address *a, const char *text, problem *p);
void address_write(const socket_address *a, char text[ADDRESS_TEXT_SIZE]);

bool address_of_socket(socket_address *a, int socket);
bool address_of_peer(socket_address *a, int socket);

/* Whether only this machine can reach it. */
bool address_is_local(const socket_address *a);
/* Makes "every interface" mean loopback, for a client. */
void address_narrow(socket_address *a);

#endif
