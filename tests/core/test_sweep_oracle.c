/* The sweep, `all` and every processor path against the oracle. */
#include <gridsweep/rays.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/point_oracle.h"
#include "support/testing.h"

typedef struct segment {
    gs_point from, to;
} segment;

#define CHECK_RAY(condition)                                                                       \
    REQUIRE(condition,                                                                             \
            "%s: %d x %d map, outside open %d, corners %d, ignore %d %d, (%d, %d) to (%d, %d)",    \
            #condition, g->def.width, g->def.height, g->def.outside_open, filter->corners,         \
            filter->ignore_start, filter->ignore_end, s.from.x, s.from.y, s.to.x, s.to.y)

static bool near(double a, double b) {
    return fabs(a - b) <= 1e-12 * fmax(1, fabs(b));
}

static bool same_hit(const gs_hit *a, const gs_hit *b) {
    return a->t == b->t && a->distance == b->distance && a->side == b->side &&
           a->normal.x == b->normal.x && a->normal.y == b->normal.y && a->point.x == b->point.x &&
           a->point.y == b->point.y && a->tile.x == b->tile.x && a->tile.y == b->tile.y;
}

static gs_verdict check_sweep(const grid *g, const gs_map *map, segment s, const gs_filter *filter,
                              gs_hit *hit) {
    gs_hit expected;
    gs_verdict verdict = oracle_blocked(g, s.from, s.to, filter, &expected) ? GS_BLOCKED : GS_CLEAR;
    gs_filter reversed = *filter;
    reversed.ignore_start = filter->ignore_end;
    reversed.ignore_end = filter->ignore_start;
    CHECK_RAY(gs_sweep(map, s.from, s.to, filter, hit) == verdict);
    CHECK_RAY(gs_sweep(map, s.from, s.to, filter, NULL) == verdict);
    CHECK_RAY(gs_sweep(map, s.to, s.from, &reversed, NULL) == verdict);
    if (verdict == GS_CLEAR)
        return verdict;

    double dx = (double)s.to.x - s.from.x, dy = (double)s.to.y - s.from.y;
    gs_vec2 motion = {dx * g->def.tile_size.x / GS_ONE, dy * g->def.tile_size.y / GS_ONE};
    gs_vec2 away = expected.normal;
    if (expected.side == GS_SIDE_CORNER && away.x == 0)
        away = (gs_vec2){-motion.x, -motion.y};
    double length = expected.side == GS_SIDE_INSIDE ? 1 : hypot(away.x, away.y);
    CHECK_RAY(near(hit->t, expected.t) && hit->side == expected.side);
    CHECK_RAY(hit->tile.x == expected.tile.x && hit->tile.y == expected.tile.y);
    CHECK_RAY(hit->outside == expected.outside && hit->obstacle == NULL);
    CHECK_RAY(near(hit->normal.x, away.x / length) && near(hit->normal.y, away.y / length));
    CHECK_RAY(near(hit->distance, expected.t * hypot(motion.x, motion.y)));
    CHECK_RAY(fabs(hit->point.x - (s.from.x + dx * expected.t)) < 0.5001);
    CHECK_RAY(fabs(hit->point.y - (s.from.y + dy * expected.t)) < 0.5001);
    return verdict;
}

enum {
    MAX_TILES = 2048
};

typedef struct visited {
    oracle_tile tiles[MAX_TILES];
    size_t count;
} visited;

static bool collect(void *context, const gs_hit *hit) {
    visited *v = context;
    v->tiles[v->count++] = (oracle_tile){hit->tile, hit->t};
    return v->count < MAX_TILES;
}

static void check_all(const grid *g, const gs_map *map, segment s, const gs_filter *filter) {
    static visited actual, expected;
    actual.count = 0;
    gs_sweep_all(map, s.from, s.to, filter, collect, &actual);
    expected.count = oracle_all(g, s.from, s.to, filter, expected.tiles, MAX_TILES);
    CHECK_RAY(actual.count == expected.count);
    for (size_t i = 0; i < actual.count; i++) {
        /* Up to four tiles share a time, and may come in another order. */
        int matches = 0;
        for (size_t k = i < 3 ? 0 : i - 3; k <= i + 3 && k < actual.count; k++)
            matches +=
                memcmp(&actual.tiles[k].tile, &expected.tiles[i].tile, sizeof(gs_tile)) == 0 &&
                near(actual.tiles[k].t, expected.tiles[i].t);
        CHECK_RAY(matches == 1 && near(actual.tiles[i].t, expected.tiles[i].t));
    }
}

