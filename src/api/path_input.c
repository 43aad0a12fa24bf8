#include "api/path_input.h"

#include "api/body_work.h"
#include "api/hits.h"
#include "api/ignore_work.h"
#include "api/region_cache.h"
#include "support/limits.h"

static bool spend_on_setting_out(call *c, const gs_path_query *asked) {
    const passage way = {&asked->body, &asked->filter, asked->from, asked->to};
    if (asked->body.shape != GS_SHAPE_POINT)
        return body_spend_on_sweeps(c, &way, 1) && body_afford_search(c, &way);
    return exchange_spend_skipping(c->exchange, segment_tiles(c->map, way.from, way.to)) &&
           ignore_spend_on_line(c, way.filter, way.from, way.to, false) &&
           body_afford_search(c, &way);
}

bool path_settle(call *c, const path_input *in, gs_path_query *asked, gs_point points[2],
                 gs_path *path) {
    *asked = (gs_path_query){.from = in->from,
                             .to = in->to,
                             .filter = filter_of(&in->walls),
                             .mode = in->mode,
                             .nearest = in->nearest,
                             .goal_range = in->goal_range,
                             .max_nodes = (uint32_t)in->max_nodes};
    if (!body_of(c, &in->body, &asked->body) || !spend_on_setting_out(c, asked))
        return false;
    const gs_regions *regions = region_cache_peek(&c->exchange->pinned, asked);
    gs_status status = gs_path_settle(c->map, regions, asked, points, path);
    gs_regions_release(regions);
    return status == GS_OK || call_refuse(c, "from", status);
}

bool path_prepare(call *c, const gs_path_query *asked, lane wanted, uint64_t most_tiles,
                  const gs_regions **regions) {
    exchange *x = c->exchange;
    /* The library takes ignored obstacles off a copy of the map. */
    most_tiles += ignored_tiles(c->map, &asked->filter) * TILES_A_PATH_WORK;
    /* Spending more than is left charges nothing, and sets the usual problem. */
    if (!exchange_on_lane(x, wanted) ||
        (most_tiles > LIMIT_WORK - x->work && !exchange_spend(x, most_tiles)))
        return false;
    uint64_t work = 0;
    *regions = region_cache_refresh(&x->pinned, asked, &work);
    path_charge(c, work);
    return true;
}

void path_charge(call *c, uint64_t work) {
    uint64_t tiles = work * TILES_A_PATH_WORK, left = LIMIT_WORK - c->exchange->work;
    exchange_spend(c->exchange, tiles < left ? tiles : left);
}
