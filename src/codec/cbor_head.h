/* The head of one CBOR item (RFC 8949, section 3). */
#ifndef CODEC_CBOR_HEAD_H
#define CODEC_CBOR_HEAD_H

#include "query/value.h"

typedef enum head_kind {
    HEAD_VALUE, /* which is complete, or is a string, list or object of `count` */
    HEAD_TAG,
    HEAD_UNDEFINED,
    HEAD_BREAK,
    HEAD_CUT_SHORT,
    HEAD_INVALID
} head_kind;

typedef struct head {
    head_kind kind;
    input_value value; /* text has no NUL after it yet */
    uint64_t count;    /* or the tag */
    bool is_indefinite;
} head;

/* Returns the bytes read, with those of a definite string. `length` is above 0. */
size_t cbor_read_head(const unsigned char *bytes, size_t length, head *h);

#endif
