/* Rectangles, obstacles, lists and sight as goals, on seeded maps with buildings and gates. */
#include <gridsweep/edit.h>
#include <gridsweep/teams.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/body_oracle.h"
#include "oracle/goal_oracle.h"
#include "oracle/path_oracle.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    BUILDINGS = 4, /* the last is a gate that is open to the mover's team */
    MOST_GOALS = 4,
    ORDERS = 12
};

static const char *const ids[BUILDINGS] = {"a", "b", "c", "gate"};

typedef struct world {
    rng r;
    grid without[BUILDINGS]; /* what the team meets, less one building; the last is just that */
    const grid *g;
    gs_rect buildings[BUILDINGS];
    const gs_map *map;
    const gs_regions *regions[2]; /* by mode */
    gs_search *search;
    gs_path_query query;
    oracle_walker walker;
    oracle_places places;
    double *distances;
    gs_goal list[MOST_GOALS];
    gs_goals goals;
} world;

static gs_rect random_rect(rng *r, const gs_map_def *def) {
    int32_t width = rng_between(r, 1, 5), height = rng_between(r, 1, 5);
    return (gs_rect){rng_between(r, 0, def->width - width), rng_between(r, 0, def->height - height),
                     width, height};
}

static void build_map(world *w) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1}, {64, 32}, {0.25, 1}};
    grid terrain = grid_random(&w->r, rng_between(&w->r, 8, 24), rng_between(&w->r, 8, 24),
                               0.3 * pow(rng_unit(&w->r), 2), rng_between(&w->r, 0, 5));
    terrain.def.tile_size = sizes[rng_between(&w->r, 0, 3)];
    gs_edit edits[BUILDINGS];
    for (int i = 0; i < BUILDINGS; i++) {
        w->buildings[i] = random_rect(&w->r, &terrain.def);
        edits[i] = (gs_edit){.op = GS_EDIT_PLACE, .id = ids[i], .rect = w->buildings[i]};
    }
    edits[BUILDINGS - 1].open_to = 1 << 5;
    for (int i = 0; i < BUILDINGS; i++) {
        grid *g = &w->without[i];
        *g = grid_new(terrain.def.width, terrain.def.height);
        g->def.tile_size = terrain.def.tile_size;
        memcpy(g->tiles, terrain.tiles, (size_t)(g->def.width * g->def.height) * sizeof *g->tiles);
        for (int other = 0; other < BUILDINGS - 1; other++)
            if (other != i)
                grid_fill(g, w->buildings[other], 3);
    }
    w->g = &w->without[BUILDINGS - 1];
    const gs_map *bare = grid_to_map(&terrain), *built;
    REQUIRE(gs_map_edit(bare, edits, BUILDINGS, &built, NULL) == GS_OK, "no buildings");
    REQUIRE(gs_map_for_team(built, 5, NULL, NULL, &w->map) == GS_OK, "no view");
    gs_map_release(bare);
    gs_map_release(built);
    grid_free(&terrain);
}

static void choose_body(world *w, gs_shape shape) {
    gs_body *body = &w->query.body;
    w->query.filter.corners = rng_chance(&w->r, 0.7) ? GS_CORNERS_GRAZE : GS_CORNERS_STRICT;
    if (shape == GS_SHAPE_BOX)
        *body = (gs_body){shape,
                          rng_between(&w->r, 1, 5) * ORACLE_PLACE_SPACING,
                          rng_between(&w->r, 1, 5) * ORACLE_PLACE_SPACING,
                          {0}};
    gs_vec2 size = w->g->def.tile_size;
    if (shape == GS_SHAPE_CIRCLE)
        REQUIRE(gs_body_circle(w->map, rng_between(&w->r, 1, 6) * fmin(size.x, size.y) / 4, body) ==
                    GS_OK,
                "no circle");
    w->walker = (oracle_walker){w->g, 0, (2 * body->half_width - 1) / GS_ONE + 1,
                                (2 * body->half_height - 1) / GS_ONE + 1, false};
}

static gs_point point_of(const world *w, gs_tile place) {
    return point_at(place.x + w->walker.width / 2.0, place.y + w->walker.height / 2.0);
}