/* Checks each segment, and `all` on every `all_every`th. Returns how many are clear. */
static size_t check_segments(const grid *g, const segment *segments, size_t count,
                             const gs_filter *filter, size_t all_every) {
    const gs_map *map = grid_to_map(g);
    uint8_t *verdicts = malloc(3 * count), *bare = verdicts + count, *with_hits = bare + count;
    gs_hit *hits = malloc(2 * count * sizeof *hits), *batch_hits = hits + count;
    size_t clear = 0;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = (uint8_t)check_sweep(g, map, segments[i], filter, &hits[i]);
        clear += verdicts[i] == GS_CLEAR;
        if (i % all_every == 0)
            check_all(g, map, segments[i], filter);
    }
    for (gs_simd simd = GS_SIMD_SCALAR; simd <= GS_SIMD_AVX512; simd++) {
        if (!gs_simd_is_supported(simd))
            continue;
        gs_rays rays = {segments, count, GS_ENCODING_SNAPPED, simd, {0}};
        REQUIRE(gs_sweep_rays(map, &rays, filter, bare, NULL) == GS_OK &&
                    gs_sweep_rays(map, &rays, filter, with_hits, batch_hits) == GS_OK,
                "path %d refused", simd);
        for (size_t i = 0; i < count; i++) {
            segment s = segments[i];
            CHECK_RAY(bare[i] == verdicts[i] && with_hits[i] == verdicts[i]);
            CHECK_RAY(verdicts[i] == GS_CLEAR || same_hit(&hits[i], &batch_hits[i]));
        }
    }
    free(verdicts);
    free(hits);
    gs_map_release(map);
    return clear;
}

/* Every pair of half-tile points on the map or its border. */
static size_t half_tile_segments(int32_t width, int32_t height, segment *segments) {
    int32_t columns = 2 * width + 1, points = columns * (2 * height + 1), half = GS_ONE / 2;
    for (int32_t a = 0; a < points; a++)
        for (int32_t b = 0; b < points; b++)
            *segments++ = (segment){{a % columns * half, a / columns * half},
                                    {b % columns * half, b / columns * half}};
    return (size_t)points * (size_t)points;
}

START_TEST(every_small_map) {
    static segment segments[49 * 49];
    int32_t width = _i % 3 + 1, height = _i / 3 + 1;
    size_t count = half_tile_segments(width, height, segments);
    rng r = {(uint64_t)_i};
    for (int pattern = 0; pattern < 1 << width * height; pattern++) {
        if (is_sampling() && width * height > 4 && !rng_chance(&r, 0.03))
            continue;
        grid g = grid_new(width, height);
        for (int i = 0; i < width * height; i++)
            g.tiles[i] = (gs_layers)(pattern >> i & 1);
        for (int variant = 0; variant < 6; variant++) {
            g.def.outside_open = variant & 1;
            check_segments(&g, segments, count, &(gs_filter){.corners = variant / 2}, 5);
        }
        gs_filter ignoring = {.corners = pattern % 3, .ignore_start = rng_chance(&r, 0.6)};
        ignoring.ignore_end = !ignoring.ignore_start || rng_chance(&r, 0.5);
        g.def.outside_open = rng_chance(&r, 0.5);
        check_segments(&g, segments, count, &ignoring, 5);
        grid_free(&g);
    }
}
END_TEST

static segment awkward_segment(rng *r, const grid *g) {
    gs_point from = awkward_point(r, g, 2), to = awkward_point(r, g, 2);
    int32_t reach = rng_between(r, -40, 40) * GS_ONE, nudge = rng_between(r, -2, 2) / 2;
    switch (rng_between(r, 0, 6)) {
    case 0:
        return (segment){from, {to.x, from.y + nudge}};
    case 1:
        return (segment){from, {from.x + nudge, to.y}};
    case 2:
        return (segment){from, {from.x + reach, from.y + (to.x & GS_ONE ? reach : -reach) + nudge}};
    case 3: { /* through a vertex, or one step beside it */
        gs_point vertex = {(from.x + reach / 3) & -GS_ONE,
                           (from.y + to.y % (9 * GS_ONE)) & -GS_ONE};
        return (segment){from, {3 * vertex.x - 2 * from.x + nudge, 3 * vertex.y - 2 * from.y}};
    }
    case 4:
        return (segment){from,
                         {(from.x & -GS_ONE) + to.x % (8 * GS_ONE) - 4 * GS_ONE,
                          (from.y & -GS_ONE) + to.y % (8 * GS_ONE) - 4 * GS_ONE}};
    default:
        return (segment){from, to};
    }
}

