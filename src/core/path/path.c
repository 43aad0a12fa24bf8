/* Runs the stages of a path query in order. */
#include <string.h>

#include "core/path/jump.h"
#include "core/path/smooth.h"
#include "core/path/terrain.h"

enum {
    LARGE_CIRCLE_TILES = 16 /* in width and height together */
};

gs_status gs_regions_build(const gs_map *map, const gs_path_query *query, const gs_regions *earlier,
                           const gs_regions **regions) {
    gs_trip trip;
    gs_status status = regions ? gs_trip_init(&trip, map, query) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    if (earlier && memcmp(&earlier->allocator, &map->allocator, sizeof map->allocator) != 0)
        earlier = NULL;
    const gs_regions *built = gs_regions_derive(&map->allocator, trip.mover.view.layer,
                                                trip.footprint, earlier, &trip.work);
    if (!built)
        return GS_ERROR_MEMORY;
    *regions = built;
    return GS_OK;
}

bool gs_regions_are_current(const gs_regions *regions, const gs_map *map,
                            const gs_path_query *query) {
    return map && query && (unsigned)query->filter.layer < (unsigned)map->def.layer_count &&
           gs_regions_describe(regions, &map->layers[query->filter.layer], gs_footprint_for(query));
}

uint64_t gs_regions_key(const gs_path_query *query) {
    if (!query)
        return 0;
    gs_footprint footprint = gs_footprint_for(query);
    return (uint64_t)footprint.width << 40 | (uint64_t)footprint.height << 16 |
           (uint64_t)(uint8_t)query->filter.layer << 1 | footprint.squeezes;
}

static gs_path describe(const gs_map *map, const gs_trip *trip, gs_path_status status,
                        const gs_point *points, size_t count) {
    gs_path path = {status, trip->pushed_out, points, count, .work = trip->work};
    for (size_t i = 1; i < count; i++)
        path.length += sqrt(gs_distance_squared(map, points[i - 1], points[i]));
    return path;
}

/* Adds the points after the start. */
static gs_path_status travel(gs_trip *trip, gs_search *search, const gs_regions *regions,
                             uint32_t *expanded) {
    const gs_path_query *query = trip->query;
    gs_path_status status = gs_trip_plan(trip, regions);
    if (status == GS_PATH_UNREACHABLE)
        return status;
    if (trip->needs_search) {
        gs_effort effort = {.work = trip->work,
                            .max_expanded =
                                query->max_nodes ? query->max_nodes : GS_DEFAULT_MAX_NODES,
                            .max_work = query->max_work ? query->max_work : UINT64_MAX,
                            .meter = query->filter.meter};
        if (!gs_jump_search(search, &regions->lattice, trip->start, &trip->goal, &effort))
            status = GS_PATH_BUDGET;
        trip->work = effort.work;
        *expanded = (uint32_t)effort.expanded;
    }
    if (trip->has_end && status != GS_PATH_BUDGET)
        gs_add_point(search, trip->end);
    if (query->mode == GS_PATH_ANY_ANGLE && !search->out_of_memory)
        gs_smooth(trip, search, &regions->lattice);
    return status;
}

gs_status gs_path_find(gs_search *search, const gs_map *map, const gs_regions *regions,
                       const gs_path_query *query, gs_path *path) {
    gs_trip trip;
    gs_status error = search && path ? gs_trip_init(&trip, map, query) : GS_ERROR_ARGUMENT;
    if (error != GS_OK)
        return error;
    search->out_of_memory = false;
    search->points.count = 0;
    uint32_t expanded = 0;
    gs_path_status status = gs_trip_set_out(&trip);
    gs_add_point(search, trip.from);
    if (status == GS_PATH_DIRECT) {
        gs_add_point(search, trip.end);
    } else if (status == GS_PATH_UNSETTLED) {
        gs_terrain terrain;
        if (!gs_terrain_open(&terrain, &trip, regions, &search->allocator))
            return GS_ERROR_MEMORY;
        status = travel(&trip, search, terrain.regions, &expanded);
        trip.work += terrain.work;
        gs_terrain_close(&terrain);
    }
    if (search->out_of_memory)
        return GS_ERROR_MEMORY;
    if (gs_meter_has_stopped(query->filter.meter))
        return GS_ERROR_STOPPED;
    if (status == GS_PATH_UNREACHABLE)
        search->points.count = 0;
    gs_drop_needless_points(search);
    *path = describe(map, &trip, status, search->points.items, search->points.count);
    path->expanded = expanded;
    return GS_OK;
}

/* Whether planning takes about as long as a few sweeps. A large circle may try many nodes. */
static bool is_quick_to_plan(const gs_trip *trip, const gs_regions *regions) {
    const gs_path_query *query = trip->query;
    bool is_large = trip->footprint.width + trip->footprint.height > LARGE_CIRCLE_TILES;
    return !query->nearest && query->goal_range == 0 && !query->filter.ignore_count &&
           !(query->body.shape == GS_SHAPE_CIRCLE && is_large) &&
           gs_regions_describe(regions, trip->mover.view.layer, trip->footprint);
}

gs_status gs_path_settle(const gs_map *map, const gs_regions *regions, const gs_path_query *query,
                         gs_point points[2], gs_path *path) {
    gs_trip trip;
    gs_status error = points && path ? gs_trip_init(&trip, map, query) : GS_ERROR_ARGUMENT;
    if (error != GS_OK)
        return error;
    bool fits = gs_mover_fits(&trip.mover, query->from);
    gs_path_status status = fits ? gs_trip_set_out(&trip) : GS_PATH_UNSETTLED;
    if (fits && status == GS_PATH_UNSETTLED && is_quick_to_plan(&trip, regions))
        status =
            gs_trip_plan(&trip, regions) == GS_PATH_FOUND ? GS_PATH_EXISTS : GS_PATH_UNREACHABLE;
    points[0] = trip.from;
    points[1] = trip.end;
    size_t count = gs_point_equals(trip.from, trip.end) ? 1 : 2;
    *path = describe(map, &trip, status, points, status == GS_PATH_DIRECT ? count : 0);
    return GS_OK;
}

gs_status gs_reachable(const gs_map *map, const gs_regions *regions, const gs_path_query *query,
                       const gs_allocator *scratch, bool *reachable, uint64_t *work) {
    gs_trip trip;
    gs_status error = reachable ? gs_trip_init(&trip, map, query) : GS_ERROR_ARGUMENT;
    if (error != GS_OK)
        return error;
    gs_path_status status = gs_trip_set_out(&trip);
    if (status == GS_PATH_UNSETTLED) {
        gs_terrain terrain;
        if (!gs_terrain_open(&terrain, &trip, regions, scratch))
            return GS_ERROR_MEMORY;
        status = gs_trip_plan(&trip, terrain.regions);
        trip.work += terrain.work;
        gs_terrain_close(&terrain);
    }
    *reachable = status == GS_PATH_DIRECT || status == GS_PATH_FOUND;
    if (work)
        *work = trip.work;
    return GS_OK;
}
