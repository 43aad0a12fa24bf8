/* Runs the stages of a path query in order. */
#include <string.h>

#include "core/flow/weighted.h"
#include "core/path/chart.h"
#include "core/path/outlook.h"
#include "core/path/smooth.h"
#include "core/path/zone.h"

enum {
    LARGE_CIRCLE_TILES = 16 /* in width and height together */
};

/* Why a stage has failed. */
static gs_status failure_of(const gs_trip *trip) {
    return gs_meter_has_stopped(trip->query->filter.meter) ? GS_ERROR_STOPPED : GS_ERROR_MEMORY;
}

gs_status gs_regions_build(const gs_map *map, const gs_path_query *query, const gs_regions *earlier,
                           const gs_regions **regions) {
    gs_trip trip;
    gs_status status = regions ? gs_trip_init(&trip, map, query) : GS_ERROR_ARGUMENT;
    gs_destination checked; /* one goal holds no memory */
    if (status == GS_OK && !query->goals)
        status = gs_destination_open(&checked, &trip, NULL);
    if (status != GS_OK)
        return status;
    if (earlier && memcmp(&earlier->allocator, &map->allocator, sizeof map->allocator) != 0)
        earlier = NULL;
    const gs_regions *built = gs_regions_derive_whole(&map->allocator, trip.mover.view.layer,
                                                      trip.footprint, earlier, query->filter.meter);
    if (!built)
        return failure_of(&trip);
    *regions = built;
    return GS_OK;
}

bool gs_regions_are_current(const gs_regions *regions, const gs_map *map,
                            const gs_path_query *query) {
    return map && query && (unsigned)query->filter.layer < (unsigned)map->def.layer_count &&
           gs_regions_describe(regions, &map->layers[query->filter.layer],
                               gs_footprint_for(map, query));
}

uint64_t gs_regions_key(const gs_path_query *query) {
    if (!query)
        return 0;
    gs_footprint footprint = gs_footprint_for(NULL, query);
    bool is_exact = !footprint.radius.x; /* or else the radius decides all the rest */
    gs_point size = is_exact ? (gs_point){footprint.width, footprint.height} : footprint.radius;
    return (uint64_t)size.x << 40 | (uint64_t)size.y << 16 |
           (uint64_t)(uint8_t)query->filter.layer << 2 | (uint64_t)is_exact << 1 |
           footprint.squeezes;
}

static gs_planner *choose_planner(const gs_trip *trip) {
    if (gs_trip_has_costs(trip))
        return gs_plan_by_costs;
    return trip->query->mode == GS_PATH_SHORTEST ? gs_plan_shortest : gs_plan_by_jumps;
}

/* Sets the path's points, length and cost. */
static void measure(gs_trip *trip, const gs_point *points, size_t count, gs_path *path) {
    path->points = points;
    path->count = count;
    path->length = gs_points_length(trip->mover.view.map, points, count);
    path->cost = gs_trip_has_costs(trip) ? gs_points_cost(trip, points, count) : path->length;
}

/* Whether there is a straight way, and no search could find a cheaper one. */
static bool straight_is_best(gs_outlook *outlook) {
    return outlook->straight_is_nearest &&
           (!gs_trip_has_costs(&outlook->trip) ||
            gs_line_is_cheapest(&outlook->destination, outlook->trip.origin,
                                outlook->straight.end));
}

/* Makes the path the straight way, with `points` as its room. */
static void go_straight(gs_outlook *outlook, gs_point points[2], gs_path *path) {
    points[0] = outlook->trip.origin;
    points[1] = outlook->straight.end;
    measure(&outlook->trip, points, gs_point_equals(points[0], points[1]) ? 1 : 2, path);
    path->goal = outlook->straight.goal;
    bool is_direct = outlook->trip.query->mode != GS_PATH_GRID;
    path->status = outlook->falls_short ? GS_PATH_PARTIAL
                   : is_direct          ? GS_PATH_DIRECT
                                        : GS_PATH_FOUND;
}

