/* The tiles round a point and under a foot line, against a test of every tile. */
#include <gridsweep/ground.h>
#include <gridsweep/near.h>

#include <math.h>
#include <stdlib.h>

#include "oracle/point_oracle.h"
#include "support/testing.h"

enum {
    WIDTH = 70,
    HEIGHT = 9,
    TILES = WIDTH * HEIGHT
};

static int compare_near(const void *left, const void *right) {
    const gs_near_tile *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->tile.y - b->tile.y) * WIDTH + a->tile.x - b->tile.x;
}

static size_t list_near(const grid *g, gs_point at, double range, gs_near_tile *tiles) {
    size_t count = 0;
    for (int32_t i = 0; i < TILES; i++) {
        gs_tile tile = {i % WIDTH, i / WIDTH};
        double x = (tile.x + 0.5 - (double)at.x / GS_ONE) * g->def.tile_size.x;
        double y = (tile.y + 0.5 - (double)at.y / GS_ONE) * g->def.tile_size.y;
        if (g->tiles[i] & 2 && fabs(x) <= range && fabs(y) <= range)
            tiles[count++] = (gs_near_tile){tile, sqrt(x * x + y * y)};
    }
    qsort(tiles, count, sizeof *tiles, compare_near);
    return count;
}

START_TEST(near_lists_a_square_nearest_first) {
    rng r = {61};
    grid g = grid_random(&r, WIDTH, HEIGHT, 0.4, 0);
    g.def.tile_size = (gs_vec2){64, 32};
    const gs_map *map = grid_to_map(&g);
    for (int i = 0; i < 3000; i++) {
        gs_point at = awkward_point(&r, &g, 3);
        double range = 16 * rng_between(&r, 0, 20);
        gs_near_tile expected[TILES], actual[TILES];
        size_t total = list_near(&g, at, range, expected), capacity = i % 2 ? TILES : i % 7, count;
        REQUIRE(gs_near(map, at, range, &(gs_filter){.layer = 1}, actual, capacity, &count) ==
                        GS_OK &&
                    count == total,
                "count at (%d, %d) within %g", at.x, at.y, range);
        for (size_t k = 0; k < total && k < capacity; k++)
            REQUIRE(compare_near(&actual[k], &expected[k]) == 0, "tile %zu at (%d, %d)", k, at.x,
                    at.y);
    }
    size_t count;
    ck_assert_int_eq(gs_near(map, (gs_point){0, 0}, -1, NULL, NULL, 0, &count), GS_ERROR_SIZE);
    ck_assert_int_eq(gs_near(map, (gs_point){0, 0}, 32 * GS_MAX_REACH + 1, NULL, NULL, 0, &count),
                     GS_ERROR_SIZE);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

typedef struct underfoot {
    oracle_tile expected[TILES];
    size_t count, visited;
} underfoot;

static bool expect_tile(void *context, gs_tile tile) {
    underfoot *u = context;
    for (size_t i = u->visited; i < u->count && u->expected[i].t == u->expected[u->visited].t;
         i++) {
        if (u->expected[i].tile.x == tile.x && u->expected[i].tile.y == tile.y) {
            u->expected[i] = u->expected[u->visited++];
            return true;
        }
    }
    ck_abort_msg("tile %d, %d is not next under the foot", tile.x, tile.y);
}

/* Where every tile blocks, the strict rule lists just those that the line touches. */
START_TEST(ground_has_every_tile_that_the_line_touches) {
    rng r = {62};
    grid g = grid_new(WIDTH, HEIGHT);
    g.def.outside_open = true;
    grid_fill(&g, (gs_rect){0, 0, WIDTH, HEIGHT}, 1);
    for (int i = 0; i < TILES; i++)
        g.heights[i] = rng_between(&r, -9 * GS_ONE, 9 * GS_ONE);
    const gs_map *map = grid_to_map(&g);
    static underfoot u;
    for (int i = 0; i < 5000; i++) {
        gs_foot foot = {.from = awkward_point(&r, &g, 3), .to = awkward_point(&r, &g, 3)};
        foot.to.x = i % 2 ? foot.to.x : foot.from.x + rng_between(&r, -2, 2) * GS_ONE / 2;
        foot.to.y = i % 3 ? foot.to.y : foot.from.y;
        u.visited = 0;
        u.count = oracle_all(&g, foot.from, foot.to, &(gs_filter){.corners = GS_CORNERS_STRICT},
                             u.expected, TILES);
        int32_t highest = u.count ? INT32_MIN : 0;
        for (size_t k = 0; k < u.count; k++)
            highest = (int32_t)fmax(highest,
                                    g.heights[u.expected[k].tile.y * WIDTH + u.expected[k].tile.x]);
        gs_footing footing;
        REQUIRE(gs_ground(map, &foot, expect_tile, &u, &footing) == GS_OK && u.visited == u.count &&
                    footing.on_map == (u.count > 0) && footing.height == highest,
                "(%d, %d) to (%d, %d)", foot.from.x, foot.from.y, foot.to.x, foot.to.y);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* The foot spans tops of -1 and 2. */
static const struct drop {
    double z, fall, step, skin, new_z;
    bool landed;
} drops[] = {
    {10, 1e12, 0, 0, 2, true},       {10, 7, 0, 0, 3, false},      {10, 8, 0, 0, 2, true},
    {2, 0, 0, 0, 2, true},           {1.5, 1, 0, 0, 0.5, false},   {1.5, 9, 0, 0, -1, true},
    {1.5, 1, 0.5, 0, 2, true},       {10, 9, 0, 0.25, 2.25, true}, {2.25, 0, 0, 0.25, 2.25, true},
    {-2, 1e12, 0, 0, -32767, false},
};

START_TEST(a_fall_lands_on_the_highest_top_in_reach) {
    const struct drop *d = &drops[_i];
    grid g = grid_drawn("..");
    g.heights[0] = -GS_ONE;
    g.heights[1] = 2 * GS_ONE;
    const gs_map *map = grid_to_map(&g);
    gs_foot foot = {.from = point_at(0.5, 0.5),
                    .to = point_at(1, 0.5),
                    .z = (int32_t)(d->z * GS_ONE),
                    .step = (int32_t)(d->step * GS_ONE),
                    .skin = (int32_t)(d->skin * GS_ONE),
                    .fall = (int64_t)(d->fall * GS_ONE)};
    gs_footing footing;
    ck_assert_int_eq(gs_ground(map, &foot, NULL, NULL, &footing), GS_OK);
    ck_assert_double_eq((double)footing.z / GS_ONE, d->new_z);
    ck_assert(footing.landed == d->landed && footing.height == 2 * GS_ONE);
    foot.fall = -1;
    ck_assert_int_eq(gs_ground(map, &foot, NULL, NULL, &footing), GS_ERROR_SIZE);
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(equal_distances_tie_on_tiles_of_a_tenth) {
    grid g = grid_new(12, 12);
    grid_fill(&g, (gs_rect){0, 0, 12, 12}, 1);
    g.def.tile_size = (gs_vec2){0.1, 0.1};
    const gs_map *map = grid_to_map(&g);
    gs_near_tile tiles[144];
    size_t count;
    ck_assert_int_eq(gs_near(map, (gs_point){GS_ONE / 2, GS_ONE / 2}, 2, NULL, tiles, 144, &count),
                     GS_OK);
    ck_assert_uint_eq(count, 144);
    for (size_t i = 1; i < count; i++) {
        gs_tile a = tiles[i - 1].tile, b = tiles[i].tile;
        int further = b.x * b.x + b.y * b.y - a.x * a.x - a.y * a.y;
        REQUIRE(further > 0 || (further == 0 && a.y < b.y), "tile %zu is out of order", i);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, equal_distances_tie_on_tiles_of_a_tenth);
    tcase_add_test(tests, near_lists_a_square_nearest_first);
    tcase_add_test(tests, ground_has_every_tile_that_the_line_touches);
    tcase_add_loop_test(tests, a_fall_lands_on_the_highest_top_in_reach, 0,
                        sizeof drops / sizeof *drops);
}
