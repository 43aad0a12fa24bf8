#include "http/server.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "http/errand.h"
#include "http/loop.h"
#include "support/clock.h"
#include "support/log.h"

#define GRACE_SECONDS 8.0
#define PAUSE_MILLISECONDS 10
#define SECONDS_BETWEEN_WARNINGS 60

struct server {
    site site;
    listener listener;
    int stop_event;
    int spare; /* a descriptor to give up when there is no other, so that a caller can be told */
    pthread_t acceptor;
    bool accepting;
    double next_warning_at;
    size_t loop_count;
    loop loops[];
};

static loop *least_busy(server *s) {
    loop *best = s->loops;
    for (size_t i = 1; i < s->loop_count; i++)
        if (s->loops[i].connections < best->connections)
            best = &s->loops[i];
    return best;
}

static void note_refusal(server *s, drop_reason reason) {
    double now = clock_seconds();
    s->site.refused_last_at = now;
    metrics_count_drop(s->site.service->metrics, reason);
    if (now < s->next_warning_at)
        return;
    s->next_warning_at = now + SECONDS_BETWEEN_WARNINGS;
    log_warning("refusing connections: %s", reason == DROP_LIMIT ? "--max-connections is reached"
                                                                 : "no file descriptor is left");
}

/* Closing with bytes unread would reset the connection, and could lose the reply. */
static void turn_away(server *s, int socket) {
    char unread[4096];
    connection_send_refusal(&s->site, socket, TOO_MANY_CONNECTIONS);
    recv(socket, unread, sizeof unread, MSG_DONTWAIT);
    close(socket);
}

static void admit(server *s, int socket) {
    size_t open = s->site.connections, most = s->site.config.most_connections;
    if (open >= most)
        note_refusal(s, DROP_LIMIT);
    if (open >= most + SURPLUS_CONNECTIONS)
        turn_away(s, socket);
    else
        loop_adopt(least_busy(s), socket, open >= most);
}

