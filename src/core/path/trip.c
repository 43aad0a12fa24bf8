#include "core/path/trip.h"

#include "core/body/cast.h"

enum {
    /* A point or box within the map can always step to a node that it touches. A circle close to a
     * corner, or anything outside the map, may have to go further. */
    MAX_STEP_TO_NODE = 16,
    /* A sweep passes over open ground, so this many tiles of its length count as one of work. */
    TILES_PER_SWEEP_WORK = 4,
    /* For the meter: of testing a node, for each tile of its height. */
    BLOCK_ROW_WORK = 4,
    ROUND_ROW_WORK = 80
};

/* A strict point keeps one step from corners, as if it were a tiny box. */
gs_body gs_cornering_body(const gs_path_query *query) {
    if (query->body.shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_STRICT)
        return (gs_body){.shape = GS_SHAPE_BOX, .half_width = 1, .half_height = 1};
    return query->body;
}

static bool supports_mode(const gs_path_query *query) {
    if (query->mode == GS_PATH_SHORTEST)
        return query->body.shape != GS_SHAPE_CIRCLE && !(query->goals && query->goals->in_sight);
    return query->mode == GS_PATH_ANY_ANGLE || query->mode == GS_PATH_GRID;
}

gs_status gs_trip_init(gs_trip *trip, const gs_map *map, const gs_path_query *query) {
    if (!query || !supports_mode(query) || query->filter.ignore_start || query->filter.ignore_end)
        return GS_ERROR_ARGUMENT;
    trip->query = query;
    trip->footprint = gs_footprint_for(map, query);
    trip->origin = trip->from = query->from;
    trip->pushed_out = false;
    trip->work = 0;
    return gs_mover_init(&trip->mover, map, &query->body, query->from, query->from, &query->filter);
}

bool gs_trip_cast(gs_trip *trip, const gs_body *body, gs_point a, gs_point b, gs_hit *hit) {
    int64_t steps = gs_max64(llabs((int64_t)a.x - b.x), llabs((int64_t)a.y - b.y));
    trip->work += (uint64_t)(gs_tile_of(steps) / TILES_PER_SWEEP_WORK + trip->footprint.width +
                             trip->footprint.height);
    /* The mover's own view has resolved `ignore` already. */
    if (!hit && body->shape == trip->mover.body.shape)
        return gs_mover_passes(&trip->mover, a, b) && !gs_trip_has_stopped(trip);
    return gs_body_sweep(trip->mover.view.map, body, a, b, trip->mover.view.filter, hit) ==
           GS_CLEAR;
}

gs_point gs_trip_grid_place(const gs_trip *trip, gs_point at) {
    const gs_view *view = &trip->mover.view;
    if (trip->query->mode != GS_PATH_GRID || trip->mover.body.shape != GS_SHAPE_POINT)
        return at;
    for (int quarter = 0; quarter < 4; quarter++) {
        gs_tile tile = gs_tile_holding((gs_point){at.x - quarter % 2, at.y - quarter / 2});
        if (gs_map_contains(view->map, tile.x, tile.y) && !gs_view_blocks(view, tile.x, tile.y))
            return gs_mover_fits(&trip->mover, at) ? gs_node_point(trip->footprint, tile) : at;
    }
    return at;
}

bool gs_trip_set_out(gs_trip *trip) {
    if (!gs_mover_fits(&trip->mover, trip->origin)) {
        gs_spot spot = gs_mover_push_out(&trip->mover, trip->origin);
        trip->work += spot.work;
        if (!spot.found)
            return false;
        trip->origin = spot.point;
        trip->pushed_out = true;
    }
    trip->from = gs_trip_grid_place(trip, trip->origin);
    return true;
}

bool gs_trip_is_open(gs_trip *trip, gs_tile node) {
    uint64_t row_work =
        trip->footprint.kind == GS_FOOTPRINT_ROUND ? ROUND_ROW_WORK : BLOCK_ROW_WORK;
    return gs_mover_spend(&trip->mover, row_work * (uint64_t)trip->footprint.height) &&
           gs_node_is_open(trip->mover.view.layer, trip->footprint, node);
}

/* Whether the body is at a node's point, or clear of the border of that node's block. */
static bool is_within_block(const gs_trip *trip, gs_point at, gs_point point) {
    gs_footprint block = trip->footprint;
    const gs_body *body = &trip->mover.body;
    return gs_point_equals(at, point) ||
           (block.kind == GS_FOOTPRINT_BLOCK &&
            llabs((int64_t)at.x - point.x) + body->half_width < block.width * (GS_ONE / 2) &&
            llabs((int64_t)at.y - point.y) + body->half_height < block.height * (GS_ONE / 2));
}

static bool can_step_to(gs_trip *trip, gs_point at, gs_tile node) {
    if (!gs_trip_is_open(trip, node))
        return false;
    gs_point point = gs_node_point(trip->footprint, node);
    return is_within_block(trip, at, point) || gs_trip_sweep(trip, &trip->mover.body, at, point);
}

/* It is the nearest in the first ring that has one. */
bool gs_trip_find_node(gs_trip *trip, gs_point at, gs_tile *node) {
    const gs_map *map = trip->mover.view.map;
    gs_tile centre = *node = gs_node_near(map, trip->footprint, at);
    if (can_step_to(trip, at, centre))
        return true;
    double best = INFINITY;
    for (int32_t ring = 1; ring <= MAX_STEP_TO_NODE && isinf(best) && !gs_trip_has_stopped(trip);
         ring++) {
        for (int32_t dy = -ring; dy <= ring; dy++) {
            for (int32_t dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring) {
                gs_tile other = {centre.x + dx, centre.y + dy};
                double squared =
                    gs_distance_squared(map, at, gs_node_point(trip->footprint, other));
                if (squared < best && can_step_to(trip, at, other)) {
                    best = squared;
                    *node = other;
                }
            }
        }
    }
    return !isinf(best);
}

bool gs_trip_find_twin(gs_trip *trip, gs_point at, gs_tile node, gs_tile *twin) {
    gs_point point = gs_node_point(trip->footprint, node),
             spacing = gs_node_spacing(trip->footprint);
    int64_t x = (int64_t)at.x - point.x, y = (int64_t)at.y - point.y;
    bool is_on_step = (x || y) && llabs(x) < spacing.x && llabs(y) < spacing.y &&
                      (!x || !y || llabs(x) * spacing.y == llabs(y) * spacing.x);
    *twin = (gs_tile){node.x + gs_sign(x), node.y + gs_sign(y)};
    /* With costs, smoothing cannot make up for a first or last step that grid mode would avoid. */
    bool is_wanted = trip->query->mode == GS_PATH_GRID ||
                     (gs_trip_has_costs(trip) && trip->mover.body.shape != GS_SHAPE_POINT);
    if (!is_wanted || !is_on_step || !gs_trip_is_open(trip, *twin))
        return false;
    return !x || !y || trip->footprint.squeezes ||
           (gs_trip_is_open(trip, (gs_tile){twin->x, node.y}) &&
            gs_trip_is_open(trip, (gs_tile){node.x, twin->y}));
}
