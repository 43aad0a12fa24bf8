/* The sweep of a box or circle, for callers that already have a mover and points in range. */
#ifndef GS_CORE_CAST_H
#define GS_CORE_CAST_H

#include "core/body/touch.h"
#include "core/map/skip.h"
#include "core/sweep/trace.h"

#define GS_WORK_OF_A_CAST 12

/* All that a box of the body's size can overlap between two points. */
static inline gs_rect gs_tiles_on_way(const gs_body *body, gs_point from, gs_point to) {
    return gs_body_tiles(body, (gs_point){gs_min(from.x, to.x), gs_min(from.y, to.y)},
                         (gs_point){gs_max(from.x, to.x), gs_max(from.y, to.y)});
}

/* True only if no tile blocks. Most moves are short and in the open. A few rows of bits settle
 * those, and unlike the skip table a whole map's rows stay in the cache. */
__attribute__((always_inline)) static inline bool gs_is_plainly_open(const gs_view *view,
                                                                     gs_rect tiles) {
    const int32_t few_rows = 4, top = tiles.y & GS_PAGE_MASK, bottom = top + tiles.height - 1;
    if (!gs_map_contains(view->map, tiles.x, tiles.y))
        return false;
    if (tiles.height > few_rows || bottom > GS_PAGE_MASK ||
        (tiles.x & GS_PAGE_MASK) + tiles.width > GS_PAGE_SIDE)
        return gs_skip_side(view->layer, tiles.x, tiles.y, gs_skip_direction(false, false)) >=
               gs_max(tiles.width, tiles.height);
    /* The first two and the last two, as a loop's end would be mispredicted. */
    const uint64_t *rows = gs_layer_page_at(view->layer, tiles.x, tiles.y)->rows;
    int32_t inward = top < bottom;
    return !((rows[top] | rows[top + inward] | rows[bottom - inward] | rows[bottom]) &
             gs_span_bits(tiles.x, tiles.width));
}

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
