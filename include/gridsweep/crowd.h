/* One step of an army: round units move towards their goals, round walls and round one another.
 *
 * Nothing is remembered of a unit but what travels in its `state`, so a step may be repeated or
 * replayed. The same map and army give the same bytes on every processor and compiler. */
#ifndef GRIDSWEEP_CROWD_H
#define GRIDSWEEP_CROWD_H

#include "flow.h"

#define GS_MAX_UNITS (1 << 17)
#define GS_MAX_ORDERS 4096
#define GS_MAX_ORDER_GOALS (1 << 16) /* of all orders together */
#define GS_NO_ORDER (-1)
#define GS_NO_COORDINATE INT32_MIN /* as the x of `to`: the unit has no such point */
#define GS_CROWD_KEPT_BYTES ((size_t)128 << 20)

/* For a caller with a cache of its own. Each function gives what gs_map_for_team, gs_flow_build or
 * gs_regions_build would, with one reference, which the step releases. For the last two, `map` is
 * the view of `team`, or the step's own map if that is -1. Any status but GS_OK ends the step. */
typedef struct gs_crowd_source {
    gs_status (*view)(void *context, const gs_map *map, int team, const gs_map **view);
    gs_status (*flow)(void *context, const gs_map *map, int team, const gs_flow_query *query,
                      const gs_flow **flow);
    gs_status (*regions)(void *context, const gs_map *map, int team, const gs_path_query *query,
                         const gs_regions **regions);
    void *context;
    const void *extension; /* NULL */
} gs_crowd_source;

/* Each array has an entry for every unit. Sizes and lengths are in world units. */
typedef struct gs_army {
    size_t count;
    const gs_point *at;
    const double *radius;
    const double *max_distance; /* this step's length; with 0 a unit stays where it is */

    /* Each of the rest may be NULL. */
    const int32_t *order;  /* an index into `orders`, or GS_NO_ORDER, the default */
    const gs_point *to;    /* a unit with no order steers straight here; without it, it is idle */
    const double *mass;    /* 1 by default; the lighter gives way more; 0 cannot be pushed */
    const int32_t *team;   /* which gates it passes; by default none */
    const uint32_t *state; /* what the last step answered, and 0 with a new order */
    const gs_goals *orders;
    size_t order_count;

    int layer;
    bool ignore_costs;             /* take the shortest way, not the cheapest */
    gs_meter *meter;               /* counts the step's work and may stop it; NULL for none */
    const gs_crowd_source *source; /* NULL lets the gs_crowd build and keep what is needed */
    const void *extension;         /* NULL */
} gs_army;

typedef enum gs_unit_status {
    GS_UNIT_MOVING,
    GS_UNIT_ARRIVED, /* or idle */
    GS_UNIT_NO_WAY   /* it goes as near as it can */
} gs_unit_status;

/* Which entry of an army was refused. */
typedef struct gs_army_fault {
    const char *column; /* the member's name; NULL if no entry is at fault */
    size_t index;
} gs_army_fault;

/* The caller provides the arrays, which may be the army's own `at` and `state`. They are written
 * only if the step succeeds. */
typedef struct gs_stepped {
    gs_point *at;
    uint32_t *state;
    uint8_t *status; /* of gs_unit_status */
    gs_army_fault fault;
    const void *extension; /* NULL */
} gs_stepped;

/* Memory for one step at a time, on any map. It also keeps about GS_CROWD_KEPT_BYTES of flows from
 * step to step, and with them the maps that they were made for. That only saves time, and never
 * changes an answer. */
typedef struct gs_crowd gs_crowd;

GS_API gs_status gs_crowd_create(const gs_allocator *allocator, gs_crowd **crowd);
/* NULL is allowed. */
GS_API void gs_crowd_destroy(gs_crowd *crowd);
/* Gives memory back until it holds at most about `bytes`. */
GS_API void gs_crowd_trim(gs_crowd *crowd, size_t bytes);

/* Every new position is a place where the unit fits, unless it fits nowhere, and is at most twice
 * its `max_distance` away, unless it started in a wall. */
GS_API gs_status gs_crowd_step(gs_crowd *crowd, const gs_map *map, const gs_army *army,
                               gs_stepped *stepped);

#endif
