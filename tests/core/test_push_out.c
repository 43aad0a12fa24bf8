/* Where a body goes when a building is placed on it. */
#include <gridsweep/gridsweep.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "oracle/body_oracle.h"
#include "support/literals.h"
#include "support/testing.h"

static const gs_map *with_buildings(const grid *g, const gs_rect *rects, size_t count) {
    static const char *const ids[] = {"a", "b", "c"};
    gs_edit edits[3];
    for (size_t i = 0; i < count; i++)
        edits[i] = (gs_edit){.op = GS_EDIT_PLACE, .rect = rects[i], .id = ids[i]};
    const gs_map *plain = grid_to_map(g), *map;
    REQUIRE(gs_map_edit(plain, edits, count, &map, NULL) == GS_OK, "cannot place");
    gs_map_release(plain);
    return map;
}

static gs_point pushed(const gs_map *map, const gs_body *body, gs_point at) {
    gs_moved moved;
    REQUIRE(gs_move(map, body, &(gs_motion){.from = at, .to = at}, NULL, &moved) == GS_OK,
            "refused");
    return moved.position;
}

static const struct example {
    const char *name, *rows;
    gs_rect buildings[2];
    gs_body body;
    gs_point at, position;
} examples[] = {
    // clang-format off
    {"not through terrain", "..#...../..#...../..#.....", {{3, 0, 3, 3}}, CIRCLE(0.375), AT(3.5, 1.5), AT(6.375, 1.5)},
    {"nor a point", "..#...../..#...../..#.....", {{3, 0, 3, 3}}, {0}, AT(3.5, 1.5), AT(6, 1.5)},
    {"not through another building", "......../......../........", {{3, 0, 3, 3}, {2, 0, 1, 3}},
            BOX(1, 1), AT(3.5, 1.5), AT(6.5, 1.5)},
    {"nor one that it leans on", "......../......../........", {{3, 0, 3, 3}, {2, 0, 1, 3}},
            BOX(1, 1), AT(3.5 - 1.0 / 1024, 1.5), AT(6.5, 1.5)},
    {"not through a gap that is too narrow", "..#......./........../..#.......", {{3, 0, 4, 3}},
            CIRCLE(0.75), AT(3.75, 1.5), AT(7.75, 1.5)},
    {"round a corner to the door", ".#...#./.#...#./.#...../.#####.", {{2, 0, 4, 3}},
            BOX(1, 1), AT(2.5, 0.5), AT(6.5, 2.5)},
    {"along a corridor that is too narrow", "....#.../....#.../#####.../......../#####...", {{0}},
            BOX(2, 2), AT(1, 3.5), AT(6, 3.5)},
    {"out of a sealed room as a last resort", ".#...#..", {{2, 0, 3, 1}}, BOX(1, 1), AT(2.5, 0.5), AT(0.5, 0.5)},
    // clang-format on
};

