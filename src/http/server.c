#include "http/server.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "http/loop.h"
#include "support/clock.h"

#define GRACE_SECONDS 8.0
#define PAUSE_MILLISECONDS 10

struct server {
    service *service;
    listener listener;
    int stop_event;
    pthread_t acceptor;
    bool accepting;
    workers *lanes[LANE_COUNT];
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

static void *accept_connections(void *context) {
    server *s = context;
    pthread_setname_np(pthread_self(), "gs-accept");
    struct pollfd waits[] = {{s->stop_event, POLLIN, 0}, {s->listener.socket, POLLIN, 0}};
    while (poll(waits, 2, -1) < 0 || !waits[0].revents) {
        int socket = accept4(s->listener.socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0)
            loop_adopt(least_busy(s), socket);
        else if (errno != EAGAIN && errno != ECONNABORTED)
            poll(waits, 1, PAUSE_MILLISECONDS); /* out of descriptors: do not spin */
    }
    return NULL;
}

static bool start_lanes(server *s, size_t threads) {
    /* Writers spend most of their time waiting for the disk, and share its commits. */
    const workers_config configs[LANE_COUNT] = {
        [LANE_WORK] = {"gs-work", 32 + threads, 4096, 0},
        [LANE_WAIT] = {"gs-wait", 64, 1024, 0},
        [LANE_SEARCH] = {"gs-search", threads, 256, 10},
    };
    for (lane i = LANE_WORK; i < LANE_COUNT; i++) {
        s->lanes[i] = workers_create(configs[i]);
        if (!s->lanes[i])
            return false;
    }
    return true;
}

server *server_start(service *shared, listener *l, size_t threads) {
    server *s = calloc(1, sizeof *s + threads * sizeof(loop));
    if (!s) {
        listener_close(l);
        return NULL;
    }
    s->service = shared;
    s->listener = *l;
    s->stop_event = eventfd(0, EFD_CLOEXEC);
    bool started = s->stop_event >= 0 && start_lanes(s, threads);
    while (started && s->loop_count < threads) {
        started = loop_start(&s->loops[s->loop_count], shared, s->lanes);
        s->loop_count += started;
    }
    s->accepting = started && pthread_create(&s->acceptor, NULL, accept_connections, s) == 0;
    if (s->accepting)
        return s;
    server_stop(s);
    return NULL;
}

static void await_requests(server *s) {
    double deadline = clock_seconds() + GRACE_SECONDS;
    for (size_t i = 0; i < s->loop_count; i++)
        while (s->loops[i].requests && clock_seconds() < deadline)
            poll(NULL, 0, PAUSE_MILLISECONDS);
}

void server_stop(server *s) {
    s->service->stopping = true;
    if (s->accepting) {
        eventfd_write(s->stop_event, 1);
        pthread_join(s->acceptor, NULL);
    }
    listener_close(&s->listener);
    await_requests(s);
    /* With the lanes closed no connection stays suspended, which would abort the library. */
    for (lane i = LANE_WORK; i < LANE_COUNT; i++)
        if (s->lanes[i])
            workers_close(s->lanes[i]);
    for (size_t i = 0; i < s->loop_count; i++)
        loop_stop(&s->loops[i]);
    for (lane i = LANE_WORK; i < LANE_COUNT; i++)
        if (s->lanes[i])
            workers_destroy(s->lanes[i]);
    if (s->stop_event >= 0)
        close(s->stop_event);
    free(s);
}
