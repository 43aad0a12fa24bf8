/* Moving a body as far as the walls allow. Allocates nothing. */
#ifndef GRIDSWEEP_MOVE_H
#define GRIDSWEEP_MOVE_H

#include "body.h"

#define GS_MAX_CONTACTS 16 /* a move ends at this many */

/* What becomes of the rest of a move that meets a wall. */
typedef enum gs_response {
    GS_RESPONSE_SLIDE, /* the part along the wall goes on */
    GS_RESPONSE_STOP,
    GS_RESPONSE_BOUNCE /* it is mirrored in the wall */
} gs_response;

typedef struct gs_motion {
    gs_point from, to;
    gs_response response;
    /* The gap to keep from walls that are hit, in world units. A body that starts nearer keeps the
     * gap it has, so that pressing on a wall never throws it back. */
    double skin;
    double max_distance; /* in world units; 0 for no limit */
    uint64_t reserved[2];
} gs_motion;

typedef struct gs_moved {
    gs_point position; /* a place where the body fits, unless `stuck` */
    bool pushed_out;   /* it did not fit at the start, and set out from gs_nearest_free instead */
    bool stuck;        /* there was no such place, so `position` is the start */
    uint64_t work;     /* that of gs_nearest_free, or 0 */
    uint64_t reserved[2];
    size_t contact_count;
    gs_hit contacts[GS_MAX_CONTACTS]; /* `t` and `distance` run on over the whole move */
} gs_moved;

/* GS_ERROR_SIZE for a negative or infinite `skin`, or a negative `max_distance`. */
GS_API gs_status gs_move(const gs_map *map, const gs_body *body, const gs_motion *motion,
                         const gs_filter *filter, gs_moved *moved);

#endif
