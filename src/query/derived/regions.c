#include "query/derived/regions.h"

typedef struct regions_need {
    const gs_map *map;
    const gs_path_query *asked;
} regions_need;

static bool serves(const void *item, const void *context) {
    const regions_need *need = context;
    return gs_regions_are_current(item, need->map, need->asked);
}

static gs_status build(const void *context, const void *earlier, gs_meter *meter,
                       const void **item) {
    const regions_need *need = context;
    gs_path_query asked = *need->asked;
    asked.filter.meter = meter;
    const gs_regions *regions = NULL;
    gs_status status = gs_regions_build(need->map, &asked, earlier, &regions);
    *item = regions;
    return status;
}

static void retain(const void *item) {
    gs_regions_retain(item);
}

static void release(const void *item) {
    gs_regions_release(item);
}

static size_t bytes(const void *item) {
    return gs_regions_bytes(item);
}

const gs_regions *regions_for(call *c, const walls *w, const gs_path_query *asked) {
    static const derived_type type = {serves, build, retain, release, bytes, .is_fleeting = false};
    const uint64_t key[] = {gs_regions_key(asked), (uint64_t)team_key(c, w->team, w->map)};
    const void *regions = NULL;
    call_derive(c, &type, key, sizeof key, &(regions_need){w->map, asked}, &regions);
    return regions;
}
