/* The sweep of a box or circle, for callers that already have a mover and points in range. */
#ifndef GS_CORE_CAST_H
#define GS_CORE_CAST_H

#include "core/body/touch.h"
#include "core/sweep/trace.h"

/* 0 if the way is clear. Otherwise `hit` receives the first contact, and the result is the kinds of
 * touch that it consists of; with a null `hit` the result is just not 0. */
unsigned gs_cast(const gs_mover *mover, gs_point from, gs_point to, gs_hit *hit);

/* Whether the straight way is clear, for a point too. */
static inline bool gs_mover_passes(const gs_mover *mover, gs_point from, gs_point to) {
    return mover->body.shape == GS_SHAPE_POINT ? !gs_trace(&mover->view, from, to, NULL)
                                               : !gs_cast(mover, from, to, NULL);
}

/* A place where the mover fits, as near as may be to time `t` of a line that is clear until then.
 */
gs_point gs_cast_rest(const gs_mover *mover, const gs_line *line, double t);

#endif
