#include "soak/pests.h"

#include <poll.h>
#include <sys/socket.h>

typedef struct habit {
    const char *opening;
    const char *again; /* sent each round; NULL to hang up at once */
    bool resets;
} habit;

#define UPLOAD                                                                                     \
    "PUT /v1/maps/template HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n\r\n#"
#define EXPORT "GET /v1/maps/large/export?format=text HTTP/1.1\r\nHost: localhost\r\n\r\n"

static const habit habits[] = {
    {"", "", false},
    {"GET /v1/maps/template/sweep?from=", "1", false},
    {"GET /healthz HTTP/1.1\r\nHost: localhost\r\nX-Slow: ", "z", false},
    {UPLOAD, "#", false},
    {UPLOAD, NULL, false},
    {UPLOAD, NULL, true},
    {"GET /v1/maps/commons/path?from=1,1&to=120,120 HTTP/1.1\r\nHost: localhost\r\n\r\n", NULL,
     true},
    {"\x16\x03\x01 nonsense\r\n\r\n", NULL, false},
    {"POST /v1/maps/template/batch HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\n{[,",
     NULL, false},
    {EXPORT EXPORT EXPORT EXPORT EXPORT EXPORT EXPORT EXPORT, "", false},
};

void pests_init(pests *p, const char *address) {
    *p = (pests){0};
    for (int i = 0; i < PEST_COUNT; i++)
        p->clients[i] = client_to(address);
}

static void begin(pests *p, client *c, const habit *h) {
    p->connections++;
    client_write(c, h->opening, strlen(h->opening));
    if (h->resets)
        setsockopt(c->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (!h->again)
        client_close(c);
}

void pests_act(pests *p) {
    for (size_t i = 0; i < PEST_COUNT; i++) {
        client *c = &p->clients[i];
        const habit *h = &habits[i % (sizeof habits / sizeof *habits)];
        if (c->socket < 0) {
            begin(p, c, h);
        } else if (poll(&(struct pollfd){c->socket, POLLRDHUP, 0}, 1, 0) > 0) {
            p->cut++;
            client_close(c);
        } else {
            client_write(c, h->again, strlen(h->again));
        }
    }
}

void pests_leave(pests *p) {
    for (int i = 0; i < PEST_COUNT; i++)
        client_close(&p->clients[i]);
}
