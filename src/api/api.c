#include "api/api.h"

#include "api/access.h"
#include "api/encodings.h"
#include "api/router.h"
#include "query/errors.h"
#include "support/clock.h"
#include "support/limits.h"
#include "support/number.h"

/* A declared length is trusted this far; beyond it, memory follows the bytes that do arrive. */
#define MOST_RESERVED_FOR_A_BODY (512 * KIB)

/* Bodies and replies up to this size are not counted as in flight, and so never refused. */
#define SMALL_BYTES (16 * KIB)

/* A lone request may pass the limit, or one that is large would never be served. */
static bool has_room_for(const exchange *x, size_t bytes) {
    if (bytes <= SMALL_BYTES || bytes <= x->in_flight || !x->service->most_in_flight)
        return true;
    size_t others = x->service->in_flight - x->in_flight;
    return others == 0 || others + bytes <= x->service->most_in_flight;
}

static void count_in_flight(exchange *x, size_t bytes) {
    size_t counted = bytes > SMALL_BYTES ? bytes : 0;
    if (counted != x->in_flight)
        x->service->in_flight += counted - x->in_flight;
    x->in_flight = counted;
}

static bool refuse_for_room(exchange *x) {
    x->service->found_no_room_at = clock_seconds();
    problem_set(&x->problem, PROBLEM_OVERLOADED,
                "too many bytes are in flight; try again shortly, or with less at a time");
    return api_refuse(x);
}

/* A client may be slow to read, so the reply lets go of all else. */
static void finish(exchange *x) {
    response *r = &x->response;
    if (x->pinned.version) {
        *number_write_integer(r->version_text, (int64_t)x->pinned.version) = '\0';
        map_version_etag(&x->pinned, r->etag);
        exchange_add_header(x, "Gridsweep-Version", r->version_text);
        exchange_add_header(x, "ETag", r->etag);
    }
    if (r->content_type)
        exchange_add_header(x, "Content-Type", r->content_type);
    exchange_release_input(x);
}

bool api_refuse(exchange *x) {
    response *r = &x->response;
    r->status = error_kinds[x->problem.code].status;
    r->content_type = "application/problem+json";
    if (r->status == 503)
        exchange_add_header(x, "Retry-After", "1");
    /* An error is short, and must be told even when the budget is spent. */
    buffer_free(&r->body);
    r->body =
        (buffer){.data = x->reply_storage, .capacity = sizeof x->reply_storage, .borrowed = true};
    errors_write((writer){&json_writer, &r->body}, &x->problem);
    buffer_append(&r->body, "\n", 1);
    finish(x); /* which frees the problem's choices */
    count_in_flight(x, 0);
    return false;
}

static bool refuse_body(exchange *x) {
    size_t limit = x->request.body.limit;
    if (limit)
        problem_set(&x->problem, PROBLEM_BODY_TOO_LARGE,
                    "the body is over this route's limit of %zu bytes", limit);
    else
        problem_set(&x->problem, PROBLEM_BAD_REQUEST, "%s takes no body here", x->route->method);
    return api_refuse(x);
}

/* Reserving spares copies, but clients that only declare a length must not fill the room. */
static void reserve_body(exchange *x, size_t declared_length) {
    size_t size =
        declared_length < MOST_RESERVED_FOR_A_BODY ? declared_length : MOST_RESERVED_FOR_A_BODY;
    if (size > SMALL_BYTES && x->service->in_flight > x->service->most_in_flight / 8)
        return;
    buffer_reserve(&x->request.body, size);
    count_in_flight(x, x->request.body.capacity);
}

bool api_admit(exchange *x, uint64_t declared_length) {
    bool routed = router_resolve(x);
    access_verdict verdict = access_judge(x);
    if (verdict == ACCESS_PREFLIGHT) {
        x->response.status = 204;
        return false;
    }
    if (verdict == ACCESS_REFUSED || !routed ||
        (!x->query && !x->route->fields && x->route->access != ACCESS_PUBLIC &&
         !exchange_bind(x, NULL)))
        return api_refuse(x);
    buffer *body = &x->request.body;
    body->limit = x->route->body_limit;
    encodings_choose_reply(x);
    if (encodings_body_is_raw(x))
        body->limit = x->query->raw_limit;
    if (declared_length > body->limit)
        return refuse_body(x);
    /* Its buffer would grow step by step, and evict at each. */
    if (declared_length > x->service->memory->limit) {
        problem_out_of_memory(&x->problem);
        return api_refuse(x);
    }
    if (!has_room_for(x, declared_length))
        return refuse_for_room(x);
    if (declared_length)
        reserve_body(x, declared_length);
    return true;
}

bool api_receive(exchange *x, const char *bytes, size_t length) {
    buffer *body = &x->request.body;
    if (length > body->limit - body->length)
        return refuse_body(x);
    if (!has_room_for(x, body->length + length))
        return refuse_for_room(x);
    buffer_append(body, bytes, length);
    count_in_flight(x, body->capacity);
    if (!body->failure)
        return true;
    problem_out_of_memory(&x->problem);
    return api_refuse(x);
}

/* Each step here is done once, however often the request moves. */
static outcome prepare(exchange *x) {
    const route *r = x->route;
    if (r->map_use != MAP_UNUSED && x->map_name && !x->pinned.map) {
        outcome pinned = exchange_pin(x);
        if (pinned != OUTCOME_DONE)
            return pinned;
        if (r->map_use == MAP_READ && !exchange_check_match(x))
            return OUTCOME_REFUSED;
    }
    if (r->pool != POOL_NONE && exchange_move_to(x, r->pool) == OUTCOME_MOVE)
        return OUTCOME_MOVE;
    return r->body_fields ? encodings_decode_body(x) : OUTCOME_DONE;
}

static bool complete(exchange *x) {
    response *r = &x->response;
    if (!errors_check_reply(&r->body, &x->problem))
        return api_refuse(x);
    /* A change must be reported, and an operator must be able to see an overload. */
    if (!has_room_for(x, r->body.length) && !x->has_written && (x->map_name || x->query))
        return refuse_for_room(x);
    if (!r->status)
        r->status = 200;
    if (strcmp(r->content_type, MEDIA_JSON) == 0 && r->body.length &&
        r->body.data[r->body.length - 1] != '\n')
        buffer_append(&r->body, "\n", 1); /* for terminals */
    if (r->status == 204 || r->status == 304)
        r->content_type = NULL;
    finish(x);
    count_in_flight(x, r->body.capacity);
    return true;
}

outcome api_run(exchange *x, pool current) {
    x->pool = current;
    outcome result = prepare(x);
    if (result == OUTCOME_DONE)
        result = x->route->handle(x);
    if (result == OUTCOME_MOVE || result == OUTCOME_PARK)
        return result;
    return done_if(result == OUTCOME_DONE ? complete(x) : api_refuse(x));
}
