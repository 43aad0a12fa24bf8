/* Paths on drawn maps, errors, and the memory of regions and searches. */
#include <gridsweep/edit.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/path/search.h"
#include "support/counting_allocator.h"
#include "support/grid.h"
#include "support/literals.h"
#include "support/path_checks.h"
#include "support/testing.h"

static gs_search *search;

static void create_search(void) {
    ck_assert_int_eq(gs_search_create(NULL, &search), GS_OK);
}

static void destroy_search(void) {
    gs_search_destroy(search);
}

static const gs_map *finish(grid g) {
    const gs_map *map = grid_to_map(&g);
    grid_free(&g);
    return map;
}

static void apply(const gs_map **map, gs_edit edit) {
    const gs_map *old = *map;
    ck_assert_int_eq(gs_map_edit(old, &edit, 1, map, NULL), GS_OK);
    gs_map_release(old);
}

/* The status and the points, in tiles. */
static const char *answer(const gs_map *map, const gs_path_query *query) {
    static const char *const names[] = {"",      "", "direct", "found", "partial", "unreachable",
                                        "budget"};
    static char text[512];
    gs_path path = checked_path(search, map, NULL, query);
    int length = sprintf(text, "%s%s", path.pushed_out ? "pushed, " : "", names[path.status]);
    for (size_t i = 0; i < path.count && i < 16; i++)
        length += sprintf(text + length, " %g,%g", (double)path.points[i].x / GS_ONE,
                          (double)path.points[i].y / GS_ONE);
    return text;
}

#define PILLAR "...../..#../..#../...../....."
#define JOIN "..#./..#./.#../.#.."
#define HALL "....../....../..##../..##../....../......"
#define BEND "....##/....##/##..##/##..##/##..../##...."

