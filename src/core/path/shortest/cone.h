/* Finding the corners that can be seen from a root, and turned round, as in Anya (Harabor,
 * Grastien, Oz and Aksakalli, "Optimal Any-Angle Pathfinding in Practice", 2016).
 *
 * A taut way that turns at a corner leaves it between straight on and along the wall: a cone within
 * one quadrant. The cone is carried from one line of nodes to the next, the lines running along
 * that wall. Walls narrow it or split it, and each corner where that happens is one to turn at.
 *
 * A cone includes its two edges. One that has shrunk to a single ray is dropped, as it has just
 * touched a corner, whose own cone includes the rest of that ray. Only a ray along an axis gives
 * that corner no cone, so those rays are followed apart. All decisions are exact. */
#ifndef GS_CORE_CONE_H
#define GS_CORE_CONE_H

#include "core/path/planner.h"
#include "core/path/shortest/outline.h"

/* A quadrant's axes. `u` runs along lines of `axis` and `v` across them. */
typedef struct gs_quadrant {
    gs_axis axis;
    int sign_u, sign_v;
} gs_quadrant;

/* A direction in a quadrant, in steps. Its slope is u / v. */
typedef struct gs_slope {
    uint32_t u, v;
} gs_slope;

typedef struct gs_cone {
    gs_point root;
    gs_slope low, high;
    int32_t band;  /* the next to cross: see scan.h */
    uint32_t node; /* the root's, for the caller */
    gs_quadrant quadrant;
} gs_cone;

/* What is common to the cones of one search. */
typedef struct gs_scanner {
    gs_outline outline;
    gs_search *search;
    const gs_trip *trip;
    gs_rect goals;     /* nodes that span every goal */
    uint64_t spent;    /* in the meter's units */
    uint64_t max_work; /* of that and the trip's together, as gs_path.work counts */
} gs_scanner;

gs_scanner gs_scanner_for(const gs_plan *plan);

/* Counts `work` and the outline's; false once the meter or the budget has run out. */
static inline bool gs_scanner_spend(gs_scanner *scanner, uint64_t work) {
    work += scanner->outline.work;
    scanner->outline.work = 0;
    scanner->spent += work;
    return gs_mover_spend(&scanner->trip->mover, work) &&
           scanner->spent / GS_METERED_PER_WORK + scanner->trip->work < scanner->max_work;
}

/* Positive if (u, v) has more `u` than the slope, and 0 if it is on it. */
static inline gs_wide gs_slope_excess(gs_slope slope, int64_t u, int64_t v) {
    return (gs_wide)u * slope.v - (gs_wide)v * slope.u;
}

/* Sets the root, quadrant and low edge of the cone of a way that comes from `from`, where the
 * corner was sighted, and turns round it. */
static inline void gs_cone_round(const gs_outline *outline, gs_corner corner, gs_point from,
                                 gs_cone *cone) {
    cone->root = gs_corner_point(outline, corner);
    int64_t dx = (int64_t)cone->root.x - from.x, dy = (int64_t)cone->root.y - from.y;
    uint32_t across = (uint32_t)llabs(dx), down = (uint32_t)llabs(dy);
    if (dx * corner.away_x > 0) {
        cone->quadrant = (gs_quadrant){GS_COLUMNS, -corner.away_y, corner.away_x};
        cone->low = (gs_slope){down, across};
    } else {
        cone->quadrant = (gs_quadrant){GS_ROWS, -corner.away_x, corner.away_y};
        cone->low = (gs_slope){across, down};
    }
}

/* Whether a point is in the cone as it starts, walls aside. */
static inline bool gs_cone_faces(const gs_cone *cone, gs_point point) {
    int64_t x = (int64_t)point.x - cone->root.x, y = (int64_t)point.y - cone->root.y;
    int64_t u = (cone->quadrant.axis == GS_ROWS ? x : y) * cone->quadrant.sign_u;
    int64_t v = (cone->quadrant.axis == GS_ROWS ? y : x) * cone->quadrant.sign_v;
    return u >= 0 && v >= 0 && gs_slope_excess(cone->low, u, v) >= 0;
}

/* Whether a corner's cone is shut in by the corner's own wall within a few lines, and no goal is
 * there. Most corners on a slanting wall lead only into the next step of it. */
bool gs_cone_is_dead_end(gs_scanner *scanner, const gs_cone *cone);

/* Carries a cone some way further. Adds the corners that it finds to `search->sighted`, and what is
 * left of it to `search->cones`. A new cone is all that lies between its low edge and the ray along
 * `u`, which is followed first. */
void gs_cone_advance(gs_scanner *scanner, const gs_cone *cone, bool is_new);

/* How far along `v`, in steps, the cone has come. */
int64_t gs_cone_depth(const gs_outline *outline, const gs_cone *cone);

#endif
