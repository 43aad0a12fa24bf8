/* GS_PATH_SHORTEST on seeded maps, against a visibility graph. */
#include <math.h>

#include "oracle/body_oracle.h"
#include "oracle/shortest_oracle.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    MOVER_KINDS = 4, /* a point under each corner rule, and a box */
    GOALS_A_START = 12,
    BORDER_SAMPLES = 96,
    MAX_LISTED = 3
};

typedef struct scene {
    grid g;
    gs_rect window; /* where the ends are */
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    gs_path_query query;
} scene;

static gs_point place_in(rng *r, const scene *s) {
    grid part = {.def = {.width = s->window.width, .height = s->window.height}};
    gs_point at = awkward_point(r, &part, s->g.def.outside_open ? 2 : 0);
    return (gs_point){at.x + s->window.x * GS_ONE, at.y + s->window.y * GS_ONE};
}

/* Small and noisy; or the same astride the corner of four pages; or wide, with a few long walls. */
static void draw(rng *r, scene *s, bool is_for_box) {
    grid small = grid_random(r, rng_between(r, 3, 13), rng_between(r, 3, 13),
                             rng_unit(r) * (is_for_box ? 0.25 : 0.45), rng_between(r, 0, 2));
    small.def.outside_open = rng_chance(r, 0.4);
    s->window = (gs_rect){0, 0, small.def.width, small.def.height};
    int kind = rng_between(r, 0, 19);
    if (kind > 3) {
        s->g = small;
        return;
    }
    s->g = grid_new(rng_between(r, 76, 140), rng_between(r, 76, 140));
    gs_rect whole = {0, 0, s->g.def.width, s->g.def.height};
    if (kind) {
        s->window.x = 63 - rng_between(r, 0, small.def.width);
        s->window.y = 63 - rng_between(r, 0, small.def.height);
        grid_fill(&s->g, whole, 1);
        for (int32_t y = 0; y < small.def.height; y++)
            for (int32_t x = 0; x < small.def.width; x++)
                grid_fill(&s->g, (gs_rect){s->window.x + x, s->window.y + y, 1, 1},
                          grid_blocks(&small, 0, x, y));
    } else {
        s->window = whole;
        s->g.def.outside_open = small.def.outside_open;
        for (int i = 0; i < (is_for_box ? 3 : 6); i++) {
            int32_t width = rng_between(r, 1, i % 2 ? 70 : 3),
                    height = rng_between(r, 1, i % 2 ? 3 : 70);
            grid_fill(&s->g,
                      (gs_rect){rng_between(r, 0, whole.width - width),
                                rng_between(r, 0, whole.height - height), width, height},
                      1);
        }
    }
    grid_free(&small);
}

static scene scene_open(rng *r, int mover) {
    static const gs_vec2 sizes[] = {{1, 1}, {1, 1}, {32, 16}, {0.1, 0.7}};
    scene s = {.query = {.mode = GS_PATH_SHORTEST, .filter.corners = mover % 3}};
    draw(r, &s, mover == 3);
    s.g.def.tile_size = sizes[rng_between(r, 0, 3)];
    if (mover == 3)
        s.query.body = awkward_body(r, &s.g, GS_SHAPE_BOX, rng_chance(r, 0.6) ? 1 : 3);
    s.map = grid_to_map(&s.g);
    s.query.from = place_in(r, &s);
    for (int i = 0;
         i < 20 && !oracle_body_fits(&s.g, &s.query.body, s.query.filter.corners, s.query.from);
         i++)
        s.query.from = place_in(r, &s);
    REQUIRE(gs_regions_build(s.map, &s.query, NULL, &s.regions) == GS_OK, "no regions");
    REQUIRE(gs_search_create(NULL, &s.search) == GS_OK, "no search");
    return s;
}

static void scene_close(scene *s) {
    gs_search_destroy(s->search);
    gs_regions_release(s->regions);
    gs_map_release(s->map);
    grid_free(&s->g);
}

static bool arrives(const gs_path *path) {
    return path->status == GS_PATH_DIRECT || path->status == GS_PATH_FOUND;
}

static double steps_in_world(const scene *s, double steps) {
    return steps * fmax(s->g.def.tile_size.x, s->g.def.tile_size.y) / GS_ONE;
}

/* Returns how many of the goals needed a search. */
static int compare_with_graph(rng *r, scene *s, int seed) {
    gs_path_query *query = &s->query;
    if (!oracle_body_fits(&s->g, &query->body, query->filter.corners, query->from))
        return 0;
    oracle_ways ways = oracle_ways_from(&s->g, query->body, query->filter.corners, query->from);
    /* A strict point may pass nearer to a corner than the step at which it would turn. */
    bool is_strict = query->filter.corners == GS_CORNERS_STRICT && !query->body.half_width;
    double tolerance = steps_in_world(s, is_strict ? 2 : 1e-5);
    int searched = 0;
    for (int i = 0; i < GOALS_A_START; i++) {
        query->to = place_in(r, s);
        gs_path path = checked_path(s->search, s->map, s->regions, query);
        double optimum = oracle_shortest(&ways, query->to);
        /* A way that exists only beyond the map's edge counts in no mode. */
        if (!arrives(&path))
            REQUIRE(isinf(optimum) || s->g.def.outside_open, "seed %d, goal %d: missed", seed, i);
        else
            REQUIRE(fabs(path.length - optimum) <= tolerance, "seed %d, goal %d: %.9f, not %.9f",
                    seed, i, path.length, optimum);
        searched += path.status == GS_PATH_FOUND;
    }
    oracle_ways_free(&ways);
    return searched;
}

