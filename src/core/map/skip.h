/* The skip table: how far a line may jump from a tile without meeting a wall.
 *
 * For each tile and each of the four diagonal directions, four bits give the side of an open square
 * that has the tile in its near corner: 0 if the tile blocks, exact up to 8, then rounded down to a
 * multiple of 4. Squares stay within the map. Two bytes a tile keep a 512 x 512 layer in the
 * second-level cache, and the cap bounds how far an edit reaches. Where gates or ignored
 * obstacles were taken out, squares may be smaller than they could be, but an open tile has one. */
#ifndef GS_CORE_SKIP_H
#define GS_CORE_SKIP_H

#include "core/map/map.h"

#define GS_SKIP_CAP 36
#define GS_SKIP_CODE_MASK 15
/* Codes above 8 count in fours: side = max(code, 4 * code - GS_SKIP_BIAS). */
#define GS_SKIP_BIAS 24
/* The entry that gives a side of 1 in every direction. */
#define GS_SKIP_ONE_TILE 0x1111

/* A direction, as the position of its four bits in an entry. */
#define GS_SKIP_LEFTWARD 4
#define GS_SKIP_UPWARD 8

static inline int gs_skip_direction(bool leftward, bool upward) {
    return leftward * GS_SKIP_LEFTWARD | upward * GS_SKIP_UPWARD;
}

static inline int32_t gs_skip_entry_side(int32_t entry, int direction) {
    int32_t code = entry >> direction & GS_SKIP_CODE_MASK;
    return gs_max(code, 4 * code - GS_SKIP_BIAS);
}

/* The side of the open square at a tile that is in the map. */
static inline int32_t gs_skip_side(const gs_layer *layer, int32_t x, int32_t y, int direction) {
    return gs_skip_entry_side(gs_layer_page_at(layer, x, y)->skip[gs_page_cell(x, y)], direction);
}

/* False if out of memory. */
bool gs_skip_build(gs_map *map, gs_layer *layer);
/* Recomputes what the tiles that differ from `before` can have changed. */
gs_status gs_skip_refresh(gs_map *map, gs_layer *layer, const gs_layer *before, gs_meter *meter);
/* Gives the tiles that block in `original` but not in `page` the largest squares that the page
 * alone vouches for. */
void gs_skip_widen(gs_layer_page *page, const gs_layer_page *original, gs_meter *meter);

#endif
