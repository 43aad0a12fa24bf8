#include "api/exchange.h"

#include "api/access.h"
#include "api/pace.h"
#include "api/route.h"
#include "support/limits.h"

void exchange_init(exchange *x, service *s) {
    memset(x, 0, offsetof(exchange, reply_storage));
    x->service = s;
    x->request.body.allocator = &s->memory->requests;
    x->response.body = (buffer){.data = x->reply_storage,
                                .capacity = sizeof x->reply_storage,
                                .limit = LIMIT_REPLY_BYTES,
                                .allocator = &s->memory->requests,
                                .borrowed = true};
    x->parameters.kind = VALUE_OBJECT;
    x->call.host = &pace_host;
    x->call.most_work = s->most_work;
    x->call.simd = s->simd;
    x->call.scratch = &s->memory->requests;
    x->call.problem = &x->problem;
    call_begin(&x->call);
}

void exchange_release_input(exchange *x) {
    call_end(&x->call);
    cache_owner_release(x->trial_derived);
    gs_map_release(x->trial_map);
    x->trial_derived = NULL;
    x->trial_map = NULL;
    decoded_free(&x->body);
    map_version_release(&x->pinned);
    buffer_free(&x->request.body);
}

void exchange_free(exchange *x) {
    exchange_release_input(x);
    buffer_free(&x->response.body);
    if (x->in_flight)
        x->service->in_flight -= x->in_flight;
    x->in_flight = 0;
}

void exchange_add_header(exchange *x, const char *name, const char *text) {
    response *r = &x->response;
    if (r->header_count < COUNT_OF(r->headers))
        r->headers[r->header_count++] = (response_header){name, text};
}

outcome exchange_move_to(exchange *x, pool wanted) {
    if (x->pool == wanted || (x->pool != POOL_NONE && wanted == POOL_WORK))
        return OUTCOME_DONE;
    x->wanted_pool = wanted;
    return OUTCOME_MOVE;
}

void exchange_replace_pin(exchange *x, map_version s) {
    map_version_release(&x->pinned);
    x->pinned = s;
    x->call.map = s.map;
    x->call.version = s.version;
    x->call.derived = s.derived;
}

outcome exchange_pin(exchange *x) {
    if (x->pinned.map)
        return OUTCOME_DONE;
    map_version pinned = {0};
    pin_result result = store_pin(x->service->store, x->map_name, x->wanted_version,
                                  x->pool == POOL_WAIT, &pinned, &x->problem);
    if (result == PIN_MUST_LOAD)
        return exchange_move_to(x, POOL_WAIT);
    if (result == PIN_NOT_YET)
        return OUTCOME_PARK;
    exchange_replace_pin(x, pinned);
    return done_if(result == PIN_DONE);
}

bool exchange_check_match(exchange *x) {
    precondition condition = {.if_match = x->request.condition.if_match};
    return map_version_check(&x->pinned, condition, &x->problem);
}

bool exchange_write(exchange *x, map_write *write) {
    if (!access_check_write(x))
        return false;
    write->condition = x->request.condition;
    if (x->pool == POOL_NONE) {
        x->has_written = store_try_edit(x->service->store, x->map_name, write);
        if (x->has_written)
            exchange_replace_pin(x, write->result);
        return x->has_written;
    }
    /* Ticks need this pool, so those that queue behind one map's slow edit must not fill it. */
    if (x->pool == POOL_WORK)
        write->patience = (wait_limit){LONG_REQUEST_SECONDS, x->service->give_way, x};
    bool written = store_write(x->service->store, x->map_name, write, &x->problem);
    exchange_replace_pin(x, write->result);
    x->has_written |= written;
    x->response.not_before = write->settled_at;
    return written;
}

bool exchange_not_modified(exchange *x) {
    const char *tags = x->request.condition.if_none_match;
    if (!tags || !map_version_matches(&x->pinned, tags, true))
        return false;
    x->response.status = 304;
    return true;
}

bool exchange_bind(exchange *x, void *input) {
    static const field none[] = {{0}};
    binder b = binder_for(&x->call, x->route->fields ? x->route->fields : none, input);
    return bind_object(&b, &x->parameters, NULL) && bind_finish(&b);
}
