/* The only writers of tiles. They keep counts, hashes and the transposed bits in step; the skip
 * table is refreshed afterwards, once (skip.h). */
#ifndef GS_CORE_WRITE_H
#define GS_CORE_WRITE_H

#include "core/map/map.h"

/* The bits of one page of a layer. */
typedef struct gs_page_bits {
    uint64_t terrain[GS_PAGE_SIDE];
    uint64_t rows[GS_PAGE_SIDE];
} gs_page_bits;

/* Each returns false if out of memory, and copies no page that would stay the same. */
bool gs_write_bits(gs_map *map, gs_layer *layer, int32_t column, int32_t row,
                   const gs_page_bits *bits);
/* Sets `count` heights along one row of one page. */
bool gs_write_heights(gs_map *map, int32_t x, int32_t y, const int32_t *heights, int32_t count);

/* Opens tiles of one page, so that only `rows` block, and returns the page; NULL if out of memory.
 * The opened tiles get the least skip entry, and no other changes: squares that were open still
 * are. It is left to the caller to correct `blocked_count`. */
gs_layer_page *gs_write_opened(gs_map *map, gs_layer *layer, int32_t column, int32_t row,
                               const uint64_t *rows);

/* Makes layer `index` the same as layer `source`, on the same pages. */
void gs_layer_share(gs_map *map, int index, int source);
/* Layers that differ are often alike in places. This lets layer `index` share each page that an
 * earlier layer has too, of those that are not `before`'s, which may be NULL. */
gs_status gs_layer_share_places(gs_map *map, int index, const gs_layer *before, gs_meter *meter);

#endif
