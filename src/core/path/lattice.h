/* The places where a body can stand, as bit planes.
 *
 * A body is rounded up to a footprint of whole tiles. Node (x, y) is that footprint with its top
 * left on tile (x, y), and is open if all its tiles are. Every body thus moves over its lattice as
 * a point moves over tiles, and a footprint of even width stands on grid lines. */
#ifndef GS_CORE_LATTICE_H
#define GS_CORE_LATTICE_H

#include "core/map/map.h"

typedef struct gs_footprint {
    int32_t width, height;
    bool squeezes;            /* a diagonal step needs no open node beside it */
    uint8_t split_x, split_y; /* a tile has 2^split nodes along that axis */
} gs_footprint;

static inline bool gs_footprint_equals(gs_footprint a, gs_footprint b) {
    return a.width == b.width && a.height == b.height && a.squeezes == b.squeezes &&
           a.split_x == b.split_x && a.split_y == b.split_y;
}

/* From one node to the next, in steps. */
static inline gs_point gs_node_spacing(gs_footprint footprint) {
    return (gs_point){GS_ONE >> footprint.split_x, GS_ONE >> footprint.split_y};
}

/* How many nodes there are along each axis. */
static inline gs_tile gs_lattice_size(const gs_map *map, gs_footprint footprint) {
    return (gs_tile){map->def.width << footprint.split_x, map->def.height << footprint.split_y};
}

/* The tiles that decide whether these nodes are open. They may reach beyond the map. */
static inline gs_rect gs_lattice_source(gs_footprint footprint, gs_rect nodes) {
    return (gs_rect){nodes.x, nodes.y, nodes.width + footprint.width - 1,
                     nodes.height + footprint.height - 1};
}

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

typedef struct gs_lattice_page {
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

/* Where the centre of a body is when it stands on a node. */
static inline gs_point gs_node_point(gs_footprint footprint, gs_tile node) {
    return (gs_point){node.x * GS_ONE + footprint.width * (GS_ONE / 2),
                      node.y * GS_ONE + footprint.height * (GS_ONE / 2)};
}

/* Of the nodes at which the footprint is in the map, open or not, the nearest to a place given in
 * steps. Half-way between two it takes the later, so for a point it is the tile that holds it. */
gs_tile gs_node_near_steps(const gs_map *map, gs_footprint footprint, double x, double y);

static inline gs_tile gs_node_near(const gs_map *map, gs_footprint footprint, gs_point point) {
    return gs_node_near_steps(map, footprint, point.x, point.y);
}

/* As gs_lattice_is_open, for a node anywhere, straight from the tiles. */
bool gs_node_is_open(const gs_layer *layer, gs_footprint footprint, gs_tile node);

void gs_lattice_read_bits(const gs_layer *layer, gs_footprint footprint, int32_t column,
                          int32_t row, gs_lattice_bits *bits);

/* Finds the pieces of `bits` and stores the page. Returns it, or NULL if out of memory. */
const gs_lattice_page *gs_lattice_write_page(gs_plane *lattice, const gs_allocator *allocator,
                                             int32_t column, int32_t row,
                                             const gs_lattice_bits *bits, bool squeezes);

#endif
