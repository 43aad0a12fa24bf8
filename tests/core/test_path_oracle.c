/* Paths on seeded maps, through rounds of edits, against Dijkstra's algorithm. */
#include <gridsweep/edit.h>

#include <math.h>
#include <stdlib.h>

#include "core/path/footprint.h"
#include "oracle/path_oracle.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    ROUNDS = 4,
    GOALS = 12
};

typedef struct world {
    rng r;
    grid g;
    const gs_map *map;
    const gs_regions *regions; /* each round's are built from the last's */
    gs_search *search;
    gs_path_query query; /* the body and filter, and this round's start */
    oracle_walker walker;
    double *distances;
} world;

static int32_t random_half_size(rng *r, int32_t tiles) {
    int32_t most = tiles * GS_ONE / 2;
    return rng_chance(r, 0.5) ? most : rng_between(r, most - GS_ONE / 2 + 1, most);
}

static void choose_body(world *w, gs_shape shape) {
    w->walker = (oracle_walker){&w->g, rng_between(&w->r, 0, 1), 1, 1, false};
    w->query = (gs_path_query){.body.shape = shape, .filter.layer = w->walker.layer};
    w->query.filter.corners = (gs_corners)rng_between(&w->r, 0, GS_CORNERS_SQUEEZE);
    if (shape == GS_SHAPE_POINT)
        return;
    w->walker.width = rng_between(&w->r, 1, 4);
    w->walker.height = rng_between(&w->r, 1, 4);
    w->query.body.half_width = random_half_size(&w->r, w->walker.width);
    w->query.body.half_height = random_half_size(&w->r, w->walker.height);
}

static void world_open(world *w, int seed, gs_shape shape, gs_path_mode mode) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1}, {64, 32}, {0.05, 0.35}, {1000, 1}};
    *w = (world){.r = {(uint64_t)seed * 6 + shape * 2 + mode}};
    choose_body(w, shape);
    w->query.mode = mode;
    w->walker.cuts_corners = shape == GS_SHAPE_POINT && mode == GS_PATH_ANY_ANGLE &&
                             w->query.filter.corners == GS_CORNERS_SQUEEZE;
    int32_t width = rng_between(&w->r, 5, 140), height = rng_between(&w->r, 5, 140);
    double noise = rng_unit(&w->r) * (w->walker.cuts_corners ? 0.7 : 0.5);
    noise /= w->walker.width * w->walker.height * (rng_chance(&w->r, 0.3) ? 20 : 1);
    w->g = grid_random(&w->r, width, height, noise, rng_between(&w->r, 0, 20));
    w->g.def.tile_size = sizes[rng_between(&w->r, 0, 4)];
    w->map = grid_to_map(&w->g);
    gs_footprint footprint = gs_footprint_for(w->map, &w->query);
    if (shape == GS_SHAPE_CIRCLE && footprint.kind == GS_FOOTPRINT_BLOCK)
        w->walker.cuts_corners = footprint.squeezes;
    REQUIRE(gs_search_create(NULL, &w->search) == GS_OK, "no search");
}

static void world_close(world *w) {
    gs_search_destroy(w->search);
    gs_regions_release(w->regions);
    gs_map_release(w->map);
    grid_free(&w->g);
    free(w->distances);
}

/* Long walls and small holes, often at the edge of a page, so that regions split and merge. */
static void edit(world *w) {
    int32_t sides[2] = {w->g.def.width, w->g.def.height}, at[2], size[2];
    int long_axis = rng_between(&w->r, 0, 3);
    for (int i = 0; i < 2; i++) {
        at[i] = rng_chance(&w->r, 0.3) ? rng_between(&w->r, 60, 66) : rng_between(&w->r, 0, 139);
        at[i] = i == long_axis ? 0 : at[i] % sides[i];
        size[i] =
            i == long_axis ? sides[i] : (int32_t)fmin(rng_between(&w->r, 1, 5), sides[i] - at[i]);
    }
    gs_edit fill = {.rect = {at[0], at[1], size[0], size[1]}, .sets_blocks = true};
    fill.blocks = (gs_layers)rng_between(&w->r, 0, 3);
    const gs_map *edited;
    REQUIRE(gs_map_edit(w->map, &fill, 1, &edited, NULL) == GS_OK, "edit failed");
    gs_map_release(w->map);
    w->map = edited;
    grid_fill(&w->g, fill.rect, fill.blocks);
}

static gs_point point_of(const world *w, gs_tile place) {
    return point_at(place.x + w->walker.width / 2.0, place.y + w->walker.height / 2.0);
}

static gs_tile random_place(world *w) {
    gs_tile place;
    int tries = rng_chance(&w->r, 0.1) ? 1 : 50;
    do {
        place.x = rng_between(&w->r, 0, w->g.def.width - 1);
        place.y = rng_between(&w->r, 0, w->g.def.height - 1);
    } while (--tries && !oracle_stands(&w->walker, place));
    return place;
}

