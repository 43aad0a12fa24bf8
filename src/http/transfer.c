#include "http/transfer.h"

#include <stdlib.h>
#include <strings.h>

#include "api/api.h"
#include "http/loop.h"
#include "support/limits.h"

/* No reply can be sent while a body arrives, and one sent before it closes the connection. So a
 * refused body is read and dropped: a declared one if it is small, a chunked one up to a bound. */
#define MOST_DROPPED_DECLARED (4 * MIB)
#define MOST_DROPPED_CHUNKED (256 * MIB)

typedef enum stage {
    STAGE_HEAD,
    STAGE_BODY,
    STAGE_ANSWERED
} stage;

typedef struct transfer {
    job job;
    loop *loop;
    struct MHD_Connection *connection;
    stage stage;
    size_t dropped;
    exchange exchange;
    char target[];
} transfer;

typedef struct head {
    request *request;
    const char *content_length, *transfer_encoding, *expect;
    const char *repeated; /* the name of a header that must not come twice, and did */
} head;

void *transfer_begin(void *context, const char *target, struct MHD_Connection *connection) {
    loop *l = context;
    size_t size = target ? strlen(target) + 1 : 0;
    transfer *t = size ? malloc(sizeof *t + size) : NULL;
    if (!t)
        return NULL;
    t->loop = l;
    t->connection = connection;
    t->stage = STAGE_HEAD;
    t->dropped = 0;
    exchange_init(&t->exchange, l->service);
    t->exchange.request.target = memcpy(t->target, target, size);
    l->requests++;
    return t;
}

void transfer_end(void *context, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason) {
    (void)connection;
    (void)reason;
    transfer *t = *state;
    if (!t)
        return;
    exchange_free(&t->exchange);
    free(t);
    *state = NULL;
    ((loop *)context)->requests--;
}

static enum MHD_Result read_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    head *h = context;
    request *r = h->request;
    const struct {
        const char *name, **value;
        bool may_repeat;
    } wanted[] = {
        {"Content-Length", &h->content_length, false},
        {"Transfer-Encoding", &h->transfer_encoding, false},
        {"Content-Type", &r->content_type, false},
        {"Content-Encoding", &r->content_encoding, false},
        {"Accept", &r->accept, true},
        {"Expect", &h->expect, true},
        {"If-Match", &r->condition.if_match, false},
        {"If-None-Match", &r->condition.if_none_match, false},
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if ((name[0] & ~0x20) != wanted[i].name[0] || strcasecmp(name, wanted[i].name) != 0)
            continue;
        if (!*wanted[i].value)
            *wanted[i].value = value;
        else if (!wanted[i].may_repeat)
            h->repeated = wanted[i].name;
    }
    return MHD_YES;
}

/* The library lets these pass, though a proxy might read the body's end elsewhere. */
static bool check_framing(const head *h, problem *p) {
    if (h->repeated)
        return problem_set(p, PROBLEM_BAD_REQUEST, "the %s header is given more than once",
                           h->repeated);
    if (h->transfer_encoding &&
        (h->content_length || strcasecmp(h->transfer_encoding, "chunked") != 0))
        return problem_set(p, PROBLEM_BAD_REQUEST,
                           "send either Content-Length or Transfer-Encoding: chunked");
    return true;
}

static enum MHD_Result send_reply(transfer *t) {
    const response *r = &t->exchange.response;
    struct MHD_Response *reply =
        MHD_create_response_from_buffer(r->body.length, r->body.data, MHD_RESPMEM_PERSISTENT);
    if (!reply)
        return MHD_NO;
    for (size_t i = 0; i < r->header_count; i++)
        MHD_add_response_header(reply, r->headers[i].name, r->headers[i].value);
    if (t->loop->service->stopping)
        MHD_add_response_header(reply, "Connection", "close");
    enum MHD_Result queued = MHD_queue_response(t->connection, r->status, reply);
    MHD_destroy_response(reply);
    return queued;
}

static enum MHD_Result receive_head(transfer *t, const char *method) {
    exchange *x = &t->exchange;
    head h = {.request = &x->request};
    x->request.method = method;
    MHD_get_connection_values(t->connection, MHD_HEADER_KIND, read_header, &h);
    uint64_t declared = h.content_length ? strtoull(h.content_length, NULL, 10) : 0;

    bool framed = check_framing(&h, &x->problem) || api_refuse(x);
    t->stage = framed && api_admit(x, declared) ? STAGE_BODY : STAGE_ANSWERED;
    if (t->stage == STAGE_ANSWERED && (!framed || h.expect || declared > MOST_DROPPED_DECLARED))
        return send_reply(t);
    return MHD_YES;
}

static enum MHD_Result receive_body(transfer *t, const char *bytes, size_t length) {
    if (t->stage == STAGE_ANSWERED)
        t->dropped += length;
    else if (!api_receive(&t->exchange, bytes, length))
        t->stage = STAGE_ANSWERED;
    return t->dropped <= MOST_DROPPED_CHUNKED ? MHD_YES : MHD_NO;
}

/* On true `t` belongs to a worker; on false its reply is complete. */
static bool hand_over(transfer *t) {
    exchange *x = &t->exchange;
    if (workers_submit(t->loop->lanes[x->wanted_lane], &t->job))
        return true;
    problem_set(&x->problem, PROBLEM_OVERLOADED, "too many %s are waiting; try again shortly",
                x->wanted_lane == LANE_SEARCH ? "searches" : "requests");
    return api_refuse(x);
}

static void run_on_worker(job *j) {
    transfer *t = (transfer *)j;
    if (api_run(&t->exchange, t->exchange.wanted_lane) || !hand_over(t))
        loop_resume(t->loop, t->connection);
}

enum MHD_Result transfer_advance(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *length, void **state) {
    (void)context;
    (void)path;
    (void)version;
    transfer *t = *state;
    if (!t)
        return MHD_NO;
    if (t->stage == STAGE_HEAD)
        return receive_head(t, method);
    if (*length) {
        size_t received = *length;
        *length = 0;
        return receive_body(t, bytes, received);
    }
    bool answered = t->stage == STAGE_ANSWERED || api_run(&t->exchange, LANE_CONNECTION);
    t->stage = STAGE_ANSWERED;
    if (answered)
        return send_reply(t);
    /* Suspend first: a quick worker could otherwise resume a connection that is not suspended. */
    MHD_suspend_connection(connection);
    t->job.run = run_on_worker;
    if (!hand_over(t))
        MHD_resume_connection(connection);
    return MHD_YES;
}
