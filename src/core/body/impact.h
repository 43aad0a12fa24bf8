/* One straight leg of a move, for any shape: where it ends, and which ways the wall then bars. */
#ifndef GS_CORE_IMPACT_H
#define GS_CORE_IMPACT_H

#include "core/body/body.h"

typedef struct gs_impact {
    gs_hit hit;
    gs_point rest; /* the last place where the mover fits */
    /* A round impact bars motion against the hit's normal. Any other bars one axis or both, or, on
     * an outer corner, leaves the choice. */
    bool is_round, bars_x, bars_y;
} gs_impact;

/* False if the way is clear. If the mover starts inside a wall, only `hit` tells anything. */
bool gs_impact_find(const gs_mover *mover, gs_point from, gs_point to, gs_impact *impact);

#endif