START_TEST(lengths_are_those_of_the_visibility_graph) {
    int scenes = is_sampling() ? 40 : 500, searched = 0;
    for (int seed = _i; seed < scenes * MOVER_KINDS; seed += MOVER_KINDS) {
        rng r = {(uint64_t)seed};
        scene s = scene_open(&r, _i);
        searched += compare_with_graph(&r, &s, seed);
        scene_close(&s);
    }
    ck_assert_int_gt(searched, scenes / 2);
}
END_TEST

static gs_goal random_goal(rng *r, const scene *s) {
    if (rng_chance(r, 0.5))
        return (gs_goal){.point = place_in(r, s)};
    gs_rect rect = {0, 0, rng_between(r, 1, 3), rng_between(r, 1, 3)};
    rect.x = s->window.x + rng_between(r, 0, s->window.width - rect.width);
    rect.y = s->window.y + rng_between(r, 0, s->window.height - rect.height);
    return (gs_goal){.kind = GS_GOAL_RECT, .rect = rect};
}

/* The place nearest to `at` where the body's centre is at no distance from the goal. */
static gs_point nearest_at_goal(const scene *s, const gs_goal *goal, gs_point at) {
    if (goal->kind == GS_GOAL_POINT)
        return goal->point;
    gs_body body = s->query.body;
    if (body.shape == GS_SHAPE_POINT && s->query.filter.corners == GS_CORNERS_STRICT)
        body.half_width = body.half_height = 1;
    gs_rect rect = goal->rect;
    double x = fmax(at.x, rect.x * GS_ONE - body.half_width);
    double y = fmax(at.y, rect.y * GS_ONE - body.half_height);
    return (gs_point){(int32_t)fmin(x, (rect.x + rect.width) * GS_ONE + body.half_width),
                      (int32_t)fmin(y, (rect.y + rect.height) * GS_ONE + body.half_height)};
}

/* A place just within the border of a goal's range. */
static gs_point on_border(rng *r, const scene *s, const gs_goal *goal, double range) {
    gs_point outer = place_in(r, s), inner = nearest_at_goal(s, goal, outer);
    double distance = world_distance(s->map, inner, outer),
           share = distance > 0 ? range / distance : 0;
    return (gs_point){inner.x + (int32_t)((outer.x - inner.x) * share),
                      inner.y + (int32_t)((outer.y - inner.y) * share)};
}

/* Ways to single points are known to be right, so none that is in range may be shorter. */
static bool compare_with_points(rng *r, scene *s, int seed) {
    gs_goal list[MAX_LISTED];
    gs_goals goals = {.list = list, .count = (size_t)rng_between(r, 1, MAX_LISTED)};
    for (size_t i = 0; i < goals.count; i++)
        list[i] = random_goal(r, s);
    goals.range =
        rng_between(r, 0, 2) * (rng_chance(r, 0.5) ? 0.5 : rng_unit(r)) * s->g.def.tile_size.x;
    gs_path_query query = s->query;
    query.goals = &goals;
    gs_path path;
    REQUIRE(gs_path_find(s->search, s->map, s->regions, &query, &path) == GS_OK, "seed %d", seed);
    REQUIRE(path.status != GS_PATH_BUDGET, "seed %d: gave up", seed);
    if (!arrives(&path))
        return false;
    for (size_t i = 1; i < path.count; i++)
        REQUIRE(gs_body_sweep(s->map, &query.body, path.points[i - 1], path.points[i],
                              &query.filter, NULL) == GS_CLEAR,
                "seed %d: leg %zu is blocked", seed, i);
    gs_point end = path.points[path.count - 1];
    REQUIRE(world_distance(s->map, end, nearest_at_goal(s, &list[path.goal], end)) <=
                goals.range + 1e-9,
            "seed %d: ends out of range", seed);
    for (size_t i = 0; i < BORDER_SAMPLES && !s->g.def.outside_open; i++) {
        s->query.to = on_border(r, s, &list[i % goals.count], goals.range);
        gs_path other = checked_path(s->search, s->map, s->regions, &s->query);
        REQUIRE(!arrives(&other) || path.length <= other.length + steps_in_world(s, 3),
                "seed %d: %.6f, but %.6f is enough", seed, path.length, other.length);
    }
    query.mode = GS_PATH_ANY_ANGLE;
    gs_path smoothed;
    REQUIRE(gs_path_find(s->search, s->map, s->regions, &query, &smoothed) == GS_OK, "seed %d",
            seed);
    REQUIRE(arrives(&smoothed) && path.length <= smoothed.length + steps_in_world(s, 3),
            "seed %d: %.6f, but any_angle has %.6f", seed, path.length, smoothed.length);
    return path.status == GS_PATH_FOUND;
}

START_TEST(no_place_in_range_of_a_goal_has_a_shorter_way) {
    int scenes = is_sampling() ? 60 : 500, searched = 0;
    for (int seed = _i; seed < scenes * MOVER_KINDS; seed += MOVER_KINDS) {
        rng r = {(uint64_t)seed + 1000000};
        scene s = scene_open(&r, _i);
        searched += compare_with_points(&r, &s, seed);
        scene_close(&s);
    }
    ck_assert_int_gt(searched, scenes / 20);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lengths_are_those_of_the_visibility_graph, 0, MOVER_KINDS);
    tcase_add_loop_test(tests, no_place_in_range_of_a_goal_has_a_shorter_way, 0, MOVER_KINDS);
}
