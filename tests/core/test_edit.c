/* Edits against a plain model, and against a map built afresh. */
#include <gridsweep/edit.h>
#include <gridsweep/rays.h>
#include <gridsweep/sharing.h>

#include <stdio.h>
#include <string.h>

#include "core/map/skip.h"

#include "oracle/point_oracle.h"
#include "support/counting_allocator.h"
#include "support/testing.h"

enum {
    IDS = 12,
    RAYS = 200
};

static const char *const ids[IDS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

typedef struct model {
    grid terrain;
    gs_edit placed[IDS]; /* no id where there is none */
} model;

static gs_edit random_edit(rng *r, const grid *g, bool layers_alike) {
    gs_edit edit = {.op = rng_between(r, 0, 2)};
    int32_t longest = rng_chance(r, 0.1) ? 100 : 6;
    edit.id = ids[rng_between(r, 0, IDS - 1)];
    edit.rect.width = rng_between(r, 1, longest);
    edit.rect.height = rng_between(r, 1, longest);
    edit.rect.x = rng_between(r, 0, g->def.width - edit.rect.width);
    edit.rect.y = rng_between(r, 0, g->def.height - edit.rect.height);
    edit.blocks = (gs_layers)(layers_alike ? 3 * rng_between(r, 0, 1) : rng_between(r, 0, 3));
    edit.sets_blocks = rng_chance(r, 0.8);
    edit.sets_height = edit.op == GS_EDIT_FILL && rng_chance(r, 0.3);
    edit.height = rng_between(r, -1, 2) * GS_ONE;
    return edit;
}

static void model_apply(model *m, const gs_edit *edit) {
    if (edit->op != GS_EDIT_FILL) {
        m->placed[edit->id[0] - 'a'] = edit->op == GS_EDIT_PLACE ? *edit : (gs_edit){0};
        return;
    }
    if (edit->sets_blocks)
        grid_fill(&m->terrain, edit->rect, edit->blocks);
    for (int32_t i = 0; edit->sets_height && i < edit->rect.width * edit->rect.height; i++)
        m->terrain.heights[(edit->rect.y + i / edit->rect.width) * m->terrain.def.width +
                           edit->rect.x + i % edit->rect.width] = edit->height;
}

static gs_layers obstacle_layers_at(const gs_edit *e, int32_t x, int32_t y) {
    bool covers = e->id && x >= e->rect.x && x < e->rect.x + e->rect.width && y >= e->rect.y &&
                  y < e->rect.y + e->rect.height;
    return !covers ? 0 : e->sets_blocks ? e->blocks : 3;
}

/* The terrain with all but the first `ignored` obstacles drawn into it. */
static grid flattened(const model *m, int ignored) {
    int32_t width = m->terrain.def.width;
    grid g = grid_new(width, m->terrain.def.height);
    for (int32_t i = 0; i < width * g.def.height; i++) {
        g.tiles[i] = m->terrain.tiles[i];
        for (int id = ignored; id < IDS; id++)
            g.tiles[i] |= obstacle_layers_at(&m->placed[id], i % width, i / width);
    }
    return g;
}

static void check_derived_data(const gs_map *map, const grid *flat) {
    const gs_map *fresh = grid_to_map(flat);
    for (int layer = 0; layer < 2; layer++) {
        const gs_layer *a = &map->layers[layer], *b = &fresh->layers[layer];
        ck_assert_int_eq(a->blocked_count, b->blocked_count);
        for (int32_t i = 0; i < flat->def.width * flat->def.height; i++) {
            int32_t x = i % flat->def.width, y = i / flat->def.width, cell = gs_page_cell(x, y);
            const gs_layer_page *page = gs_layer_page_at(a, x, y);
            bool blocks = grid_blocks(flat, layer, x, y);
            REQUIRE(page->skip[cell] == gs_layer_page_at(b, x, y)->skip[cell] &&
                        gs_layer_blocks(a, x, y) == blocks &&
                        (page->columns[x % 64] >> y % 64 & 1) == blocks,
                    "layer %d, tile %d, %d", layer, x, y);
        }
    }
    gs_map_release(fresh);
}

static void check_checksum(const gs_map *map, const model *m) {
    gs_edit places[IDS];
    size_t count = 0;
    for (int id = IDS - 1; id >= 0; id--)
        if (m->placed[id].id)
            places[count++] = m->placed[id];
    const gs_map *bare = grid_to_map(&m->terrain), *fresh;
    ck_assert_int_eq(gs_map_edit(bare, places, count, &fresh, NULL), GS_OK);
    ck_assert(gs_map_checksum(map) == gs_map_checksum(fresh));
    ck_assert((gs_map_checksum(map) == gs_map_checksum(bare)) == (count == 0));
    ck_assert(gs_map_obstacle_count(map) == count &&
              gs_map_has_heights(map) == gs_map_has_heights(bare));
    gs_map_release(bare);
    gs_map_release(fresh);
}

static void check_rays(rng *r, const gs_map *map, const model *m) {
    int ignored = rng_between(r, 0, 1) * IDS / 2;
    grid flat = flattened(m, ignored);
    gs_filter filter = {.ignore = ids, .ignore_count = (size_t)ignored};
    filter.layer = rng_between(r, 0, 1);
    filter.corners = rng_between(r, 0, 2);
    gs_point ends[2 * RAYS];
    for (int i = 0; i < 2 * RAYS; i++)
        ends[i] = awkward_point(r, &flat, 0);
    for (gs_simd simd = GS_SIMD_SCALAR; simd <= GS_SIMD_AVX512; simd++) {
        uint8_t verdicts[RAYS], bare[RAYS];
        gs_hit hits[RAYS], wanted;
        gs_rays rays = {ends, RAYS, GS_ENCODING_SNAPPED, simd, {0}};
        if (gs_sweep_rays(map, &rays, &filter, verdicts, hits) == GS_ERROR_UNSUPPORTED)
            continue;
        gs_sweep_rays(map, &rays, &filter, bare, NULL);
        for (int i = 0; i < RAYS; i++) {
            bool blocked = oracle_blocked(&flat, ends[2 * i], ends[2 * i + 1], &filter, &wanted);
            REQUIRE(verdicts[i] == blocked && bare[i] == blocked, "path %d, ray %d", simd, i);
            if (!blocked)
                continue;
            int id = ignored;
            while (id < IDS && !(obstacle_layers_at(&m->placed[id], wanted.tile.x, wanted.tile.y) >>
                                     filter.layer &
                                 1))
                id++;
            REQUIRE(memcmp(&hits[i].tile, &wanted.tile, sizeof(gs_tile)) == 0 &&
                        strcmp(hits[i].obstacle ? hits[i].obstacle : "", id < IDS ? ids[id] : "") ==
                            0,
                    "path %d, hit %d", simd, i);
        }
    }
    grid_free(&flat);
}

/* Only as much is measured again as the walls round a change leave open, and those walls may come
 * and go in the same list of edits. */
START_TEST(skips_follow_walls_that_change_together) {
    for (uint64_t seed = 0; seed < (is_sampling() ? 3U : 30U); seed++) {
        rng r = {seed};
        grid g = grid_new(100, 100);
        const gs_map *map = grid_to_map(&g), *next;
        for (int round = 0; round < 10; round++) {
            gs_edit edits[6];
            for (gs_edit *e = edits; e < edits + 6; e++) {
                *e = (gs_edit){GS_EDIT_FILL, .sets_blocks = true, .blocks = rng_between(&r, 0, 3)};
                e->rect = (gs_rect){rng_between(&r, 0, 97), rng_between(&r, 0, 97), 3, 2};
                if (rng_chance(&r, 0.3))
                    e->rect.width = rng_between(&r, 1, 100 - e->rect.x);
                if (rng_chance(&r, 0.3))
                    e->rect.height = rng_between(&r, 1, 100 - e->rect.y);
                for (int32_t y = e->rect.y; y < e->rect.y + e->rect.height; y++)
                    for (int32_t x = e->rect.x; x < e->rect.x + e->rect.width; x++)
                        g.tiles[y * 100 + x] = e->blocks;
            }
            ck_assert_int_eq(gs_map_edit(map, edits, 6, &next, NULL), GS_OK);
            gs_map_release(map);
            check_derived_data(map = next, &g);
        }
        gs_map_release(map);
        grid_free(&g);
    }
}
END_TEST

START_TEST(an_edited_map_is_like_one_built_afresh) {
    rng r = {(uint64_t)_i};
    model m = {.terrain = _i & 1 ? grid_new(200, 130) : grid_random(&r, 150, 192, 0.002, 10)};
    const gs_map *map = grid_to_map(&m.terrain);
    for (int round = 0, rounds = is_sampling() ? 8 : 30; round < rounds; round++) {
        gs_edit edits[4];
        size_t count = (size_t)rng_between(&r, 1, 4);
        grid before = flattened(&m, 0);
        for (size_t i = 0; i < count; i++) {
            edits[i] = random_edit(&r, &m.terrain, round < rounds / 2);
            model_apply(&m, &edits[i]);
        }
        const gs_map *edited;
        ck_assert_int_eq(gs_map_edit(map, edits, count, &edited, NULL), GS_OK);
        check_derived_data(map, &before);
        gs_map_release(map);
        map = edited;
        check_checksum(map, &m);
        check_rays(&r, map, &m);
        grid_free(&before);
    }
    gs_map_release(map);
    grid_free(&m.terrain);
}
END_TEST

START_TEST(a_bad_edit_is_named_by_its_index) {
    static const struct {
        gs_edit edit;
        gs_status status;
    } cases[] = {
        {{.op = GS_EDIT_FILL, .rect = {3, 0, 2, 1}}, GS_ERROR_OFF_MAP},
        {{.op = GS_EDIT_FILL, .rect = {INT32_MAX, 0, INT32_MAX, 1}}, GS_ERROR_OFF_MAP},
        {{.op = GS_EDIT_FILL, .rect = {0, 0, 0, 1}}, GS_ERROR_SIZE},
        {{.op = GS_EDIT_FILL, .rect = {0, 0, 1, 1}, .sets_blocks = true, .blocks = 4},
         GS_ERROR_LAYER},
        {{.op = GS_EDIT_FILL, .rect = {0, 0, 1, 1}, .sets_height = true, .height = INT32_MIN},
         GS_ERROR_COORDINATE},
        {{.op = GS_EDIT_PLACE, .rect = {0, 0, 1, 1}, .id = "a b"}, GS_ERROR_NAME},
        {{.op = GS_EDIT_REMOVE}, GS_ERROR_NAME},
        {{.op = 3}, GS_ERROR_ARGUMENT},
    };
    grid g = grid_drawn("....");
    const gs_map *map = grid_to_map(&g), *edited = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gs_edit edits[] = {{.op = GS_EDIT_PLACE, .rect = {0, 0, 4, 1}, .id = "a"}, cases[i].edit};
        size_t failed;
        ck_assert_int_eq(gs_map_edit(map, edits, 2, &edited, &failed), cases[i].status);
        ck_assert(failed == 1 && !edited && gs_map_blocked_count(map, 0) == 0);
    }
    gs_map_release(map);
    grid_free(&g);
}
END_TEST

