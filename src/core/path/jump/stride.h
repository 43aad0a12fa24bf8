/* A few steps of a diagonal within one page, looked at together. Most steps find nothing along
 * their row or column, and are passed over with no branch. */
#ifndef GS_CORE_STRIDE_H
#define GS_CORE_STRIDE_H

#include "core/path/jump/jumper.h"

#define GS_STRIDE_STEPS 4

typedef struct gs_stride {
    const gs_lattice_bits *bits;
    int32_t x, y;       /* of the first step's node, within the page */
    int32_t count;      /* of the steps from that one on that are in the page */
    uint64_t beyond[2]; /* by axis, the lines that may have a jump point past the page's end */
} gs_stride;

/* Bit n is for step n. Those of steps that are not made mean nothing. */
typedef struct gs_prospects {
    unsigned blocked;  /* the step cannot be made */
    unsigned finds[2]; /* by axis: a jump from the step's node may find a jump point */
    unsigned bends;    /* a squeezing mover may turn round a wall there */
} gs_prospects;

#endif
