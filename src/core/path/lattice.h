/* The places where a body can stand, as bit planes. footprint.h says where the nodes are. */
#ifndef GS_CORE_LATTICE_H
#define GS_CORE_LATTICE_H

#include "core/path/footprint.h"

typedef enum gs_axis {
    GS_ROWS,
    GS_COLUMNS
} gs_axis;

/* Bit n of lines[GS_ROWS][y + 1] is set if node (n, y) of the page is closed; GS_COLUMNS holds the
 * same, transposed. The line beyond each edge is included, so that a line and both of its
 * neighbours are always three adjacent words. */
typedef struct gs_lattice_bits {
    uint64_t lines[2][GS_PAGE_SIDE + 2];
} gs_lattice_bits;

/* The first and last line of a page along each axis. */
typedef uint8_t gs_rim[2][2][GS_PAGE_SIDE];

/* A piece is a set of nodes that are connected within one page. Those that reach the page's rim are
 * numbered from 1, in an order that depends on the rim alone; the others from GS_FIRST_ENCLOSED. */
#define GS_FIRST_ENCLOSED 256

/* Of a page's lines, entered from one side: those that may have a jump point before any closed
 * node, and those that have neither. */
typedef struct gs_entries {
    uint64_t finds, passes;
} gs_entries;

typedef struct gs_lattice_page {
    gs_entries entries[2][2]; /* by axis, and whether the direction is positive */
    gs_lattice_bits bits;
    gs_rim rim; /* each node's piece, or 0 if it is closed */
    uint16_t rim_piece_count;
    uint16_t first_run[GS_PAGE_SIDE]; /* of each row, in `pieces` */
    uint16_t pieces[];                /* of each horizontal run of open nodes */
} gs_lattice_page;

/* A lattice is a plane with a frame of closed pages, so that scans need no test of bounds. */
static inline const gs_lattice_page *gs_lattice_page_at(const gs_plane *lattice, int32_t column,
                                                        int32_t row) {
    return lattice->rows[row + 1][column + 1];
}

/* The node is at most one page beyond the map. */
static inline bool gs_lattice_is_open(const gs_plane *lattice, int32_t x, int32_t y) {
    const gs_lattice_page *page = gs_lattice_page_at(lattice, x >> GS_PAGE_BITS, y >> GS_PAGE_BITS);
    return !(page->bits.lines[GS_ROWS][(y & GS_PAGE_MASK) + 1] >> (x & GS_PAGE_MASK) & 1);
}

/* The lowest and the highest bit of each run of ones. */
static inline uint64_t gs_run_starts(uint64_t bits) {
    return bits & ~(bits << 1);
}

static inline uint64_t gs_run_ends(uint64_t bits) {
    return bits & ~(bits >> 1);
}

/* Word `index` of a row or column of tiles; all ones beyond the map. */
static inline uint64_t gs_layer_line_word(const gs_layer *layer, gs_axis axis, int32_t index,
                                          int32_t line) {
    if (axis == GS_ROWS)
        return gs_layer_word(layer, index, line);
    if ((uint32_t)index >= (uint32_t)layer->pages.height ||
        (uint32_t)(line >> GS_PAGE_BITS) >= (uint32_t)layer->pages.width)
        return UINT64_MAX;
    return gs_layer_page_at(layer, line, index * GS_PAGE_SIDE)->columns[line & GS_PAGE_MASK];
}

/* As gs_lattice_is_open, for a node anywhere, straight from the tiles. */
bool gs_node_is_open(const gs_layer *layer, gs_footprint footprint, gs_tile node);

/* Returns its work, for a meter. */
uint64_t gs_lattice_read_bits(const gs_layer *layer, gs_footprint footprint, int32_t column,
                              int32_t row, gs_lattice_bits *bits);

/* Finds the pieces of `bits` and stores the page. Returns it, or NULL if out of memory. */
const gs_lattice_page *gs_lattice_write_page(gs_plane *lattice, const gs_allocator *allocator,
                                             int32_t column, int32_t row,
                                             const gs_lattice_bits *bits, bool squeezes);

#endif
