#include "http/address.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNIX_PREFIX "unix:"

static bool resolve_unix(socket_address *a, const char *path, problem *p) {
    if (!*path || strlen(path) >= sizeof a->local.sun_path)
        return problem_set(p, PROBLEM_BAD_REQUEST, "a socket's path must have 1 to %zu bytes",
                           sizeof a->local.sun_path - 1);
    a->local.sun_family = AF_UNIX;
    memcpy(a->local.sun_path, path, strlen(path));
    a->length = sizeof a->local;
    return true;
}

static bool resolve_tcp(socket_address *a, const char *text, problem *p) {
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : "";
    if (!*port || colon == text || strspn(port, "0123456789") != strlen(port) ||
        strtol(port, NULL, 10) > 65535)
        return problem_set(p, PROBLEM_BAD_REQUEST,
                           "an address is HOST:PORT, as in 127.0.0.1:8080, or unix:PATH");
    int bracketed = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracketed, text + bracketed);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(host, port, &hints, &found);
    if (error)
        return problem_set(p, PROBLEM_BAD_REQUEST, "%s", gai_strerror(error));
    /* Clients of "localhost" that try only one family try IPv4. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    a->length = chosen->ai_addrlen;
    memcpy(a, chosen->ai_addr, a->length);
    freeaddrinfo(found);
    return true;
}

bool address_resolve(socket_address *a, const char *text, problem *p) {
    memset(a, 0, sizeof *a);
    return strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0
               ? resolve_unix(a, text + strlen(UNIX_PREFIX), p)
               : resolve_tcp(a, text, p);
}

void address_write(const socket_address *a, char text[ADDRESS_TEXT_SIZE]) {
    if (a->any.sa_family == AF_UNIX) {
        snprintf(text, ADDRESS_TEXT_SIZE, UNIX_PREFIX "%.*s", (int)sizeof a->local.sun_path,
                 a->local.sun_path);
        return;
    }
    char host[80] = "?", port[8] = "?";
    getnameinfo(&a->any, a->length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, a->any.sa_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host,
             port);
}

static void make_room(socket_address *a) {
    memset(a, 0, sizeof *a);
    a->length = offsetof(socket_address, length);
}

bool address_of_socket(socket_address *a, int socket) {
    make_room(a);
    return getsockname(socket, &a->any, &a->length) == 0;
}

bool address_of_peer(socket_address *a, int socket) {
    make_room(a);
    return getpeername(socket, &a->any, &a->length) == 0;
}

bool address_is_local(const socket_address *a) {
    const struct in6_addr *v6 = &a->v6.sin6_addr;
    if (a->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(v6) ||
               (IN6_IS_ADDR_V4MAPPED(v6) && v6->s6_addr[12] == IN_LOOPBACKNET);
    if (a->any.sa_family == AF_INET)
        return ntohl(a->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return a->any.sa_family == AF_UNIX;
}

void address_narrow(socket_address *a) {
    if (a->any.sa_family == AF_INET && a->v4.sin_addr.s_addr == htonl(INADDR_ANY))
        a->v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    else if (a->any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&a->v6.sin6_addr))
        a->v6.sin6_addr = in6addr_loopback;
}
