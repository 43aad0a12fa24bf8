/* Lines over high ground: drawn cases, then everything against the oracle. */
#include <gridsweep/edit.h>

#include <math.h>
#include <string.h>

#include "oracle/sight_oracle.h"
#include "support/testing.h"

/* Digits are open tiles of that height. */
static const gs_map *landscape(const char *rows) {
    grid g = grid_drawn(rows);
    for (int32_t *height = g.heights; *rows; rows++)
        if (*rows != '/')
            *height++ = *rows >= '0' && *rows <= '9' ? (*rows - '0') * GS_ONE : 0;
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    return map;
}

#define STEP (1.0 / GS_ONE)
#define CLEAR (-1)

static const struct drawn_case {
    const char *name, *rows;
    double from[3], to[3];
    gs_filter filter;
    double t;
    gs_side side;
    gs_tile tile;
} drawn_cases[] = {
    {"a ridge hides", "020", {0.5, 0.5, 1}, {2.5, 0.5, 1}, {0}, 0.25, GS_SIDE_LEFT, {1, 0}},
    {"level with a top",
     "020",
     {0.5, 0.5, 2},
     {2.5, 0.5, 2},
     {.corners = GS_CORNERS_STRICT},
     CLEAR,
     0,
     {0}},
    {"one step under a top",
     "020",
     {0.5, 0.5, 2},
     {2.5, 0.5, 2 - STEP},
     {0},
     0.25,
     GS_SIDE_LEFT,
     {1, 0}},
    {"a cliff sees over a ridge", "5020000", {0.5, 0.5, 1}, {6.5, 0.5, 0}, {0}, CLEAR, 0, {0}},
    {"but not just behind it",
     "5020000",
     {0.5, 0.5, 0},
     {3.5, 0.5, 0},
     {0},
     0,
     GS_SIDE_NONE,
     {0, 0}},
    {"down through a top", "2220", {0.5, 0.5, 2}, {3.5, 0.5, 0}, {0}, 0.5, GS_SIDE_NONE, {2, 0}},
    {"touching a cliff's edge", "110", {1.5, 0.5, 1}, {2.5, 0.5, 0}, {0}, CLEAR, 0, {0}},
    {"high ground from below",
     "002",
     {0.5, 0.5, 1},
     {2.5, 0.5, 0},
     {0},
     0.75,
     GS_SIDE_LEFT,
     {2, 0}},
    {"the same, ignoring the end",
     "002",
     {0.5, 0.5, 1},
     {2.5, 0.5, 0},
     {.ignore_end = true},
     CLEAR,
     0,
     {0}},
    {"a wall has no top", "0#0", {0.5, 0.5, 99}, {2.5, 0.5, 99}, {0}, 0.25, GS_SIDE_LEFT, {1, 0}},
    {"a wall and a hill join",
     "0#/20",
     {0.5, 0.5, 1},
     {1.5, 1.5, 1},
     {0},
     0.5,
     GS_SIDE_CORNER,
     {1, 0}},
    {"squeezing between them",
     "0#/20",
     {0.5, 0.5, 1},
     {1.5, 1.5, 1},
     {.corners = GS_CORNERS_SQUEEZE},
     CLEAR,
     0,
     {0}},
    {"straight down onto a join", "03/20", {1, 1, 4}, {1, 1, 0}, {0}, 0.5, GS_SIDE_NONE, {0, 1}},
    {"straight up into a join", "13/30", {1, 1, 0}, {1, 1, 4}, {0}, 0.25, GS_SIDE_NONE, {1, 0}},
    {"along a cliff", "222/000", {0.5, 1, 1}, {2.5, 1, 1}, {0}, CLEAR, 0, {0}},
    {"the same, strictly",
     "222/000",
     {0.5, 1, 1},
     {2.5, 1, 1},
     {.corners = GS_CORNERS_STRICT},
     0,
     GS_SIDE_INSIDE,
     {0, 0}},
};

