/* The exact sweep of a point, for callers that already have a view and points in range. */
#ifndef GS_CORE_TRACE_H
#define GS_CORE_TRACE_H

#include "core/sweep/view.h"

/* What the meter is told of a point's sweep. Every processor path makes the same jumps. */
enum {
    GS_RAY_WORK = 12,
    GS_JUMP_WORK = 6,
    GS_VERTEX_WORK = 40, /* if either end is on one, as the corner rule is then asked */
    GS_EVENT_WORK = 40   /* for those who look at each event of a line */
};

/* Whether the segment is blocked; if so, `hit`, which may be NULL, receives the first contact.
 * The work is counted, but one trace is short, so it answers truly even if the meter stops. */
bool gs_trace(const gs_view *view, gs_point from, gs_point to, gs_hit *hit);

/* As gs_trace, when the same walk has already reached `tile` and found nothing solid before it.
 * Only the work after that tile is counted. */
bool gs_trace_from(const gs_view *view, gs_point from, gs_point to, gs_tile tile, gs_hit *hit);

static inline bool gs_view_has_stopped(const gs_view *view) {
    return gs_meter_has_stopped(view->filter->meter);
}

static inline gs_verdict gs_verdict_of(const gs_view *view, bool blocked) {
    if (gs_view_has_stopped(view))
        return GS_INVALID;
    return blocked ? GS_BLOCKED : GS_CLEAR;
}

#endif