static const struct {
    const char *rows;
    gs_path_query query;
    const char *expected;
} examples[] = {
    {PILLAR, {.from = AT(0.5, 0.25), .to = AT(4, 0.5)}, "direct 0.5,0.25 4,0.5"},
    {PILLAR, {.from = AT(1, 1), .to = AT(1, 1)}, "direct 1,1"},
    {PILLAR, {.from = AT(0.5, 2.5), .to = AT(4.5, 2.5)}, "found 0.5,2.5 2,3 3,3 4.5,2.5"},
    {PILLAR, {.from = AT(2, 2.5), .to = AT(3, 2.5)}, "found 2,2.5 2,3 3,3 3,2.5"},
    {PILLAR,
     {.from = AT(0.5, 2.5), .to = AT(4.5, 2.5), .filter.corners = GS_CORNERS_STRICT},
     "found 0.5,2.5 1.99998,3.00002 3.00002,3.00002 4.5,2.5"},
    {PILLAR,
     {.from = AT(0.5, 2.5), .to = AT(4.5, 2.5), .body = BOX(0.5, 0.5)},
     "found 0.5,2.5 1.75,3.25 3.25,3.25 4.5,2.5"},
    {PILLAR,
     {.from = AT(1, 1), .to = AT(4, 1), .body = CIRCLE(1)},
     "found 1,1 1,3.19891 1.15224,3.56647 1.43353,3.84776 1.80109,4 3.19891,4 3.56647,3.84776 "
     "3.84776,3.56647 4,3.19891 4,1"},
    {PILLAR,
     {.from = AT(0.1, 2.9), .to = AT(3.7, 3.2), .mode = GS_PATH_GRID},
     "found 0.5,2.5 1.5,3.5 3.5,3.5"},
    {PILLAR, {.from = AT(0.1, 0.1), .to = AT(0.9, 0.9), .mode = GS_PATH_GRID}, "found 0.5,0.5"},
    {PILLAR,
     {.from = AT(2, 2.5), .to = AT(5, 5), .mode = GS_PATH_GRID},
     "found 1.5,2.5 1.5,3.5 2.5,4.5 4.5,4.5"},
    /* A start or goal in a wall. */
    {PILLAR, {.from = AT(2.25, 2.5), .to = AT(0, 0)}, "pushed, direct 2,2.5 0,0"},
    {PILLAR, {.from = AT(2.25, 2.5), .to = AT(4, 3)}, "pushed, found 2,2.5 2,3 4,3"},
    {PILLAR,
     {.from = AT(2.25, 2.5), .to = AT(0.5, 2.5), .mode = GS_PATH_GRID},
     "pushed, found 1.5,2.5 0.5,2.5"},
    {"##/##", {.from = AT(1, 1), .to = AT(0, 0), .nearest = true}, "unreachable"},
    {PILLAR, {.from = AT(0.5, 2.5), .to = AT(2.5, 2.5)}, "unreachable"},
    {PILLAR,
     {.from = AT(4.5, 2.5), .to = AT(2.5, 2.5), .nearest = true},
     "partial 4.5,2.5 3.5,2.5"},
    {PILLAR, {.from = AT(0.5, 0.5), .to = AT(-9, 4.5), .nearest = true}, "partial 0.5,0.5 0.5,4.5"},
    /* Within range. */
    {PILLAR,
     {.from = AT(0.5, 2.5), .to = AT(2.5, 2.5), .goal_range = 1.25},
     "direct 0.5,2.5 1.25,2.5"},
    {PILLAR, {.from = AT(0.5, 2.5), .to = AT(2.5, 2.5), .goal_range = 1e300}, "direct 0.5,2.5"},
    {PILLAR, {.from = AT(0.5, 2.5), .to = AT(2.5, 2.5), .goal_range = 0.25}, "unreachable"},
    {PILLAR, {.from = AT(1, 2.5), .to = AT(5, 3), .goal_range = 1.5}, "found 1,2.5 2,3 3.5,3"},
    {".#../.#../....",
     {.from = AT(0.5, 0.5), .to = AT(1.75, 0.5), .goal_range = 0.25},
     "found 0.5,0.5 1,2 2,2 2,0.5"},
    /* The only places in range are flush with a wall, and not on the grid. */
    {HALL, {.from = AT(0.5, 0.5), .to = AT(3, 3), .goal_range = 1}, "found 0.5,0.5 3,2"},
    {HALL,
     {.from = AT(0.5, 0.5), .to = AT(3, 3), .body = BOX(1, 1), .goal_range = 1.5},
     "found 0.5,0.5 3,1.5"},
    {HALL,
     {.from = AT(5.5, 4), .to = AT(3, 3), .body = CIRCLE(0.25), .goal_range = 1.25},
     "found 5.5,4 4.25,3"},
    {HALL,
     {.from = AT(0.5, 0.5), .to = AT(3, 3), .body = BOX(1, 1), .goal_range = 1.4999},
     "unreachable"},
    {HALL,
     {.from = AT(0.5, 0.5), .to = AT(3, 3), .filter.corners = GS_CORNERS_STRICT, .goal_range = 1},
     "unreachable"},
    {JOIN, {.from = AT(0.5, 0.5), .to = AT(2.25, 2.25), .goal_range = 0.25}, "unreachable"},
    {JOIN,
     {.from = AT(0.5, 0.5), .to = AT(2.75, 2.25), .goal_range = 0.8},
     "found 0.5,0.5 1.99576,1.98334"},
    /* A diagonal join. */
    {JOIN, {.from = AT(0.5, 0.5), .to = AT(3.5, 0.5)}, "unreachable"},
    {JOIN,
     {.from = AT(0.5, 0.5), .to = AT(3.5, 0.5), .filter.corners = GS_CORNERS_SQUEEZE},
     "found 0.5,0.5 2,2 3,2 3.5,0.5"},
    {JOIN,
     {.from = AT(0.5, 0.5),
      .to = AT(3.5, 0.5),
      .filter.corners = GS_CORNERS_SQUEEZE,
      .mode = GS_PATH_GRID},
     "unreachable"},
    /* A corridor of even width. */
    {BEND, {.from = AT(1, 1), .to = AT(5, 5), .body = BOX(2, 2)}, "found 1,1 3,1 3,5 5,5"},
    {BEND,
     {.from = AT(1, 1), .to = AT(5, 5), .body = BOX(2, 2), .mode = GS_PATH_GRID},
     "found 1,1 3,1 3,5 5,5"},
    {BEND, {.from = AT(1.5, 1), .to = AT(4.5, 5), .body = BOX(2.0001, 2)}, "unreachable"},
    {"..~../..~..", {.from = AT(0, 0), .to = AT(5, 2), .filter.layer = 1}, "direct 0,0 5,2"},
};

