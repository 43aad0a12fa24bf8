/* Is the straight way from A to B clear for a point? Exact, and allocates nothing. */
#ifndef GRIDSWEEP_SWEEP_H
#define GRIDSWEEP_SWEEP_H

#include "map.h"
#include "meter.h"

/* Which points are solid. A segment, both ends included, is blocked if any point of it is. */
typedef enum gs_corners {
    GS_CORNERS_GRAZE,  /* as squeeze, plus each vertex where just two blocking tiles meet diagonally
                        */
    GS_CORNERS_STRICT, /* every point of a blocking tile, border included */
    GS_CORNERS_SQUEEZE /* points with only blocking tiles around them */
} gs_corners;

#define GS_MAX_IGNORED 64

/* What counts as a wall. A null filter, like `{0}`, means the first layer and graze. */
typedef struct gs_filter {
    int layer;
    gs_corners corners;
    bool ignore_start, ignore_end; /* treat the tile that holds that end as open */
    const char *const *ignore;     /* ids of obstacles to treat as absent */
    size_t ignore_count;
    gs_meter *meter;       /* counts the query's work and may stop it; NULL for none */
    const void *extension; /* NULL */
} gs_filter;

/* Why a query would refuse `filter`, or GS_OK. */
GS_API gs_status gs_filter_check(const gs_map *map, const gs_filter *filter);

typedef enum gs_verdict {
    GS_CLEAR = 0,
    GS_BLOCKED = 1,
    GS_INVALID = 2 /* a null map, a point beyond GS_MAX_COORDINATE, a bad filter, or a stop */
} gs_verdict;

typedef enum gs_side {
    GS_SIDE_NONE,
    GS_SIDE_LEFT,
    GS_SIDE_RIGHT,
    GS_SIDE_TOP, /* the side with the smaller y */
    GS_SIDE_BOTTOM,
    GS_SIDE_CORNER, /* a vertex where the wall is not flat */
    GS_SIDE_INSIDE  /* the start is solid */
} gs_side;

typedef struct gs_hit {
    double t;        /* from 0 at the start to 1 at the end */
    double distance; /* from the start, in world units */
    gs_vec2 normal;  /* a unit vector in world units; 0,0 when inside */
    gs_point point;  /* the mover's centre at `t`, rounded to the nearest step */
    /* Of the blocking tiles at the contact: the one furthest along the motion, then one in the map
     * before one outside, then the lowest row, then the lowest column. */
    gs_tile tile;
    gs_side side;
    bool outside;         /* `tile` is beyond the map's edge */
    const char *obstacle; /* the lowest id on `tile`, or NULL; valid while the map is */
    uint64_t reserved[2];
} gs_hit;

/* Sweeps a point from `from` to `to`. If the way is blocked and `hit` is not NULL, it receives the
 * earliest contact. */
GS_API gs_verdict gs_sweep(const gs_map *map, gs_point from, gs_point to, const gs_filter *filter,
                           gs_hit *hit);

/* Receives one hit; returns whether to go on. */
typedef bool gs_hit_visitor(void *context, const gs_hit *hit);

/* Visits, in order of `t`, every blocking tile of the map that has a solid point of the segment in
 * it or on its border. Each hit tells when and where that tile is entered. The verdict is that of
 * gs_sweep, so a segment that only the outside blocks is GS_BLOCKED with no visit. */
GS_API gs_verdict gs_sweep_all(const gs_map *map, gs_point from, gs_point to,
                               const gs_filter *filter, gs_hit_visitor *visit, void *context);

#endif