/* Edits the map and picks a start; false if the body cannot stand there. */
static bool next_round(world *w) {
    for (int edits = rng_between(&w->r, 1, 3); edits > 0; edits--)
        edit(w);
    const gs_regions *earlier = w->regions;
    REQUIRE(gs_regions_build(w->map, &w->query, earlier, &w->regions) == GS_OK, "no regions");
    gs_regions_release(earlier);
    gs_tile start = random_place(w);
    if (!oracle_stands(&w->walker, start))
        return false;
    free(w->distances);
    w->distances = oracle_distances(&w->walker, start);
    w->query.from = point_of(w, start);
    return true;
}

/* Also asks in every other way, each of which must agree. */
static gs_path ask(world *w, const gs_path_query *query) {
    gs_path path = checked_path(w->search, w->map, w->regions, query), other;
    bool reachable;
    REQUIRE(gs_reachable(w->map, w->regions, query, NULL, &reachable, NULL) == GS_OK &&
                reachable == (path.status == GS_PATH_DIRECT || path.status == GS_PATH_FOUND),
            "reachable disagrees with status %d", path.status);
    gs_point ends[2];
    REQUIRE(gs_path_settle(w->map, w->regions, query, ends, &other) == GS_OK, "cannot settle");
    REQUIRE(other.status == GS_PATH_UNSETTLED ? path.status != GS_PATH_DIRECT || path.pushed_out
            : other.status == GS_PATH_EXISTS  ? path.status == GS_PATH_FOUND
                                              : paths_are_equal(&path, &other),
            "settled as %d, found as %d", other.status, path.status);
    if (rng_chance(&w->r, 0.1)) {
        gs_search *fresh;
        REQUIRE(gs_search_create(NULL, &fresh) == GS_OK, "no search");
        other = checked_path(fresh, w->map, NULL, query);
        REQUIRE(paths_are_equal(&path, &other), "history changed the answer");
        gs_search_destroy(fresh);
    }
    return path;
}

/* Whether the body has ways beside those of the oracle's block. */
static bool has_other_ways(const world *w) {
    return gs_footprint_for(w->map, &w->query).kind != GS_FOOTPRINT_BLOCK;
}

/* On the grid the length is the oracle's; at any angle it is no more. */
static void check_length(const world *w, const gs_path *path, double shortest) {
    /* A lattice that is finer along one axis has other diagonals. */
    gs_footprint footprint = gs_footprint_for(w->map, &w->query);
    double slack = (footprint.split_x == footprint.split_y ? 1e-6 : M_SQRT2 - 1) * shortest;
    REQUIRE(path->status != GS_PATH_UNREACHABLE && path->status != GS_PATH_BUDGET &&
                path->length <= shortest + slack &&
                (w->query.mode == GS_PATH_ANY_ANGLE || has_other_ways(w) ||
                 path->length >= shortest - slack),
            "status %d, length %f, oracle %f", path->status, path->length, shortest);
}

static void check_grid_steps(const gs_path *path) {
    for (size_t i = 1; i < path->count; i++) {
        int32_t dx = abs(path->points[i].x - path->points[i - 1].x);
        int32_t dy = abs(path->points[i].y - path->points[i - 1].y);
        REQUIRE((!dx || !dy || dx == dy) && (dx | dy) % GS_ONE == 0, "leg %zu is off the grid", i);
    }
}

/* A taut path cannot cut any of its turns, even by a little. */
static void check_taut(const world *w, const gs_path *path) {
    if (w->query.body.shape == GS_SHAPE_CIRCLE)
        return;
    for (size_t i = 1; i + 1 < path->count; i++) {
        gs_point b = path->points[i], cut[2];
        for (int side = 0; side < 2; side++) {
            gs_point end = path->points[side ? i + 1 : i - 1];
            int32_t parts = 4 + 4 * (abs(end.x - b.x) + abs(end.y - b.y)) / GS_ONE;
            cut[side] = (gs_point){b.x + (end.x - b.x) / parts, b.y + (end.y - b.y) / parts};
        }
        /* Rounding hides a turn that is all but straight. */
        double area = ((double)cut[0].x - b.x) * (cut[1].y - b.y) -
                      ((double)cut[0].y - b.y) * (cut[1].x - b.x);
        REQUIRE(fabs(area) < 8 * hypot(cut[0].x - cut[1].x, cut[0].y - cut[1].y) ||
                    gs_body_sweep(w->map, &w->query.body, cut[0], cut[1], &w->query.filter, NULL),
                "turn %zu is slack", i);
    }
}

static void check_exact_goal(world *w) {
    gs_tile goal = random_place(w);
    gs_path_query query = w->query;
    query.to = point_of(w, goal);
    double shortest = w->distances[goal.y * w->g.def.width + goal.x];
    gs_path path = ask(w, &query);
    if (isfinite(shortest))
        check_length(w, &path, shortest);
    else if (query.body.shape != GS_SHAPE_CIRCLE) /* which may fit where its box does not */
        REQUIRE(path.status == GS_PATH_UNREACHABLE, "status %d with no way", path.status);
    if (query.mode == GS_PATH_GRID && isfinite(shortest) && !has_other_ways(w))
        check_grid_steps(&path);
    if (query.mode == GS_PATH_ANY_ANGLE)
        check_taut(w, &path);
}

