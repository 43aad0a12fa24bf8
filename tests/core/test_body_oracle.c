/* Sweeps, overlaps and the nearest free place of boxes and circles, against the oracle. */
#include <gridsweep/edit.h>

#include <math.h>
#include <stdlib.h>

#include "oracle/body_oracle.h"
#include "support/testing.h"

typedef struct trial {
    grid g;
    const gs_map *map;
    gs_filter filter;
    gs_body body;
    gs_point from, to;
} trial;

#define CHECK_TRIAL(condition)                                                                     \
    REQUIRE(condition, "%s: %d x %d map, shape %d of %d x %d, (%d, %d) to (%d, %d)", #condition,   \
            t->g.def.width, t->g.def.height, t->body.shape, t->body.half_width,                    \
            t->body.half_height, t->from.x, t->from.y, t->to.x, t->to.y)

/* On some maps stands an obstacle that the filter ignores and the oracle never sees. */
static trial trial_new(rng *r, int32_t largest_side, double noise) {
    static const gs_vec2 tile_sizes[] = {{1, 1}, {48, 48}, {0.05, 0.05}, {64, 32}, {3, 7}};
    static const char *const ignored[] = {"ghost"};
    int32_t width = rng_between(r, 2, largest_side), height = rng_between(r, 2, largest_side);
    trial t = {.g = grid_random(r, width, height, noise * rng_unit(r), largest_side / 12)};
    t.g.def.tile_size = tile_sizes[rng_between(r, 0, 4)];
    t.g.def.outside_open = rng_chance(r, 0.4);
    t.map = grid_to_map(&t.g);
    if (rng_chance(r, 0.2)) {
        const gs_map *plain = t.map;
        gs_edit edit = {.op = GS_EDIT_PLACE, .rect = {1, 1, width / 2, height / 2}, .id = "ghost"};
        ck_assert_int_eq(gs_map_edit(plain, &edit, 1, &t.map, NULL), GS_OK);
        gs_map_release(plain);
        t.filter = (gs_filter){.ignore = ignored, .ignore_count = 1};
    }
    return t;
}

static void trial_free(trial *t) {
    gs_map_release(t->map);
    grid_free(&t->g);
}

static bool fits(const trial *t, gs_point at) {
    return oracle_body_fits(&t->g, &t->body, t->filter.corners, at);
}

/* Often flush with a grid line, and more often than not where it fits. */
static void place(rng *r, trial *t, gs_shape shape, double largest_tiles) {
    t->body = awkward_body(r, &t->g, shape, largest_tiles);
    for (int tries = 0; tries == 0 || (tries < 4 && !fits(t, t->from)); tries++) {
        t->from = awkward_point(r, &t->g, 2);
        t->from.x += rng_between(r, -1, 1) * t->body.half_width;
        t->from.y += rng_between(r, -1, 1) * t->body.half_height;
    }
    t->to = awkward_point(r, &t->g, 2);
    int32_t kind = rng_between(r, 0, 9), run = rng_between(r, -8, 8) * GS_ONE / 2;
    t->to.x = kind == 0 ? t->from.x : kind < 3 ? t->from.x + run : t->to.x;
    t->to.y = kind == 3 ? t->from.y : kind < 3 ? t->from.y + (kind == 1 ? run : -run) : t->to.y;
}

static bool same_time(const trial *t, double actual, long double expected) {
    return fabsl(actual - fmaxl(expected, 0)) <= (t->body.shape == GS_SHAPE_BOX ? 1e-15 : 1e-8);
}

/* The faces that stop a box: those of the earliest tiles that it already spans on the other axis.
 */
