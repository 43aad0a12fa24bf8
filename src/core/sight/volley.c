#include "core/sight/volley.h"

#include "core/sight/walk.h"

void gs_volley_settle(gs_batch *batch, gs_lifts lifts, size_t index, bool is_counted) {
    gs_view *view = &batch->view;
    gs_point from, to;
    if (gs_view_has_stopped(view) ||
        gs_rays_get(view->map, &batch->rays, index, &from, &to) != GS_OK)
        return;
    gs_view_set_ends(view, from, to);
    const gs_sightline sight = gs_sightline_between(view, from, to, gs_lift_of(lifts, index));
    if (!is_counted)
        gs_sightline_count_tops(&sight);
    if (!batch->hits)
        batch->verdicts[index] = gs_sightline_meets_ground(&sight);
    else if (gs_sightline_tops(&sight) != GS_TOPS_BELOW)
        batch->verdicts[index] = gs_sightline_walk(&sight, &batch->hits[index]);
}

gs_status gs_volley_run(const gs_map *map, const gs_rays *rays, const gs_filter *filter,
                        gs_lifts lifts, uint8_t *verdicts, gs_hit *hits) {
    gs_status status = gs_sweep_rays(map, rays, filter, verdicts, hits);
    gs_batch batch;
    if (status != GS_OK || !lifts.heights || !gs_map_has_heights(map) ||
        gs_view_init(&batch.view, map, filter) != GS_OK)
        return status;
    batch.rays = *rays;
    batch.verdicts = verdicts;
    batch.hits = hits;

    size_t next = 0;
#ifdef __x86_64__
    if (!hits && rays->simd != GS_SIMD_SCALAR && gs_simd_is_supported(GS_SIMD_AVX2))
        next = gs_volley_run_avx2(&batch, lifts);
#endif
    for (; next < rays->count && !gs_view_has_stopped(&batch.view); next++)
        if (hits || verdicts[next] == GS_CLEAR)
            gs_volley_settle(&batch, lifts, next, false);
    return gs_view_has_stopped(&batch.view) ? GS_ERROR_STOPPED : GS_OK;
}
