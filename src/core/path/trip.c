/* The two ends of a path: leaving a wall, the straight way, and stepping on and off the lattice. */
#include "core/path/trip.h"

#include "core/path/nearest.h"

enum {
    /* A point or box within the map can always step to a node that it touches. A circle close to a
     * corner, or anything outside the map, may have to go further. */
    MAX_STEP_TO_NODE = 16,
    /* A sweep passes over open ground, so this many tiles of its length count as one of work. */
    TILES_PER_SWEEP_WORK = 4
};

static int32_t tiles_spanned(int32_t half_size) {
    return gs_max((int32_t)((2 * (int64_t)half_size + GS_FRACTION_MASK) >> GS_FRACTION_BITS), 1);
}

gs_footprint gs_footprint_for(const gs_path_query *query) {
    return (gs_footprint){
        tiles_spanned(query->body.half_width), tiles_spanned(query->body.half_height),
        query->body.shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_SQUEEZE &&
            query->mode == GS_PATH_ANY_ANGLE};
}

/* Corners are those of a box. A strict point is one step from them, as if it were a tiny box. */
gs_body gs_cornering_body(const gs_path_query *query) {
    gs_body body = query->body;
    if (body.shape == GS_SHAPE_CIRCLE)
        body.shape = GS_SHAPE_BOX;
    else if (body.shape == GS_SHAPE_POINT && query->filter.corners == GS_CORNERS_STRICT)
        body = (gs_body){.shape = GS_SHAPE_BOX, .half_width = 1, .half_height = 1};
    return body;
}

gs_status gs_trip_init(gs_trip *trip, const gs_map *map, const gs_path_query *query) {
    if (!query || (unsigned)query->mode > GS_PATH_GRID || query->filter.ignore_start ||
        query->filter.ignore_end)
        return GS_ERROR_ARGUMENT;
    if (!(query->goal_range >= 0) || isinf(query->goal_range))
        return GS_ERROR_SIZE;
    *trip = (gs_trip){.query = query,
                      .footprint = gs_footprint_for(query),
                      .range = gs_widened(query->goal_range),
                      .from = query->from};
    return gs_mover_init(&trip->mover, map, &query->body, query->from, query->to, &query->filter);
}

bool gs_trip_sweep(gs_trip *trip, const gs_body *body, gs_point a, gs_point b) {
    int64_t steps = gs_max64(llabs((int64_t)a.x - b.x), llabs((int64_t)a.y - b.y));
    trip->work += (uint64_t)(gs_tile_of(steps) / TILES_PER_SWEEP_WORK + trip->footprint.width +
                             trip->footprint.height);
    return gs_body_sweep(trip->mover.view.map, body, a, b, trip->mover.view.filter, NULL) ==
           GS_CLEAR;
}

/* Rounding is towards the goal, so that the result is in range. */
static gs_point first_in_range(const gs_trip *trip, gs_point a) {
    const gs_map *map = trip->mover.view.map;
    gs_point to = trip->query->to;
    double range = trip->range, squared = gs_distance_squared(map, a, to);
    if (squared <= range * range)
        return a;
    double share = range / sqrt(squared);
    double x = ((double)a.x - to.x) * share, y = ((double)a.y - to.y) * share;
    gs_point near = {(int32_t)(to.x + llround(x)), (int32_t)(to.y + llround(y))};
    while (gs_distance_squared(map, near, to) > range * range)
        near = (gs_point){near.x - gs_sign((int64_t)near.x - to.x),
                          near.y - gs_sign((int64_t)near.y - to.y)};
    return near;
}

bool gs_trip_approach(gs_trip *trip, gs_point a, gs_point *end) {
    *end = trip->query->goal_range > 0 ? first_in_range(trip, a) : trip->query->to;
    return gs_trip_sweep(trip, &trip->mover.body, a, *end);
}

/* For a point on the grid: the centre of the open tile that holds it, or else of one that it
 * legally touches. Anything else stays where it is. */
static gs_point grid_place(const gs_trip *trip, gs_point at) {
    const gs_view *view = &trip->mover.view;
    if (trip->query->mode != GS_PATH_GRID || trip->mover.body.shape != GS_SHAPE_POINT)
        return at;
    for (int quarter = 0; quarter < 4; quarter++) {
        gs_tile tile = gs_tile_holding((gs_point){at.x - quarter % 2, at.y - quarter / 2});
        if (gs_map_contains(view->map, tile.x, tile.y) && !gs_view_blocks(view, tile.x, tile.y))
            return !quarter || gs_mover_fits(&trip->mover, at)
                       ? gs_node_point(trip->footprint, tile)
                       : at;
    }
    return at;
}

gs_path_status gs_trip_set_out(gs_trip *trip) {
    trip->from = grid_place(trip, trip->from);
    if (!gs_mover_fits(&trip->mover, trip->from)) {
        gs_spot spot = gs_mover_push_out(&trip->mover, trip->from);
        trip->work += spot.work;
        if (!spot.found)
            return GS_PATH_UNREACHABLE;
        trip->from = grid_place(trip, spot.point);
        trip->pushed_out = true;
    }
    bool direct =
        trip->query->mode == GS_PATH_ANY_ANGLE && gs_trip_approach(trip, trip->from, &trip->end);
    return direct ? GS_PATH_DIRECT : GS_PATH_UNSETTLED;
}