static int accept_next(server *s) {
    return accept4(s->listener.socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

static bool refuse_without_descriptors(server *s) {
    if (s->spare >= 0)
        close(s->spare);
    int socket = accept_next(s);
    if (socket >= 0) {
        note_refusal(s, DROP_DESCRIPTORS);
        turn_away(s, socket);
    }
    s->spare = eventfd(0, EFD_CLOEXEC);
    return socket >= 0;
}

/* False after an error that would come again at once. */
static bool take_connection(server *s) {
    int socket = accept_next(s);
    if (socket >= 0)
        admit(s, socket);
    else if (errno == EMFILE || errno == ENFILE)
        return refuse_without_descriptors(s);
    return socket >= 0 || errno == EAGAIN || errno == ECONNABORTED;
}

static void *accept_connections(void *context) {
    server *s = context;
    pthread_setname_np(pthread_self(), "gs-accept");
    struct pollfd waits[] = {{s->stop_event, POLLIN, 0}, {s->listener.socket, POLLIN, 0}};
    while (poll(waits, 2, -1) < 0 || !waits[0].revents)
        if (!take_connection(s))
            poll(waits, 1, PAUSE_MILLISECONDS);
    return NULL;
}

/* Searches are slow and have few threads, so their queue is shorter. */
static size_t queue_limit(const site *s, pool which) {
    return which == POOL_SEARCH ? (s->config.most_queued + 3) / 4 : s->config.most_queued;
}

static bool start_pools(site *s) {
    size_t threads = s->config.threads;
    /* Writers spend most of their time waiting for the disk, and share its commits. */
    const workers_config configs[POOL_COUNT] = {
        [POOL_WORK] = {"gs-work", 32 + 2 * threads, queue_limit(s, POOL_WORK), 0},
        [POOL_WRITE] = {"gs-write", 32 + threads, queue_limit(s, POOL_WRITE), 0},
        [POOL_WAIT] = {"gs-wait", 64, queue_limit(s, POOL_WAIT), 0},
        [POOL_SEARCH] = {"gs-search", threads, queue_limit(s, POOL_SEARCH), LOW_PRIORITY},
    };
    for (pool i = POOL_WORK; i < POOL_COUNT; i++) {
        s->pools[i] = workers_create(configs[i]);
        if (!s->pools[i])
            return false;
    }
    return true;
}

static size_t requests_in_flight(const server *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->loop_count; i++)
        count += s->loops[i].requests;
    return count;
}

static transport_gauges read_gauges(void *context) {
    server *s = context;
    transport_gauges now = {.connections = s->site.connections,
                            .most_connections = s->site.config.most_connections,
                            .requests = requests_in_flight(s),
                            .parked_requests = s->site.parked,
                            .long_requests = turns_count(&s->site.turns)};
    for (pool i = POOL_WORK; i < POOL_COUNT; i++) {
        now.queued[i] = workers_queued(s->site.pools[i]);
        now.most_queued[i] = queue_limit(&s->site, i);
    }
    return now;
}

server *server_start(service *shared, listener *l, const server_config *config) {
    server *s = aligned_alloc(alignof(server), sizeof *s + config->threads * sizeof(loop));
    if (!s) {
        listener_close(l);
        return NULL;
    }
    *s = (server){.site = {.service = shared, .config = *config},
                  .listener = *l,
                  .stop_event = eventfd(0, EFD_CLOEXEC),
                  .spare = eventfd(0, EFD_CLOEXEC)};
    turns_init(&s->site.turns, config->threads);
    shared->supervise = errand_supervise;
    shared->give_way = errand_give_way;
    shared->metrics = metrics_create(config->threads, read_gauges, s);
    bool started = shared->metrics && s->stop_event >= 0 && start_pools(&s->site);
    while (started && s->loop_count < config->threads) {
        started = loop_start(&s->loops[s->loop_count], &s->site, s->loop_count);
        s->loop_count += started;
    }
    s->accepting = started && pthread_create(&s->acceptor, NULL, accept_connections, s) == 0;
    if (s->accepting)
        return s;
    server_stop(s);
    return NULL;
}

bool server_is_alive(const server *s, double seconds) {
    double oldest = clock_seconds() - seconds - 2 * PATROL_SECONDS;
    for (size_t i = 0; i < s->loop_count; i++)
        if (s->loops[i].patrolled_at < oldest)
            return false;
    return true;
}

/* The first pause lets the loops see requests that were sent just before the stop. */
static void await_requests(server *s) {
    double deadline = clock_seconds() + GRACE_SECONDS;
    for (bool busy = s->site.connections; busy && clock_seconds() < deadline;) {
        poll(NULL, 0, PAUSE_MILLISECONDS);
        busy = requests_in_flight(s);
    }
    if (requests_in_flight(s))
        log_warning("requests still unfinished after %g s are cut off", GRACE_SECONDS);
}

void server_stop(server *s) {
    service *shared = s->site.service;
    workers **pools = s->site.pools;
    shared->stopping = true;
    if (s->accepting) {
        eventfd_write(s->stop_event, 1);
        pthread_join(s->acceptor, NULL);
    }
    listener_close(&s->listener);
    await_requests(s);
    /* With the pools closed no connection stays suspended, which would abort the library. */
    s->site.closing = true;
    while (s->site.parked)
        poll(NULL, 0, PAUSE_MILLISECONDS);
    for (pool i = POOL_WORK; i < POOL_COUNT; i++)
        if (pools[i])
            workers_close(pools[i]);
    for (size_t i = 0; i < s->loop_count; i++)
        loop_stop(&s->loops[i]);
    for (pool i = POOL_WORK; i < POOL_COUNT; i++)
        if (pools[i])
            workers_destroy(pools[i]);
    turns_destroy(&s->site.turns);
    shared->supervise = NULL;
    shared->give_way = NULL;
    metrics_destroy(shared->metrics);
    shared->metrics = NULL;
    if (s->stop_event >= 0)
        close(s->stop_event);
    if (s->spare >= 0)
        close(s->spare);
    free(s);
}