static void check_box_side(const trial *t, const gs_hit *hit, long double first) {
    long double x = t->from.x + first * ((long double)t->to.x - t->from.x);
    long double y = t->from.y + first * ((long double)t->to.y - t->from.y);
    bool stops_x = false, stops_y = false;
    gs_rect near = oracle_body_bounds(&t->body, hit->point, hit->point);
    for (gs_tile tile = {0, near.y}; tile.y < near.y + near.height; tile.y++) {
        for (tile.x = near.x; tile.x < near.x + near.width; tile.x++) {
            if (!grid_blocks(&t->g, 0, tile.x, tile.y) ||
                oracle_body_entry(&t->body, t->from, t->to, tile) != first)
                continue;
            stops_x |= fabsl((tile.y + 0.5) * GS_ONE - y) < t->body.half_height + 32768 - 1e-9L;
            stops_y |= fabsl((tile.x + 0.5) * GS_ONE - x) < t->body.half_width + 32768 - 1e-9L;
        }
    }
    CHECK_TRIAL(hit->side == (stops_x == stops_y ? GS_SIDE_CORNER
                              : stops_x ? (t->to.x > t->from.x ? GS_SIDE_LEFT : GS_SIDE_RIGHT)
                                        : (t->to.y > t->from.y ? GS_SIDE_TOP : GS_SIDE_BOTTOM)));
}

static void check_contact(const trial *t, const gs_hit *hit, long double first) {
    double dx = (double)t->to.x - t->from.x, dy = (double)t->to.y - t->from.y;
    gs_vec2 motion = {dx * t->g.def.tile_size.x / GS_ONE, dy * t->g.def.tile_size.y / GS_ONE};
    double slack = t->body.shape == GS_SHAPE_BOX ? 0.5001 : 4;
    CHECK_TRIAL(fits(t, hit->point));
    CHECK_TRIAL(fabs(hit->point.x - (t->from.x + dx * hit->t)) <= slack);
    CHECK_TRIAL(fabs(hit->point.y - (t->from.y + dy * hit->t)) <= slack);
    CHECK_TRIAL(fabs(hit->distance - hit->t * hypot(motion.x, motion.y)) <= 1e-12 * hit->distance);
    CHECK_TRIAL(fabs(hypot(hit->normal.x, hit->normal.y) - 1) < 1e-12);
    CHECK_TRIAL(hit->normal.x * motion.x + hit->normal.y * motion.y < 0);
    if (t->body.shape == GS_SHAPE_BOX)
        check_box_side(t, hit, first);
}

static bool check_sweep(const trial *t) {
    long double first = oracle_body_first(&t->g, &t->body, t->from, t->to);
    gs_verdict verdict = first <= 1 ? GS_BLOCKED : GS_CLEAR;
    gs_hit hit;
    CHECK_TRIAL(gs_body_sweep(t->map, &t->body, t->from, t->to, &t->filter, &hit) == verdict);
    CHECK_TRIAL(gs_body_sweep(t->map, &t->body, t->to, t->from, &t->filter, NULL) == verdict);
    if (verdict == GS_CLEAR)
        return false;
    CHECK_TRIAL(same_time(t, hit.t, first) && (hit.side == GS_SIDE_INSIDE) == (first < 0));
    CHECK_TRIAL(grid_blocks(&t->g, 0, hit.tile.x, hit.tile.y) && !hit.obstacle);
    CHECK_TRIAL(same_time(t, hit.t, oracle_body_entry(&t->body, t->from, t->to, hit.tile)));
    if (first >= 0)
        check_contact(t, &hit, first);
    return first >= 0;
}

static gs_shape shape_of(int index) {
    return index ? GS_SHAPE_CIRCLE : GS_SHAPE_BOX;
}

START_TEST(sweeps_agree) {
    rng r = {41 + (uint64_t)_i};
    int rounds = is_sampling() ? 150 : 1000, contacts = 0;
    for (int round = 0; round < rounds; round++) {
        bool wide = round % 10 == 0;
        trial t = trial_new(&r, wide ? 150 : 12, wide ? 0.004 : 0.3);
        for (int i = 0; i < 100; i++) {
            place(&r, &t, shape_of(_i), wide && i % 10 == 0 ? 70 : i % 2 ? 1 : 3);
            contacts += check_sweep(&t);
        }
        trial_free(&t);
    }
    ck_assert_int_gt(contacts, rounds * 20);
}
END_TEST

