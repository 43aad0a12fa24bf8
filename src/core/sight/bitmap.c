#include "core/sight/bitmap.h"

#include <limits.h>

/* So many bits fit a word at any position within a byte. */
#define CHUNK_BITS (GS_WORD_BITS - CHAR_BIT)

static size_t row_bytes(gs_rect rect) {
    return ((size_t)rect.width + CHAR_BIT - 1) / CHAR_BIT;
}

size_t gs_bitmap_size(gs_rect rect) {
    return gs_rect_is_empty(rect) ? 0 : row_bytes(rect) * (size_t)rect.height;
}

static bool is_axis_valid(int64_t first, int64_t size) {
    return size >= 0 && first >= -GS_MAX_COORDINATE && first + size <= GS_MAX_COORDINATE;
}

bool gs_bitmap_is_valid(const gs_bitmap *bitmap) {
    return bitmap && is_axis_valid(bitmap->rect.x, bitmap->rect.width) &&
           is_axis_valid(bitmap->rect.y, bitmap->rect.height) &&
           (bitmap->bits || gs_rect_is_empty(bitmap->rect));
}

static uint8_t *byte_of(const gs_bitmap *bitmap, int32_t x, int32_t y) {
    return bitmap->bits + (size_t)(y - bitmap->rect.y) * row_bytes(bitmap->rect) +
           (x - bitmap->rect.x) / CHAR_BIT;
}

bool gs_bitmap_get(const gs_bitmap *bitmap, gs_tile tile) {
    if (!gs_bitmap_is_valid(bitmap) || tile.x < bitmap->rect.x || tile.y < bitmap->rect.y ||
        tile.x >= bitmap->rect.x + bitmap->rect.width ||
        tile.y >= bitmap->rect.y + bitmap->rect.height)
        return false;
    return *byte_of(bitmap, tile.x, tile.y) >> (tile.x - bitmap->rect.x) % CHAR_BIT & 1;
}

/* `strip` is in both the bitmap and the field, and at most CHUNK_BITS wide. */
static void add_strip(const gs_bitmap *bitmap, const gs_field *field, gs_rect strip) {
    const int32_t column = strip.x - field->window.x, skipped = column % GS_WORD_BITS;
    const int32_t shift = (strip.x - bitmap->rect.x) % CHAR_BIT, words = field->words;
    const int32_t bytes = (shift + strip.width + CHAR_BIT - 1) / CHAR_BIT;
    const size_t stride = row_bytes(bitmap->rect);
    const uint64_t *source = gs_field_word(field, field->seen, column, strip.y - field->window.y);
    uint8_t *target = byte_of(bitmap, strip.x, strip.y);
    for (int32_t y = 0; y < strip.height; y++) {
        uint64_t bits = source[y * words] >> skipped;
        if (skipped + strip.width > GS_WORD_BITS)
            bits |= source[y * words + 1] << (GS_WORD_BITS - skipped);
        bits = (bits & (gs_bit(strip.width) - 1)) << shift;
        for (int32_t i = 0; i < bytes; i++, bits >>= CHAR_BIT)
            target[(size_t)y * stride + (size_t)i] |= (uint8_t)bits;
    }
}

void gs_bitmap_add_seen(const gs_bitmap *bitmap, const gs_field *field) {
    gs_rect part = gs_rect_intersection(bitmap->rect, field->window);
    for (; !gs_rect_is_empty(part); part.x += CHUNK_BITS, part.width -= CHUNK_BITS)
        add_strip(bitmap, field,
                  (gs_rect){part.x, part.y, gs_min(part.width, CHUNK_BITS), part.height});
}
