#include "format/compression.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "format/format.h"
#include "format/sized_memory.h"

enum {
    STEP = 16384,
    GZIP_WINDOW_BITS = MAX_WBITS + 16
};

static void *zlib_allocate(void *context, unsigned count, unsigned size) {
    buffer *out = context;
    void *memory = sized_allocate(out->allocator, (size_t)count * size);
    if (!memory)
        out->failure = BUFFER_NO_MEMORY;
    return memory;
}

static void zlib_release(void *context, void *memory) {
    sized_release(((buffer *)context)->allocator, memory);
}

static z_stream zlib_stream(const void *bytes, size_t length, buffer *out) {
    if (length > UINT_MAX)
        out->failure = BUFFER_PAST_LIMIT;
    return (z_stream){.next_in = bytes,
                      .avail_in = (unsigned)length,
                      .zalloc = zlib_allocate,
                      .zfree = zlib_release,
                      .opaque = out};
}

/* Runs inflate or deflate until the stream ends, it fails or `out` does. */
static int pump(z_stream *stream, int (*step)(z_stream *, int), int flush, buffer *out) {
    uint8_t piece[STEP];
    int status = Z_OK;
    while (status == Z_OK && out->failure == BUFFER_OK) {
        stream->next_out = piece;
        stream->avail_out = sizeof piece;
        status = step(stream, flush);
        buffer_append(out, piece, sizeof piece - stream->avail_out);
    }
    stream->next_out = NULL;
    return status;
}

static bool inflate_all(const void *bytes, size_t length, bool gzip, buffer *out) {
    z_stream stream = zlib_stream(bytes, length, out);
    if (inflateInit2(&stream, gzip ? GZIP_WINDOW_BITS : MAX_WBITS) != Z_OK)
        return out->failure != BUFFER_OK;
    int status = pump(&stream, inflate, Z_NO_FLUSH, out);
    /* A gzip file may be several streams end to end. */
    while (gzip && status == Z_STREAM_END && stream.avail_in && inflateReset(&stream) == Z_OK)
        status = pump(&stream, inflate, Z_NO_FLUSH, out);
    bool whole = status == Z_STREAM_END && stream.avail_in == 0;
    inflateEnd(&stream);
    return whole || out->failure != BUFFER_OK;
}

/* In one step, straight into `out`: streaming would allocate whatever window the stream asks for,
 * outside the budget. The room doubles until the content fits. */
static bool unzstd(const void *bytes, size_t length, buffer *out) {
    size_t most = out->limit ? out->limit - out->length : SIZE_MAX / 4;
    unsigned long long declared = ZSTD_getFrameContentSize(bytes, length);
    for (size_t room = declared && declared <= most ? (size_t)declared : STEP;; room *= 2) {
        room = room < most ? room : most;
        char *at = buffer_reserve(out, room);
        if (!at)
            return true;
        size_t result = ZSTD_decompress(at, room, bytes, length);
        ZSTD_ErrorCode error = ZSTD_getErrorCode(result);
        if (error == ZSTD_error_no_error)
            out->length += result;
        else if (error == ZSTD_error_memory_allocation)
            out->failure = BUFFER_NO_MEMORY;
        else if (error != ZSTD_error_dstSize_tooSmall)
            return false;
        else if (room == most)
            out->failure = BUFFER_PAST_LIMIT;
        else
            continue;
        return true;
    }
}

bool decompress(compression method, const void *bytes, size_t length, buffer *out) {
    if (method == COMPRESSION_ZSTD)
        return unzstd(bytes, length, out);
    if (method != COMPRESSION_NONE)
        return inflate_all(bytes, length, method == COMPRESSION_GZIP, out);
    buffer_append(out, bytes, length);
    return true;
}

void compress_zlib(const void *bytes, size_t length, buffer *out) {
    z_stream stream = zlib_stream(bytes, length, out);
    if (deflateInit(&stream, Z_BEST_SPEED) != Z_OK) {
        out->failure = BUFFER_NO_MEMORY;
        return;
    }
    pump(&stream, deflate, Z_FINISH, out);
    deflateEnd(&stream);
}

bool format_gunzip(const char *bytes, size_t length, buffer *out, problem *p) {
    return decompress(COMPRESSION_GZIP, bytes, length, out) ||
           problem_set(p, PROBLEM_BAD_REQUEST,
                       "the body is not a whole gzip stream; send it with curl -T or "
                       "--data-binary, as -d drops bytes");
}
