/* The corners of walls that a path may bend round.
 *
 * A wall is grown by the body's half-size, so that the body's centre bends exactly where the body
 * touches the wall's corner. */
#ifndef GS_CORE_CORNERS_H
#define GS_CORE_CORNERS_H

#include "core/path/search.h"
#include "core/path/trip.h"

/* 1 or -1 by the side of the line from `a` through `b` that `point` is on; 0 if it is on it. */
static inline int gs_side_of(gs_point a, gs_point b, gs_point point) {
    gs_wide cross = (gs_wide)((int64_t)b.x - a.x) * ((int64_t)point.y - a.y) -
                    (gs_wide)((int64_t)b.y - a.y) * ((int64_t)point.x - a.x);
    return (cross > 0) - (cross < 0);
}

/* The same for the wall behind a corner that lies on the line. */
static inline int gs_side_of_wall(gs_point a, gs_point b, gs_bend corner) {
    return gs_sign(((int64_t)b.y - a.y) * corner.away_x - ((int64_t)b.x - a.x) * corner.away_y);
}

/* Two clear legs, from `a` to `b` to `c`, and the triangle between them. */
typedef struct gs_turn {
    gs_point a, b, c;
    int inside; /* the triangle's side of each leg; not 0 */
} gs_turn;

static inline gs_area gs_turn_area(const gs_turn *turn) {
    return (gs_area){{gs_min(turn->a.x, gs_min(turn->b.x, turn->c.x)),
                      gs_min(turn->a.y, gs_min(turn->b.y, turn->c.y))},
                     {gs_max(turn->a.x, gs_max(turn->b.x, turn->c.x)),
                      gs_max(turn->a.y, gs_max(turn->b.y, turn->c.y))}};
}

/* Lists in `search->corners` the corners of the walls that reach into the triangle. */
void gs_list_corners(gs_trip *trip, gs_search *search, const gs_plane *lattice, const gs_body *body,
                     const gs_turn *turn);

/* The same for the trip's circle, which has several round each corner of a wall. */
void gs_list_arc_corners(gs_trip *trip, gs_search *search, const gs_turn *turn);

#endif
