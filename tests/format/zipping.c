#include "format/zipping.h"

#include <zlib.h>

#include "format/compression.h"

enum {
    ZLIB_HEAD = 2,
    ZLIB_TAIL = 4
};

static void put(buffer *out, uint64_t value, int bytes) {
    for (int i = 0; i < bytes; i++)
        buffer_append(out, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
}

/* Adds the file to the zip, and its entry to the index. */
static void add_file(buffer *zip, buffer *index, const zipped_file *f) {
    buffer content = {0}, packed = {0}, facts = {0};
    for (size_t i = 0; i == 0 || i < f->repeats; i++)
        buffer_append_text(&content, f->text);
    compress_zlib(content.data, content.length, &packed);
    size_t packed_size = packed.length - ZLIB_HEAD - ZLIB_TAIL;
    put(&facts, 20, 2);
    put(&facts, f->flags, 2);
    put(&facts, f->method ? f->method : Z_DEFLATED, 2);
    put(&facts, 0x210000, 4);
    put(&facts, crc32(0, (const Bytef *)content.data, content.length), 4);
    put(&facts, packed_size, 4);
    put(&facts, f->claimed_size ? f->claimed_size : content.length, 4);
    put(&facts, strlen(f->name), 4);

    buffer_append(index, "PK\x01\x02\x14\x00", 6);
    buffer_append(index, facts.data, facts.length);
    put(index, 0, 6);
    put(index, 0, 4);
    put(index, zip->length, 4);
    buffer_append_text(index, f->name);

    buffer_append(zip, "PK\x03\x04", 4);
    buffer_append(zip, facts.data, facts.length);
    buffer_append_text(zip, f->name);
    buffer_append(zip, packed.data + ZLIB_HEAD, packed_size);
    buffer_free(&content);
    buffer_free(&packed);
    buffer_free(&facts);
}

buffer zip_of(const zipped_file *files) {
    buffer zip = {0}, index = {0};
    size_t count = 0;
    for (; files[count].name; count++)
        add_file(&zip, &index, &files[count]);
    size_t index_at = zip.length;
    buffer_append(&zip, index.data, index.length);
    buffer_append(&zip, "PK\x05\x06\0\0\0\0", 8);
    put(&zip, count, 2);
    put(&zip, count, 2);
    put(&zip, index.length, 4);
    put(&zip, index_at, 4);
    put(&zip, 0, 2);
    buffer_free(&index);
    return zip;
}
