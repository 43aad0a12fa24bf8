/* A battle's units in a tree of boxes, for finding those of some teams near a place.
 *
 * Units are sorted by team and then along a Z-order curve, and a node is split at the first bit in
 * which its keys differ. So the tree is made in linear time, follows any density, and a leaf is a
 * compact squad of one team. All distances are squared, in world units. */
#ifndef GS_CORE_ROSTER_H
#define GS_CORE_ROSTER_H

#include <gridsweep/targets.h>

#include "core/distance.h"

enum {
    GS_SQUAD_SIZE = 32,
    GS_ROSTER_DEPTH = 64, /* more than the bits of a key and of the count together */
    GS_NODE_WORK = 8,
    GS_NOBODY = -1,
    GS_UNDECIDED = -2
};

typedef struct gs_member {
    gs_point at;
    double reach;  /* its range, squared */
    int32_t index; /* in the caller's arrays */
    uint32_t team_bit;
} gs_member;

typedef struct gs_extent {
    gs_point low, high;
} gs_extent;

typedef struct gs_roster_node {
    gs_extent box;
    double reach; /* the longest */
    uint32_t teams;
    int32_t lowest_index;
    int32_t first, count; /* of its members */
    int32_t child;        /* the first of two; 0 in a leaf */
} gs_roster_node;

typedef struct gs_roster {
    const gs_map *map;
    gs_meter *meter;
    gs_member *members;
    float *x, *y;          /* each member's rough place, and then a squad of zeros */
    gs_roster_node *nodes; /* the root comes first */
    int32_t node_count;
    double unit;     /* the world length in which rough places are given */
    gs_point corner; /* from which they are measured */
    gs_vec2 scale;   /* of a step, in that unit */
    float blur;      /* in that unit: more than the error of a distance between rough places */
    bool uses_avx2;
} gs_roster;

/* Whom a search is for. */
typedef struct gs_quarry {
    uint32_t teams;
    bool must_reach; /* only those whose own range reaches the searcher */
} gs_quarry;

/* The bytes that gs_roster_build needs. */
size_t gs_roster_size(size_t count);
/* `roster` has its map and meter. The units are valid, and at least one. False if stopped. */
bool gs_roster_build(gs_roster *roster, const gs_combatants *units, void *memory);

/* The number of the nearest member within `limit`, the lowest index of equals, or GS_NOBODY. */
int32_t gs_roster_nearest(const gs_roster *roster, gs_point at, double limit, gs_quarry quarry);

/* For a whole leaf at once, and in floats, finds each member's nearest of `teams`. That may be
 * beyond its limit; it is GS_NOBODY only if none is within, and GS_UNDECIDED if floats cannot tell.
 * There are GS_SQUAD_SIZE limits, and a negative one asks for nothing. False, with `nearest` not
 * written, if nobody is near any of them. */
bool gs_roster_nearest_to_squad(const gs_roster *roster, const gs_roster_node *leaf,
                                const double *limits, uint32_t teams, int32_t *nearest);

static inline float gs_rough_place(int32_t steps, int32_t corner, double scale) {
    return (float)(((double)steps - corner) * scale);
}

static inline double gs_gap_along(int32_t a_low, int32_t a_high, int32_t b_low, int32_t b_high) {
    int64_t gap = (int64_t)gs_max(a_low, b_low) - gs_min(a_high, b_high);
    return (double)(gap & ~(gap >> 63));
}

/* No two points of the boxes are nearer than this, rounding included. */
static inline double gs_gap_between(const gs_map *map, const gs_extent *a, const gs_extent *b) {
    return gs_offset_squared(map, gs_gap_along(a->low.x, a->high.x, b->low.x, b->high.x),
                             gs_gap_along(a->low.y, a->high.y, b->low.y, b->high.y));
}

#endif
