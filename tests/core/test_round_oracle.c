/* Circles of every size and shape among scattered walls, against the topology of those walls. */
#include <gridsweep/edit.h>

#include <math.h>
#include <stdlib.h>

#include "core/path/regions.h"
#include "core/path/trip.h"
#include "oracle/body_oracle.h"
#include "oracle/goal_oracle.h"
#include "oracle/round_oracle.h"
#include "support/counting_allocator.h"
#include "support/literals.h"
#include "support/path_checks.h"
#include "support/testing.h"

enum {
    ORDERS = 6
};

static const gs_vec2 tile_sizes[] = {{1, 1}, {64, 32}, {2, 3}, {0.25, 1}};

typedef struct world {
    rng r;
    grid g;
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    gs_path_query query;
} world;

/* Often one that just fits between two corners. */
static double random_radius(rng *r, gs_vec2 size) {
    double longer = fmax(size.x, size.y), most = rng_chance(r, 0.1) ? 8 : 3;
    double radius = (0.4 + (most - 0.4) * pow(rng_unit(r), 2)) * longer;
    if (rng_chance(r, 0.4))
        return radius;
    double angle = rng_unit(r) * M_PI / 2;
    double gap = hypot(ceil(2 * radius * cos(angle) / size.x) * size.x,
                       ceil(2 * radius * sin(angle) / size.y) * size.y);
    return gap / 2 * (rng_chance(r, 0.3) ? 1 : 1 - 0.12 * rng_unit(r));
}

/* So many posts that about half of the orders have a way. */
static void world_open(world *w, int seed, gs_vec2 size) {
    *w = (world){.r = {(uint64_t)seed}};
    double radius = random_radius(&w->r, size), across = radius / size.x, down = radius / size.y;
    double span = 6 + 6 * rng_unit(&w->r);
    double noise = (0.15 + 0.25 * rng_unit(&w->r)) / ((across + 0.5) * (down + 0.5));
    w->g = grid_random(&w->r, (int32_t)(span * across) + 3, (int32_t)(span * down) + 3, noise, 0);
    w->g.def.tile_size = size;
    w->map = grid_to_map(&w->g);
    REQUIRE(gs_body_circle(w->map, radius, &w->query.body) == GS_OK, "no circle");
    REQUIRE(gs_regions_build(w->map, &w->query, NULL, &w->regions) == GS_OK, "no regions");
    REQUIRE(gs_search_create(NULL, &w->search) == GS_OK, "no search");
}

static void world_close(world *w) {
    gs_search_destroy(w->search);
    gs_regions_release(w->regions);
    gs_map_release(w->map);
    grid_free(&w->g);
}

static void add_post(world *w) {
    gs_edit fill = {.rect = {rng_between(&w->r, 0, w->g.def.width - 1),
                             rng_between(&w->r, 0, w->g.def.height - 1), 1, 1},
                    .sets_blocks = true,
                    .blocks = 1};
    const gs_map *map = w->map;
    const gs_regions *regions = w->regions;
    REQUIRE(gs_map_edit(map, &fill, 1, &w->map, NULL) == GS_OK, "no edit");
    REQUIRE(gs_regions_build(w->map, &w->query, regions, &w->regions) == GS_OK, "no regions");
    grid_fill(&w->g, fill.rect, 1);
    gs_regions_release(regions);
    gs_map_release(map);
}

static bool fits(const world *w, const gs_body *body, gs_point at) {
    return gs_overlap(w->map, body, at, NULL, NULL, NULL) == GS_CLEAR;
}

static bool find_place(world *w, gs_point *at) {
    for (int tries = 0; tries < 200; tries++) {
        *at = awkward_point(&w->r, &w->g, 0);
        if (fits(w, &w->query.body, *at))
            return true;
    }
    return false;
}

/* Whether the lattice alone, which is all that a flow has, connects the two ends. */
static bool lattice_connects(const world *w) {
    gs_trip trip;
    gs_tile from, to;
    REQUIRE(gs_trip_init(&trip, w->map, &w->query) == GS_OK, "no trip");
    return gs_trip_find_node(&trip, w->query.from, &from) &&
           gs_trip_find_node(&trip, w->query.to, &to) &&
           gs_region_at(w->regions, from) == gs_region_at(w->regions, to);
}

static int turns, slack_turns;

/* A turn is slack if the circle could be a twentieth wider there. */
static void count_slack_turns(const world *w, const gs_path *path) {
    gs_body wider = w->query.body;
    wider.half_width += wider.half_width / 20;
    wider.half_height += wider.half_height / 20;
    for (size_t i = 1; i + 1 < path->count; i++, turns++)
        slack_turns += fits(w, &wider, path->points[i]);
}