START_TEST(each_allocation_may_fail) {
    rng r = {5};
    grid g = grid_random(&r, 130, 70, 0.01, 3);
    g.heights[9] = GS_ONE;
    const gs_edit edits[] = {{.op = GS_EDIT_PLACE, .rect = {60, 60, 8, 8}, .id = "a"},
                             {.op = GS_EDIT_PLACE, .rect = {62, 62, 8, 8}, .id = "b"},
                             {GS_EDIT_FILL,
                              {0, 50, 130, 20},
                              .sets_blocks = true,
                              .sets_height = true,
                              .blocks = 1,
                              .height = 7},
                             {.op = GS_EDIT_REMOVE, .id = "a"},
                             {.op = GS_EDIT_PLACE, .rect = {1, 1, 2, 2}, .id = "b"}};
    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_map *map = NULL, *edited = NULL;
    size_t attempt = 0;
    do {
        ck_assert(counter.bytes == 0 && !map);
        counter.countdown = ++attempt;
    } while (gs_map_create(&g.def, g.tiles, g.heights, &counter.allocator, &map) ==
             GS_ERROR_MEMORY);
    ck_assert(attempt > 10 && map && counter.countdown == 1);

    size_t bytes = counter.bytes;
    uint64_t checksum = gs_map_checksum(map);
    attempt = 0;
    do {
        ck_assert(counter.bytes == bytes && !edited && gs_map_checksum(map) == checksum);
        counter.countdown = ++attempt;
    } while (gs_map_edit(map, edits, 5, &edited, NULL) == GS_ERROR_MEMORY);
    ck_assert(attempt > 10 && edited && counter.countdown == 1);
    check_derived_data(map, &g);
    gs_map_release(map);
    gs_map_release(edited);
    ck_assert_uint_eq(counter.bytes, 0);
    grid_free(&g);
}
END_TEST