START_TEST(drawn_maps_give_these_paths) {
    const gs_map *map = finish(grid_drawn(examples[_i].rows));
    ck_assert_str_eq(answer(map, &examples[_i].query), examples[_i].expected);
    gs_map_release(map);
}
END_TEST

START_TEST(three_tiles_of_a_tenth_are_within_three_tenths) {
    grid g = grid_drawn(".###..../.###..../.###..../.#######/.#######/.#######/........");
    g.def.tile_size = (gs_vec2){0.1, 0.1};
    const gs_map *map = finish(g);
    gs_path_query query = {.from = AT(0.5, 5), .to = AT(4, 3), .goal_range = 0.3};
    ck_assert_str_eq(answer(map, &query), "found 0.5,5 1,3");
    gs_map_release(map);
}
END_TEST

START_TEST(searches_stay_inside_an_open_map) {
    grid g = grid_drawn("..#../..#../.....");
    g.def.outside_open = true;
    const gs_map *map = finish(g);
    gs_path_query query = {.from = AT(-30000, 0), .to = AT(30000, 0.5)};
    ck_assert_str_eq(answer(map, &query), "found -30000,0 2,2 3,2 30000,0.5");
    apply(&map, (gs_edit){.rect = {2, 2, 1, 1}, .sets_blocks = true, .blocks = 1});
    ck_assert_str_eq(answer(map, &query), "unreachable");
    query.to = (gs_point)AT(9, -1);
    ck_assert_str_eq(answer(map, &query), "direct -30000,0 9,-1");
    gs_map_release(map);
}
END_TEST

START_TEST(ignored_obstacles_open_the_way) {
    const gs_map *map = finish(grid_drawn("..#../..#../....."));
    apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .id = "gate", .rect = {2, 1, 1, 2}});
    gs_path_query query = {.from = AT(0.5, 0.5), .to = AT(4.5, 0.5)};
    ck_assert_str_eq(answer(map, &query), "unreachable");
    query.filter = (gs_filter){.ignore = (const char *[]){"absent", "gate"}, .ignore_count = 2};
    ck_assert_str_eq(answer(map, &query), "found 0.5,0.5 2,2 3,2 4.5,0.5");

    const gs_regions *regions;
    bool reachable = false;
    gs_path path;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    ck_assert(gs_reachable(map, regions, &query, NULL, &reachable, NULL) == GS_OK && reachable);
    ck_assert_int_eq(gs_path_settle(map, regions, &query, (gs_point[2]){0}, &path), GS_OK);
    ck_assert_int_eq(path.status, GS_PATH_UNSETTLED);
    gs_regions_release(regions);
    apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .id = "bar", .rect = {2, 2, 1, 1}});
    ck_assert_str_eq(answer(map, &query), "unreachable");
    gs_map_release(map);
}
END_TEST

