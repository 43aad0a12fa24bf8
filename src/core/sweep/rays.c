/* Chooses the processor path for a batch, and is the scalar one. */
#include <string.h>

#include "core/sweep/batch.h"

bool gs_simd_is_supported(gs_simd simd) {
#ifdef __x86_64__
    if (simd == GS_SIMD_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
    if (simd == GS_SIMD_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("popcnt");
#endif
    return simd == GS_SIMD_AUTO || simd == GS_SIMD_SCALAR;
}

gs_simd gs_simd_best(void) {
    if (gs_simd_is_supported(GS_SIMD_AVX512))
        return GS_SIMD_AVX512;
    return gs_simd_is_supported(GS_SIMD_AVX2) ? GS_SIMD_AVX2 : GS_SIMD_SCALAR;
}

static size_t ray_size(gs_encoding encoding) {
    return 4 * (encoding == GS_ENCODING_F64 ? sizeof(double) : sizeof(float));
}

static inline bool read_ray(const gs_map *map, const gs_rays *rays, size_t index, gs_point *from,
                            gs_point *to) {
    const char *bytes = (const char *)rays->coordinates + index * ray_size(rays->encoding);
    if (rays->encoding == GS_ENCODING_SNAPPED) {
        memcpy(from, bytes, sizeof *from);
        memcpy(to, bytes + sizeof *from, sizeof *to);
        return gs_point_in_range(*from) && gs_point_in_range(*to);
    }
    double world[4];
    if (rays->encoding == GS_ENCODING_F64) {
        memcpy(world, bytes, sizeof world);
    } else {
        float narrow[4];
        memcpy(narrow, bytes, sizeof narrow);
        for (int i = 0; i < 4; i++)
            world[i] = narrow[i];
    }
    gs_vec2 origin = map->def.origin, step = map->step;
    return gs_snap_steps(world[0], origin.x, step.x, &from->x) &&
           gs_snap_steps(world[1], origin.y, step.y, &from->y) &&
           gs_snap_steps(world[2], origin.x, step.x, &to->x) &&
           gs_snap_steps(world[3], origin.y, step.y, &to->y);
}

static bool rays_are_readable(const gs_rays *rays) {
    return rays && (rays->coordinates || !rays->count) &&
           (unsigned)rays->encoding <= GS_ENCODING_SNAPPED;
}

gs_status gs_rays_get(const gs_map *map, const gs_rays *rays, size_t index, gs_point *from,
                      gs_point *to) {
    if (!map || !rays_are_readable(rays) || index >= rays->count || !from || !to)
        return GS_ERROR_ARGUMENT;
    return read_ray(map, rays, index, from, to) ? GS_OK : GS_ERROR_COORDINATE;
}

void gs_batch_settle(gs_batch *batch, size_t index, const gs_tile *reached) {
    gs_point from, to;
    if (gs_view_has_stopped(&batch->view))
        return;
    if (!read_ray(batch->view.map, &batch->rays, index, &from, &to)) {
        gs_meter_add(batch->view.filter->meter, GS_RAY_WORK);
        batch->verdicts[index] = GS_INVALID;
        return;
    }
    gs_view_set_ends(&batch->view, from, to);
    gs_hit *hit = batch->hits ? &batch->hits[index] : NULL;
    batch->verdicts[index] = reached ? gs_trace_from(&batch->view, from, to, *reached, hit)
                                     : gs_trace(&batch->view, from, to, hit);
}

static void run(gs_batch *batch, gs_simd simd) {
    memset(batch->verdicts, GS_CLEAR, batch->rays.count);
    switch (simd) {
#ifdef __x86_64__
    case GS_SIMD_AVX512:
        gs_batch_run_avx512(batch);
        break;
    case GS_SIMD_AVX2:
        gs_batch_run_avx2(batch);
        break;
#endif
    default:
        for (size_t i = 0; i < batch->rays.count && !gs_view_has_stopped(&batch->view); i++)
            gs_batch_settle(batch, i, NULL);
    }
}

gs_status gs_sweep_rays(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                        uint8_t *verdicts, gs_hit *hits) {
    if (!rays_are_readable(rays) || (!verdicts && rays->count))
        return GS_ERROR_ARGUMENT;
    if (!gs_simd_is_supported(rays->simd))
        return GS_ERROR_UNSUPPORTED;
    gs_batch batch = {.rays = *rays};
    gs_status status = gs_view_init(&batch.view, map, filter);
    if (status != GS_OK)
        return status;

    gs_simd simd = rays->simd == GS_SIMD_AUTO ? gs_simd_best() : rays->simd;
    for (size_t first = 0; first < rays->count; first += GS_BATCH_MAX_RAYS) {
        size_t left = rays->count - first;
        batch.rays.coordinates = (const char *)rays->coordinates + first * ray_size(rays->encoding);
        batch.rays.count = left < GS_BATCH_MAX_RAYS ? left : GS_BATCH_MAX_RAYS;
        batch.verdicts = verdicts + first;
        batch.hits = hits ? hits + first : NULL;
        run(&batch, simd);
        if (gs_view_has_stopped(&batch.view))
            return GS_ERROR_STOPPED;
    }
    return GS_OK;
}