START_TEST(an_edit_copies_only_what_is_near) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    rng r = {6};
    grid g = grid_random(&r, 1024, 1024, 0.01, 0);
    const gs_map *map, *edited;
    gs_map_create(&g.def, g.tiles, NULL, &counter.allocator, &map);
    size_t whole = counter.bytes;
    gs_edit edit = {.op = GS_EDIT_PLACE, .rect = {510, 510, 4, 4}, .id = "a"};
    ck_assert_int_eq(gs_map_edit(map, &edit, 1, &edited, NULL), GS_OK);
    ck_assert_uint_lt(whole, 2 * 3 * 1024 * 1024);
    ck_assert_uint_lt(counter.bytes - whole, 100000);
    gs_map_release(map);
    gs_map_release(edited);
    grid_free(&g);
}
END_TEST

START_TEST(maps_created_apart_can_share) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    rng r = {7};
    grid g = grid_random(&r, 400, 400, 0.01, 0);
    gs_sharing *sharing;
    ck_assert_int_eq(gs_sharing_create(&counter.allocator, &sharing), GS_OK);
    const gs_map *maps[2];
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        const gs_map *apart;
        g.tiles[5] = (gs_layers)i;
        gs_map_create(&g.def, g.tiles, NULL, &counter.allocator, &apart);
        for (size_t attempt = 1;
             counter.countdown = attempt, gs_sharing_add(sharing, apart, &maps[i]) != GS_OK;
             attempt++)
            ck_assert(counter.countdown == 0);
        counter.countdown = 0;
        ck_assert(gs_map_checksum(maps[i]) == gs_map_checksum(apart));
        gs_map_release(apart);
        bytes[i] = counter.bytes;
    }
    ck_assert_uint_lt(bytes[1] - bytes[0], bytes[0] / 20);
    gs_sharing_destroy(sharing);
    gs_map_release(maps[0]);
    check_derived_data(maps[1], &g);
    gs_map_release(maps[1]);
    ck_assert_uint_eq(counter.bytes, 0);
    grid_free(&g);
}
END_TEST