/* The gap lies across pages, and is closed by one tile far from the node that it closes. */
START_TEST(a_body_of_any_size_finds_a_gap_as_wide) {
    static const int32_t sizes[] = {1, 2, 3, 63, 64, 65, 66, 129, 256};
    int32_t size = sizes[_i / 2], side = 2 * size + 70;
    bool across = _i % 2;
    const gs_map *map = finish(grid_new(side, side));
    gs_rect wall = {size + 3, 0, 1, side}, gap = {size + 3, 63, 1, size};
    gs_rect plug = {size + 3, 62 + size, 1, 1};
    gs_rect *rects[] = {&wall, &gap, &plug};
    gs_path_query query = {point_at(size / 2.0, size / 2.0),
                           point_at(side - size / 2.0, size / 2.0), .body = BOX(size, size)};
    if (across)
        query.to = (gs_point){query.to.y, query.to.x};
    const gs_regions *regions = NULL;
    for (int i = 0; i < 3; i++) {
        gs_rect r = *rects[i];
        apply(&map, (gs_edit){.rect = across ? (gs_rect){r.y, r.x, r.height, r.width} : r,
                              .sets_blocks = true,
                              .blocks = i != 1});
        const gs_regions *earlier = regions;
        ck_assert_int_eq(gs_regions_build(map, &query, earlier, &regions), GS_OK);
        gs_regions_release(earlier);
        ck_assert_int_eq(checked_path(search, map, regions, &query).status,
                         i == 1 ? GS_PATH_FOUND : GS_PATH_UNREACHABLE);
    }
    gs_regions_release(regions);
    gs_map_release(map);
}
END_TEST

/* The only way is through a diagonal join at, or one tile from, where four pages meet. */
START_TEST(a_point_squeezes_between_pages) {
    int32_t x = 63 + _i % 3, y = 63 + _i / 3 % 3;
    bool rising = _i / 9;
    grid g = grid_new(128, 128);
    grid_fill(&g, (gs_rect){x - rising, 0, 1, y}, 1);
    grid_fill(&g, (gs_rect){x - !rising, y, 1, 128}, 1);
    const gs_map *map = finish(g);
    gs_path_query query = {.from = AT(1, 1), .to = AT(127, 1)};
    ck_assert_str_eq(answer(map, &query), "unreachable");
    query.filter.corners = GS_CORNERS_SQUEEZE;
    ck_assert_int_eq(checked_path(search, map, NULL, &query).status, GS_PATH_FOUND);
    gs_map_release(map);
}
END_TEST

/* Noise, with open ground in two opposite corners. */
static grid thicket(void) {
    grid g = grid_random(&(rng){1}, 200, 200, 0.2, 0);
    grid_fill(&g, (gs_rect){0, 0, 9, 9}, 0);
    grid_fill(&g, (gs_rect){191, 191, 9, 9}, 0);
    return g;
}

static const gs_path_query through_thicket = {.from = AT(1, 1), .to = AT(199, 199)};

START_TEST(budgets_cut_a_search_short) {
    const gs_map *map = finish(thicket());
    gs_path_query query = through_thicket;
    gs_path whole = checked_path(search, map, NULL, &query);
    query.max_nodes = whole.expanded;
    ck_assert_int_eq(checked_path(search, map, NULL, &query).status, GS_PATH_FOUND);
    query.max_nodes = 200;
    gs_path part = checked_path(search, map, NULL, &query);
    ck_assert(part.status == GS_PATH_BUDGET && part.expanded == 200);
    ck_assert_double_lt(world_distance(map, part.points[part.count - 1], query.to), 270);
    query.max_nodes = 0;
    query.max_work = whole.work / 10;
    part = checked_path(search, map, NULL, &query);
    ck_assert(part.status == GS_PATH_BUDGET && part.expanded < whole.expanded / 5);
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &regions), GS_OK);
    ck_assert_uint_eq(checked_path(search, map, regions, &query).expanded, part.expanded);
    gs_regions_release(regions);
    gs_map_release(map);
}
END_TEST

