/* Many sweeps at once, on the processor's vector unit. Every path gives gs_sweep's answers. */
#ifndef GRIDSWEEP_RAYS_H
#define GRIDSWEEP_RAYS_H

#include "sweep.h"

typedef enum gs_simd {
    GS_SIMD_AUTO,
    GS_SIMD_SCALAR,
    GS_SIMD_AVX2,
    GS_SIMD_AVX512
} gs_simd;

GS_API bool gs_simd_is_supported(gs_simd simd);
/* The path that GS_SIMD_AUTO takes on this processor. */
GS_API gs_simd gs_simd_best(void);

typedef enum gs_encoding {
    GS_ENCODING_F32,    /* float, world units */
    GS_ENCODING_F64,    /* double, world units */
    GS_ENCODING_SNAPPED /* int32_t: two gs_point */
} gs_encoding;

typedef struct gs_rays {
    const void *coordinates; /* ax, ay, bx, by for each ray; needs no alignment */
    size_t count;
    gs_encoding encoding;
    gs_simd simd;
    uint64_t reserved[2];
} gs_rays;

/* Writes one gs_verdict a ray into `verdicts`; a ray with a coordinate that is not finite or is out
 * of range gets GS_INVALID. If `hits` is not NULL it has an entry for each ray, and those of
 * blocked rays are written. Allocates nothing and uses about 16 KiB of stack. */
GS_API gs_status gs_sweep_rays(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                               uint8_t *verdicts, gs_hit *hits);

/* Snaps ray `index` as gs_sweep_rays does. */
GS_API gs_status gs_rays_get(const gs_map *map, const gs_rays *rays, size_t index, gs_point *from,
                             gs_point *to);

#endif
