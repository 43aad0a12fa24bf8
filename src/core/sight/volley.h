/* Many lines with heights. The walls are swept first, and then the tops under what is left. */
#ifndef GS_CORE_VOLLEY_H
#define GS_CORE_VOLLEY_H

#include <gridsweep/sight.h>

#include "core/sweep/batch.h"

typedef struct gs_lifts {
    const gs_heights *heights; /* valid ones; NULL if only walls block */
    bool are_shared;           /* there is one for all the rays, and not one for each */
} gs_lifts;

static inline const gs_heights *gs_lift_of(gs_lifts lifts, size_t ray) {
    return lifts.heights + (lifts.are_shared ? 0 : ray);
}

/* As gs_los_rays. */
gs_status gs_volley_run(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                        gs_lifts lifts, uint8_t *verdicts, gs_hit *hits);

/* Settles the tops under one ray of a batch whose verdicts are as yet those of the walls. */
void gs_volley_settle(gs_batch *batch, gs_lifts lifts, size_t index, bool is_counted);

/* Does the same for rays from the first on, without hits, and returns how many. */
size_t gs_volley_run_avx2(gs_batch *batch, gs_lifts lifts);

#endif
