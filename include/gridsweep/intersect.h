/* Where a segment first meets another, or a rectangle, with no map. Coordinates are snapped to
 * 1/GS_ONE of a unit, and the verdict is then exact. Touching counts, and a segment may be a point.
 */
#ifndef GRIDSWEEP_INTERSECT_H
#define GRIDSWEEP_INTERSECT_H

#include "base.h"

#define GS_MAX_PLAIN_COORDINATE 1e9 /* beyond it, GS_ERROR_COORDINATE */

typedef struct gs_segment {
    gs_vec2 from, to;
} gs_segment;

typedef struct gs_crossing {
    bool intersects;
    double t;      /* of the first common point, from 0 to 1 along the first segment */
    gs_vec2 point; /* that point, snapped */
    uint64_t reserved[2];
} gs_crossing;

GS_API gs_status gs_intersect_segment(gs_segment segment, gs_segment other, gs_crossing *crossing);

/* The rectangle is filled, and reaches from `corner` to `corner` + `size`. GS_ERROR_SIZE unless
 * both sides are above zero. */
GS_API gs_status gs_intersect_rect(gs_segment segment, gs_vec2 corner, gs_vec2 size,
                                   gs_crossing *crossing);

#endif
