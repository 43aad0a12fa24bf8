/* Paths for any body. Each stage runs only if the one before cannot answer:
 *
 * 1. the sweep, which finds a straight way;
 * 2. regions, which know without a search that a goal cannot be reached;
 * 3. jump point search, which finds a shortest way over the grid;
 * 4. smoothing, which pulls that way taut.
 *
 * No way is lost that a point, a box or a circle could take within the map. The same map and query
 * always give the same answer. */
#ifndef GRIDSWEEP_PATH_H
#define GRIDSWEEP_PATH_H

#include "body.h"
#include "goal.h"

#define GS_DEFAULT_MAX_NODES (1 << 18)

typedef enum gs_path_mode {
    GS_PATH_ANY_ANGLE,
    /* No straight shortcut and no smoothing: a shortest 8-connected path that cuts no corner. A
     * point goes from its tile's centre to the goal's. */
    GS_PATH_GRID,
    /* The shortest way there is, costs aside, for a point or box. A circle, or a goal that must be
     * in sight, is GS_ERROR_ARGUMENT. */
    GS_PATH_SHORTEST
} gs_path_mode;

typedef struct gs_path_query {
    gs_point from, to;
    gs_body body;
    gs_filter filter; /* without ignore_start and ignore_end */
    gs_path_mode mode;
    bool nearest;          /* if the goal cannot be reached, go as near as possible */
    double goal_range;     /* stop once the body's centre is this near `to`, in world units */
    uint32_t max_nodes;    /* to expand; 0 means GS_DEFAULT_MAX_NODES */
    uint64_t max_work;     /* stop at this much `work`, less any on regions; 0 means no limit */
    const gs_goals *goals; /* if not NULL, takes the place of `to` and `goal_range` */
    bool ignore_costs;     /* ask for the shortest way, not the cheapest */
    uint64_t reserved[2];
} gs_path_query;

typedef enum gs_path_status {
    GS_PATH_UNSETTLED, /* from gs_path_settle only */
    GS_PATH_EXISTS,    /* likewise: there is a way, which only a search can give */
    GS_PATH_DIRECT,
    GS_PATH_FOUND,
    GS_PATH_PARTIAL,     /* with `nearest`: ends as near the goal as it can */
    GS_PATH_UNREACHABLE, /* has no points */
    GS_PATH_BUDGET       /* ends where the search, which was cut short, came nearest the goal */
} gs_path_status;

typedef struct gs_path {
    gs_path_status status;
    bool pushed_out; /* `from` is in a wall, so the path starts at the nearest free spot */
    /* The start, each turn and the end. Every leg passes gs_body_sweep. */
    const gs_point *points;
    size_t count;
    double length;     /* in world units */
    uint32_t expanded; /* nodes */
    uint64_t work;     /* roughly, words of 64 tiles read: a measure of time that is repeatable */
    double cost;       /* each stretch's length times the cost of the ground under it */
    int32_t goal;      /* the index of the goal that it reaches or makes for; -1 if unreachable */
    uint64_t reserved[2];
} gs_path;

/* Which places are connected, on one layer of one map, for bodies that are searched alike. Regions
 * never change, so any number of threads may use them at once. They only save time: every call
 * takes NULL, or regions of another map or body, and then makes its own for that call, in
 * scratch memory. */
typedef struct gs_regions gs_regions;

/* Makes the regions that `query` needs, with the map's allocator. Its body, layer, corners and mode
 * matter. If `earlier` is given, and is from a map that shares memory with this one, only what
 * differs is computed and the rest is shared. The caller owns one reference to `*regions`. The
 * filter's meter counts the work, and may stop it. */
GS_API gs_status gs_regions_build(const gs_map *map, const gs_path_query *query,
                                  const gs_regions *earlier, const gs_regions **regions);

/* Whether these are the regions that gs_regions_build would make. */
GS_API bool gs_regions_are_current(const gs_regions *regions, const gs_map *map,
                                   const gs_path_query *query);

/* What building them took, as gs_path.work counts it. */
GS_API uint64_t gs_regions_work(const gs_regions *regions);

/* The memory that they hold, counting what they share with earlier ones but not the map's. */
GS_API size_t gs_regions_bytes(const gs_regions *regions);

/* Equal for valid queries that can use the same regions: a key for a cache. */
GS_API uint64_t gs_regions_key(const gs_path_query *query);

/* As gs_map_retain and gs_map_release. Regions may outlive their map; they keep its one layer. */
GS_API const gs_regions *gs_regions_retain(const gs_regions *regions);
GS_API void gs_regions_release(const gs_regions *regions);

/* Scratch memory for one search at a time, on any map. It grows with the nodes that are met. */
typedef struct gs_search gs_search;

GS_API gs_status gs_search_create(const gs_allocator *allocator, gs_search **search);
/* NULL is allowed. */
GS_API void gs_search_destroy(gs_search *search);
/* Gives the scratch memory back if there is more than `bytes` of it. */
GS_API void gs_search_trim(gs_search *search, size_t bytes);

/* The path's points are valid until the next call with `search`. */
GS_API gs_status gs_path_find(gs_search *search, const gs_map *map, const gs_regions *regions,
                              const gs_path_query *query, gs_path *path);

/* For a thread that must not wait: does no more than the sweep and one look at `regions`, if they
 * are current. A direct or unreachable answer is the same as gs_path_find's. Allocates nothing: the
 * path's points are stored in `points`. */
GS_API gs_status gs_path_settle(const gs_map *map, const gs_regions *regions,
                                const gs_path_query *query, gs_point points[2], gs_path *path);

/* Whether gs_path_find, with no budget, would answer GS_PATH_DIRECT or GS_PATH_FOUND. Never
 * searches. `scratch`, or malloc if it is NULL, is for `ignore` and for regions that are not
 * current. `work`, if given, receives what gs_path.work would. */
GS_API gs_status gs_reachable(const gs_map *map, const gs_regions *regions,
                              const gs_path_query *query, const gs_allocator *scratch,
                              bool *reachable, uint64_t *work);

#endif
