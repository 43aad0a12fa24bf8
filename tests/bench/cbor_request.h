/* Writes a request as a game would: CBOR, with typed arrays. */
#ifndef BENCH_CBOR_REQUEST_H
#define BENCH_CBOR_REQUEST_H

#include "codec/codec.h"

#define CBOR_HEADERS "Content-Type: application/cbor\r\nAccept: application/cbor\r\n"

/* Each adds a member to the open object. */
void request_add_text(writer w, const char *name, const char *text);
void request_add_number(writer w, const char *name, double number);
void request_add_pair(writer w, const char *name, gs_vec2 pair);
void request_add_packed(writer w, const char *name, packed_type type, const void *numbers,
                        size_t count);
/* As float32. */
void request_add_points(writer w, const char *name, const gs_vec2 *points, size_t count);

/* Opens an object, and gives it its "op". */
void request_begin_op(writer w, const char *op);
/* A whole edit. */
void request_place(writer w, const char *id, gs_rect rect);

/* Decodes a batch's reply, for the caller to free. Gives up unless it has `count` answers. */
decoded reply_decode(const char *bytes, size_t length, size_t count);
/* Gives up if there is none. */
const input_value *reply_member_of(const input_value *object, const char *name);

#endif