START_TEST(sweeps_agree_from_far_away) {
    rng r = {43 + (uint64_t)_i};
    int contacts = 0;
    for (int round = 0; round < 200; round++) {
        trial t = trial_new(&r, 20, 0.1);
        for (int i = 0; t.g.def.outside_open && i < 50; i++) {
            place(&r, &t, shape_of(_i), i % 10 ? 3 : 100);
            gs_point through = t.from;
            t.from = (gs_point){rng_between(&r, -32000 * GS_ONE, 32000 * GS_ONE),
                                rng_between(&r, -32000 * GS_ONE, 32000 * GS_ONE)};
            t.to = (gs_point){2 * through.x - t.from.x, 2 * through.y - t.from.y};
            contacts += check_sweep(&t);
        }
        trial_free(&t);
    }
    ck_assert_int_gt(contacts, 1000);
}
END_TEST

typedef struct tally {
    const trial *trial;
    bool *seen;
    double t;
    int count;
} tally;

static bool count_tile(void *context, gs_tile tile) {
    tally *sum = context;
    const trial *t = sum->trial;
    CHECK_TRIAL(tile.x >= 0 && tile.y >= 0 && tile.x < t->g.def.width && tile.y < t->g.def.height);
    CHECK_TRIAL(grid_blocks(&t->g, 0, tile.x, tile.y));
    CHECK_TRIAL(oracle_body_entry(&t->body, t->from, t->to, tile) <= 1);
    CHECK_TRIAL(!sum->seen[tile.y * t->g.def.width + tile.x]);
    sum->seen[tile.y * t->g.def.width + tile.x] = true;
    sum->count++;
    return true;
}

static bool count_hit(void *context, const gs_hit *hit) {
    tally *sum = context;
    const trial *t = sum->trial;
    CHECK_TRIAL(hit->t >= sum->t);
    CHECK_TRIAL(same_time(t, hit->t, oracle_body_entry(&t->body, t->from, t->to, hit->tile)));
    sum->t = hit->t;
    return count_tile(context, hit->tile);
}

static int check_tiles(const trial *t, bool standing) {
    int size = t->g.def.width * t->g.def.height, expected = 0;
    for (int i = 0; i < size; i++) {
        gs_tile tile = {i % t->g.def.width, i / t->g.def.width};
        expected += t->g.tiles[i] & 1 && oracle_body_entry(&t->body, t->from, t->to, tile) <= 1;
    }
    tally sum = {.trial = t, .seen = calloc((size_t)size + 1, 1)};
    gs_verdict verdict =
        standing ? gs_overlap(t->map, &t->body, t->from, &t->filter, count_tile, &sum)
                 : gs_body_sweep_all(t->map, &t->body, t->from, t->to, &t->filter, count_hit, &sum);
    CHECK_TRIAL(verdict == gs_body_sweep(t->map, &t->body, t->from, t->to, &t->filter, NULL));
    CHECK_TRIAL(sum.count == expected);
    free(sum.seen);
    return expected;
}

START_TEST(all_and_overlap_list_the_same_tiles) {
    rng r = {45 + (uint64_t)_i};
    int most = 0;
    for (int round = 0; round < 200; round++) {
        bool wide = round % 25 == 0;
        trial t = trial_new(&r, wide ? 130 : 12, wide ? 2 : 0.5);
        for (int i = 0; i < (wide ? 4 : 20); i++) {
            place(&r, &t, shape_of(_i), wide ? 60 : 3);
            most = (int)fmax(most, check_tiles(&t, false));
            t.to = t.from;
            check_tiles(&t, true);
        }
        trial_free(&t);
    }
    ck_assert_int_gt(most, 2100); /* so some took three passes */
}
END_TEST

