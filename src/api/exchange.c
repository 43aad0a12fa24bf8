#include "api/exchange.h"

#include <strings.h>

#include "api/access.h"
#include "api/route.h"
#include "format/format.h"
#include "support/limits.h"

/* What may run on a connection's thread: each is a few hundred microseconds. */
#define FOREGROUND_WORK ((uint64_t)1 << 19)
#define FOREGROUND_JSON_BYTES (16 * KIB)
#define TILES_A_JUMP 64

void exchange_init(exchange *x, service *s) {
    memset(x, 0, offsetof(exchange, reply_storage));
    x->service = s;
    x->request.body.allocator = &s->memory->requests;
    x->response.body = (buffer){.data = x->reply_storage,
                                .capacity = sizeof x->reply_storage,
                                .limit = LIMIT_REPLY_BYTES,
                                .allocator = &s->memory->requests,
                                .borrowed = true};
}

void exchange_free(exchange *x) {
    json_free(&x->json);
    map_version_release(&x->pinned);
    buffer_free(&x->request.body);
    buffer_free(&x->response.body);
    if (x->in_flight)
        x->service->in_flight -= x->in_flight;
    x->in_flight = 0;
}

void exchange_add_header(exchange *x, const char *name, const char *value) {
    response *r = &x->response;
    if (r->header_count < COUNT_OF(r->headers))
        r->headers[r->header_count++] = (response_header){name, value};
}

bool exchange_on_lane(exchange *x, lane wanted) {
    if (x->lane == wanted || (x->lane != LANE_CONNECTION && wanted == LANE_WORK))
        return true;
    x->wanted_lane = wanted;
    return false;
}

static bool spend(exchange *x, uint64_t tiles, uint64_t likely_tiles) {
    if (tiles > LIMIT_WORK - x->work)
        return problem_set(&x->problem, PROBLEM_TOO_MUCH_WORK,
                           "this request could touch more than %ju tiles; split it",
                           (uintmax_t)LIMIT_WORK);
    x->work += tiles;
    x->foreground_work += likely_tiles;
    return x->foreground_work <= FOREGROUND_WORK || exchange_on_lane(x, LANE_WORK);
}

bool exchange_spend(exchange *x, uint64_t tiles) {
    return spend(x, tiles, tiles);
}

bool exchange_spend_skipping(exchange *x, uint64_t tiles) {
    return spend(x, tiles, tiles / TILES_A_JUMP);
}

bool exchange_pin(exchange *x, const char *name) {
    if (x->pinned.map)
        return true;
    wanted_version wanted = {.at_least = x->min_version};
    if (x->lane == LANE_WAIT || x->lane == LANE_WRITE)
        return store_pin_blocking(x->service->store, name, wanted, &x->pinned, &x->problem);
    pin_result result = store_pin(x->service->store, name, wanted, false, &x->pinned, &x->problem);
    if (result == PIN_MUST_LOAD || result == PIN_NOT_YET)
        x->wanted_lane = LANE_WAIT;
    return result == PIN_DONE;
}

bool exchange_pin_to_read(exchange *x) {
    precondition condition = {.if_match = x->request.condition.if_match};
    return exchange_pin(x, x->map_name) && map_version_check(&x->pinned, condition, &x->problem);
}

bool exchange_write(exchange *x, map_write *write) {
    if (!access_check_write(x))
        return false;
    write->condition = x->request.condition;
    bool written = store_write(x->service->store, x->map_name, write, &x->problem);
    map_version_release(&x->pinned);
    x->pinned = write->result;
    x->has_written |= written;
    return written;
}

bool exchange_not_modified(exchange *x) {
    const char *tags = x->request.condition.if_none_match;
    if (!tags || !map_version_matches(&x->pinned, tags, true))
        return false;
    x->response.status = 304;
    return true;
}

static bool gunzip_body(exchange *x) {
    buffer *body = &x->request.body;
    buffer plain = {.allocator = body->allocator, .limit = body->limit};
    if (!format_gunzip(body->data, body->length, &plain, &x->problem) && !plain.failure) {
        buffer_free(&plain);
        return false;
    }
    buffer_free(body);
    *body = plain;
    return true;
}

bool exchange_read_body(exchange *x) {
    buffer *body = &x->request.body;
    if (!x->body_is_decoded && x->request.is_gzipped &&
        (!exchange_on_lane(x, LANE_WORK) || !gunzip_body(x)))
        return false;
    x->body_is_decoded = true;
    if (body->failure == BUFFER_PAST_LIMIT)
        return problem_set(&x->problem, PROBLEM_BODY_TOO_LARGE,
                           "decompressed, the body is over this route's limit of %zu bytes",
                           body->limit);
    return buffer_text(body) || problem_out_of_memory(&x->problem);
}

bool exchange_read_json(exchange *x) {
    const buffer *body = &x->request.body;
    if (x->json.root)
        return true;
    if (!exchange_read_body(x))
        return false;
    if (body->length == 0)
        return problem_set(&x->problem, PROBLEM_INVALID_JSON, "the body is empty; send JSON");
    return (body->length <= FOREGROUND_JSON_BYTES || exchange_on_lane(x, LANE_WORK)) &&
           json_parse(&x->json, body->data, body->length, LIMIT_QUERY_VALUES, body->allocator,
                      &x->problem);
}

bool exchange_bind(exchange *x, void *input) {
    static const field none[] = {{0}};
    binder b = {.fields = x->route->fields ? x->route->fields : none,
                .input = input,
                .map = x->pinned.map,
                .problem = &x->problem};
    return bind_parameters(&b, x->parameters, x->parameter_count) && bind_finish(&b);
}

bool media_type_is(const char *header, const char *media_type) {
    size_t length = strlen(media_type);
    return header && strncasecmp(header, media_type, length) == 0 && strchr(";, ", header[length]);
}
