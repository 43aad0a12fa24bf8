/* Where 2,000 units stand, for targets and fog. */
#ifndef BENCH_BATTLEFIELD_H
#define BENCH_BATTLEFIELD_H

#include "bench/bench.h"

enum {
    BATTLE_GROUPS = 8,
    BATTLE_GROUP_SIZE = 250,
    BATTLE_UNITS = BATTLE_GROUPS * BATTLE_GROUP_SIZE
};

/* A group stands on the open tiles of a disc 28 tiles wide. Even and odd groups are enemies. */
typedef enum battle_stage {
    BATTLE_APART,  /* each group is at a random place */
    BATTLE_JOINED, /* pairs of groups have their centres 20 tiles apart */
    BATTLE_MELEE,  /* and here at the same place */
    BATTLE_STAGE_COUNT
} battle_stage;

void battlefield_deploy(const grid *g, battle_stage stage, gs_vec2 at[BATTLE_UNITS]);

#endif
