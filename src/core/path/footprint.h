/* Which lattice a body is searched on, and where its nodes are.
 *
 * Most bodies are rounded up to a block of whole tiles. Node (x, y) is that block with its top left
 * on tile (x, y), and is open if all its tiles are. The body then moves over its lattice as a point
 * moves over tiles, and a block of even width stands on grid lines.
 *
 * That loses no way for a point or a box, as gaps are whole tiles wide. A circle also passes
 * between corners that face each other diagonally. It gets the cheapest lattice that has every way
 * of a circle a tenth wider: the block, the block with diagonal steps through such gaps, or nodes
 * at which the circle itself fits. If that still loses a way, cells (round.h) have it. */
#ifndef GS_CORE_FOOTPRINT_H
#define GS_CORE_FOOTPRINT_H

#include <gridsweep/path.h>

#include "core/map/map.h"

typedef enum gs_footprint_kind {
    GS_FOOTPRINT_BLOCK,
    GS_FOOTPRINT_ROUND,
    GS_FOOTPRINT_CELLS /* no lattice to walk on: its steps are not clear sweeps */
} gs_footprint_kind;

typedef struct gs_footprint {
    int32_t width, height;    /* the body's, rounded up to tiles */
    bool squeezes;            /* a diagonal step needs no open node beside it */
    uint8_t split_x, split_y; /* a tile has 2^split nodes along that axis */
    uint8_t kind;             /* a gs_footprint_kind */
    gs_point radius;          /* a circle's half-sizes if the lattice may lose a way; else 0 */
} gs_footprint;

/* Only the splits depend on `map`, which may be NULL if they do not matter. */
gs_footprint gs_footprint_for(const gs_map *map, const gs_path_query *query);

static inline bool gs_footprint_needs_cells(gs_footprint footprint) {
    return footprint.radius.x && footprint.kind != GS_FOOTPRINT_CELLS;
}

static inline gs_footprint gs_footprint_of_cells(gs_footprint footprint) {
    return (gs_footprint){footprint.width,    footprint.height, false, 1, 1,
                          GS_FOOTPRINT_CELLS, footprint.radius};
}

static inline bool gs_footprint_equals(gs_footprint a, gs_footprint b) {
    return a.width == b.width && a.height == b.height && a.squeezes == b.squeezes &&
           a.split_x == b.split_x && a.split_y == b.split_y && a.kind == b.kind &&
           a.radius.x == b.radius.x && a.radius.y == b.radius.y;
}

/* From one node to the next, in steps. */
static inline gs_point gs_node_spacing(gs_footprint footprint) {
    return (gs_point){GS_ONE >> footprint.split_x, GS_ONE >> footprint.split_y};
}

/* Where node 0 is along an axis. A circle's nodes include its block's. */
static inline int32_t gs_node_origin(uint8_t kind, int32_t size, int split) {
    if (kind == GS_FOOTPRINT_BLOCK)
        return size * (GS_ONE / 2);
    if (kind == GS_FOOTPRINT_CELLS)
        return GS_ONE / 4;
    return split ? 0 : size % 2 * (GS_ONE / 2);
}

/* Where the centre of a body is when it stands on a node. */
static inline gs_point gs_node_point(gs_footprint footprint, gs_tile node) {
    gs_point spacing = gs_node_spacing(footprint);
    return (gs_point){
        node.x * spacing.x + gs_node_origin(footprint.kind, footprint.width, footprint.split_x),
        node.y * spacing.y + gs_node_origin(footprint.kind, footprint.height, footprint.split_y)};
}

/* How many nodes there are along each axis. */
static inline gs_tile gs_lattice_size(const gs_map *map, gs_footprint footprint) {
    return (gs_tile){map->def.width << footprint.split_x, map->def.height << footprint.split_y};
}

/* The tiles that decide whether these nodes are open. They may reach beyond the map. */
gs_rect gs_lattice_source(gs_footprint footprint, gs_rect nodes);

/* Of the nodes at which the footprint is in the map, open or not, the nearest to a place given in
 * steps. Half-way between two it takes the later, so for a point it is the tile that holds it. */
gs_tile gs_node_near_steps(const gs_map *map, gs_footprint footprint, double x, double y);

static inline gs_tile gs_node_near(const gs_map *map, gs_footprint footprint, gs_point point) {
    return gs_node_near_steps(map, footprint, point.x, point.y);
}

#endif