/* False if no start was found. */
static bool world_open(world *w, int seed, gs_shape shape) {
    *w = (world){.r = {(uint64_t)seed * 3 + shape}};
    build_map(w);
    choose_body(w, shape);
    REQUIRE(gs_search_create(NULL, &w->search) == GS_OK, "no search");
    for (int tries = 0; tries < 50; tries++) {
        gs_rect start = random_rect(&w->r, &w->g->def);
        if (!oracle_stands(&w->walker, (gs_tile){start.x, start.y}))
            continue;
        w->query.from = point_of(w, (gs_tile){start.x, start.y});
        w->distances = oracle_distances(&w->walker, (gs_tile){start.x, start.y});
        w->places =
            oracle_reachable_places(w->g, &w->query.body, w->query.filter.corners, w->query.from);
        for (int mode = 0; mode < 2; mode++) {
            w->query.mode = (gs_path_mode)mode;
            REQUIRE(gs_regions_build(w->map, &w->query, NULL, &w->regions[mode]) == GS_OK,
                    "regions");
        }
        return true;
    }
    return false;
}

static void world_close(world *w) {
    for (int i = 0; i < BUILDINGS; i++)
        grid_free(&w->without[i]);
    gs_regions_release(w->regions[0]);
    gs_regions_release(w->regions[1]);
    gs_map_release(w->map);
    gs_search_destroy(w->search);
    free(w->places.items);
    free(w->distances);
}

static gs_goal random_goal(world *w) {
    gs_goal goal = {(gs_goal_kind)rng_between(&w->r, 0, GS_GOAL_OBSTACLE),
                    .rect = random_rect(&w->r, &w->g->def)};
    goal.point =
        point_at(goal.rect.x + goal.rect.width / 4.0, goal.rect.y + goal.rect.height / 4.0);
    if (goal.kind != GS_GOAL_OBSTACLE)
        return goal;
    int building = rng_between(&w->r, 0, BUILDINGS - 1);
    goal.obstacle = ids[building];
    goal.rect = w->buildings[building];
    goal.kind = building == BUILDINGS - 1 ? GS_GOAL_RECT : GS_GOAL_OBSTACLE;
    return goal;
}

static void choose_goals(world *w) {
    w->goals = (gs_goals){w->list, 1, .in_sight = rng_chance(&w->r, 0.3), .sight_layer = 1};
    if (rng_chance(&w->r, 0.5))
        w->goals.count = (size_t)rng_between(&w->r, 2, MOST_GOALS);
    if (rng_chance(&w->r, 0.7))
        w->goals.range = pow(rng_unit(&w->r), 2) * 6 * w->g->def.tile_size.y;
    for (size_t i = 0; i < w->goals.count; i++)
        w->list[i] = random_goal(w);
    w->query.goals = &w->goals;
    w->query.nearest = rng_chance(&w->r, 0.5);
}

static double gap_to(const world *w, gs_point at, const gs_goal *goal) {
    return oracle_goal_gap(w->g, &w->query.body, at, goal);
}

static bool has_arrived(const world *w, gs_point at, const gs_goal *goal, double slack) {
    if (gap_to(w, at, goal) > w->goals.range + slack)
        return false;
    const grid *seen_on = w->g;
    for (int i = 0; i < BUILDINGS; i++)
        seen_on = goal->obstacle == ids[i] ? &w->without[i] : seen_on;
    return !w->goals.in_sight || oracle_goal_is_seen(seen_on, w->query.filter.corners, at, goal);
}

static bool arrives_anywhere(const world *w, gs_point at) {
    for (size_t i = 0; i < w->goals.count; i++)
        if (has_arrived(w, at, &w->list[i], 0))
            return true;
    return false;
}

static double least_gap(const world *w, gs_point at) {
    double least = INFINITY;
    for (size_t i = 0; i < w->goals.count; i++)
        least = fmin(least, gap_to(w, at, &w->list[i]));
    return least;
}

/* Over the grid: the shortest way to where the body has arrived, and how near it can come. */
static double shortest_on_grid(const world *w, double *nearest) {
    double shortest = INFINITY;
    *nearest = INFINITY;
    for (int32_t i = 0; i < w->g->def.width * w->g->def.height; i++) {
        if (isinf(w->distances[i]))
            continue;
        gs_point at = point_of(w, (gs_tile){i % w->g->def.width, i / w->g->def.width});
        *nearest = fmin(*nearest, least_gap(w, at));
        if (w->distances[i] < shortest && arrives_anywhere(w, at))
            shortest = w->distances[i];
    }
    return shortest;
}

static gs_path ask(world *w, const gs_path_query *query) {
    return checked_path(w->search, w->map, w->regions[query->mode], query);
}

static bool arrives(const gs_path *path) {
    return path->status == GS_PATH_DIRECT || path->status == GS_PATH_FOUND;
}

