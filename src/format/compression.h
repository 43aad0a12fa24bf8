/* Compressed streams. Working memory comes from the allocator of `out`, and its limit bounds what
 * a stream may unpack to. */
#ifndef FORMAT_COMPRESSION_H
#define FORMAT_COMPRESSION_H

#include "support/buffer.h"

#define DEFLATE_BEST_RATIO 1032
#define WORK_OF_AN_UNPACKED_BYTE 1

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD
} compression;

/* Appends the content to `out`. False if the stream is broken, cut short or followed by something
 * else; a failure of `out` is left for the caller to see. */
bool decompress(compression method, const void *bytes, size_t length, buffer *out);

/* Appends a zlib stream. */
void compress_zlib(const void *bytes, size_t length, buffer *out);

#endif
