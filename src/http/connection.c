#include "http/connection.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "query/errors.h"
#include "support/clock.h"
#include "support/limits.h"

/* While room is short, a client has this long for a request, and more for each byte that it moves.
 */
#define CROWDED_SECONDS 2.0
#define CROWDED_BYTES_A_SECOND (4.0 * MIB)

bool connections_init(connection_set *set) {
    LIST_INIT(&set->all);
    set->hang_ups = epoll_create1(EPOLL_CLOEXEC);
    return set->hang_ups >= 0;
}

void connections_free(connection_set *set) {
    close(set->hang_ups);
}

connection *connection_add(connection_set *set, int socket, bool surplus) {
    connection *c = malloc(sizeof *c);
    if (!c)
        return NULL;
    *c = (connection){.socket = socket, .since = clock_seconds(), .surplus = surplus};
    LIST_INSERT_HEAD(&set->all, c, link);
    /* Closing the socket ends the watch. If it fails, the timeouts still hold. */
    epoll_ctl(set->hang_ups, EPOLL_CTL_ADD, socket,
              &(struct epoll_event){EPOLLRDHUP | EPOLLONESHOT, {.ptr = c}});
    return c;
}

void connection_remove(connection *c) {
    handshake_end(&c->handshake);
    LIST_REMOVE(c, link);
    free(c);
}

void connection_send_refusal(const site *s, int socket, const char *detail) {
    if (s->config.tls)
        return;
    problem p;
    problem_set(&p, PROBLEM_OVERLOADED, "%s", detail);
    buffer body = {0}, reply = {0};
    errors_write((writer){&json_writer, &body}, &p);
    buffer_printf(&reply,
                  "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
                  "Content-Type: application/problem+json\r\nContent-Length: %zu\r\n\r\n",
                  body.length);
    buffer_append(&reply, body.data, body.length);
    if (!body.failure && !reply.failure)
        send(socket, reply.data, reply.length, MSG_NOSIGNAL | MSG_DONTWAIT);
    buffer_free(&body);
    buffer_free(&reply);
}

static void cut(connection *c) {
    /* Otherwise the kernel would go on holding what a client does not read. */
    if (c->phase == PHASE_SENDING)
        setsockopt(c->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    shutdown(c->socket, SHUT_RDWR);
    c->cut = true;
}

static void drop(connection *c, site *s, drop_reason reason) {
    if (c->phase == PHASE_RECEIVING)
        connection_send_refusal(s, c->socket,
                                reason == DROP_TIMEOUT
                                    ? "the request did not arrive within --request-timeout"
                                    : "the request arrived too slowly for a busy daemon");
    metrics_count_drop(s->service->metrics, reason);
    cut(c);
}

static bool has_unread_bytes(const connection *c) {
    int count = 0;
    return ioctl(c->socket, FIONREAD, &count) == 0 && count > 0;
}

static bool is_recent(double then, double now) {
    return then > 0 && now - then < 2 * CROWDED_SECONDS;
}

/* Whether `c` holds something that is running short. That begins before a limit is reached, so that
 * others seldom meet it. */
static bool is_in_the_way(const connection *c, const site *s, double now) {
    const service *shared = s->service;
    size_t held = c->exchange ? c->exchange->in_flight : 0;
    return s->connections > s->config.most_connections / 4 * 3 ||
           is_recent(s->refused_last_at, now) ||
           (held && (shared->in_flight - held > shared->most_in_flight / 2 ||
                     is_recent(shared->found_no_room_at, now)));
}

static void judge(connection *c, site *s, double now) {
    double age = now - c->since, clients_share = age - c->worked;
    if (c->hung_up && c->phase != PHASE_SENDING && !has_unread_bytes(c)) {
        cut(c);
    } else if (c->phase == PHASE_IDLE) {
        if (age > s->config.idle_seconds && !has_unread_bytes(c))
            drop(c, s, DROP_IDLE);
    } else if (age > s->config.request_seconds &&
               (c->worked == 0 || clients_share > CROWDED_SECONDS)) {
        /* A reply that the daemon itself made late still gets a moment to leave. */
        drop(c, s, DROP_TIMEOUT);
    } else if (clients_share > CROWDED_SECONDS + (double)c->bytes / CROWDED_BYTES_A_SECOND &&
               is_in_the_way(c, s, now)) {
        drop(c, s, DROP_SLOW);
    }
}

static void note_hang_ups(connection_set *set) {
    struct epoll_event events[256];
    for (int count = COUNT_OF(events); count == COUNT_OF(events);) {
        count = epoll_wait(set->hang_ups, events, COUNT_OF(events), 0);
        for (int i = 0; i < count; i++)
            ((connection *)events[i].data.ptr)->hung_up = true;
    }
}

void connections_patrol(connection_set *set, site *s, double now) {
    for (connection *c = LIST_FIRST(&set->all); c; c = LIST_NEXT(c, link))
        if (!c->cut && c->phase != PHASE_WORKING)
            judge(c, s, now);
    /* Last, so that the library has a round to finish what such a client had sent. */
    note_hang_ups(set);
}