static double distance_to(const trial *t, gs_point point) {
    return hypot(((double)point.x - t->from.x) * t->g.def.tile_size.x / GS_ONE,
                 ((double)point.y - t->from.y) * t->g.def.tile_size.y / GS_ONE);
}

/* The nearest place of a box or point is level with the start or flush with a grid line. */
static int32_t candidate(int32_t index, int32_t start, int32_t half) {
    return index < 0 ? start : (index / 3 - 6) * GS_ONE + (index % 3 - 1) * (half ? half : 1);
}

static double nearest_candidate(const trial *t) {
    double best = INFINITY;
    for (int32_t j = -1; j < 3 * (t->g.def.height + 13); j++) {
        for (int32_t i = -1; i < 3 * (t->g.def.width + 13); i++) {
            gs_point point = {candidate(i, t->from.x, t->body.half_width),
                              candidate(j, t->from.y, t->body.half_height)};
            if (distance_to(t, point) < best && fits(t, point))
                best = distance_to(t, point);
        }
    }
    return best;
}

/* A circle has more candidates, so also try all round it, just short of what was found. */
static void check_ring(const trial *t, double radius) {
    for (int i = 0; radius > 0 && i < 200; i++) {
        gs_point point = point_at(radius * cos(i * M_PI / 100) / t->g.def.tile_size.x,
                                  radius * sin(i * M_PI / 100) / t->g.def.tile_size.y);
        CHECK_TRIAL(!fits(t, (gs_point){t->from.x + point.x, t->from.y + point.y}));
    }
}

static bool check_nearest(const trial *t) {
    double step = fmax(t->g.def.tile_size.x, t->g.def.tile_size.y) / GS_ONE;
    double best = nearest_candidate(t);
    gs_spot spot, limited;
    CHECK_TRIAL(gs_nearest_free(t->map, &t->body, t->from, INFINITY, &t->filter, &spot) == GS_OK);
    CHECK_TRIAL(spot.found || isinf(best));
    if (!spot.found)
        return false;
    CHECK_TRIAL(fits(t, spot.point) && fabs(spot.distance - distance_to(t, spot.point)) < 1e-9);
    CHECK_TRIAL(spot.distance <= best + (t->body.shape == GS_SHAPE_CIRCLE ? 2 * step : 1e-9));
    if (t->body.shape == GS_SHAPE_CIRCLE)
        check_ring(t, spot.distance - 3 * step);
    gs_nearest_free(t->map, &t->body, t->from, spot.distance, &t->filter, &limited);
    CHECK_TRIAL(limited.found);
    if (spot.distance > 4 * step) {
        gs_nearest_free(t->map, &t->body, t->from, spot.distance - 4 * step, &t->filter, &limited);
        CHECK_TRIAL(!limited.found);
    }
    return spot.distance > 0;
}

START_TEST(no_free_place_is_nearer) {
    rng r = {47 + (uint64_t)_i};
    int rounds = is_sampling() ? 60 : 300, pushed = 0;
    for (int round = 0; round < rounds; round++) {
        trial t = trial_new(&r, 12, 0.9);
        t.filter.corners = (gs_corners)(round % 3);
        for (int i = 0; i < 15; i++) {
            t.body = awkward_body(&r, &t.g, (gs_shape)_i, i % 2 ? 1 : 3);
            t.from = t.to = awkward_point(&r, &t.g, 1);
            pushed += check_nearest(&t);
        }
        trial_free(&t);
    }
    ck_assert_int_gt(pushed, rounds * 4);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, sweeps_agree, 0, 2);
    tcase_add_loop_test(tests, sweeps_agree_from_far_away, 0, 2);
    tcase_add_loop_test(tests, all_and_overlap_list_the_same_tiles, 0, 2);
    tcase_add_loop_test(tests, no_free_place_is_nearer, GS_SHAPE_POINT, GS_SHAPE_CIRCLE + 1);
}
