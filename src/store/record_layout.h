/* What the reader and the writer of records share. */
#ifndef STORE_RECORD_LAYOUT_H
#define STORE_RECORD_LAYOUT_H

#include <gridsweep/map.h>

#define ZLIB_CONST
#include <zlib.h>

#include "support/little_endian.h"

enum {
    FORMAT_FIRST = 1,
    FORMAT_WITH_GATES_AND_COSTS = 2,
    FORMAT_LATEST = FORMAT_WITH_GATES_AND_COSTS,

    KIND_MAP = 'M',
    KIND_EDITS = 'E',

    /* An edit's flags. With either of the last two, a stored_extras follows the stored_edit. */
    SETS_BLOCKS = 1,
    SETS_HEIGHT = 2,
    IS_GATE = 4,
    SETS_COST = 8
};

/* The stored structs have no padding. */

/* Every later format keeps this header and its CRC, so that an older daemon can tell a newer record
 * from a damaged one. */
typedef struct record_header {
    uint8_t format_version, kind;
    uint16_t zero;
    uint32_t crc;
} record_header;

typedef struct stored_shape {
    int32_t width, height;
    double tile_width, tile_height, origin_x, origin_y;
    uint8_t outside_open, layer_count, has_heights, zero;
    uint32_t obstacle_count;
} stored_shape;

typedef struct stored_edit {
    uint8_t op, flags;
    uint16_t blocks;
    int32_t x, y, width, height, top;
} stored_edit;

typedef struct stored_extras {
    uint32_t open_to;
    uint16_t cost_layers;
    uint8_t cost, zero;
} stored_extras;

_Static_assert(sizeof(record_header) == 8 && sizeof(stored_shape) == 48 &&
                   sizeof(stored_edit) == 24 && sizeof(stored_extras) == 8,
               "the stored layout must not change");

/* Of all that follows the header; after the first format, also of what comes before the CRC. */
static inline uint32_t record_crc(const void *record, size_t length) {
    const Bytef *bytes = record;
    uLong crc = bytes[0] == FORMAT_FIRST ? 0 : crc32_z(0, bytes, offsetof(record_header, crc));
    return (uint32_t)crc32_z(crc, bytes + sizeof(record_header), length - sizeof(record_header));
}

/* Tiles are packed a band of rows at a time, so that scratch stays small. */
static inline gs_rect record_band(const gs_map_def *def, int32_t y) {
    return (gs_rect){0, y, def->width,
                     def->height - y < GS_BAND_ROWS ? def->height - y : GS_BAND_ROWS};
}

static inline size_t record_band_size(const gs_map_def *def) {
    return (size_t)def->width * GS_BAND_ROWS * sizeof(int32_t);
}

#endif