/* Returns whether there is a way. */
static bool check_order(world *w, int seed) {
    const gs_path_query *query = &w->query;
    bool connects = oracle_circle_connects(&w->g, &query->body, query->from, query->to), reachable;
    REQUIRE(gs_reachable(w->map, w->regions, query, NULL, &reachable, NULL) == GS_OK, "no answer");
    REQUIRE(reachable == connects, "seed %d: reachable is %d", seed, reachable);
    w->query.mode = (gs_path_mode)rng_between(&w->r, 0, GS_PATH_GRID);
    gs_path path = checked_path(w->search, w->map, w->regions, query);
    REQUIRE(reachable == (path.status <= GS_PATH_FOUND), "seed %d: status %d", seed, path.status);
    if (query->mode == GS_PATH_ANY_ANGLE)
        count_slack_turns(w, &path);
    gs_body wider = query->body;
    wider.half_width += (wider.half_width + 9) / 10;
    wider.half_height += (wider.half_height + 9) / 10;
    if (connects && !lattice_connects(w) && fits(w, &wider, query->from) &&
        fits(w, &wider, query->to))
        REQUIRE(!oracle_circle_connects(&w->g, &wider, query->from, query->to),
                "seed %d: the lattice loses the way of a wider circle", seed);
    return connects;
}

START_TEST(a_circle_finds_every_way_there_is) {
    int ways = 0, orders = 0;
    for (int seed = 0; seed < (is_sampling() ? 40 : 300); seed++) {
        world w;
        world_open(&w, seed, tile_sizes[_i]);
        add_post(&w);
        for (int order = 0; order < ORDERS; order++) {
            if (!find_place(&w, &w.query.from) || !find_place(&w, &w.query.to))
                break;
            ways += check_order(&w, seed);
            orders++;
        }
        world_close(&w);
    }
    ck_assert_int_le(slack_turns, turns / 100);
    ck_assert(ways > orders / 4 && ways < orders * 9 / 10);
}
END_TEST

/* A map whose halves meet only between two corners that are `gap` apart. */
static void gap_open(world *w, gs_body circle, gs_tile gap, bool is_mirrored) {
    gs_tile room = {2 * circle.half_width / GS_ONE + 3, 2 * circle.half_height / GS_ONE + 3};
    *w = (world){.g = grid_new(2 * room.x + gap.x, 2 * room.y + gap.y), .query.body = circle};
    int32_t far = room.x + gap.x;
    grid_fill(&w->g, (gs_rect){is_mirrored ? far : 0, 0, room.x, room.y}, 1);
    grid_fill(&w->g, (gs_rect){is_mirrored ? 0 : far, room.y + gap.y, room.x, room.y}, 1);
    w->query.from = point_at(room.x / 2.0 + (is_mirrored ? 0 : far), room.y / 2.0);
    w->query.to = point_at(room.x / 2.0 + (is_mirrored ? far : 0), 1.5 * room.y + gap.y);
    w->map = grid_to_map(&w->g);
    REQUIRE(gs_regions_build(w->map, &w->query, NULL, &w->regions) == GS_OK, "no regions");
    REQUIRE(gs_search_create(NULL, &w->search) == GS_OK, "no search");
}

/* The circle that is `share` of the size which just passes the gap, on tiles of `size`. */
static gs_body circle_for(gs_tile gap, gs_vec2 size, double share) {
    double radius = hypot(gap.x * size.x, gap.y * size.y) / 2 * share * GS_ONE;
    return (gs_body){GS_SHAPE_CIRCLE, (int32_t)(radius / size.x), (int32_t)(radius / size.y), {0}};
}

static const gs_vec2 gap_tiles[] = {{1, 1}, {1, 1.25}, {1.75, 1}, {1, 2}, {3, 1}, {1, 4}, {16, 1}};

START_TEST(every_gap_passes_a_circle_of_its_own_width) {
    gs_vec2 size = gap_tiles[_i];
    for (int i = 0; i < 16 * 16; i += is_sampling() ? 11 : 1) {
        gs_tile gap = {1 + i % 16, 1 + i / 16};
        if (hypot(gap.x * size.x, gap.y * size.y) > 30)
            continue;
        world w;
        gap_open(&w, circle_for(gap, size, 1), gap, i % 3 == 0);
        gs_path path = checked_path(w.search, w.map, w.regions, &w.query);
        REQUIRE(path.status <= GS_PATH_FOUND, "no way through %d,%d", gap.x, gap.y);
        world_close(&w);
        gap_open(&w, circle_for(gap, size, 1 / 1.1), gap, i % 3 == 1);
        REQUIRE(lattice_connects(&w), "the lattice loses %d,%d", gap.x, gap.y);
        world_close(&w);
    }
}
END_TEST