START_TEST(seeded_large_maps) {
    static const double noises[] = {0.0005, 0.004, 0.03, 0.25};
    static segment segments[2003];
    size_t count = is_sampling() ? 203 : 2003;
    rng r = {(uint64_t)_i + 100};
    int32_t width = rng_between(&r, 60, 260), height = _i % 5 ? rng_between(&r, 60, 260) : 128;
    grid g = grid_random(&r, width, height, noises[_i % 4], 20);
    g.def.outside_open = _i / 4 % 2;
    g.def.tile_size = _i % 3 ? (gs_vec2){64, 32} : (gs_vec2){0.05, 48};
    for (int variant = 0; variant < 6; variant++) {
        for (size_t i = 0; i < count; i++)
            segments[i] = awkward_segment(&r, &g);
        gs_filter filter = {.layer = _i & 1,
                            .corners = variant % 3,
                            .ignore_start = variant >= 3 && _i % 3 != 0,
                            .ignore_end = variant >= 3 && _i % 3 != 1};
        size_t clear = check_segments(&g, segments, count, &filter, 3);
        ck_assert(clear > 0 && clear < count);
    }
    grid_free(&g);
}
END_TEST

/* Along walls that have a few gaps and bumps, over several pages, and down the lines of a
 * checkerboard with a few flaws. */
START_TEST(along_faces_and_through_joins) {
    segment segments[96];
    rng r = {(uint64_t)_i + 300};
    const bool upright = _i & 1;
    size_t clear = 0;
    for (int round = 0; round < (is_sampling() ? 6 : 36); round++) {
        const int32_t length = rng_chance(&r, 0.5) ? 192 : 150;
        grid g = upright ? grid_new(3, length) : grid_new(length, 3);
        g.def.outside_open = round / 3 % 2;
        for (int32_t i = 0; i < 3 * length; i++) {
            int32_t along = upright ? i / 3 : i % length, across = upright ? i % 3 : i / length;
            bool is_wall = _i < 2 ? across == 1 : (along / (_i < 4 ? 64 : 1) + across) % 2;
            g.tiles[i] = is_wall != rng_chance(&r, 0.01);
        }
        for (size_t i = 0; i < 96; i++) {
            double across = rng_between(&r, 0, 3), a = rng_between(&r, -4, 2 * length + 4) / 2.0;
            double b = i % 4 ? rng_between(&r, -4, 2 * length + 4) / 2.0 : a + 3;
            double other = i % 4 ? across : 3 - across;
            segments[i] = upright ? (segment){point_at(across, a), point_at(other, b)}
                                  : (segment){point_at(a, across), point_at(b, other)};
        }
        clear += check_segments(&g, segments, 96, &(gs_filter){.corners = round % 3}, 3);
        grid_free(&g);
    }
    ck_assert_uint_gt(clear, 10);
}
END_TEST

/* The longest rays that the vector path takes, and the farthest points that any path does. */
START_TEST(extreme_coordinates) {
    segment segments[64];
    size_t count = is_sampling() ? 16 : 64;
    rng r = {(uint64_t)_i + 200};
    grid g = _i & 1 ? grid_random(&r, GS_MAX_SIDE, 70, 0.0001, 0)
                    : grid_random(&r, 70, GS_MAX_SIDE, 0.0001, 0);
    g.def.outside_open = true;
    const int32_t far = GS_MAX_COORDINATE * GS_ONE;
    for (size_t i = 0; i < count; i++) {
        gs_point a = awkward_point(&r, &g, 0), b = awkward_point(&r, &g, 0);
        if (i % 8 == 0)
            segments[i] = (segment){{-far, -far + a.y / 64}, {far, far - b.y / 512}};
        else if (i % 8 == 1)
            segments[i] =
                _i & 1 ? (segment){{far, a.y}, {-far, b.y}} : (segment){{a.x, far}, {b.x, -far}};
        else
            segments[i] = (segment){a, b};
    }
    size_t clear = check_segments(&g, segments, count, &(gs_filter){.corners = _i / 2}, 4);
    ck_assert(clear > 0 && clear < count);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_small_map, 0, 9);
    tcase_add_loop_test(tests, along_faces_and_through_joins, 0, 6);
    tcase_add_loop_test(tests, seeded_large_maps, 0, 24);
    tcase_add_loop_test(tests, extreme_coordinates, 0, 6);
}
