#include "core/path/shortest/outline.h"

enum {
    MAX_BODY_WORDS = GS_MAX_BODY / GS_PAGE_SIDE + 1,
    EDGE_WORD_WORK = 8,
    TILE_WORD_WORK = 2
};

void gs_outline_init(gs_outline *outline, const gs_view *view, const gs_plane *lattice,
                     gs_footprint footprint, const gs_body *body) {
    const gs_map_def *def = &view->map->def;
    *outline = (gs_outline){.lattice = *lattice,
                            .layer = def->outside_open ? view->layer : NULL,
                            .squeezes = footprint.squeezes,
                            .footprint = {footprint.width, footprint.height},
                            .size = {def->width, def->height}};
    const int32_t half_size[2] = {body->half_width, body->half_height};
    for (int axis = 0; axis < 2; axis++) {
        outline->shift[axis] = (outline->footprint[axis] - 1) * (GS_ONE / 2);
        outline->margin[axis] = half_size[axis] - outline->shift[axis];
        outline->first[axis] = def->outside_open ? -outline->footprint[axis] - 1 : -2;
        outline->last[axis] = outline->size[axis] + 1;
    }
}

/* Bit n is set if tile 64 * `index` + n is in the map, and blocks on any line under the body. */
static uint64_t tiles_under(gs_outline *outline, gs_axis axis, int32_t index, int32_t line) {
    int32_t start = index * GS_PAGE_SIDE, left = outline->size[axis] - start;
    if (index < 0 || left <= 0)
        return 0;
    uint64_t tiles = 0;
    int32_t end = gs_min(line + outline->footprint[!axis], outline->size[!axis]);
    for (int32_t i = gs_max(line, 0); i < end; i++) {
        tiles |= axis == GS_ROWS
                     ? gs_layer_page_at(outline->layer, start, i)->rows[i & GS_PAGE_MASK]
                     : gs_layer_page_at(outline->layer, i, start)->columns[i & GS_PAGE_MASK];
        outline->work += TILE_WORD_WORK;
    }
    return tiles & gs_span_bits(0, gs_min(left, GS_PAGE_SIDE));
}

uint64_t gs_outline_edge_word(gs_outline *outline, gs_axis axis, int32_t index, int32_t line) {
    int32_t length = outline->footprint[axis];
    uint64_t tiles[MAX_BODY_WORDS] = {0}, closed = 0;
    for (int32_t i = 0; i * GS_PAGE_SIDE < length + GS_PAGE_MASK; i++)
        tiles[i] = tiles_under(outline, axis, index + i, line);
    for (int32_t offset = 0; offset < length; offset++) {
        int32_t word = offset >> GS_PAGE_BITS, bit = offset & GS_PAGE_MASK;
        closed |= tiles[word] >> bit;
        if (bit)
            closed |= tiles[word + 1] << (GS_PAGE_SIDE - bit);
    }
    outline->work += EDGE_WORD_WORK + (uint64_t)length;
    return closed;
}
