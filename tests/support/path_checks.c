#include "support/path_checks.h"

#include <gridsweep/costs.h>

#include <math.h>
#include <string.h>

#include "support/testing.h"

double world_distance(const gs_map *map, gs_point a, gs_point b) {
    gs_vec2 size = gs_map_describe(map)->tile_size;
    double x = ((double)a.x - b.x) / GS_ONE * size.x, y = ((double)a.y - b.y) / GS_ONE * size.y;
    return sqrt(x * x + y * y);
}

static void check_legs(const gs_map *map, const gs_path_query *query, const gs_path *path) {
    double length = 0;
    for (size_t i = 0; i < path->count; i++) {
        gs_point a = path->points[i ? i - 1 : 0], b = path->points[i];
        REQUIRE(gs_body_sweep(map, &query->body, a, b, &query->filter, NULL) == GS_CLEAR,
                "leg %zu of %zu is blocked", i, path->count);
        REQUIRE(!i || a.x != b.x || a.y != b.y, "point %zu is repeated", i);
        length += world_distance(map, a, b);
    }
    REQUIRE(fabs(path->length - length) <= 1e-12 * length, "length %f, legs %f", path->length,
            length);
}

static void check_ends(const gs_map *map, const gs_path_query *query, const gs_path *path) {
    if (query->mode == GS_PATH_GRID && query->body.shape == GS_SHAPE_POINT)
        return;
    bool fits = gs_overlap(map, &query->body, query->from, &query->filter, NULL, NULL) == GS_CLEAR;
    REQUIRE(path->pushed_out == !fits, "pushed_out is wrong");
    REQUIRE(!fits || world_distance(map, path->points[0], query->from) == 0, "the start moved");
    double left = world_distance(map, path->points[path->count - 1], query->to);
    if (!query->goals && (path->status == GS_PATH_DIRECT || path->status == GS_PATH_FOUND))
        REQUIRE(left <= query->goal_range * (1 + 1e-12), "ends %f from the goal", left);
}

gs_path checked_path(gs_search *search, const gs_map *map, const gs_regions *regions,
                     const gs_path_query *query) {
    gs_path path;
    gs_status status = gs_path_find(search, map, regions, query, &path);
    REQUIRE(status == GS_OK, "%s", gs_status_text(status));
    REQUIRE((path.count == 0) == (path.status == GS_PATH_UNREACHABLE), "%zu points", path.count);
    bool has_rivals = query->goals && query->goals->count > 1;
    if ((path.status == GS_PATH_DIRECT && !has_rivals && !gs_map_costly_layers(map)) ||
        path.status == GS_PATH_UNREACHABLE)
        REQUIRE(path.expanded == 0 && path.count <= 2, "there was a search");
    check_legs(map, query, &path);
    if (path.count)
        check_ends(map, query, &path);
    return path;
}

bool paths_are_equal(const gs_path *a, const gs_path *b) {
    return a->status == b->status && a->pushed_out == b->pushed_out && a->count == b->count &&
           a->length == b->length && a->expanded == b->expanded &&
           (!a->count || memcmp(a->points, b->points, a->count * sizeof *a->points) == 0);
}
