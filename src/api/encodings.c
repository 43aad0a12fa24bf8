#include "api/encodings.h"

#include <strings.h>

#include "api/pace.h"
#include "api/route.h"
#include "format/format.h"

/* JSON of more than about 16 KiB thus goes to a worker, and CBOR of more than 48 KiB, or 195 if
 * nearly all of it is typed arrays. */
enum {
    WORK_OF_A_JSON_BYTE = 24,
    WORK_OF_A_CBOR_BYTE = 8,
    WORK_OF_A_PACKED_BYTE = 2 /* for binding it, which a move would repeat */
};

bool media_type_is(const char *header, const char *media_type) {
    size_t length = strlen(media_type);
    return header && strncasecmp(header, media_type, length) == 0 && strchr(";, ", header[length]);
}

bool encodings_body_is_raw(const exchange *x) {
    return x->query && x->query->raw_field && media_type_is(x->request.content_type, MEDIA_BYTES);
}

void encodings_choose_reply(exchange *x) {
    bool wants_raw =
        x->query && x->query->offers_raw_reply && media_type_is(x->request.accept, MEDIA_BYTES);
    x->call.out = (writer){&json_writer, &x->response.body};
    x->response.content_type = MEDIA_JSON;
    if (media_type_is(x->request.accept, MEDIA_CBOR) && x->route->access != ACCESS_PUBLIC) {
        x->call.out.methods = &cbor_writer;
        x->response.content_type = MEDIA_CBOR;
        exchange_add_header(x, "Vary", "Accept");
    } else if (wants_raw || encodings_body_is_raw(x)) {
        x->call.out.methods = &raw_writer;
        x->response.content_type = MEDIA_BYTES;
    }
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

static bool end_body(exchange *x) {
    buffer *body = &x->request.body;
    x->body_is_plain = true;
    if (body->failure == BUFFER_PAST_LIMIT)
        return problem_set(&x->problem, PROBLEM_BODY_TOO_LARGE,
                           "decompressed, the body is over this route's limit of %zu bytes",
                           body->limit);
    return buffer_text(body) || problem_out_of_memory(&x->problem);
}

outcome encodings_unpack_body(exchange *x) {
    if (x->body_is_plain || !x->request.is_gzipped)
        return done_if(end_body(x));
    if (exchange_move_to(x, POOL_WORK) == OUTCOME_MOVE)
        return OUTCOME_MOVE;
    return done_if(gunzip_body(x) && end_body(x));
}

static outcome decode_paced(exchange *x, decoder *decode, uint64_t work_of_a_byte) {
    const buffer *body = &x->request.body;
    outcome paced = pace_expect(x, body->length * work_of_a_byte);
    if (paced != OUTCOME_DONE)
        return paced;
    return done_if(decode(&x->body, body->data, body->length, body->allocator, &x->problem));
}

static outcome decode_cbor(exchange *x) {
    const buffer *body = &x->request.body;
    if (x->pool == POOL_NONE) {
        outcome paced = pace_expect(x, (uint64_t)body->length * WORK_OF_A_PACKED_BYTE);
        if (paced != OUTCOME_DONE ||
            cbor_decode_if_few(&x->body, body->data, body->length, body->allocator))
            return paced;
    }
    return decode_paced(x, cbor_decode, WORK_OF_A_CBOR_BYTE);
}

outcome encodings_decode_body(exchange *x) {
    if (x->body.root)
        return OUTCOME_DONE;
    outcome unpacked = encodings_unpack_body(x);
    if (unpacked != OUTCOME_DONE)
        return unpacked;
    const buffer *body = &x->request.body;
    if (encodings_body_is_raw(x))
        return done_if(raw_decode(&x->body, x->query->raw_field, body->data, body->length,
                                  body->allocator, &x->problem));
    if (media_type_is(x->request.content_type, MEDIA_CBOR))
        return decode_cbor(x);
    return decode_paced(x, json_decode, WORK_OF_A_JSON_BYTE);
}
