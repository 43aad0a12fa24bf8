#include "http/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "http/transfer.h"
#include "support/clock.h"
#include "support/limits.h"

/* Neither a connection nor a socket means stop. Writes this small reach a pipe whole. */
typedef struct message {
    struct MHD_Connection *resumed;
    int socket, surplus;
} message;

static void post(loop *l, message m) {
    l->unread_messages++;
    while (write(l->pipe[1], &m, sizeof m) < 0 && errno == EINTR)
        continue;
}

void loop_adopt(loop *l, int socket, bool surplus) {
    l->connections++;
    l->site->connections++;
    post(l, (message){NULL, socket, surplus});
}

void loop_resume(loop *l, struct MHD_Connection *suspended) {
    post(l, (message){suspended, -1, false});
}

static void forget_connection(loop *l, connection *c) {
    if (c) {
        transfer_release(l, c);
        connection_remove(c);
    }
    l->connections--;
    l->site->connections--;
}

/* The library closes a socket that it does not take. One that it takes it announces at once or in
 * its next round, depending on its version; and by then it may have dropped it without a word. */
static void add_connection(loop *l, int socket, bool surplus) {
    socket_address peer;
    connection *c =
        address_of_peer(&peer, socket) ? connection_add(&l->watched, socket, surplus) : NULL;
    if (!c) {
        close(socket);
        forget_connection(l, NULL);
        return;
    }
    l->arriving[l->arriving_count++] = c;
    MHD_add_connection(l->daemon, socket, &peer.any, peer.length);
}

static connection *claim_arrival(loop *l, int socket) {
    for (size_t i = 0; i < l->arriving_count; i++) {
        connection *c = l->arriving[i];
        if (c->socket == socket) {
            l->arriving[i] = l->arriving[--l->arriving_count];
            return c;
        }
    }
    return NULL;
}

static void forget_unclaimed_arrivals(loop *l) {
    while (l->arriving_count)
        forget_connection(l, l->arriving[--l->arriving_count]);
}

static void track_connection(void *context, struct MHD_Connection *link, void **state,
                             enum MHD_ConnectionNotificationCode event) {
    loop *l = context;
    if (event != MHD_CONNECTION_NOTIFY_STARTED) {
        if (*state)
            forget_connection(l, *state);
        return;
    }
    int socket = MHD_get_connection_info(link, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    connection *c = *state = claim_arrival(l, socket);
    if (!c) {
        shutdown(socket, SHUT_RDWR);
    } else if (l->site->config.tls) {
        void *session =
            MHD_get_connection_info(link, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
        tls_present(l->site->config.tls, session);
        handshake_begin(&l->handshakes, &c->handshake, link, session, socket);
    }
}

/* Returns whether to go on. */
static bool read_messages(loop *l) {
    message messages[MESSAGES_A_ROUND];
    ssize_t size = read(l->pipe[0], messages, sizeof messages);
    bool running = true;
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *messages; i++) {
        l->unread_messages--;
        if (messages[i].resumed)
            MHD_resume_connection(messages[i].resumed);
        else if (messages[i].socket >= 0)
            add_connection(l, messages[i].socket, messages[i].surplus);
        else
            running = false;
    }
    return running;
}

/* Returns whether the pipe has messages. While a large body arrives, the library has more to do
 * after every piece, and asking the kernel each time would slow it. */
static bool await_events(loop *l, int epoll) {
    MHD_UNSIGNED_LONG_LONG milliseconds;
    bool has_work = MHD_get_timeout(l->daemon, &milliseconds) == MHD_YES && milliseconds == 0;
    if (has_work && !l->unread_messages)
        return false;
    struct pollfd waits[] = {
        {l->pipe[0], POLLIN, 0}, {epoll, POLLIN, 0}, {l->handshakes.epoll, POLLIN, 0}};
    int patience = has_work ? 0 : (int)(PATROL_SECONDS * 1000);
    return poll(waits, COUNT_OF(waits), patience) > 0 && waits[0].revents;
}

static void *serve(void *context) {
    loop *l = context;
    pthread_setname_np(pthread_self(), "gs-http");
    int epoll = MHD_get_daemon_info(l->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    for (bool running = true; running;) {
        if (await_events(l, epoll))
            running = read_messages(l);
        handshakes_wake_ready(&l->handshakes);
        MHD_run(l->daemon);
        forget_unclaimed_arrivals(l);
        handshakes_suspend_waiting(&l->handshakes);
        double now = clock_seconds();
        if (now - l->patrolled_at >= PATROL_SECONDS) {
            connections_patrol(&l->watched, l->site, now);
            l->patrolled_at = now;
        }
    }
    return NULL;
}

/* The library would decode the path before it is split; the router does that after. */
// NOLINTNEXTLINE(readability-non-const-parameter): the library gives the signature.
static size_t keep_escapes(void *context, struct MHD_Connection *link, char *text) {
    (void)context;
    (void)link;
    return strlen(text);
}

static struct MHD_Daemon *start_library(loop *l) {
    const tls *secure = l->site->config.tls;
    const tls_identity *identity = secure ? secure->identity : NULL;
    struct MHD_OptionItem tls_options[] = {
        {identity ? MHD_OPTION_HTTPS_PRIORITIES : MHD_OPTION_END, 0, TLS_PRIORITIES},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, identity ? identity->certificate : NULL},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, identity ? identity->key : NULL},
        {MHD_OPTION_END, 0, NULL}};
    unsigned flags = MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME |
                     MHD_USE_TURBO | (identity ? MHD_USE_TLS : 0);
    // clang-format off
    return MHD_start_daemon(flags, 0, NULL, NULL, transfer_advance, l,
        MHD_OPTION_URI_LOG_CALLBACK, transfer_begin, l,
        MHD_OPTION_NOTIFY_COMPLETED, transfer_end, l,
        MHD_OPTION_NOTIFY_CONNECTION, track_connection, l,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX, /* the acceptor keeps the limit */
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER_BYTES,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_ARRAY, tls_options,
        MHD_OPTION_END);
    // clang-format on
}

static void release(loop *l) {
    handshakes_wake_all(&l->handshakes);
    if (l->daemon)
        MHD_stop_daemon(l->daemon);
    while (l->spare_count)
        free(l->spares[--l->spare_count]);
    connections_free(&l->watched);
    handshakes_free(&l->handshakes);
    close(l->pipe[0]);
    close(l->pipe[1]);
}

bool loop_start(loop *l, site *s, size_t number) {
    *l = (loop){.site = s, .number = number, .patrolled_at = clock_seconds()};
    if (pipe2(l->pipe, O_CLOEXEC) != 0)
        return false;
    bool watches = connections_init(&l->watched);
    l->daemon = handshakes_init(&l->handshakes) && watches ? start_library(l) : NULL;
    if (l->daemon && pthread_create(&l->thread, NULL, serve, l) == 0)
        return true;
    release(l);
    return false;
}

void loop_stop(loop *l) {
    post(l, (message){NULL, -1, false});
    pthread_join(l->thread, NULL);
    release(l);
}