/* Of the places that can be reached: how near `to` any is, and the shortest way into range. */
static double scan_places(const world *w, const gs_path_query *query, double *shortest) {
    double nearest = INFINITY;
    *shortest = INFINITY;
    for (int32_t i = 0; i < w->g.def.width * w->g.def.height; i++) {
        if (isinf(w->distances[i]))
            continue;
        gs_point at = point_of(w, (gs_tile){i % w->g.def.width, i / w->g.def.width});
        double left = world_distance(w->map, at, query->to);
        nearest = fmin(nearest, left);
        if (left <= query->goal_range)
            *shortest = fmin(*shortest, w->distances[i]);
    }
    return nearest;
}

static void check_loose_goal(world *w) {
    gs_path_query query = w->query;
    query.to = awkward_point(&w->r, &w->g, 8);
    query.nearest = rng_chance(&w->r, 0.5);
    if (!query.nearest || rng_chance(&w->r, 0.3))
        query.goal_range = pow(rng_unit(&w->r), 2) * 30 * w->g.def.tile_size.x;
    double shortest, nearest = scan_places(w, &query, &shortest);
    gs_path path = ask(w, &query);
    if (query.goal_range > 0 && isfinite(shortest)) {
        REQUIRE(path.status != GS_PATH_PARTIAL, "a goal in range was missed");
        check_length(w, &path, shortest);
    }
    REQUIRE(path.status != (query.nearest ? GS_PATH_UNREACHABLE : GS_PATH_PARTIAL), "wrong status");
    if (path.status == GS_PATH_PARTIAL) {
        double left = world_distance(w->map, path.points[path.count - 1], query.to);
        REQUIRE(left <= nearest * (1 + 1e-12) &&
                    (w->query.body.shape == GS_SHAPE_CIRCLE || left >= nearest * (1 - 1e-12)),
                "ends at %f, not %f", left, nearest);
    }
}

/* A place on the grid from which the body can go straight to `at`, if there is one close by. */
static bool find_place_by(const world *w, gs_point at, gs_tile *place) {
    for (int i = 0; i < 9; i++) {
        *place = (gs_tile){(at.x >> GS_FRACTION_BITS) - w->walker.width / 2 + i % 3 - 1,
                           (at.y >> GS_FRACTION_BITS) - w->walker.height / 2 + i / 3 - 1};
        if (oracle_stands(&w->walker, *place) &&
            gs_body_sweep(w->map, &w->query.body, point_of(w, *place), at, &w->query.filter,
                          NULL) == GS_CLEAR)
            return true;
    }
    return false;
}

/* Off the grid, a point or box has a way exactly if it has one from a place next to it. */
static void check_awkward_ends(world *w) {
    gs_path_query query = w->query;
    gs_point at = awkward_point(&w->r, &w->g, 1);
    bool fits = gs_overlap(w->map, &query.body, at, &query.filter, NULL, NULL) == GS_CLEAR;
    query.to = query.from;
    *(!fits || rng_chance(&w->r, 0.5) ? &query.from : &query.to) = at;
    gs_path path = ask(w, &query);
    if (query.mode == GS_PATH_GRID || query.body.shape == GS_SHAPE_CIRCLE)
        return;
    check_taut(w, &path);
    gs_tile place;
    if (!fits)
        return;
    REQUIRE(find_place_by(w, at, &place), "a legal point is not by the grid");
    REQUIRE(isinf(w->distances[place.y * w->g.def.width + place.x]) ==
                (path.status == GS_PATH_UNREACHABLE),
            "status %d disagrees with the oracle", path.status);
}

static void run_worlds(gs_shape shape, gs_path_mode mode) {
    int rounds = 0, worlds = is_sampling() ? 20 : 100;
    for (int seed = 0; seed < worlds; seed++) {
        world w;
        world_open(&w, seed, shape, mode);
        for (int round = 0; round < ROUNDS; round++) {
            if (!next_round(&w))
                continue;
            rounds++;
            for (int goal = 0; goal < GOALS; goal++) {
                check_exact_goal(&w);
                check_awkward_ends(&w);
                if (goal % 2)
                    check_loose_goal(&w);
            }
        }
        world_close(&w);
    }
    ck_assert_int_gt(rounds, worlds * ROUNDS / 2);
}

START_TEST(grid_paths_are_shortest) {
    run_worlds((gs_shape)_i, GS_PATH_GRID);
}
END_TEST

START_TEST(any_angle_paths_are_taut_and_no_longer) {
    run_worlds((gs_shape)_i, GS_PATH_ANY_ANGLE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, grid_paths_are_shortest, 0, GS_SHAPE_CIRCLE + 1);
    tcase_add_loop_test(tests, any_angle_paths_are_taut_and_no_longer, 0, GS_SHAPE_CIRCLE + 1);
}
