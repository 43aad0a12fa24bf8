/* The exact sweep of a point, for callers that already have a view and points in range. */
#ifndef GS_CORE_TRACE_H
#define GS_CORE_TRACE_H

#include "core/sweep/view.h"

/* Whether the segment is blocked; if so, `hit`, which may be NULL, receives the first contact. */
bool gs_trace(const gs_view *view, gs_point from, gs_point to, gs_hit *hit);

/* As gs_trace, when the same walk has already reached `tile` and found nothing solid before it. */
bool gs_trace_from(const gs_view *view, gs_point from, gs_point to, gs_tile tile, gs_hit *hit);

#endif