/* A gap of 3 x 1 tiles, which a circle of this radius passes with a hundredth to spare. */
static void tight_gap_open(world *w) {
    gap_open(w, (gs_body)CIRCLE(1.57), (gs_tile){3, 1}, false);
    ck_assert(!lattice_connects(w));
}

START_TEST(a_tight_gap_leads_to_any_goal) {
    world w;
    tight_gap_open(&w);
    const gs_goal list[] = {{.point = AT(20, 20)}, {GS_GOAL_RECT, .rect = {0, 12, 2, 1}}};
    w.query.goals = &(gs_goals){list, .count = 2, .in_sight = true};
    gs_path path = checked_path(w.search, w.map, w.regions, &w.query);
    ck_assert(path.status == GS_PATH_FOUND && path.goal == 1);
    gs_point end = path.points[path.count - 1];
    ck_assert_double_eq_tol(oracle_goal_gap(&w.g, &w.query.body, end, &list[1]), 0, 1e-4);

    w.query.goals = NULL;
    w.query.to = (gs_point)AT(-3, 20);
    w.query.nearest = true;
    path = checked_path(w.search, w.map, w.regions, &w.query);
    ck_assert(path.status == GS_PATH_PARTIAL && path.points[path.count - 1].y > 10 * GS_ONE);
    world_close(&w);
}
END_TEST

static const struct {
    const char *rows;
    gs_path_query query;
} nooks[] = {
    {"#.#..#/.#.###/..#.../.#..##/###..#/####..",
     {.from = AT(3.50372, 2.92801), .to = AT(3.77985, 2.50111), .body = CIRCLE(0.50005)}},
    {"...#####/.#..##.#/###.#..#/####...#/#..##.##/...##.##",
     {.from = AT(5.48448, 3.4355),
      .to = AT(5.83012, 3.09691),
      .body = {GS_SHAPE_CIRCLE, IN_STEPS(0.785899), IN_STEPS(0.523933), {0}}}},
    {"..#...#./##...#../###..#../##.##.../##.#..../##......",
     {.from = AT(3.81259, 2.40468),
      .to = AT(3.27481, 1.46994),
      .body = {GS_SHAPE_CIRCLE, IN_STEPS(0.750442), IN_STEPS(0.500294), {0}}}},
};

START_TEST(a_circle_goes_into_and_out_of_a_nook) {
    world w = {.g = grid_drawn(nooks[_i / 2].rows), .query = nooks[_i / 2].query};
    if (_i % 2) {
        w.query.from = nooks[_i / 2].query.to;
        w.query.to = nooks[_i / 2].query.from;
    }
    w.map = grid_to_map(&w.g);
    ck_assert_int_eq(gs_search_create(NULL, &w.search), GS_OK);
    ck_assert_int_eq(gs_regions_build(w.map, &w.query, NULL, &w.regions), GS_OK);
    ck_assert(!w.regions->cells && !lattice_connects(&w));
    ck_assert_int_eq(checked_path(w.search, w.map, w.regions, &w.query).status, GS_PATH_FOUND);
    gs_path settled;
    ck_assert_int_eq(gs_path_settle(w.map, w.regions, &w.query, (gs_point[2]){0}, &settled), GS_OK);
    ck_assert_int_eq(settled.status, GS_PATH_UNSETTLED);
    world_close(&w);
}
END_TEST

/* With `ignore`, the cells are made in scratch memory. */
START_TEST(a_tight_way_survives_any_failure) {
    world w;
    tight_gap_open(&w);
    w.query.to = (gs_point)AT(2, 8);
    const gs_map *open = w.map;
    gs_edit plug = {.op = GS_EDIT_PLACE, .id = "plug", .rect = {7, 6, 1, 1}};
    ck_assert_int_eq(gs_map_edit(open, &plug, 1, &w.map, NULL), GS_OK);
    gs_map_release(open);
    const gs_regions *stale = w.regions;
    ck_assert_int_eq(gs_regions_build(w.map, &w.query, stale, &w.regions), GS_OK);
    gs_regions_release(stale);
    ck_assert_int_eq(checked_path(w.search, w.map, w.regions, &w.query).status,
                     GS_PATH_UNREACHABLE);

    gs_meter meter = {.ask_at = UINT64_MAX};
    w.query.filter = (gs_filter){.ignore = &plug.id, .ignore_count = 1, .meter = &meter};
    gs_path path;
    counting_allocator counter;
    counting_allocator_init(&counter);
    size_t failing = 0;
    do {
        gs_search *own;
        ck_assert_int_eq(gs_search_create(&counter.allocator, &own), GS_OK);
        counter.refused = false;
        counter.countdown = ++failing;
        meter.work = 0;
        gs_status status = gs_path_find(own, w.map, w.regions, &w.query, &path);
        ck_assert_int_eq(status, counter.refused ? GS_ERROR_MEMORY : GS_OK);
        counter.countdown = 0;
        gs_search_destroy(own);
        ck_assert_uint_eq(counter.bytes, 0);
    } while (counter.refused);
    ck_assert_int_eq(path.status, GS_PATH_FOUND);
    for (uint64_t whole = meter.work, part = 0; part < 200; part++) {
        meter = (gs_meter){.ask_at = whole * part / 200};
        REQUIRE(gs_path_find(w.search, w.map, w.regions, &w.query, &path) == GS_ERROR_STOPPED,
                "no stop");
    }
    world_close(&w);
}
END_TEST

