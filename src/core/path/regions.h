/* Which nodes of a lattice are connected.
 *
 * There are two levels. Each page knows its own pieces, and is shared with the regions that these
 * were built from unless an edit reached it. A small table, a few entries a page, joins the pieces
 * on the pages' rims. Nothing ever floods the map. */
#ifndef GS_CORE_REGIONS_H
#define GS_CORE_REGIONS_H

#include <gridsweep/path.h>

#include "core/path/lattice.h"

/* Equal for nodes that are connected. */
typedef uint32_t gs_region;
#define GS_NO_REGION UINT32_MAX

struct gs_regions {
    gs_plane lattice;
    gs_footprint footprint;
    /* The layer's pages. Holding them keeps their addresses from being reused, so a page with the
     * same address in another map has the same tiles. */
    gs_plane source;
    /* For each page, row by row, where in this same array the regions of its rim pieces start. */
    uint32_t *table;
    size_t table_length;
    size_t page_bytes; /* of the lattice's pages, the closed one counted once */
    /* For a circle whose lattice may lose a way: the regions of its cells. Those that
     * gs_regions_build makes have current ones; others keep the earlier's, to derive from. */
    const gs_regions *cells;
    uint64_t work; /* of building them */
    gs_allocator allocator;
    atomic_size_t references;
};

/* The lattice's size in pages, without its frame. */
static inline gs_tile gs_regions_pages(const gs_regions *regions) {
    return (gs_tile){regions->lattice.width - 2, regions->lattice.height - 2};
}

static inline gs_region gs_region_of_piece(const gs_regions *regions, int32_t column, int32_t row,
                                           uint32_t piece) {
    uint32_t page = (uint32_t)(row * gs_regions_pages(regions).x + column);
    if (piece >= GS_FIRST_ENCLOSED)
        return 1U << 31 | page * GS_PAGE_TILES | piece;
    return regions->table[regions->table[page] + piece - 1];
}

/* GS_NO_REGION if the node, which is in the map, is closed. */
gs_region gs_region_at(const gs_regions *regions, gs_tile node);

/* Whether a page of the lattice has any node of `region`. */
bool gs_region_enters(const gs_regions *regions, gs_region region, int32_t column, int32_t row);

bool gs_regions_describe(const gs_regions *regions, const gs_layer *layer, gs_footprint footprint);

/* As gs_regions_build, and adds what that took to `*work`. NULL if out of memory or stopped. The
 * result shares pages with `layer` and `earlier`, so each must either be of `allocator` or outlive
 * it. */
const gs_regions *gs_regions_derive(const gs_allocator *allocator, const gs_layer *layer,
                                    gs_footprint footprint, const gs_regions *earlier,
                                    uint64_t *work, gs_meter *meter);

/* The same, with current `cells` if the footprint needs them. */
const gs_regions *gs_regions_derive_whole(const gs_allocator *allocator, const gs_layer *layer,
                                          gs_footprint footprint, const gs_regions *earlier,
                                          gs_meter *meter);

/* Whether a page joins the same pieces in two finished lattices of one size. If all pages do, the
 * two have the same table. */
bool gs_regions_join_alike(const gs_regions *a, const gs_regions *b, gs_tile place);

/* Makes the table for a finished lattice; false if out of memory or stopped. */
bool gs_regions_join_pages(gs_regions *regions, gs_meter *meter);

#endif
