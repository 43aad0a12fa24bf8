/* Where a circle can be, as bit planes. Both kinds grow each run of blocking tiles by the circle.
 *
 * Round nodes are points at which the circle fits. Distance to a tile only rises or only falls
 * along a step, unless the step is a diagonal one past the tile's corner. Where that would clip the
 * corner, one of its ends counts as closed. So every step between open nodes is a clear sweep.
 *
 * Cells are squares of half a tile, open if the circle fits anywhere on their border. They are
 * connected, side to side, exactly where the circle's places are. The reason: what two tiles close
 * off together always holds the midpoint between them, and that is a corner of cells. So the two
 * can part neither one cell, nor two open neighbours. */
#ifndef GS_CORE_ROUND_H
#define GS_CORE_ROUND_H

#include "core/path/lattice.h"

/* Each of these three returns its work, for a meter. */

/* Sets bit x of closed[y] if that node of `nodes` is closed. They are at most a page a side. */
uint64_t gs_round_read_rows(const gs_layer *layer, gs_footprint footprint, gs_rect nodes,
                            uint64_t *closed);

uint64_t gs_round_read_page(const gs_layer *layer, gs_footprint footprint, int32_t column,
                            int32_t row, gs_lattice_bits *bits);

uint64_t gs_cells_read_page(const gs_layer *layer, gs_footprint footprint, int32_t column,
                            int32_t row, gs_lattice_bits *bits);

/* Both ends included; empty if they cross. */
typedef struct gs_stretch {
    int32_t low, high;
} gs_stretch;

/* The part of a stretch within one cell where the circle fits. It runs along `axis`, and `line` is
 * its other coordinate. All are in steps. */
gs_stretch gs_cells_free_stretch(const gs_layer *layer, gs_footprint footprint, gs_axis axis,
                                 int32_t line, gs_stretch whole);

#endif
