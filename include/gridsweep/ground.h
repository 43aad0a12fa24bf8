/* Standing on tiles that have heights. All heights are in 1/GS_ONE units. Allocates nothing. */
#ifndef GRIDSWEEP_GROUND_H
#define GRIDSWEEP_GROUND_H

#include "body.h"

typedef struct gs_foot {
    gs_point from, to;     /* the foot line */
    int32_t z;             /* how high it is */
    int32_t step;          /* tops more than this above `z` are not stood on */
    int32_t skin;          /* it comes to rest this far above a top */
    int64_t fall;          /* how far it drops if nothing stops it */
    gs_meter *meter;       /* counts the query's work and may stop it; NULL for none */
    const void *extension; /* NULL */
} gs_foot;

typedef struct gs_footing {
    bool on_map;    /* the line has a tile; beyond the map there is no ground */
    int32_t height; /* if so, the highest top of its tiles */
    int32_t z;      /* after the fall; never beyond GS_MAX_COORDINATE units */
    bool landed;
    uint64_t reserved[2];
} gs_footing;

/* `visit`, which may be NULL, receives in order each tile of the map that the line crosses, touches
 * or lies within. GS_ERROR_SIZE if `step`, `skin` or `fall` is negative. */
GS_API gs_status gs_ground(const gs_map *map, const gs_foot *foot, gs_tile_visitor *visit,
                           void *context, gs_footing *footing);

#endif