static void search_for(gs_outlook *outlook, gs_search *search, const gs_chart *chart,
                       gs_path *path) {
    gs_trip *trip = &outlook->trip;
    const gs_path_query *query = trip->query;
    uint64_t max_work = query->max_work ? query->max_work : UINT64_MAX;
    gs_plan plan = {
        .search = search,
        .trip = trip,
        .lattice = &(outlook->is_tight ? chart->cells : chart->regions)->lattice,
        .start = outlook->start,
        .destination = &outlook->destination,
        .effort = {.max_expanded = query->max_nodes ? query->max_nodes : GS_DEFAULT_MAX_NODES,
                   .max_work = max_work > trip->work ? max_work - trip->work : 0,
                   .meter = query->filter.meter},
        .goal = outlook->destination.zones->goal};
    gs_tile twin;
    if (!outlook->is_tight && gs_trip_find_twin(trip, trip->from, plan.start, &twin))
        plan.twin = &twin;
    gs_add_point(search, trip->from);
    bool arrived =
        outlook->is_tight ? gs_plan_tight_way(&plan, &outlook->tight) : choose_planner(trip)(&plan);
    if (!arrived)
        path->status = GS_PATH_BUDGET;
    trip->work += plan.effort.work;
    path->expanded = (uint32_t)plan.effort.expanded;
    path->goal = plan.goal;
    gs_drop_needless_points(search);
    measure(trip, search->points.items, search->points.count, path);
}

/* Takes the straight way unless the search has found a cheaper one. */
static void compare_with_straight(gs_outlook *outlook, gs_point points[2], gs_path *path) {
    gs_point ends[2];
    gs_path straight = *path;
    go_straight(outlook, ends, &straight);
    bool was_cut_short = path->status == GS_PATH_BUDGET;
    if (was_cut_short || straight.cost <= path->cost * (1 + GS_COST_ROUNDING))
        go_straight(outlook, points, path);
    if (was_cut_short && path->status == GS_PATH_DIRECT && gs_trip_has_costs(&outlook->trip))
        path->status = GS_PATH_FOUND; /* a detour may be cheaper */
}

/* A search that was cut short may not have made up for the step onto the lattice. */
static void keep_ground(gs_outlook *outlook, gs_point points[2], gs_path *path) {
    if (!gs_outlook_loses_ground(outlook, path->points[path->count - 1]))
        return;
    gs_outlook_stay(outlook);
    go_straight(outlook, points, path);
    path->status = GS_PATH_BUDGET;
}

/* The search's points have room for two. */
static bool travel(gs_outlook *outlook, gs_search *search, const gs_regions *given, gs_path *path) {
    gs_chart chart;
    if (!gs_chart_open(&chart, &outlook->trip, given, &search->allocator))
        return false;
    path->status = gs_outlook_consult(outlook, &chart);
    if (outlook->can_search && !(outlook->falls_short && straight_is_best(outlook))) {
        search_for(outlook, search, &chart, path);
        if (outlook->has_straight)
            compare_with_straight(outlook, search->points.items, path);
        if (path->status == GS_PATH_BUDGET && outlook->trip.query->nearest)
            keep_ground(outlook, search->points.items, path);
    } else if (outlook->has_straight) {
        go_straight(outlook, search->points.items, path);
    }
    outlook->trip.work += chart.work;
    gs_chart_close(&chart);
    return !search->out_of_memory && !chart.has_failed;
}

static bool find(gs_outlook *outlook, gs_search *search, const gs_regions *regions, gs_path *path) {
    search->out_of_memory = false;
    search->points.count = 0;
    if (!gs_list_reserve(search, &search->points, 2, sizeof(gs_point)))
        return false;
    if (!gs_outlook_set_out(outlook))
        return true;
    if (!straight_is_best(outlook))
        return travel(outlook, search, regions, path);
    go_straight(outlook, search->points.items, path);
    return true;
}