START_TEST(drawn) {
    const struct drawn_case *c = &drawn_cases[_i];
    const gs_map *map = landscape(c->rows);
    gs_heights heights = {.from = (int32_t)(c->from[2] * GS_ONE),
                          .to = (int32_t)(c->to[2] * GS_ONE)};
    gs_hit hit;
    gs_verdict verdict = gs_los(map, point_at(c->from[0], c->from[1]), point_at(c->to[0], c->to[1]),
                                &c->filter, &heights, &hit);
    ck_assert_msg(verdict == (c->t == CLEAR ? GS_CLEAR : GS_BLOCKED), "%s", c->name);
    if (verdict == GS_BLOCKED)
        ck_assert_msg(hit.t == c->t && hit.side == c->side && hit.tile.x == c->tile.x &&
                          hit.tile.y == c->tile.y,
                      "%s: t %g, side %d, tile %d,%d", c->name, hit.t, hit.side, hit.tile.x,
                      hit.tile.y);
    gs_map_release(map);
}
END_TEST

static bool stop_at_once(void *count, const gs_hit *hit) {
    *(int *)count += hit != NULL;
    return false;
}

START_TEST(arguments) {
    const gs_map *map = landscape("0220");
    gs_point ends[] = {point_at(0.5, 0.5), point_at(3.5, 0.5)}, far = {INT32_MAX, 0};
    gs_heights level = {0}, negative = {.from = -1}, huge = {.to = GS_MAX_COORDINATE * GS_ONE + 1};
    ck_assert_int_eq(gs_los(map, ends[0], ends[1], NULL, NULL, NULL), GS_CLEAR);
    ck_assert_int_eq(gs_los(map, ends[0], ends[1], NULL, &negative, NULL), GS_INVALID);
    ck_assert_int_eq(gs_los(map, ends[0], ends[1], NULL, &huge, NULL), GS_INVALID);
    ck_assert_int_eq(gs_los(map, ends[0], far, NULL, &level, NULL), GS_INVALID);
    ck_assert_int_eq(gs_los(NULL, ends[0], ends[1], NULL, &level, NULL), GS_INVALID);
    ck_assert_int_eq(gs_los_all(map, ends[0], ends[1], NULL, &level, NULL, NULL), GS_INVALID);
    int visits = 0;
    gs_los_all(map, ends[0], ends[1], NULL, &level, stop_at_once, &visits);
    ck_assert_int_eq(visits, 1);

    uint8_t verdict;
    gs_rays rays = {.coordinates = ends, .count = 1, .encoding = GS_ENCODING_SNAPPED};
    ck_assert_int_eq(gs_los_rays(map, &rays, NULL, &negative, &verdict, NULL), GS_ERROR_SIZE);
    ends[1] = far;
    ck_assert_int_eq(gs_los_rays(map, &rays, NULL, &level, &verdict, NULL), GS_OK);
    ck_assert_int_eq(verdict, GS_INVALID);
    gs_map_release(map);
}
END_TEST

#define CHECK_LINE(condition)                                                                      \
    REQUIRE(condition, "%s: %d x %d map, corners %d, (%d, %d, %d) to (%d, %d, %d)", #condition,    \
            l->g->def.width, l->g->def.height, l->filter->corners, l->from.x, l->from.y,           \
            l->heights->from, l->to.x, l->to.y, l->heights->to)

static bool is_same_hit(const gs_hit *a, const gs_hit *b) {
    return a->t == b->t && a->side == b->side && a->normal.x == b->normal.x &&
           a->normal.y == b->normal.y && !memcmp(&a->point, &b->point, sizeof a->point) &&
           !memcmp(&a->tile, &b->tile, sizeof a->tile);
}

/* The point is where `t` says, and on the side of the tile that is named. */
static void check_place(const oracle_line *l, const gs_hit *hit) {
    CHECK_LINE(fabs(hit->point.x - (l->from.x + hit->t * ((double)l->to.x - l->from.x))) < 0.5001);
    CHECK_LINE(fabs(hit->point.y - (l->from.y + hit->t * ((double)l->to.y - l->from.y))) < 0.5001);
    int64_t x = hit->point.x - (int64_t)hit->tile.x * GS_ONE;
    int64_t y = hit->point.y - (int64_t)hit->tile.y * GS_ONE;
    const bool fits[] = {[GS_SIDE_NONE] = hit->normal.x == 0 && hit->normal.y == 0,
                         [GS_SIDE_LEFT] = x == 0 && hit->normal.x == -1,
                         [GS_SIDE_RIGHT] = x == GS_ONE && hit->normal.x == 1,
                         [GS_SIDE_TOP] = y == 0 && hit->normal.y == -1,
                         [GS_SIDE_BOTTOM] = y == GS_ONE && hit->normal.y == 1,
                         [GS_SIDE_CORNER] = x % GS_ONE == 0 && y % GS_ONE == 0,
                         [GS_SIDE_INSIDE] = hit->t == 0};
    CHECK_LINE(x >= 0 && x <= GS_ONE && y >= 0 && y <= GS_ONE && fits[hit->side]);
}

