#include "query/derived/flow.h"

typedef struct flow_need {
    const gs_map *map;
    const gs_flow_query *asked;
    const gs_allocator *allocator; /* NULL for the map's */
} flow_need;

static bool serves(const void *item, const void *context) {
    const flow_need *need = context;
    return gs_flow_serves(item, need->map, need->asked);
}

static gs_status build(const void *context, const void *earlier, gs_meter *meter,
                       const void **item) {
    const flow_need *need = context;
    gs_flow_query asked = *need->asked;
    asked.filter.meter = meter;
    const gs_flow *flow = NULL;
    gs_status status = gs_flow_build(need->map, &asked, earlier, need->allocator, &flow);
    *item = flow;
    return status;
}

static void retain(const void *item) {
    gs_flow_retain(item);
}

static void release(const void *item) {
    gs_flow_release(item);
}

static size_t bytes(const void *item) {
    return gs_flow_bytes(item);
}

gs_status flow_for(call *c, const walls *w, const gs_flow_query *asked, const gs_flow **flow) {
    static const derived_type type = {serves, build, retain, release, bytes, .is_fleeting = true};
    const uint64_t key[] = {gs_flow_key(asked), (uint64_t)team_key(c, w->team, w->map)};
    flow_need need = {w->map, asked, NULL};
    const void *item = NULL;
    gs_status status = call_derive(c, &type, key, sizeof key, &need, &item);
    if (status == GS_ERROR_MEMORY) {
        need.allocator = c->scratch;
        status = build(&need, NULL, &c->building_meter, &item);
    }
    *flow = item;
    return status;
}
