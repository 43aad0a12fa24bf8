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
    /* It did not fit at the start, and set out from the nearest place at which it can leave the
     * obstacles that it was in without crossing another wall, or failing that from gs_nearest_free.
     */
    bool pushed_out;
    bool stuck;    /* there was no such place, so `position` is the start */
    uint64_t work; /* that of the search for the place, as gs_spot counts it, or 0 */
    uint64_t reserved[2];
    size_t contact_count;
    gs_hit contacts[GS_MAX_CONTACTS]; /* `t` and `distance` run on over the whole move */
} gs_moved;

/* GS_ERROR_SIZE for a negative or infinite `skin`, or a negative `max_distance`. */
GS_API gs_status gs_move(const gs_map *map, const gs_body *body, const gs_motion *motion,
                         const gs_filter *filter, gs_moved *moved);

/* Many moves that share a response, a skin and a filter. Each array has `count` entries. */
typedef struct gs_motions {
    size_t count;
    const gs_point *from, *to;
    const gs_body *bodies;       /* NULL for points */
    bool shares_body;            /* `bodies` has just one entry, for all */
    const double *max_distances; /* NULL for no limits */
    gs_response response;
    double skin;
    const void *extension; /* NULL */
} gs_motions;

/* What gs_moved has, without the contacts themselves. */
typedef struct gs_move_end {
    gs_point position;
    uint8_t contact_count;
    bool pushed_out, stuck;
    uint8_t reserved;
} gs_move_end;

/* Writes for each move what gs_move answers. If one is refused, `*failed`, if given, is its index;
 * it is `count` for any other error. */
GS_API gs_status gs_moves(const gs_map *map, const gs_motions *motions, const gs_filter *filter,
                          gs_move_end *ends, size_t *failed);

#endif