static void check_first_hit(const oracle_line *l, const gs_hit *hit, const oracle_sighting *first) {
    CHECK_LINE(fabs(hit->t - first->t) < 1e-12);
    CHECK_LINE((hit->side == GS_SIDE_INSIDE) == first->inside);
    CHECK_LINE((hit->side == GS_SIDE_NONE) == first->through_top);
    int matches = 0;
    for (int i = 0; i < first->tile_count; i++)
        matches += !memcmp(&first->tiles[i], &hit->tile, sizeof hit->tile);
    CHECK_LINE(matches == 1);
    check_place(l, hit);
}

typedef struct checklist {
    const oracle_line *line;
    oracle_tile tiles[1024];
    size_t left;
    double t;
} checklist;

static bool tick_off(void *context, const gs_hit *hit) {
    checklist *list = context;
    const oracle_line *l = list->line;
    size_t i = 0;
    while (i < list->left && memcmp(&list->tiles[i].tile, &hit->tile, sizeof hit->tile) != 0)
        i++;
    CHECK_LINE(i < list->left && fabs(list->tiles[i].t - hit->t) < 1e-12 && hit->t >= list->t);
    check_place(l, hit);
    list->tiles[i] = list->tiles[--list->left];
    list->t = hit->t;
    return true;
}

static void check_all(const gs_map *map, const oracle_line *l, gs_verdict verdict) {
    static checklist list;
    list.line = l;
    list.t = 0;
    list.left = oracle_hiding_tiles(l, list.tiles, sizeof list.tiles / sizeof *list.tiles);
    CHECK_LINE(gs_los_all(map, l->from, l->to, l->filter, l->heights, tick_off, &list) == verdict);
    CHECK_LINE(list.left == 0);
}

static void check_as_ray(const gs_map *map, const oracle_line *l, gs_verdict verdict,
                         const gs_hit *hit) {
    gs_point ends[] = {l->from, l->to};
    gs_rays rays = {.coordinates = ends, .count = 1, .encoding = GS_ENCODING_SNAPPED};
    uint8_t bare, with_hit;
    gs_hit ray_hit;
    CHECK_LINE(gs_los_rays(map, &rays, l->filter, l->heights, &bare, NULL) == GS_OK);
    CHECK_LINE(gs_los_rays(map, &rays, l->filter, l->heights, &with_hit, &ray_hit) == GS_OK);
    CHECK_LINE(bare == verdict && with_hit == verdict);
    CHECK_LINE(verdict == GS_CLEAR || is_same_hit(hit, &ray_hit));
}

/* Returns whether the line is clear. */
static bool check_line(const gs_map *map, const oracle_line *l, bool with_all) {
    oracle_sighting first;
    gs_verdict verdict = oracle_hidden(l, &first) ? GS_BLOCKED : GS_CLEAR;
    gs_hit hit;
    CHECK_LINE(gs_los(map, l->from, l->to, l->filter, l->heights, &hit) == verdict);
    CHECK_LINE(gs_los(map, l->from, l->to, l->filter, l->heights, NULL) == verdict);
    gs_filter back = *l->filter;
    back.ignore_start = l->filter->ignore_end;
    back.ignore_end = l->filter->ignore_start;
    gs_heights swapped = {.from = l->heights->to, .to = l->heights->from};
    CHECK_LINE(gs_los(map, l->to, l->from, &back, &swapped, NULL) == verdict);
    if (verdict == GS_BLOCKED)
        check_first_hit(l, &hit, &first);
    check_as_ray(map, l, verdict, &hit);
    if (with_all)
        check_all(map, l, verdict);
    return verdict == GS_CLEAR;
}