/* Finds the node that the body can step to from `at`: the nearest in the first ring with one. */
static bool find_node(gs_trip *trip, const gs_plane *lattice, gs_point at, gs_tile *found) {
    const gs_map *map = trip->mover.view.map;
    gs_tile centre = gs_node_near(map, trip->footprint, at);
    double best = INFINITY;
    for (int32_t ring = 0; ring <= MAX_STEP_TO_NODE && isinf(best); ring++) {
        for (int32_t dy = -ring; dy <= ring; dy++) {
            for (int32_t dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring) {
                gs_tile node = {centre.x + dx, centre.y + dy};
                gs_point point = gs_node_point(trip->footprint, node);
                double squared = gs_distance_squared(map, at, point);
                if (squared < best && gs_lattice_is_open(lattice, node.x, node.y) &&
                    (squared == 0 || gs_trip_sweep(trip, &trip->mover.body, at, point))) {
                    best = squared;
                    *found = node;
                }
            }
        }
    }
    return !isinf(best);
}

/* Aims at `to` itself, if the start's region leads there. */
static bool aim_at_goal(gs_trip *trip, const gs_regions *regions, gs_region region) {
    gs_point to = grid_place(trip, trip->query->to);
    gs_tile node = {0};
    if (!gs_mover_fits(&trip->mover, to) || !find_node(trip, &regions->lattice, to, &node) ||
        gs_region_at(regions, node) != region)
        return false;
    trip->goal = gs_goal_at(trip->mover.view.map, trip->footprint, node);
    trip->end = to;
    return true;
}

static void aim_at_place(gs_trip *trip, gs_place place) {
    trip->goal = gs_goal_at(trip->mover.view.map, trip->footprint, place.node);
    trip->end = place.point;
}

/* Aims at the region's nearest place, if that is in range: flush with a building, say. */
static bool aim_between_nodes(gs_trip *trip, gs_nearest_query nearest) {
    gs_body box = gs_cornering_body(trip->query);
    nearest.box = &box;
    nearest.range = trip->range;
    gs_place place;
    if (!gs_region_nearest(&nearest, &place, &trip->work))
        return false;
    if (!gs_mover_fits(&trip->mover, place.point)) { /* a point, on a diagonal join */
        box.half_width = box.half_height = 1;
        if (!gs_region_nearest(&nearest, &place, &trip->work))
            return false;
    }
    aim_at_place(trip, place);
    return true;
}

/* For `goal_range` and `nearest`, where the region's node nearest to `to` decides. */
static gs_path_status aim_near_goal(gs_trip *trip, const gs_regions *regions, gs_region region) {
    const gs_path_query *query = trip->query;
    const gs_map *map = trip->mover.view.map;
    double range = trip->range, margin = map->def.tile_size.x + map->def.tile_size.y;
    gs_nearest_query nearest = {map,       regions,    region,
                                query->to, trip->from, query->nearest ? INFINITY : range + margin,
                                NULL};
    gs_place place;
    bool has_node = gs_region_nearest(&nearest, &place, &trip->work);
    trip->goal = gs_goal_around(map, trip->footprint, query->to, range);
    if (has_node && range > 0 && gs_goal_contains(&trip->goal, place.node.x, place.node.y)) {
        trip->has_end = false;
        return GS_PATH_FOUND;
    }
    /* A range may be too short to hold a node, and still hold a place where the body fits. */
    if (range > 0 && aim_at_goal(trip, regions, region))
        return GS_PATH_FOUND;
    if (!has_node)
        return GS_PATH_UNREACHABLE;
    aim_at_place(trip, place);
    bool any_angle = query->mode == GS_PATH_ANY_ANGLE;
    if (any_angle && range > 0 &&
        (gs_trip_approach(trip, place.point, &trip->end) || aim_between_nodes(trip, nearest)))
        return GS_PATH_FOUND;
    if (!query->nearest)
        return GS_PATH_UNREACHABLE;
    trip->end = place.point;
    trip->needs_search = !any_angle || !gs_trip_sweep(trip, &query->body, trip->from, trip->end);
    return GS_PATH_PARTIAL;
}

gs_path_status gs_trip_plan(gs_trip *trip, const gs_regions *regions) {
    const gs_path_query *query = trip->query;
    trip->has_end = true;
    trip->needs_search = find_node(trip, &regions->lattice, trip->from, &trip->start);
    if (!trip->needs_search) {
        trip->end = trip->from;
        return query->nearest ? GS_PATH_PARTIAL : GS_PATH_UNREACHABLE;
    }
    gs_region region = gs_region_at(regions, trip->start);
    if (query->goal_range == 0 && aim_at_goal(trip, regions, region))
        return GS_PATH_FOUND;
    if (query->goal_range == 0 && !query->nearest)
        return GS_PATH_UNREACHABLE;
    return aim_near_goal(trip, regions, region);
}
