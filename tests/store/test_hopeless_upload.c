/* An upload that can never fit is refused before idle maps and derived data are dropped for it. */
#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "store/backend.h"
#include "support/counting_allocator.h"
#include "support/grid.h"

enum {
    IDLE_MAPS = 6
};

/* Every block of tiles has a wall of one layer and a wall of both. */
static int put_text(const char *name, int side) {
    buffer rows = {0};
    for (int y = 0; y < side; y++) {
        char *row = buffer_extend(&rows, (size_t)side + 1);
        memset(row, '.', (size_t)side);
        for (int x = 0; y % 32 == 0 && x < side; x += 32)
            row[x] = x % 64 ? '#' : '~';
        row[side] = '\n';
    }
    client_send(&http, "PUT", text_of("/v1/maps/%s", name), NULL, rows.data, rows.length);
    buffer_free(&rows);
    return http.status;
}

static double count_evictions(void) {
    return scrape(&http, "gridsweep_map_evictions_total") +
           scrape(&http, "gridsweep_cache_evictions_total");
}

static void set_up(void) {
    served = daemon_start(ARGUMENTS(backend_flag(), backend_place(), "--max-memory", "16M"));
    http = client_to(served.address);
    for (int i = 0; i < IDLE_MAPS; i++) {
        ck_assert_int_eq(put_text(text_of("idle%d", i), 512), 201);
        EXPECT_GET(&http, text_of("/v1/maps/idle%d/reachable?from_tile=1,1&to_tile=65,65", i), 200,
                   "{'reachable':true}");
    }
    ck_assert(count_evictions() == 0 && scrape(&http, "gridsweep_cache_bytes") > 0);
}

static void tear_down(void) {
    client_close(&http);
    daemon_stop(&served);
}

static void expect_refusal_and_no_loss(void) {
    EXPECT(&http, 507, "{'code':'out_of_memory'}");
    ck_assert(count_evictions() == 0 && scrape(&http, "gridsweep_maps_loaded") == IDLE_MAPS);
}

/* Its tiles alone would fit, once all else was gone. */
START_TEST(a_text_grid_is_sized_up_before_it_is_read) {
    put_text("vast", 2000);
    expect_refusal_and_no_loss();
}
END_TEST

START_TEST(a_map_of_many_layers_is_sized_up_before_it_is_built) {
    buffer document = {0};
    buffer_append_text(&document, "{\"layers\":[");
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        buffer_printf(&document, "%s\"l%d\"", layer ? "," : "", layer);
    buffer_append_text(&document, "],\"legend\":{");
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        buffer_printf(&document, "%s\"%c\":[\"l%d\"]", layer ? "," : "", 'a' + layer, layer);
    buffer_append_text(&document, "},\"rows\":[");
    for (int y = 0; y < 704; y++) {
        buffer_append_text(&document, y ? ",\"" : "\"");
        for (int x = 0; x < 704; x++)
            buffer_append(&document, &(char){(char)('a' + x % GS_MAX_LAYERS)}, 1);
        buffer_append_text(&document, "\"");
    }
    buffer_append_text(&document, "]}");
    client_call(&http, "PUT", "/v1/maps/vast", buffer_text(&document));
    buffer_free(&document);
    expect_refusal_and_no_loss();
}
END_TEST

START_TEST(a_body_over_the_budget_is_not_taken_in) {
    const char *head =
        "PUT /v1/maps/vast HTTP/1.1\r\nHost: localhost\r\nContent-Length: 20000000\r\n"
        "Expect: 100-continue\r\n\r\n";
    ck_assert(client_write(&http, head, strlen(head)));
    client_read(&http, true);
    expect_refusal_and_no_loss();
}
END_TEST

START_TEST(one_that_can_fit_still_makes_room) {
    ck_assert_int_eq(put_text("large", 1280), 201);
    ck_assert(count_evictions() > 0);
}
END_TEST

START_TEST(the_least_size_is_never_too_much_and_is_close_on_a_full_map) {
    rng r = {3};
    for (int round = 0; round < 40; round++) {
        bool is_full = round < 4;
        grid g = grid_random(&r, rng_between(&r, 130, 300), rng_between(&r, 130, 300),
                             is_full ? 0.2 : rng_unit(&r) / 4000, is_full ? 0 : round % 4);
        g.heights[rng_between(&r, 0, 9000)] = round & 1;
        counting_allocator counter;
        counting_allocator_init(&counter);
        const gs_map *map;
        ck_assert_int_eq(gs_map_create(&g.def, g.tiles, g.heights, &counter.allocator, &map),
                         GS_OK);
        size_t least = gs_map_least_bytes(&g.def, g.tiles, g.heights);
        ck_assert_uint_le(least, counter.bytes);
        ck_assert(!is_full || least > counter.bytes / 10 * 9);
        gs_map_release(map);
        grid_free(&g);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_text_grid_is_sized_up_before_it_is_read);
    tcase_add_test(tests, a_map_of_many_layers_is_sized_up_before_it_is_built);
    tcase_add_test(tests, a_body_over_the_budget_is_not_taken_in);
    if (backend_is_postgres()) /* Only shared storage lets maps go. */
        tcase_add_test(tests, one_that_can_fit_still_makes_room);
    tcase_add_test(tests, the_least_size_is_never_too_much_and_is_close_on_a_full_map);
}
