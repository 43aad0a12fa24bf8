#include "http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"

static const char *unix_path(const char *address) {
    return strncmp(address, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0 ? address + strlen(UNIX_PREFIX)
                                                                   : NULL;
}

static bool bind_and_listen(listener *l, const struct sockaddr *address, socklen_t length,
                            problem *p) {
    const int on = 1;
    l->socket = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (l->socket >= 0 && address->sa_family != AF_UNIX) {
        setsockopt(l->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        setsockopt(l->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }
    if (l->socket >= 0 && bind(l->socket, address, length) == 0 &&
        listen(l->socket, SOMAXCONN) == 0)
        return true;
    problem_set(p, PROBLEM_BAD_REQUEST, "%s", strerror(errno));
    if (l->socket >= 0)
        close(l->socket);
    l->socket = -1;
    return false;
}

/* Removes a socket that a killed daemon left, and nothing else. */
static void remove_if_stale(const struct sockaddr_un *address) {
    struct stat file;
    if (lstat(address->sun_path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return;
    if (connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
        errno == ECONNREFUSED)
        unlink(address->sun_path);
    close(probe);
}

static bool open_unix(listener *l, const char *path, problem *p) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!*path || strlen(path) >= sizeof address.sun_path)
        return problem_set(p, PROBLEM_BAD_REQUEST, "a socket's path must have 1 to %zu bytes",
                           sizeof address.sun_path - 1);
    memcpy(address.sun_path, path, strlen(path));
    remove_if_stale(&address);
    snprintf(l->address, sizeof l->address, UNIX_PREFIX "%s", path);
    return bind_and_listen(l, (struct sockaddr *)&address, sizeof address, p);
}

static void name_bound_address(listener *l) {
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[80] = "?", port[8] = "?";
    if (getsockname(l->socket, (struct sockaddr *)&bound, &length) == 0)
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(l->address, sizeof l->address, bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host,
             port);
}

static bool open_tcp(listener *l, const char *address, problem *p) {
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
    if (!*port || colon == address || strspn(port, "0123456789") != strlen(port) ||
        strtol(port, NULL, 10) > 65535)
        return problem_set(p, PROBLEM_BAD_REQUEST,
                           "an address is HOST:PORT, as in 127.0.0.1:8080, or unix:PATH");
    int bracketed = address[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracketed,
             address + bracketed);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(host, port, &hints, &found);
    if (error)
        return problem_set(p, PROBLEM_BAD_REQUEST, "%s", gai_strerror(error));
    /* Clients of "localhost" that try only one family try IPv4. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    bool opened = bind_and_listen(l, chosen->ai_addr, chosen->ai_addrlen, p);
    freeaddrinfo(found);
    if (opened)
        name_bound_address(l);
    return opened;
}

bool listener_open(listener *l, const char *address, problem *p) {
    *l = (listener){.socket = -1};
    const char *path = unix_path(address);
    return path ? open_unix(l, path, p) : open_tcp(l, address, p);
}

void listener_close(listener *l) {
    if (l->socket < 0)
        return;
    close(l->socket);
    l->socket = -1;
    const char *path = unix_path(l->address);
    if (path)
        unlink(path);
}
