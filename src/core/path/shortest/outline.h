/* The walls as the centre of a point or box meets them.
 *
 * Coordinates here are shifted so that lattice node i spans tile i. A closed node then keeps the
 * centre out of that tile grown by a margin: none for a point, and for a box more than none and at
 * most half a tile. The border of the grown tile is free. A shortest way turns only at the outer
 * corners of these shapes. */
#ifndef GS_CORE_OUTLINE_H
#define GS_CORE_OUTLINE_H

#include "core/body/body.h"
#include "core/path/lattice.h"

/* Arrays are indexed by gs_axis: along rows is x, and along columns y. */
typedef struct gs_outline {
    gs_plane lattice;
    const gs_layer *layer; /* only if the outside is open, where the lattice has it closed */
    bool squeezes;
    int32_t margin[2], shift[2]; /* in steps */
    int32_t footprint[2], size[2];
    int32_t first[2], last[2]; /* no node from these on outwards differs from the next */
    uint64_t work;             /* in the meter's units, and not yet added to it */
} gs_outline;

/* An outer corner: of a closed node, on the side that `away` points to. */
typedef struct gs_corner {
    gs_tile node;
    int away_x, away_y;
} gs_corner;

/* `body` is a point or box that rounds to `footprint`. */
void gs_outline_init(gs_outline *outline, const gs_view *view, const gs_plane *lattice,
                     gs_footprint footprint, const gs_body *body);

/* Bit n is set if node 64 * `index` + n of the line is closed, as every one beyond the map is. */
static inline uint64_t gs_lattice_word(const gs_plane *lattice, gs_axis axis, int32_t index,
                                       int32_t line) {
    int32_t across = line >> GS_PAGE_BITS;
    const gs_lattice_page *page = axis == GS_ROWS ? gs_lattice_page_at(lattice, index, across)
                                                  : gs_lattice_page_at(lattice, across, index);
    return page->bits.lines[axis][(line & GS_PAGE_MASK) + 1];
}

uint64_t gs_outline_edge_word(gs_outline *outline, gs_axis axis, int32_t index, int32_t line);

/* As gs_lattice_word, with the map's own outside. */
static inline uint64_t gs_outline_word(gs_outline *outline, gs_axis axis, int32_t index,
                                       int32_t line) {
    if (__builtin_expect(outline->layer != NULL, 0) &&
        (index < 0 || (index + 1) * GS_PAGE_SIDE + outline->footprint[axis] > outline->size[axis] ||
         line < 0 || line + outline->footprint[!axis] > outline->size[!axis]))
        return gs_outline_edge_word(outline, axis, index, line);
    return gs_lattice_word(&outline->lattice, axis, index, line);
}

static inline bool gs_outline_is_closed(gs_outline *outline, gs_axis axis, int32_t at,
                                        int32_t line) {
    return gs_outline_word(outline, axis, at >> GS_PAGE_BITS, line) >> (at & GS_PAGE_MASK) & 1;
}

static inline gs_point gs_corner_point(const gs_outline *outline, gs_corner corner) {
    int32_t x = corner.away_x * (GS_ONE / 2 + outline->margin[GS_ROWS]);
    int32_t y = corner.away_y * (GS_ONE / 2 + outline->margin[GS_COLUMNS]);
    return (gs_point){corner.node.x * GS_ONE + GS_ONE / 2 + x + outline->shift[GS_ROWS],
                      corner.node.y * GS_ONE + GS_ONE / 2 + y + outline->shift[GS_COLUMNS]};
}

#endif
