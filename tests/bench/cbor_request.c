#include "bench/cbor_request.h"

#include <stdlib.h>

#include "support/scratch.h"

void request_add_text(writer w, const char *name, const char *text) {
    write_key(w, name);
    write_text(w, text);
}

void request_add_number(writer w, const char *name, double number) {
    write_key(w, name);
    write_exact(w, number);
}

void request_add_pair(writer w, const char *name, gs_vec2 pair) {
    write_key(w, name);
    write_pair(w, pair);
}

void request_add_packed(writer w, const char *name, packed_type type, const void *numbers,
                        size_t count) {
    static const uint8_t tags[] = {
        [PACKED_U8] = 64, [PACKED_U32] = 70, [PACKED_F32] = 85, [PACKED_F64] = 86};
    write_key(w, name);
    buffer_append(w.out, (uint8_t[]){0xd8, tags[type]}, 2);
    write_bytes(w, numbers, count * packed_type_size(type));
}

void request_add_points(writer w, const char *name, const gs_vec2 *points, size_t count) {
    float *numbers = malloc(2 * count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[2 * i] = (float)points[i].x;
        numbers[2 * i + 1] = (float)points[i].y;
    }
    request_add_packed(w, name, PACKED_F32, numbers, 2 * count);
    free(numbers);
}

void request_begin_op(writer w, const char *op) {
    write_begin_object(w);
    request_add_text(w, "op", op);
}

void request_place(writer w, const char *id, gs_rect rect) {
    request_begin_op(w, "place");
    request_add_text(w, "id", id);
    WRITE_KEY(w, "rect");
    write_rect(w, rect);
    write_end_object(w);
}

const input_value *reply_member_of(const input_value *object, const char *name) {
    for (const input_value *member = object->first; member; member = member->next)
        if (strcmp(member->name, name) == 0)
            return member;
    const char *detail = value_member_text(object->first, "detail");
    give_up("a reply has no %s: %s", name, detail ? detail : "");
}

decoded reply_decode(const char *bytes, size_t length, size_t count) {
    decoded reply;
    problem p;
    if (!cbor_decode(&reply, bytes, length, NULL, &p))
        give_up("%s", p.detail);
    const input_value *results = reply_member_of(reply.root, "results");
    if (results->count != count)
        give_up("a batch has %u results, not %zu", results->count, count);
    for (const input_value *result = results->first; result; result = result->next)
        reply_member_of(result, "version");
    return reply;
}
