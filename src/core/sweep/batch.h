/* What the vector kernels share with the scalar code that settles what they cannot. */
#ifndef GS_CORE_BATCH_H
#define GS_CORE_BATCH_H

#include <gridsweep/rays.h>

#include "core/sweep/trace.h"

/* A kernel keeps a ray's index and eight flags in 32 bits. */
#define GS_BATCH_MAX_RAYS (1 << 22)

typedef struct gs_batch {
    gs_view view;
    gs_rays rays;
    uint8_t *verdicts; /* all GS_CLEAR when a kernel starts */
    gs_hit *hits;
} gs_batch;

/* Settles one ray with the scalar sweep, from its start or from a tile that its walk reached. */
void gs_batch_settle(gs_batch *batch, size_t index, const gs_tile *reached);

void gs_batch_run_avx2(gs_batch *batch);
void gs_batch_run_avx512(gs_batch *batch);

#endif
