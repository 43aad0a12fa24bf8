/* rays_kernel.h on 8 lanes. */
#include "core/sweep/batch.h"

#ifdef __x86_64__
#include "core/sweep/lanes_avx2.h"

#include "core/sweep/rays_kernel.h"

TARGET void gs_batch_run_avx2(gs_batch *batch) {
    run_kernel(batch);
}
#endif