START_TEST(bad_queries_are_refused) {
    const gs_map *map = finish(grid_drawn(PILLAR));
    const struct {
        gs_path_query query;
        gs_status status;
    } bad[] = {{{.mode = (gs_path_mode)3}, GS_ERROR_ARGUMENT},
               {{.filter.ignore_end = true}, GS_ERROR_ARGUMENT},
               {{.filter.layer = 2}, GS_ERROR_LAYER},
               {{.to = {INT32_MAX, 0}}, GS_ERROR_COORDINATE},
               {{.goal_range = -1}, GS_ERROR_SIZE},
               {{.goal_range = NAN}, GS_ERROR_SIZE},
               {{.body = {GS_SHAPE_BOX, INT32_MAX, 1, {0}}}, GS_ERROR_SIZE}};
    gs_path path;
    const gs_regions *regions;
    bool reachable;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const gs_path_query *query = &bad[i].query;
        ck_assert_int_eq(gs_path_find(search, map, NULL, query, &path), bad[i].status);
        ck_assert_int_eq(gs_path_settle(map, NULL, query, (gs_point[2]){0}, &path), bad[i].status);
        ck_assert_int_eq(gs_reachable(map, NULL, query, NULL, &reachable, NULL), bad[i].status);
        ck_assert_int_eq(gs_regions_build(map, query, NULL, &regions), bad[i].status);
    }
    ck_assert_int_eq(gs_path_find(NULL, map, NULL, &through_thicket, &path), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_path_find(search, NULL, NULL, &through_thicket, &path), GS_ERROR_ARGUMENT);
    ck_assert_int_eq(gs_path_find(search, map, NULL, NULL, &path), GS_ERROR_ARGUMENT);
    gs_map_release(map);
}
END_TEST

static const gs_map *counted_map(grid g, counting_allocator *counter) {
    const gs_map *map;
    counting_allocator_init(counter);
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, NULL, &counter->allocator, &map), GS_OK);
    grid_free(&g);
    return map;
}

START_TEST(any_allocation_may_fail) {
    counting_allocator counter;
    const gs_map *map = counted_map(thicket(), &counter);
    apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .id = "dam", .rect = {0, 100, 200, 1}});
    gs_path_query query = through_thicket;
    query.filter = (gs_filter){.ignore = (const char *[]){"dam"}, .ignore_count = 1};
    gs_path right = checked_path(search, map, NULL, &query), path;
    ck_assert_uint_gt(right.expanded, 1024); /* so that the table grows */
    size_t bytes = counter.bytes, failing = 0;
    do {
        gs_search *own;
        counter.refused = false;
        ck_assert_int_eq(gs_search_create(&counter.allocator, &own), GS_OK);
        counter.countdown = ++failing;
        gs_status status = gs_path_find(own, map, NULL, &query, &path);
        ck_assert_int_eq(status, counter.refused ? GS_ERROR_MEMORY : GS_OK);
        counter.countdown = 0;
        path = checked_path(own, map, NULL, &query);
        ck_assert(paths_are_equal(&path, &right));
        gs_search_destroy(own);
        ck_assert_uint_eq(counter.bytes, bytes);
    } while (counter.refused);
    gs_map_release(map);
}
END_TEST

START_TEST(a_query_takes_none_of_the_maps_memory) {
    counting_allocator counter;
    const gs_map *map = counted_map(thicket(), &counter);
    gs_path_query query = through_thicket;
    const gs_regions *stale;
    ck_assert_int_eq(gs_regions_build(map, &query, NULL, &stale), GS_OK);
    apply(&map, (gs_edit){.op = GS_EDIT_PLACE, .id = "dam", .rect = {0, 100, 200, 1}});
    counter.countdown = 1;
    ck_assert_int_eq(checked_path(search, map, stale, &query).status, GS_PATH_UNREACHABLE);
    query.filter = (gs_filter){.ignore = (const char *[]){"dam"}, .ignore_count = 1};
    ck_assert_int_eq(checked_path(search, map, stale, &query).status, GS_PATH_FOUND);
    bool reachable = false;
    ck_assert(gs_reachable(map, NULL, &query, NULL, &reachable, NULL) == GS_OK && reachable);
    gs_regions_release(stale);
    gs_map_release(map);
    ck_assert(!counter.refused && counter.bytes == 0);
}
END_TEST

