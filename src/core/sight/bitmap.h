/* Between a caller's bitmap and a scene. */
#ifndef GS_CORE_BITMAP_H
#define GS_CORE_BITMAP_H

#include <limits.h>
#include <string.h>

#include "core/sight/scene.h"

/* Whether it has the bits that it needs, and a rectangle within the range of coordinates. */
bool gs_bitmap_is_valid(const gs_bitmap *bitmap);

/* Makes the scene want the tiles that are in the bitmap and not set. Returns whether that is less
 * than its whole window. */
bool gs_bitmap_find_wanted(const gs_bitmap *bitmap, gs_scene *scene);

/* Sets the bits of the tiles that `scene` has seen. */
void gs_bitmap_add_seen(const gs_bitmap *bitmap, const gs_scene *scene);

static inline uint64_t gs_little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t gs_read_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return gs_little_endian(word);
}

static inline uint64_t gs_read_bytes(const uint8_t *bytes, int32_t count) {
    uint64_t word = 0;
    for (int32_t i = 0; i < count; i++)
        word |= (uint64_t)bytes[i] << i * CHAR_BIT;
    return word;
}

static inline void gs_write_word(uint8_t *bytes, uint64_t word) {
    word = gs_little_endian(word);
    memcpy(bytes, &word, sizeof word);
}

#endif