static gs_filter seeded_filter(rng *r) {
    gs_filter filter = {.layer = rng_between(r, 0, 1)};
    filter.corners = (gs_corners)rng_between(r, 0, 2);
    filter.ignore_start = rng_chance(r, 0.15);
    filter.ignore_end = rng_chance(r, 0.15);
    return filter;
}

/* Small maps have the most ties; the large ones span pages. */
START_TEST(seeded_maps) {
    static const int32_t sides[] = {3, 5, 12, 140};
    rng r = {(uint64_t)_i};
    int32_t side = sides[_i % 4];
    int clear = 0, count = 0;
    for (int maps = (is_sampling() ? 150 : 900) / side; maps > 0; maps--) {
        grid g = grid_random(&r, side, side + _i / 4 - 1, rng_unit(&r) / side, 0);
        grid_raise(&g, &r);
        g.def.outside_open = rng_chance(&r, 0.5);
        const gs_map *map = grid_to_map(&g);
        for (int i = 0; i < 200; i++, count++) {
            gs_filter filter = seeded_filter(&r);
            gs_heights heights = awkward_heights(&r);
            oracle_line line = {&g, awkward_point(&r, &g, i % 4 == 0), {0}, &filter, &heights};
            line.to = awkward_point(&r, &g, i % 5 == 0);
            if (i % 7 == 0)
                line.to.y = line.from.y + i % 2 * (line.to.x - line.from.x);
            clear += check_line(map, &line, i % 3 == 0);
        }
        gs_map_release(map);
        grid_free(&g);
    }
    ck_assert(clear > count / 50 && clear < count - count / 50);
}
END_TEST

START_TEST(extreme_heights_and_lengths) {
    const int32_t most = GS_MAX_COORDINATE * GS_ONE;
    rng r = {(uint64_t)_i + 50};
    grid g = grid_new(6, 6);
    g.def.outside_open = true;
    for (int i = 0; i < 36; i++)
        g.heights[i] = i % 3 ? (i % 2 ? most : -most) : rng_between(&r, -most, most);
    const gs_map *map = grid_to_map(&g);
    for (int i = 0; i < 1000; i++) {
        gs_filter filter = seeded_filter(&r);
        gs_heights heights = {.from = rng_between(&r, 0, most), .to = i % 2 ? 0 : most};
        oracle_line line = {&g, awkward_point(&r, &g, 0), {0}, &filter, &heights};
        line.to = awkward_point(&r, &g, 1);
        if (i < 2) {
            line.from = (gs_point){i ? -most : line.from.x, -most};
            line.to = (gs_point){i ? most : line.to.x, most - 3};
        }
        check_line(map, &line, true);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

/* A hill that was levelled again leaves its page's ceiling high, so lines take the walk that they
 * would otherwise skip. */
START_TEST(history_changes_no_hit) {
    rng r = {77};
    grid g = grid_random(&r, 9, 9, 0.2, 0);
    const gs_map *fresh = grid_to_map(&g), *levelled;
    gs_edit edits[] = {{.rect = {0, 0, 1, 1}, .sets_height = true, .height = 99 * GS_ONE},
                       {.rect = {0, 0, 1, 1}, .sets_height = true}};
    ck_assert_int_eq(gs_map_edit(fresh, edits, 2, &levelled, NULL), GS_OK);
    for (int i = 0; i < 20000; i++) {
        gs_filter filter = seeded_filter(&r);
        gs_heights heights = awkward_heights(&r);
        gs_point from = awkward_point(&r, &g, 1), to = awkward_point(&r, &g, 1);
        gs_hit flat, walked;
        gs_verdict verdict = gs_sweep(fresh, from, to, &filter, &flat);
        REQUIRE(gs_los(levelled, from, to, &filter, &heights, &walked) == verdict &&
                    (verdict == GS_CLEAR || is_same_hit(&flat, &walked)),
                "line %d", i);
    }
    gs_map_release(fresh);
    gs_map_release(levelled);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, drawn, 0, sizeof drawn_cases / sizeof *drawn_cases);
    tcase_add_test(tests, arguments);
    tcase_add_loop_test(tests, seeded_maps, 0, 12);
    tcase_add_loop_test(tests, extreme_heights_and_lengths, 0, 3);
    tcase_add_test(tests, history_changes_no_hit);
}