START_TEST(scratch_is_reused_until_trimmed) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_map *map = finish(thicket());
    gs_search *own;
    ck_assert_int_eq(gs_search_create(&counter.allocator, &own), GS_OK);
    size_t empty = counter.bytes;
    const gs_regions *regions;
    ck_assert_int_eq(gs_regions_build(map, &through_thicket, NULL, &regions), GS_OK);
    double length = checked_path(own, map, regions, &through_thicket).length;
    gs_search_trim(own, counter.bytes);
    counter.countdown = 1;
    ck_assert(checked_path(own, map, regions, &through_thicket).length == length);
    counter.countdown = 0;
    gs_search_trim(own, 1000);
    ck_assert_uint_eq(counter.bytes, empty);
    ck_assert(checked_path(own, map, regions, &through_thicket).length == length);
    gs_search_destroy(own);
    gs_regions_release(regions);
    gs_map_release(map);
}
END_TEST

START_TEST(serial_numbers_may_run_out) {
    const gs_map *map = finish(thicket());
    gs_path first = checked_path(search, map, NULL, &through_thicket);
    search->first_serial = UINT32_MAX - 3 * (uint32_t)search->nodes.count;
    for (int i = 0; i < 3; i++) {
        gs_path again = checked_path(search, map, NULL, &through_thicket);
        ck_assert(again.length == first.length && again.expanded == first.expanded);
    }
    ck_assert_uint_lt(search->first_serial, UINT32_MAX / 2);
    gs_map_release(map);
}
END_TEST

START_TEST(regions_share_what_an_edit_leaves) {
    counting_allocator counter;
    const gs_map *map = counted_map(grid_random(&(rng){2}, 512, 512, 0.01, 40), &counter);
    const gs_map *clone = gs_map_retain(map);
    apply(&clone, (gs_edit){.op = GS_EDIT_PLACE, .id = "hut", .rect = {100, 100, 4, 4}});
    const gs_path_query *query = &through_thicket, wide = {.body = BOX(2, 1)};
    const gs_regions *first, *second, *other;
    size_t before = counter.bytes;
    ck_assert_int_eq(gs_regions_build(map, query, NULL, &first), GS_OK);
    size_t whole = counter.bytes - before;
    ck_assert_int_eq(gs_regions_build(clone, query, first, &second), GS_OK);
    ck_assert_uint_lt(counter.bytes - before - whole, whole / 25);
    ck_assert(gs_regions_are_current(first, map, query) &&
              gs_regions_are_current(second, clone, query));
    ck_assert(!gs_regions_are_current(first, clone, query) &&
              !gs_regions_are_current(first, map, &wide));
    ck_assert(gs_regions_key(query) != gs_regions_key(&wide));
    gs_map_release(map);
    gs_map_release(clone);

    map = finish(grid_drawn(JOIN));
    ck_assert_int_eq(gs_regions_build(map, query, second, &other), GS_OK);
    ck_assert_int_eq(checked_path(search, map, first, &(gs_path_query){.to = AT(4, 0)}).status,
                     GS_PATH_UNREACHABLE);
    gs_regions_release(first);
    gs_regions_release(second);
    ck_assert_uint_eq(counter.bytes, 0);
    gs_regions_release(other);
    gs_map_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, create_search, destroy_search);
    tcase_add_loop_test(tests, drawn_maps_give_these_paths, 0, sizeof examples / sizeof *examples);
    tcase_add_test(tests, three_tiles_of_a_tenth_are_within_three_tenths);
    tcase_add_test(tests, searches_stay_inside_an_open_map);
    tcase_add_test(tests, ignored_obstacles_open_the_way);
    tcase_add_loop_test(tests, a_body_of_any_size_finds_a_gap_as_wide, 0, 18);
    tcase_add_loop_test(tests, a_point_squeezes_between_pages, 0, 18);
    tcase_add_test(tests, budgets_cut_a_search_short);
    tcase_add_test(tests, bad_queries_are_refused);
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, a_query_takes_none_of_the_maps_memory);
    tcase_add_test(tests, scratch_is_reused_until_trimmed);
    tcase_add_test(tests, serial_numbers_may_run_out);
    tcase_add_test(tests, regions_share_what_an_edit_leaves);
}
