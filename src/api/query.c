#include "api/query.h"

#include <stdalign.h>

#include "api/errors.h"

void call_reply_bytes(call *c) {
    buffer_rewind(c->out, 0);
    c->replied_bytes = true;
}

bool call_refuse(call *c, const char *field_name, gs_status status) {
    if (status == GS_ERROR_MEMORY)
        return problem_out_of_memory(c->problem);
    return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, field_name, "'%s' is not valid: %s",
                            field_name, gs_status_text(status));
}

static call call_on(exchange *x) {
    return (call){.exchange = x,
                  .map = x->pinned.map,
                  .attachment = x->pinned.attachment,
                  .scratch = &x->service->memory->requests,
                  .problem = &x->problem,
                  .out = &x->response.body};
}

/* Binds the first `parameter_count` parameters and `object`, if given, and answers. */
static bool run(call *c, const query *q, size_t parameter_count, const cJSON *object,
                const char *selector) {
    alignas(max_align_t) char input[MAX_QUERY_INPUT];
    if (q->defaults)
        memcpy(input, q->defaults, q->input_size);
    else
        memset(input, 0, q->input_size);
    binder b = {.fields = q->fields, .input = input, .map = c->map, .problem = c->problem};
    if (!bind_parameters(&b, c->exchange->parameters, parameter_count) ||
        (object && !bind_object(&b, object, selector)) || !bind_finish(&b))
        return false;

    json_begin_object(c->out);
    if (!q->needs_no_map) {
        JSON_KEY(c->out, "version");
        json_integer(c->out, (int64_t)c->exchange->pinned.version);
    }
    if (!q->run(c, input))
        return false;
    if (!c->replied_bytes)
        json_end_object(c->out);
    return errors_check_reply(c->out, c->problem);
}

bool query_handle(exchange *x) {
    const query *q = x->query;
    const request *r = &x->request;
    if (!q->needs_no_map && !exchange_pin_to_read(x))
        return false;
    call c = call_on(x);
    c.accepts_bytes = media_type_is(r->accept, MEDIA_BYTES);
    if (q->packed_limit && media_type_is(r->content_type, MEDIA_BYTES)) {
        c.packed_body = &r->body;
        if (!exchange_read_body(x))
            return false;
    } else if (r->body.length && !exchange_read_json(x)) {
        return false;
    }
    if (!run(&c, q, x->parameter_count, x->json.root, NULL))
        return false;
    if (c.replied_bytes)
        x->response.content_type = MEDIA_BYTES;
    return true;
}

bool query_run_item(exchange *x, const query *q, const cJSON *item) {
    call c = call_on(x);
    return run(&c, q, 0, item, "op");
}
