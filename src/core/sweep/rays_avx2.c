/* rays_kernel.h on 8 lanes. */
#include "core/sweep/batch.h"

#ifdef __x86_64__
#include "core/sweep/lanes_avx2.h"

#include "core/sweep/rays_kernel.h"

#define MEMBER(set, lane)                                                                          \
    ((uint64_t)((set) >> (lane)&1) * (lane) << 8 * __builtin_popcount((set) % (1 << (lane))))
#define MEMBERS(set)                                                                               \
    (MEMBER(set, 1) | MEMBER(set, 2) | MEMBER(set, 3) | MEMBER(set, 4) | MEMBER(set, 5) |          \
     MEMBER(set, 6) | MEMBER(set, 7))
#define SETS_4(first)                                                                              \
    MEMBERS(first), MEMBERS((first) + 1), MEMBERS((first) + 2), MEMBERS((first) + 3)
#define SETS_16(first) SETS_4(first), SETS_4((first) + 4), SETS_4((first) + 8), SETS_4((first) + 12)
#define SETS_64(first)                                                                             \
    SETS_16(first), SETS_16((first) + 16), SETS_16((first) + 32), SETS_16((first) + 48)

const uint64_t gs_lane_members[] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};

TARGET void gs_batch_run_avx2(gs_batch *batch) {
    run_kernel(batch);
}
#endif
