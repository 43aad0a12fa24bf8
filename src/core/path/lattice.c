/* Grows a layer's walls by a footprint. Rows and columns are the same work on the two bit planes.
 */
#include "core/path/lattice.h"

#include <string.h>

#include "core/path/round.h"

enum {
    LINE_COUNT = GS_PAGE_SIDE + 2,
    MAX_WORDS = LINE_COUNT + GS_PAGE_SIDE,
    PAGE_WORK = 2000 /* on the meter, for each page that a block spans */
};

/* Word `index` of `count` lines from `first` on. */
static void read_words(const gs_layer *layer, gs_axis axis, int32_t index, int32_t first,
                       int32_t count, uint64_t *words) {
    for (int32_t i = 0, run; i < count; i += run) {
        int32_t line = first + i, across = line >> GS_PAGE_BITS;
        gs_tile place = axis == GS_ROWS ? (gs_tile){index, across} : (gs_tile){across, index};
        run = gs_min(count - i, GS_PAGE_SIDE - (line & GS_PAGE_MASK));
        if (!gs_rect_contains((gs_rect){0, 0, layer->pages.width, layer->pages.height}, place.x,
                              place.y)) {
            memset(&words[i], 0xff, (size_t)run * sizeof *words);
            continue;
        }
        const gs_layer_page *page = layer->pages.rows[place.y][place.x];
        const uint64_t *lines = axis == GS_ROWS ? page->rows : page->columns;
        memcpy(&words[i], &lines[line & GS_PAGE_MASK], (size_t)run * sizeof *words);
    }
}

/* Sets bit n of a line's word if any of `length` tiles blocks, from tile n of word `index` on. */
static void spread_along(const gs_layer *layer, gs_axis axis, int32_t index, int32_t first,
                         int32_t count, int32_t length, uint64_t *words) {
    uint64_t low[MAX_WORDS], high[MAX_WORDS];
    for (; length > 0; length -= GS_PAGE_SIDE, index++) {
        int32_t span = gs_min(length, GS_PAGE_SIDE);
        read_words(layer, axis, index, first, count, low);
        if (span > 1)
            read_words(layer, axis, index + 1, first, count, high);
        for (int32_t done = 1; done < span; done *= 2) {
            int32_t shift = gs_min(done, span - done);
            for (int32_t i = 0; i < count; i++) {
                low[i] |= low[i] >> shift | high[i] << (GS_PAGE_SIDE - shift);
                high[i] |= high[i] >> shift;
            }
        }
        for (int32_t i = 0; i < count; i++)
            words[i] |= low[i];
    }
}

/* Adds to each of `lines` the `span` lines, at most a page's, from `first` plus its index on. */
static void spread_across(const gs_layer *layer, gs_axis axis, int32_t index, int32_t first,
                          int32_t length, int32_t span, uint64_t *lines) {
    uint64_t words[MAX_WORDS] = {0};
    int32_t count = LINE_COUNT + span - 1;
    spread_along(layer, axis, index, first, count, length, words);
    for (int32_t done = 1; done < span; done *= 2) {
        int32_t shift = gs_min(done, span - done);
        for (int32_t i = 0; i + shift < count; i++)
            words[i] |= words[i + shift];
    }
    for (int32_t i = 0; i < LINE_COUNT; i++)
        lines[i] |= words[i];
}

uint64_t gs_lattice_read_bits(const gs_layer *layer, gs_footprint footprint, int32_t column,
                              int32_t row, gs_lattice_bits *bits) {
    if (footprint.kind == GS_FOOTPRINT_ROUND)
        return gs_round_read_page(layer, footprint, column, row, bits);
    if (footprint.kind == GS_FOOTPRINT_CELLS)
        return gs_cells_read_page(layer, footprint, column, row, bits);
    memset(bits, 0, sizeof *bits);
    for (int32_t y = 0; y < footprint.height; y += GS_PAGE_SIDE)
        spread_across(layer, GS_ROWS, column, row * GS_PAGE_SIDE - 1 + y, footprint.width,
                      gs_min(footprint.height - y, GS_PAGE_SIDE), bits->lines[GS_ROWS]);
    for (int32_t x = 0; x < footprint.width; x += GS_PAGE_SIDE)
        spread_across(layer, GS_COLUMNS, row, column * GS_PAGE_SIDE - 1 + x, footprint.height,
                      gs_min(footprint.width - x, GS_PAGE_SIDE), bits->lines[GS_COLUMNS]);
    int32_t pages = (footprint.width / GS_PAGE_SIDE + 1) * (footprint.height / GS_PAGE_SIDE + 1);
    return (uint64_t)pages * PAGE_WORK;
}

static bool is_open(const gs_layer *layer, gs_rect tiles) {
    for (int32_t y = 0; y < tiles.height; y++)
        for (int32_t x = 0; x < tiles.width; x += GS_PAGE_SIDE)
            if (gs_layer_bits(layer, tiles.x + x, tiles.y + y) &
                gs_span_bits(0, gs_min(tiles.width - x, GS_PAGE_SIDE)))
                return false;
    return true;
}

bool gs_node_is_open(const gs_layer *layer, gs_footprint footprint, gs_tile node) {
    gs_rect nodes = {node.x, node.y, 1, 1};
    if (is_open(layer, gs_lattice_source(footprint, nodes)))
        return true;
    uint64_t closed = 1;
    if (footprint.kind == GS_FOOTPRINT_ROUND)
        gs_round_read_rows(layer, footprint, nodes, &closed);
    return !closed;
}
