#include "http/transfer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "http/errand.h"
#include "http/head.h"
#include "support/clock.h"
#include "support/limits.h"
#include "support/log.h"

/* No reply can be sent while a body arrives, and one sent before it closes the connection. So a
 * refused body is read and dropped: a declared one if it is small, a chunked one up to a bound. */
#define MOST_DROPPED_DECLARED (4 * MIB)
#define MOST_DROPPED_CHUNKED (256 * MIB)

#define USUAL_TEXT_ROOM 512 /* for a target and its copy */
#define MOST_LOGGED_OF_A_PATH 256
#define STATUS_ABANDONED 499 /* only in metrics and logs, as nginx has it */

typedef enum stage {
    STAGE_HEAD,
    STAGE_BODY,
    STAGE_ANSWERED
} stage;

typedef struct transfer {
    stage stage;
    size_t dropped, text_room;
    double suspended_at;
    char *logged_path, logged_method[16];
    char *joined_lists; /* see head_read */
    errand errand;
    char target[];
} transfer;

static void log_request(const transfer *t, double seconds) {
    char peer[ADDRESS_TEXT_SIZE] = "-";
    socket_address address;
    if (address_of_peer(&address, t->errand.connection->socket))
        address_write(&address, peer);
    const response *r = &t->errand.exchange.response;
    const log_field fields[] = {{"peer", peer, 0},
                                {"method", t->logged_method[0] ? t->logged_method : "-", 0},
                                {"path", t->logged_path, 0},
                                {"status", NULL, r->status},
                                {"bytes", NULL, (double)r->body.length},
                                {"ms", NULL, round(seconds * 1e6) / 1e3}};
    log_event("request", fields, COUNT_OF(fields));
}

void transfer_release(loop *l, connection *c) {
    if (!c->exchange)
        return;
    transfer *t = (transfer *)((char *)c->exchange - offsetof(transfer, errand.exchange));
    double now = clock_seconds(), seconds = now - c->since;
    if (!t->errand.exchange.response.status ||
        t->errand.exchange.interruption == INTERRUPTION_CLIENT_LEFT)
        t->errand.exchange.response.status = STATUS_ABANDONED;
    metrics_count_request(l->site->service->metrics, l->number, &t->errand.exchange, seconds);
    if (l->site->config.access_log)
        log_request(t, seconds);
    connection_restart(c, PHASE_IDLE, NULL, now);
    exchange_free(&t->errand.exchange);
    free(t->joined_lists);
    if (t->text_room == USUAL_TEXT_ROOM && l->spare_count < COUNT_OF(l->spares))
        l->spares[l->spare_count++] = t;
    else
        free(t);
    l->requests--;
}

/* A target may be a whole URL, with a password before its host. */
static const char *path_of(const char *target) {
    const char *authority = *target == '/' ? NULL : strstr(target, "://");
    return authority ? authority + 3 + strcspn(authority + 3, "/?") : target;
}

void *transfer_begin(void *context, const char *target, struct MHD_Connection *link) {
    loop *l = context;
    connection *c =
        MHD_get_connection_info(link, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!c)
        return NULL;
    transfer_release(l, c);
    if (!target || c->cut)
        return NULL;
    /* The router takes the target apart, so the log needs a copy. It leaves out the query string,
     * where a client might put a secret. */
    size_t size = strlen(target) + 1;
    const char *path = path_of(target);
    size_t logged = l->site->config.access_log ? strcspn(path, "?") : 0;
    logged = logged < MOST_LOGGED_OF_A_PATH ? logged : MOST_LOGGED_OF_A_PATH;
    size_t room = size + logged < USUAL_TEXT_ROOM ? USUAL_TEXT_ROOM : size + logged + 1;
    transfer *t = room == USUAL_TEXT_ROOM && l->spare_count ? l->spares[--l->spare_count]
                                                            : malloc(sizeof *t + room);
    if (!t)
        return NULL;
    memset(t, 0, offsetof(transfer, errand.exchange));
    t->text_room = room;
    t->errand.loop = l;
    t->errand.link = link;
    t->errand.connection = c;
    exchange_init(&t->errand.exchange, l->site->service);
    t->errand.exchange.request.target = memcpy(t->target, target, size);
    t->logged_path = memcpy(t->target + size, path, logged);
    t->logged_path[logged] = '\0';
    connection_restart(c, PHASE_RECEIVING, &t->errand.exchange, clock_seconds());
    l->requests++;
    return t;
}