static void check_end(const world *w, const gs_path *path, double nearest) {
    gs_point end = path->points[path->count - 1];
    REQUIRE((size_t)path->goal < w->goals.count, "goal %d", path->goal);
    const gs_goal *goal = &w->list[path->goal];
    double step = hypot(w->g->def.tile_size.x, w->g->def.tile_size.y) / GS_ONE;
    if (!arrives(path)) {
        REQUIRE(least_gap(w, end) <= fmax(nearest, 0) + 2 * step, "ends %f off, not %f",
                least_gap(w, end), nearest);
        return;
    }
    /* On the grid a point goes to the centre of its goal's tile. */
    bool ends_on_tile = w->query.mode == GS_PATH_GRID && w->query.body.shape == GS_SHAPE_POINT &&
                        goal->kind == GS_GOAL_POINT && abs(end.x - goal->point.x) <= GS_ONE / 2 &&
                        abs(end.y - goal->point.y) <= GS_ONE / 2;
    REQUIRE(ends_on_tile || has_arrived(w, end, goal, 3 * step), "ends %f from its goal",
            gap_to(w, end, goal));
}

static bool is_off_grid(const world *w, gs_point at) {
    return (at.x - w->query.from.x) % GS_ONE || (at.y - w->query.from.y) % GS_ONE;
}

static void check_each_alone(world *w, const gs_path *of_all) {
    bool has_way = false;
    double shortest = INFINITY;
    for (size_t i = 0; i < w->goals.count; i++) {
        gs_goals one = w->goals;
        one.list += i;
        one.count = 1;
        gs_path_query query = w->query;
        query.goals = &one;
        gs_path path = ask(w, &query);
        has_way |= arrives(&path);
        /* Grid mode leaves the grid for a point only when nothing else can be reached. */
        bool is_last_resort = query.mode == GS_PATH_GRID && one.list->kind == GS_GOAL_POINT &&
                              arrives(&path) && is_off_grid(w, path.points[path.count - 1]);
        if (arrives(&path) && !is_last_resort)
            shortest = fmin(shortest, path.length);
    }
    REQUIRE(arrives(of_all) == has_way, "a list and its goals disagree");
    /* Two equal ways over the grid need not be equal once they are taut. */
    double slack = w->query.mode == GS_PATH_GRID ? 1e-6 : 0.05;
    REQUIRE(!arrives(of_all) || of_all->length <= shortest * (1 + slack),
            "%f for the list, %f for one of it, in mode %d", of_all->length, shortest,
            w->query.mode);
}

/* Returns whether there is a way. */
static bool check_order(world *w) {
    double nearest, shortest = shortest_on_grid(w, &nearest);
    bool has_way = isfinite(shortest), reachable[2];
    for (size_t i = 0; i < w->places.count && !w->goals.in_sight && !has_way; i++)
        has_way = arrives_anywhere(w, w->places.items[i]);
    for (int mode = 0; mode < 2; mode++) {
        w->query.mode = (gs_path_mode)mode;
        gs_path path = ask(w, &w->query);
        REQUIRE(gs_reachable(w->map, w->regions[mode], &w->query, NULL, &reachable[mode], NULL) ==
                        GS_OK &&
                    reachable[mode] == arrives(&path),
                "reachable disagrees with status %d", path.status);
        REQUIRE(arrives(&path) || !has_way, "a way was missed");
        REQUIRE(arrives(&path) || (path.status == GS_PATH_PARTIAL) == w->query.nearest, "status");
        REQUIRE(path.length <= shortest * (1 + 1e-6), "%f, not %f", path.length, shortest);
        if (path.count)
            check_end(w, &path, nearest);
        if (w->goals.count > 1)
            check_each_alone(w, &path);
    }
    REQUIRE(reachable[0] == reachable[1], "the modes disagree");
    return reachable[0];
}

START_TEST(paths_reach_the_nearest_goal_that_any_way_does) {
    int ways = 0, orders = 0;
    for (int seed = 0; seed < (is_sampling() ? 30 : 250); seed++) {
        world w;
        bool has_start = world_open(&w, seed, (gs_shape)_i);
        for (int order = 0; has_start && order < ORDERS; order++, orders++) {
            choose_goals(&w);
            ways += check_order(&w);
        }
        world_close(&w);
    }
    ck_assert(ways > orders / 4 && ways < orders * 19 / 20);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, paths_reach_the_nearest_goal_that_any_way_does, 0,
                        GS_SHAPE_CIRCLE + 1);
}
