/* PNG masks, read and written row by row. libpng reports failure by longjmp, so each direction has
 * one function that calls setjmp and owns nothing. */
#include <png.h>
#include <stdio.h>

#include "format/mask.h"
#include "format/readers.h"
#include "format/sized_memory.h"
#include "format/text.h"
#include "format/writers.h"
#include "support/limits.h"

enum {
    MOST_PIXELS_A_BYTE = 8 * DEFLATE_BEST_RATIO,
    BYTES_A_PIXEL = 4,
    WORK_OF_A_PIXEL = 5
};

typedef struct session {
    const gs_allocator *allocator;
    bool out_of_memory;
    char message[128];
    span unread;
    size_t allowance; /* how much more may be read before the next row is complete */
} session;

static void *allocate(png_structp png, png_alloc_size_t size) {
    session *s = png_get_mem_ptr(png);
    void *memory = sized_allocate(s->allocator, size);
    s->out_of_memory |= !memory;
    return memory;
}

static void release(png_structp png, void *memory) {
    sized_release(((session *)png_get_mem_ptr(png))->allocator, memory);
}

static void on_error(png_structp png, const char *message) {
    session *s = png_get_error_ptr(png);
    snprintf(s->message, sizeof s->message, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    session *s = png_get_io_ptr(png);
    if (count > s->unread.length)
        png_error(png, "it ends too soon");
    if (count > s->allowance)
        png_error(png, "it holds more data than its size needs");
    memcpy(bytes, s->unread.text, count);
    s->unread = (span){s->unread.text + count, s->unread.length - count};
    s->allowance -= count;
}

bool looks_like_png(span source) {
    return span_starts_with(source, "\x89PNG");
}

/* An interlaced image comes as seven smaller ones, which saves holding all its pixels. */
static void read_pass(png_structp png, importer *in, mask_rule rule, int pass, uint8_t *row) {
    session *s = png_get_io_ptr(png);
    bool whole = pass < 0;
    int32_t width = in->def.width, left = whole ? 0 : PNG_PASS_START_COL(pass);
    int32_t across = whole ? 1 : PNG_PASS_COL_OFFSET(pass);
    int32_t down = whole ? 1 : PNG_PASS_ROW_OFFSET(pass);
    for (int32_t y = whole ? 0 : PNG_PASS_START_ROW(pass); left < width && y < in->def.height;
         y += down) {
        /* Otherwise libpng would inflate any amount of data that follows the last row. */
        s->allowance = 16 * (size_t)width + 128 * KIB;
        png_read_row(png, row, NULL);
        gs_layers *tiles = (gs_layers *)in->tiles.data + (size_t)y * (size_t)width;
        const uint8_t *pixel = row;
        for (int32_t x = left; x < width; x += across, pixel += BYTES_A_PIXEL)
            tiles[x] = mask_blocks(rule, pixel);
    }
}

static bool read_image(png_structp png, png_infop info, importer *in, mask_rule rule) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Text and colour profiles are compressed too, and of no use. Transparency is still read. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    double width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!import_set_size(in, width, height))
        return false;
    if (width * height > (double)in->source.length * MOST_PIXELS_A_BYTE)
        png_error(png, "it is too short for its size");
    if (!import_count(in, (uint64_t)(width * height) * WORK_OF_A_PIXEL) ||
        !import_start(in, width, height))
        return false;

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    uint8_t row[GS_MAX_SIDE * BYTES_A_PIXEL];
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE)
        read_pass(png, in, rule, -1, row);
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(png, in, rule, pass, row);
    return true;
}

static bool try_reading(png_structp png, png_infop info, importer *in, mask_rule rule) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_image(png, info, in, rule);
}

bool read_png(importer *in) {
    mask_rule rule;
    if (!mask_rule_read(in, &rule))
        return false;
    session s = {
        .allocator = in->options->scratch_allocator, .unread = in->source, .allowance = SIZE_MAX};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s,
                                               allocate, release);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &s, read_bytes);
    bool ok = info && try_reading(png, info, in, rule);
    png_destroy_read_struct(&png, &info, NULL);
    if (s.out_of_memory)
        return problem_out_of_memory(in->p);
    if (!ok && in->p->code == PROBLEM_NONE)
        import_fail(in, "the PNG cannot be read: %s%s", s.message,
                    span_starts_with(in->source, "\x89PNG\r\n") ? "" : "; send it with curl -T");
    return ok;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t count) {
    buffer_append(png_get_io_ptr(png), bytes, count);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

/* One bit a pixel, black where the layer blocks. */
static void write_image(png_structp png, png_infop info, const gs_map *map,
                        const export_options *options) {
    gs_rect rect = options->rect;
    png_set_IHDR(png, info, (uint32_t)rect.width, (uint32_t)rect.height, 1, PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_packing(png);
    gs_layers tiles[GS_MAX_SIDE];
    uint8_t row[GS_MAX_SIDE];
    for (int32_t y = 0; y < rect.height; y++) {
        gs_map_read_blocking(map, row_of_rect(rect, y), tiles);
        for (int32_t x = 0; x < rect.width; x++)
            row[x] = !(tiles[x] >> options->layer & 1);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
}

static bool try_writing(png_structp png, png_infop info, const gs_map *map,
                        const export_options *options) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_image(png, info, map, options);
    return true;
}

void write_png(const gs_map *map, const export_options *options, buffer *out) {
    session s = {.allocator = out->allocator};
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s,
                                                allocate, release);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, out, write_bytes, flush_nothing);
    /* With a valid size and a sink that cannot refuse, only memory can fail. */
    if (!(info && try_writing(png, info, map, options)) && out->failure == BUFFER_OK)
        out->failure = BUFFER_NO_MEMORY;
    png_destroy_write_struct(&png, &info);
}