START_TEST(move_and_path_set_out_from_the_expected_place) {
    const struct example *e = &examples[_i];
    grid g = grid_drawn(e->rows);
    const gs_map *map =
        with_buildings(&g, e->buildings, !!e->buildings[0].width + !!e->buildings[1].width);
    gs_point end = pushed(map, &e->body, e->at);
    ck_assert_msg(end.x == e->position.x && end.y == e->position.y, "%s: at %.5f, %.5f", e->name,
                  (double)end.x / GS_ONE, (double)end.y / GS_ONE);

    gs_search *search;
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
    gs_path path;
    gs_path_query query = {.from = e->at, .to = e->position, .body = e->body};
    ck_assert_int_eq(gs_path_find(search, map, NULL, &query, &path), GS_OK);
    ck_assert(path.pushed_out && path.status == GS_PATH_DIRECT && path.length == 0);
    gs_search_destroy(search);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(nearest_free_may_still_lie_beyond_a_wall) {
    const struct example *e = &examples[0];
    grid g = grid_drawn(e->rows);
    const gs_map *map = with_buildings(&g, e->buildings, 1);
    gs_spot spot;
    ck_assert_int_eq(gs_nearest_free(map, &e->body, e->at, INFINITY, NULL, &spot), GS_OK);
    ck_assert_int_eq(spot.point.x, IN_STEPS(1.625));
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

enum {
    SIDE = 9,
    FINE = 8, /* the oracle's places to a tile; sizes and starts are multiples of 1/FINE */
    PLACES = SIDE * FINE + 1
};

typedef struct flood {
    const grid *before, *after;
    gs_body body;
    gs_point start;
    bool reached[PLACES][PLACES];
    double nearest_exit; /* of the places where it first fits on its way, in steps */
} flood;

static gs_point place_of(gs_tile place) {
    return (gs_point){place.x * (GS_ONE / FINE), place.y * (GS_ONE / FINE)};
}

static double distance(gs_point a, gs_point b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

/* Walks on the map as it was before the building, and stops at each place that is free after. */
static void fill(flood *f) {
    static gs_tile queue[PLACES * PLACES];
    size_t count = 1;
    queue[0] = (gs_tile){f->start.x / (GS_ONE / FINE), f->start.y / (GS_ONE / FINE)};
    f->reached[queue[0].y][queue[0].x] = true;
    for (size_t i = 0; i < count; i++) {
        gs_point at = place_of(queue[i]);
        if (oracle_body_fits(f->after, &f->body, GS_CORNERS_GRAZE, at)) {
            f->nearest_exit = fmin(f->nearest_exit, distance(f->start, at));
            continue;
        }
        for (int way = 0; way < 4; way++) {
            gs_tile next = {queue[i].x + (way == 0) - (way == 1),
                            queue[i].y + (way == 2) - (way == 3)};
            if (f->reached[next.y][next.x] ||
                !oracle_body_fits(f->before, &f->body, GS_CORNERS_GRAZE, place_of(next)))
                continue;
            f->reached[next.y][next.x] = true;
            queue[count++] = next;
        }
    }
}

/* Whether a place that the flood reached sees `end`. */
static bool is_reached(const flood *f, gs_point end) {
    for (int32_t y = 0; y < PLACES; y++)
        for (int32_t x = 0; x < PLACES; x++)
            if (f->reached[y][x] && distance(place_of((gs_tile){x, y}), end) <= GS_ONE &&
                isinf(oracle_body_first(f->before, &f->body, place_of((gs_tile){x, y}), end)))
                return true;
    return false;
}

START_TEST(leaves_by_the_nearest_way_out) {
    rng r = {(uint64_t)_i + 13};
    int detours = 0, rounds = 500;
    for (int round = 0; round < rounds;) {
        grid before = grid_random(&r, SIDE, SIDE, 0.05 + 0.3 * rng_unit(&r), 0),
             after = grid_new(SIDE, SIDE);
        memcpy(after.tiles, before.tiles, sizeof *after.tiles * SIDE * SIDE);
        gs_rect building = {rng_between(&r, 0, 4), rng_between(&r, 0, 4), rng_between(&r, 1, 5),
                            rng_between(&r, 1, 5)};
        grid_fill(&after, building, 3);
        int32_t half = rng_between(&r, 1, FINE) * (GS_ONE / FINE);
        flood f = {
            &before,
            &after,
            {_i ? GS_SHAPE_CIRCLE : GS_SHAPE_BOX, half, half, {0}},
            place_of((gs_tile){rng_between(&r, 1, PLACES - 2), rng_between(&r, 1, PLACES - 2)}),
            .nearest_exit = INFINITY};
        if (oracle_body_fits(&before, &f.body, GS_CORNERS_GRAZE, f.start) &&
            !oracle_body_fits(&after, &f.body, GS_CORNERS_GRAZE, f.start)) {
            round++;
            fill(&f);
            const gs_map *map = with_buildings(&before, &building, 1);
            gs_point end = pushed(map, &f.body, f.start);
            gs_spot nearest;
            gs_nearest_free(map, &f.body, f.start, INFINITY, NULL, &nearest);
            REQUIRE(!nearest.found || oracle_body_fits(&after, &f.body, GS_CORNERS_GRAZE, end),
                    "round %d: in a wall", round);
            if (isfinite(f.nearest_exit)) {
                REQUIRE(is_reached(&f, end), "round %d: through a wall", round);
                /* The library looks for the way every half tile. */
                REQUIRE(distance(f.start, end) <= f.nearest_exit + GS_ONE / 2.0,
                        "round %d: too far by %g", round,
                        (distance(f.start, end) - f.nearest_exit) / GS_ONE);
                detours += distance(end, nearest.point) > 0;
            }
            gs_map_release(map);
        }
        grid_free(&before);
        grid_free(&after);
    }
    ck_assert_int_gt(detours, rounds / 100);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, move_and_path_set_out_from_the_expected_place, 0,
                        sizeof examples / sizeof *examples);
    tcase_add_test(tests, nearest_free_may_still_lie_beyond_a_wall);
    tcase_add_loop_test(tests, leaves_by_the_nearest_way_out, 0, 2);
}
