/* Writes zips byte by byte, so that a test can give them any names and any claims. */
#ifndef TESTS_ZIPPING_H
#define TESTS_ZIPPING_H

#include "support/buffer.h"

typedef struct zipped_file {
    const char *name, *text;
    size_t repeats;         /* of the text; 0 is once */
    uint16_t flags, method; /* 0 for Deflate, which the content is packed with in any case */
    uint32_t claimed_size;  /* 0 for the truth */
} zipped_file;

/* `files` ends with one that has no name. The caller frees the buffer. */
buffer zip_of(const zipped_file *files);

#endif