void transfer_end(void *context, struct MHD_Connection *link, void **state,
                  enum MHD_RequestTerminationCode reason) {
    (void)link;
    (void)reason;
    transfer *t = *state;
    if (t)
        transfer_release(context, t->errand.connection);
    *state = NULL;
}

static enum MHD_Result send_reply(transfer *t) {
    const response *r = &t->errand.exchange.response;
    struct MHD_Response *reply = head_make_reply(r);
    if (!reply)
        return MHD_NO;
    connection *c = t->errand.connection;
    if (c->phase == PHASE_WORKING)
        c->worked = clock_seconds() - t->suspended_at;
    c->phase = PHASE_SENDING;
    c->bytes += r->body.length;
    if (c->surplus || t->errand.loop->site->service->stopping)
        MHD_add_response_header(reply, "Connection", "close");
    enum MHD_Result queued = MHD_queue_response(t->errand.link, r->status, reply);
    MHD_destroy_response(reply);
    return queued;
}

/* A daemon that is merely full must not look dead. */
static bool check_room(transfer *t) {
    const char *target = t->target;
    return !t->errand.connection->surplus || strcmp(target, "/healthz") == 0 ||
           strcmp(target, "/readyz") == 0 || strcmp(target, "/metrics") == 0 ||
           problem_set(&t->errand.exchange.problem, PROBLEM_OVERLOADED, TOO_MANY_CONNECTIONS);
}

static enum MHD_Result receive_head(transfer *t, const char *method) {
    exchange *x = &t->errand.exchange;
    x->request.method = method;
    if (t->errand.loop->site->config.access_log)
        snprintf(t->logged_method, sizeof t->logged_method, "%s", method);
    framing body;
    bool readable =
        (head_read(t->errand.link, x, &body, &t->joined_lists) && check_room(t)) || api_refuse(x);
    t->stage = readable && api_admit(x, body.declared) ? STAGE_BODY : STAGE_ANSWERED;
    if (t->stage == STAGE_ANSWERED &&
        (!readable || body.awaits_consent || body.declared > MOST_DROPPED_DECLARED))
        return send_reply(t);
    return MHD_YES;
}

static enum MHD_Result receive_body(transfer *t, const char *bytes, size_t length) {
    t->errand.connection->bytes += length;
    if (t->stage == STAGE_ANSWERED)
        t->dropped += length;
    else if (!api_receive(&t->errand.exchange, bytes, length))
        t->stage = STAGE_ANSWERED;
    return t->dropped <= MOST_DROPPED_CHUNKED ? MHD_YES : MHD_NO;
}

enum MHD_Result transfer_advance(void *context, struct MHD_Connection *link, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *length, void **state) {
    (void)context;
    (void)path;
    (void)version;
    transfer *t = *state;
    if (!t || t->errand.connection->cut)
        return MHD_NO;
    if (t->stage == STAGE_HEAD)
        return receive_head(t, method);
    if (*length) {
        size_t received = *length;
        *length = 0;
        return receive_body(t, bytes, received);
    }
    outcome result =
        t->stage == STAGE_ANSWERED ? OUTCOME_DONE : api_run(&t->errand.exchange, POOL_NONE);
    t->stage = STAGE_ANSWERED;
    if (result == OUTCOME_DONE || result == OUTCOME_REFUSED)
        return send_reply(t);
    /* Suspend first: a quick worker could otherwise resume a connection that is not suspended. */
    MHD_suspend_connection(link);
    t->errand.connection->phase = PHASE_WORKING;
    t->suspended_at = clock_seconds();
    if (!errand_start(&t->errand, result))
        MHD_resume_connection(link);
    return MHD_YES;
}
