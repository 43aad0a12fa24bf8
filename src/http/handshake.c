#include "http/handshake.h"

#include <gnutls/gnutls.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/limits.h"

bool handshakes_init(handshake_set *set) {
    LIST_INIT(&set->awake);
    LIST_INIT(&set->asleep);
    set->epoll = epoll_create1(EPOLL_CLOEXEC);
    return set->epoll >= 0;
}

void handshakes_free(handshake_set *set) {
    close(set->epoll);
}

void handshake_begin(handshake_set *set, handshake *h, struct MHD_Connection *link, void *session,
                     int socket) {
    *h = (handshake){.link = link, .session = session, .socket = socket};
    LIST_INSERT_HEAD(&set->awake, h, entry);
}

void handshake_end(handshake *h) {
    if (h->link)
        LIST_REMOVE(h, entry);
    h->link = NULL;
}

static void wake(handshake_set *set, handshake *h) {
    epoll_ctl(set->epoll, EPOLL_CTL_DEL, h->socket, NULL);
    LIST_REMOVE(h, entry);
    LIST_INSERT_HEAD(&set->awake, h, entry);
    MHD_resume_connection(h->link);
}

void handshakes_wake_ready(handshake_set *set) {
    if (LIST_EMPTY(&set->asleep))
        return;
    struct epoll_event events[64];
    int count = epoll_wait(set->epoll, events, COUNT_OF(events), 0);
    for (int i = 0; i < count; i++)
        wake(set, events[i].data.ptr);
}

void handshakes_wake_all(handshake_set *set) {
    while (!LIST_EMPTY(&set->asleep))
        wake(set, LIST_FIRST(&set->asleep));
}

/* A session has no description until its handshake is over. */
static bool is_finished(const handshake *h) {
    char *description = gnutls_session_get_desc(h->session);
    if (!description)
        return false;
    gnutls_free(description);
    return true;
}

static void suspend(handshake_set *set, handshake *h) {
    bool is_sending = gnutls_record_get_direction(h->session) == 1;
    struct epoll_event awaited = {is_sending ? EPOLLOUT : EPOLLIN, {.ptr = h}};
    if (epoll_ctl(set->epoll, EPOLL_CTL_ADD, h->socket, &awaited) != 0) {
        shutdown(h->socket, SHUT_RDWR); /* nothing would wake it */
        return;
    }
    MHD_suspend_connection(h->link);
    LIST_REMOVE(h, entry);
    LIST_INSERT_HEAD(&set->asleep, h, entry);
}

void handshakes_suspend_waiting(handshake_set *set) {
    for (handshake *h = LIST_FIRST(&set->awake), *next; h; h = next) {
        next = LIST_NEXT(h, entry);
        if (is_finished(h))
            handshake_end(h);
        else
            suspend(set, h);
    }
}
