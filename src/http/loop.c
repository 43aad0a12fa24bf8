#include "http/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "http/transfer.h"

enum {
    IDLE_SECONDS = 120,
    MOST_CONNECTIONS = 1 << 20 /* the descriptor limit comes first */
};

/* Neither a connection nor a socket means stop. Writes this small reach a pipe whole. */
typedef struct message {
    struct MHD_Connection *resumed;
    intptr_t socket;
} message;

static void post(loop *l, message m) {
    while (write(l->pipe[1], &m, sizeof m) < 0 && errno == EINTR)
        continue;
}

void loop_adopt(loop *l, int socket) {
    l->connections++;
    post(l, (message){NULL, socket});
}

void loop_resume(loop *l, struct MHD_Connection *connection) {
    post(l, (message){connection, -1});
}

static void add_connection(loop *l, int socket) {
    struct sockaddr_storage peer = {0};
    socklen_t length = sizeof peer;
    if (getpeername(socket, (struct sockaddr *)&peer, &length) == 0)
        MHD_add_connection(l->daemon, socket, (struct sockaddr *)&peer, length);
    else
        close(socket);
    l->connections--; /* count_connection has counted it, if it was taken */
}

static void count_connection(void *context, struct MHD_Connection *connection, void **state,
                             enum MHD_ConnectionNotificationCode event) {
    (void)connection;
    (void)state;
    loop *l = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        l->connections++;
    else
        l->connections--;
}

/* Returns whether to go on. */
static bool read_messages(loop *l) {
    message messages[64];
    ssize_t size = read(l->pipe[0], messages, sizeof messages);
    bool running = true;
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *messages; i++) {
        if (messages[i].resumed)
            MHD_resume_connection(messages[i].resumed);
        else if (messages[i].socket >= 0)
            add_connection(l, (int)messages[i].socket);
        else
            running = false;
    }
    return running;
}

static void *serve(void *context) {
    loop *l = context;
    pthread_setname_np(pthread_self(), "gs-http");
    struct pollfd waits[] = {
        {l->pipe[0], POLLIN, 0},
        {MHD_get_daemon_info(l->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0}};
    for (bool running = true; running;) {
        MHD_UNSIGNED_LONG_LONG milliseconds;
        int timeout = MHD_get_timeout(l->daemon, &milliseconds) == MHD_YES ? (int)milliseconds : -1;
        if (poll(waits, 2, timeout) > 0 && waits[0].revents)
            running = read_messages(l);
        MHD_run(l->daemon);
    }
    return NULL;
}

/* The library would decode the path before it is split; the router does that after. */
// NOLINTNEXTLINE(readability-non-const-parameter): the library gives the signature.
static size_t keep_escapes(void *context, struct MHD_Connection *connection, char *text) {
    (void)context;
    (void)connection;
    return strlen(text);
}

static void release(loop *l) {
    if (l->daemon)
        MHD_stop_daemon(l->daemon);
    close(l->pipe[0]);
    close(l->pipe[1]);
}

bool loop_start(loop *l, service *s, workers *const *lanes) {
    *l = (loop){.service = s, .lanes = lanes};
    if (pipe2(l->pipe, O_CLOEXEC) != 0)
        return false;
    unsigned flags =
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO;
    // clang-format off
    l->daemon = MHD_start_daemon(flags, 0, NULL, NULL, transfer_advance, l,
        MHD_OPTION_URI_LOG_CALLBACK, transfer_begin, l,
        MHD_OPTION_NOTIFY_COMPLETED, transfer_end, l,
        MHD_OPTION_NOTIFY_CONNECTION, count_connection, l,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    // clang-format on
    if (l->daemon && pthread_create(&l->thread, NULL, serve, l) == 0)
        return true;
    release(l);
    return false;
}

void loop_stop(loop *l) {
    post(l, (message){NULL, -1});
    pthread_join(l->thread, NULL);
    release(l);
}
