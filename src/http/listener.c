#include "http/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Removes a socket that a killed daemon left, and nothing else. */
static void remove_if_stale(const socket_address *address) {
    struct stat file;
    if (lstat(address->local.sun_path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return;
    if (connect(probe, &address->any, address->length) != 0 && errno == ECONNREFUSED)
        unlink(address->local.sun_path);
    close(probe);
}

static bool give_up_on(int socket, problem *p) {
    problem_set(p, PROBLEM_BAD_REQUEST, "%s", strerror(errno));
    if (socket >= 0)
        close(socket);
    return false;
}

bool listener_adopt(listener *l, int socket, problem *p) {
    *l = (listener){.socket = -1};
    if (!address_of_socket(&l->bound, socket) || fcntl(socket, F_SETFL, O_NONBLOCK) != 0)
        return give_up_on(socket, p);
    if (l->bound.any.sa_family != AF_UNIX)
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    l->socket = socket;
    return true;
}

bool listener_open(listener *l, const socket_address *address, problem *p) {
    *l = (listener){.socket = -1};
    bool is_file = address->any.sa_family == AF_UNIX;
    if (is_file)
        remove_if_stale(address);
    int fresh = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fresh < 0 || setsockopt(fresh, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fresh, &address->any, address->length) != 0 || listen(fresh, SOMAXCONN) != 0)
        return give_up_on(fresh, p);
    bool opened = listener_adopt(l, fresh, p);
    l->owns_file = is_file;
    return opened;
}

void listener_close(listener *l) {
    if (l->socket < 0)
        return;
    close(l->socket);
    l->socket = -1;
    if (l->owns_file)
        unlink(l->bound.local.sun_path);
}
