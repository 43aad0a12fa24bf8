/* A quick look at the tops under a sightline, which settles nearly every line. */
#ifndef GS_CORE_TOPS_H
#define GS_CORE_TOPS_H

#include "core/sight/sightline.h"

typedef enum gs_tops {
    GS_TOPS_BELOW,   /* no top is above the line anywhere: only walls can block it */
    GS_TOPS_IN_WAY,  /* the line passes through a tile, below its top */
    GS_TOPS_DOUBTFUL /* it is for the corner rule to say */
} gs_tops;

/* A line whose two extents differ by no more than their sum >> this is doubtful. So near to a
 * diagonal, the margin may take in three tiles of a column. */
#define GS_DIAGONAL_BITS 14

/* Counts no work, so that a vector kernel may or may not have looked first: see gs_tops_work. */
gs_tops gs_sightline_tops(const gs_sightline *sight);

/* What to count for a line that crosses so many grid lines. */
static inline uint64_t gs_tops_work(uint64_t lines, uint64_t crossings) {
    return 24 * lines + 2 * crossings;
}

/* Whether the ceilings of the pages round a line are all at or below `lowest`. */
bool gs_pages_are_below(const gs_map *map, gs_tile a, gs_tile b, int64_t lowest);

#endif