START_TEST(crowding_follows_the_fullest_block_up_to_its_limit) {
    static gs_edit edits[GS_MAX_OBSTACLES_NEARBY + 1];
    static char names[GS_MAX_OBSTACLES_NEARBY + 1][16];
    for (int i = 0; i <= GS_MAX_OBSTACLES_NEARBY; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        edits[i] = (gs_edit){.op = GS_EDIT_PLACE, .rect = {63, 0, 1 + (i < 5), 1}, .id = names[i]};
    }
    grid g = grid_new(70, 1);
    const gs_map *map = grid_to_map(&g), *nine, *seven;
    size_t failed;
    gs_map_edit(map, edits, 9, &nine, NULL);
    gs_map_edit(nine, (gs_edit[]){{GS_EDIT_REMOVE, .id = "0"}, {GS_EDIT_REMOVE, .id = "8"}}, 2,
                &seven, NULL);
    ck_assert(gs_map_obstacle_crowding(map) == 0 && gs_map_obstacle_crowding(nine) == 8 &&
              gs_map_obstacle_crowding(seven) == 4);
    ck_assert_int_eq(gs_map_edit(map, edits, GS_MAX_OBSTACLES_NEARBY + 1, &nine, &failed),
                     GS_ERROR_OBSTACLE_LIMIT);
    ck_assert_uint_eq(failed, GS_MAX_OBSTACLES_NEARBY);
    gs_map_release(map);
    gs_map_release(nine);
    gs_map_release(seven);
    grid_free(&g);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, maps_created_apart_can_share);
    tcase_add_test(tests, crowding_follows_the_fullest_block_up_to_its_limit);
    tcase_add_test(tests, skips_follow_walls_that_change_together);
    tcase_add_loop_test(tests, an_edited_map_is_like_one_built_afresh, 0, 4);
    tcase_add_test(tests, a_bad_edit_is_named_by_its_index);
    tcase_add_test(tests, each_allocation_may_fail);
    tcase_add_test(tests, an_edit_copies_only_what_is_near);
}