/* Each step that the lattice allows is a clear sweep, its two planes agree, and edits leave it as a
 * fresh one is. */
static void check_lattice(const world *w, const gs_regions *kept, const gs_regions *fresh) {
    gs_footprint footprint = kept->footprint;
    gs_tile size = gs_lattice_size(w->map, footprint);
    const gs_plane *lattice = &kept->lattice;
    for (int32_t i = 0; i < size.x * size.y; i++) {
        gs_tile node = {i % size.x, i / size.x};
        const gs_lattice_bits *bits = &gs_lattice_page_at(lattice, node.x / 64, node.y / 64)->bits;
        bool is_open = gs_lattice_is_open(lattice, node.x, node.y);
        REQUIRE(is_open == gs_lattice_is_open(&fresh->lattice, node.x, node.y), "a stale node");
        for (int side = -1; side <= 1; side++)
            REQUIRE((bits->lines[GS_COLUMNS][node.x % 64 + 1 + side] >> node.y % 64 & 1) !=
                        gs_lattice_is_open(lattice, node.x + side, node.y),
                    "the planes differ");
        for (int way = 5; is_open && footprint.kind != GS_FOOTPRINT_CELLS && way < 9; way++) {
            gs_tile next = {node.x + way % 3 - 1, node.y + way / 3 - 1};
            bool is_step =
                gs_lattice_is_open(lattice, next.x, next.y) && (footprint.squeezes || way % 2);
            REQUIRE(!is_step ||
                        gs_body_sweep(w->map, &w->query.body, gs_node_point(footprint, node),
                                      gs_node_point(footprint, next), NULL, NULL) == GS_CLEAR,
                    "a step is blocked");
        }
    }
}

START_TEST(lattices_are_sound_after_edits) {
    for (int seed = 0; seed < (is_sampling() ? 8 : 40); seed++) {
        world w;
        world_open(&w, seed, tile_sizes[_i]);
        for (int i = 0; i < 4; i++)
            add_post(&w);
        const gs_regions *fresh;
        REQUIRE(gs_regions_build(w.map, &w.query, NULL, &fresh) == GS_OK, "no regions");
        check_lattice(&w, w.regions, fresh);
        if (fresh->cells)
            check_lattice(&w, w.regions->cells, fresh->cells);
        gs_regions_release(fresh);
        world_close(&w);
    }
}
END_TEST

/* From one face of a wall's end to the other. The true way is two lines and two quarter circles. */
START_TEST(a_circle_hugs_a_corner) {
    double radius = 0.3 + 0.37 * _i;
    world w = {.g = grid_new(41, 30)};
    grid_fill(&w.g, (gs_rect){20, 0, 1, 15}, 1);
    w.map = grid_to_map(&w.g);
    REQUIRE(gs_body_circle(w.map, radius, &w.query.body) == GS_OK, "no circle");
    REQUIRE(gs_search_create(NULL, &w.search) == GS_OK, "no search");
    w.query.from = (gs_point){20 * GS_ONE - w.query.body.half_width, 10 * GS_ONE};
    w.query.to = (gs_point){21 * GS_ONE + w.query.body.half_width, 10 * GS_ONE};
    double round = checked_path(w.search, w.map, NULL, &w.query).length - 11;
    ck_assert_double_eq_tol(round / (M_PI * radius), 1.007, 0.007);
    world_close(&w);
}
END_TEST

void add_tests(TCase *tests) {
    int sizes = sizeof tile_sizes / sizeof *tile_sizes;
    tcase_add_loop_test(tests, a_circle_finds_every_way_there_is, 0, sizes);
    tcase_add_loop_test(tests, every_gap_passes_a_circle_of_its_own_width, 0,
                        sizeof gap_tiles / sizeof *gap_tiles);
    tcase_add_test(tests, a_tight_gap_leads_to_any_goal);
    tcase_add_loop_test(tests, a_circle_goes_into_and_out_of_a_nook, 0, 6);
    tcase_add_test(tests, a_tight_way_survives_any_failure);
    tcase_add_loop_test(tests, lattices_are_sound_after_edits, 0, sizes);
    tcase_add_loop_test(tests, a_circle_hugs_a_corner, 0, 20);
}
