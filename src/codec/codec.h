/* The encodings of requests and replies, as the values and the writers that queries are given. */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "query/value.h"
#include "query/writer.h"

/* Its values may point into the bytes that were decoded. */
typedef struct decoded {
    const input_value *root;
    void *memory;
    size_t size;
    const gs_allocator *allocator;
} decoded;

/* `bytes[length]` must be NUL. Fails with a problem that says where, with PROBLEM_BODY_TOO_LARGE
 * past LIMIT_QUERY_VALUES, or with PROBLEM_OUT_OF_MEMORY. */
typedef bool decoder(decoded *result, const char *bytes, size_t length,
                     const gs_allocator *allocator, problem *p);

decoder json_decode, cbor_decode;

/* As cbor_decode, and done within some microseconds however long the typed arrays are. It gives up,
 * with no problem, on CBOR that has many values or a fault. */
bool cbor_decode_if_few(decoded *result, const char *bytes, size_t length,
                        const gs_allocator *allocator);

/* Makes bare bytes an object, whose one member `name` they are. */
bool raw_decode(decoded *result, const char *name, const char *bytes, size_t length,
                const gs_allocator *allocator, problem *p);

/* Also allowed when zeroed, and after a failure. */
static inline void decoded_free(decoded *d) {
    gs_release(d->allocator, d->memory, d->size);
    *d = (decoded){0};
}

extern const writer_methods json_writer, cbor_writer;
/* Only the bulk of a reply, as bare bytes: a bitmap, or the verdicts or hits of rays. */
extern const writer_methods raw_writer;

#endif
