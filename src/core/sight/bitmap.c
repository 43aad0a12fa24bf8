#include "core/sight/bitmap.h"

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

/* Tiles that are in both the bitmap and one column of a scene's words, at most CHUNK_BITS wide. */
typedef struct strip {
    uint8_t *bytes; /* in the first row */
    ptrdiff_t stride;
    int32_t rows, safe_rows;    /* the latter have a whole word before the bitmap ends */
    int32_t byte_count;         /* in each row */
    int32_t shift, scene_shift; /* of the first tile, in the bitmap's word and in the scene's */
    ptrdiff_t scene_index;
    uint64_t mask;
} strip;

/* Takes the first strip off `part`. */
static inline strip take_strip(const gs_bitmap *bitmap, const gs_scene *scene, gs_rect *part) {
    const int32_t column = part->x - scene->window.x, skipped = column % GS_WORD_BITS;
    const int32_t width = gs_min(gs_min(part->width, CHUNK_BITS), GS_WORD_BITS - skipped);
    strip s = {.bytes = byte_of(bitmap, part->x, part->y),
               .stride = (ptrdiff_t)row_bytes(bitmap->rect),
               .rows = part->height,
               .safe_rows = part->height,
               .shift = (part->x - bitmap->rect.x) % CHAR_BIT,
               .scene_shift = skipped,
               .scene_index = (part->y - scene->window.y) * scene->words + column / GS_WORD_BITS,
               .mask = gs_bit(width) - 1};
    s.byte_count = (s.shift + width + CHAR_BIT - 1) / CHAR_BIT;
    const ptrdiff_t room = bitmap->bits + gs_bitmap_size(bitmap->rect) - s.bytes;
    while (s.safe_rows > 0 && (s.safe_rows - 1) * s.stride + (ptrdiff_t)sizeof s.mask > room)
        s.safe_rows--;
    part->x += width;
    part->width -= width;
    return s;
}

/* The usual case: the window is one strip, and not at the bitmap's very end. */
static bool find_wanted_in_strip(const strip *s, uint64_t *restrict wanted) {
    const uint8_t *bytes = s->bytes;
    for (ptrdiff_t y = 0; y < s->rows; y++, bytes += s->stride)
        wanted[y] = gs_read_word(bytes);
    uint64_t all = s->mask;
    for (ptrdiff_t y = 0; y < s->rows; y++) {
        wanted[y] = ~wanted[y] >> s->shift & s->mask;
        all &= wanted[y];
    }
    return all != s->mask;
}

bool gs_bitmap_find_wanted(const gs_bitmap *bitmap, gs_scene *scene) {
    gs_rect part = gs_rect_intersection(bitmap->rect, scene->window);
    const ptrdiff_t words = scene->words;
    uint64_t set = part.width < scene->window.width || part.height < scene->window.height;
    if (!set && part.width <= CHUNK_BITS) {
        const strip s =
            take_strip(bitmap, scene, &(gs_rect){part.x, part.y, part.width, part.height});
        if (s.safe_rows == s.rows)
            return find_wanted_in_strip(&s, scene->wanted);
    }
    memset(scene->wanted, 0, (size_t)gs_scene_word_count(scene) * sizeof *scene->wanted);
    while (!gs_rect_is_empty(part)) {
        const strip s = take_strip(bitmap, scene, &part);
        uint64_t *wanted = scene->wanted + s.scene_index;
        for (ptrdiff_t y = 0; y < s.rows; y++) {
            const uint8_t *bytes = s.bytes + y * s.stride;
            uint64_t word =
                y < s.safe_rows ? gs_read_word(bytes) : gs_read_bytes(bytes, s.byte_count);
            uint64_t bits = word >> s.shift & s.mask;
            set |= bits;
            wanted[y * words] |= (bits ^ s.mask) << s.scene_shift;
        }
    }
    return set != 0;
}

void gs_bitmap_add_seen(const gs_bitmap *bitmap, const gs_scene *scene) {
    const ptrdiff_t words = scene->words;
    for (gs_rect part = gs_rect_intersection(bitmap->rect, scene->window);
         !gs_rect_is_empty(part);) {
        const strip s = take_strip(bitmap, scene, &part);
        const uint64_t *seen = scene->seen + s.scene_index;
        /* Reading a word that overlaps one just written stalls, so short rows go in three turns. */
        const ptrdiff_t turns = s.stride < (ptrdiff_t)sizeof *seen ? 3 : 1;
        for (ptrdiff_t turn = 0; turn < turns; turn++) {
            for (ptrdiff_t y = turn; y < s.safe_rows; y += turns) {
                uint64_t bits = (seen[y * words] >> s.scene_shift & s.mask) << s.shift;
                uint8_t *bytes = s.bytes + y * s.stride;
                gs_write_word(bytes, bits | gs_read_word(bytes));
            }
        }
        for (ptrdiff_t y = s.safe_rows; y < s.rows; y++) {
            uint64_t bits = (seen[y * words] >> s.scene_shift & s.mask) << s.shift;
            for (int32_t i = 0; i < s.byte_count; i++)
                s.bytes[y * s.stride + i] |= (uint8_t)(bits >> i * CHAR_BIT);
        }
    }
}