/* Closes the outlook, and hands out `found` if all has gone well. */
static gs_status conclude(gs_outlook *outlook, bool has_succeeded, const gs_path *found,
                          gs_path *path) {
    const gs_trip *trip = &outlook->trip;
    gs_destination_close(&outlook->destination);
    if (!has_succeeded || gs_meter_has_stopped(trip->query->filter.meter))
        return failure_of(trip);
    *path = *found;
    path->pushed_out = trip->pushed_out;
    path->work = trip->work;
    return GS_OK;
}

gs_status gs_path_find(gs_search *search, const gs_map *map, const gs_regions *regions,
                       const gs_path_query *query, gs_path *path) {
    gs_outlook outlook;
    gs_status status = search && path ? gs_outlook_open(&outlook, map, query, &search->allocator)
                                      : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    gs_path found = {.status = GS_PATH_UNREACHABLE, .goal = -1};
    return conclude(&outlook, find(&outlook, search, regions, &found), &found, path);
}

/* Whether the regions answer about as quickly as a few sweeps. A large circle may try many nodes.
 */
static bool is_quick_to_consult(const gs_outlook *outlook, const gs_regions *regions) {
    const gs_trip *trip = &outlook->trip;
    const gs_path_query *query = trip->query;
    bool is_large = trip->footprint.width + trip->footprint.height > LARGE_CIRCLE_TILES;
    return !query->nearest && gs_zone_is_spot(outlook->destination.zones) &&
           !query->filter.ignore_count && !(query->body.shape == GS_SHAPE_CIRCLE && is_large) &&
           gs_regions_describe(regions, trip->mover.view.layer, trip->footprint);
}

static void settle(gs_outlook *outlook, const gs_regions *regions, gs_point points[2],
                   gs_path *path) {
    if (!gs_mover_fits(&outlook->trip.mover, outlook->trip.from) || !gs_outlook_set_out(outlook))
        return;
    if (straight_is_best(outlook)) {
        go_straight(outlook, points, path);
    } else if (outlook->has_straight) {
        path->status = GS_PATH_EXISTS;
    } else if (is_quick_to_consult(outlook, regions)) {
        gs_chart chart = {.regions = regions, .cells = regions->cells, .is_borrowed = true};
        bool exists = gs_outlook_consult(outlook, &chart) == GS_PATH_FOUND;
        if (!chart.has_failed)
            path->status = exists ? GS_PATH_EXISTS : GS_PATH_UNREACHABLE;
    }
}

gs_status gs_path_settle(const gs_map *map, const gs_regions *regions, const gs_path_query *query,
                         gs_point points[2], gs_path *path) {
    if (!points || !path || !query)
        return GS_ERROR_ARGUMENT;
    gs_path found = {.status = GS_PATH_UNSETTLED, .points = points, .goal = -1};
    if (query->goals && query->goals->count > 1) { /* a list needs memory */
        *path = found;
        return GS_OK;
    }
    gs_outlook outlook;
    gs_status status = gs_outlook_open(&outlook, map, query, NULL);
    if (status != GS_OK)
        return status;
    settle(&outlook, regions, points, &found);
    return conclude(&outlook, true, &found, path);
}

static bool look_for_way(gs_outlook *outlook, const gs_regions *given, const gs_allocator *scratch,
                         bool *exists) {
    bool has_start = gs_outlook_set_out(outlook);
    *exists = outlook->has_straight;
    if (!has_start || *exists)
        return true;
    gs_chart chart;
    if (!gs_chart_open(&chart, &outlook->trip, given, scratch))
        return false;
    *exists = gs_outlook_consult(outlook, &chart) == GS_PATH_FOUND;
    outlook->trip.work += chart.work;
    gs_chart_close(&chart);
    return !chart.has_failed;
}

gs_status gs_reachable(const gs_map *map, const gs_regions *regions, const gs_path_query *query,
                       const gs_allocator *scratch, bool *reachable, uint64_t *work) {
    gs_outlook outlook;
    gs_status status =
        reachable ? gs_outlook_open(&outlook, map, query, scratch) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    gs_path path = {0};
    status = conclude(&outlook, look_for_way(&outlook, regions, scratch, reachable), &path, &path);
    if (work)
        *work = path.work;
    return status;
}
