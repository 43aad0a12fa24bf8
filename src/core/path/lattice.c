/* Grows a layer's walls by a footprint. Rows and columns are the same work on the two bit planes.
 */
#include "core/path/lattice.h"

#include <string.h>

enum {
    LINE_COUNT = GS_PAGE_SIDE + 2
};

/* Word `index` of line `v`; all ones beyond the map. */
static uint64_t line_word(const gs_layer *layer, gs_axis axis, int32_t index, int32_t v) {
    if (axis == GS_ROWS)
        return gs_layer_word(layer, index, v);
    if (index >= layer->pages.height || v < 0 || v >> GS_PAGE_BITS >= layer->pages.width)
        return UINT64_MAX;
    return gs_layer_page_at(layer, v, index * GS_PAGE_SIDE)->columns[v & GS_PAGE_MASK];
}

/* Bit n tells whether any of `length` tiles blocks, from tile n of word `index` on. */
static uint64_t spread_along(const gs_layer *layer, gs_axis axis, int32_t index, int32_t v,
                             int32_t length) {
    uint64_t spread = 0;
    for (; length > 0; length -= GS_PAGE_SIDE, index++) {
        int32_t span = gs_min(length, GS_PAGE_SIDE);
        uint64_t low = line_word(layer, axis, index, v);
        uint64_t high = span > 1 ? line_word(layer, axis, index + 1, v) : 0;
        for (int32_t done = 1; done < span; done *= 2) {
            int32_t shift = gs_min(done, span - done);
            low |= low >> shift | high << (GS_PAGE_SIDE - shift);
            high |= high >> shift;
        }
        spread |= low;
    }
    return spread;
}

/* Adds to each of `lines` the `span` lines, at most a page's, from `first` plus its index on. */
static void spread_across(const gs_layer *layer, gs_axis axis, int32_t index, int32_t first,
                          int32_t length, int32_t span, uint64_t *lines) {
    uint64_t words[LINE_COUNT + GS_PAGE_SIDE] = {0};
    int32_t count = LINE_COUNT + span - 1;
    for (int32_t i = 0; i < count; i++)
        words[i] = spread_along(layer, axis, index, first + i, length);
    for (int32_t done = 1; done < span; done *= 2) {
        int32_t shift = gs_min(done, span - done);
        for (int32_t i = 0; i + shift < count; i++)
            words[i] |= words[i + shift];
    }
    for (int32_t i = 0; i < LINE_COUNT; i++)
        lines[i] |= words[i];
}

void gs_lattice_read_bits(const gs_layer *layer, gs_footprint footprint, int32_t column,
                          int32_t row, gs_lattice_bits *bits) {
    memset(bits, 0, sizeof *bits);
    for (int32_t y = 0; y < footprint.height; y += GS_PAGE_SIDE)
        spread_across(layer, GS_ROWS, column, row * GS_PAGE_SIDE - 1 + y, footprint.width,
                      gs_min(footprint.height - y, GS_PAGE_SIDE), bits->lines[GS_ROWS]);
    for (int32_t x = 0; x < footprint.width; x += GS_PAGE_SIDE)
        spread_across(layer, GS_COLUMNS, row, column * GS_PAGE_SIDE - 1 + x, footprint.height,
                      gs_min(footprint.width - x, GS_PAGE_SIDE), bits->lines[GS_COLUMNS]);
}

bool gs_node_is_open(const gs_layer *layer, gs_footprint footprint, gs_tile node) {
    for (int32_t y = 0; y < footprint.height; y++)
        for (int32_t x = 0; x < footprint.width; x += GS_PAGE_SIDE)
            if (gs_layer_bits(layer, node.x + x, node.y + y) &
                gs_span_bits(0, gs_min(footprint.width - x, GS_PAGE_SIDE)))
                return false;
    return true;
}

/* `steps` is a coordinate of the body's centre; `size` is its footprint's, and `side` the map's. */
static int32_t node_along(double steps, int32_t size, int32_t side) {
    double node = steps / GS_ONE - (size - 1) * 0.5;
    return node < 0 || side < size ? 0 : node > side - size ? side - size : (int32_t)node;
}

gs_tile gs_node_near_steps(const gs_map *map, gs_footprint footprint, double x, double y) {
    return (gs_tile){node_along(x, footprint.width, map->def.width),
                     node_along(y, footprint.height, map->def.height)};
}
