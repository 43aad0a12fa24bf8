/* The store on real storage. The same tests run on SQLite and on PostgreSQL (backend.h). */
#include <gridsweep/sweep.h>

#include <pthread.h>

#include "store/fixture.h"
#include "support/grid.h"
#include "support/limits.h"
#include "support/scratch.h"
#include "support/testing.h"

START_TEST(durable_maps_come_back_whole) {
    put_small("kept", true);
    put_small("match", false);
    put_small("deleted", true);
    put_small("demoted", true);
    put_small("demoted", false);
    const gs_edit edits[] = {
        {GS_EDIT_FILL,
         {1, 1, 3, 2},
         .sets_blocks = true,
         .sets_height = true,
         .blocks = 2,
         .height = -9},
        {GS_EDIT_PLACE, {4, 0, 2, 2}, .sets_blocks = true, .blocks = 1, .id = "moat"},
        {.op = GS_EDIT_REMOVE, .id = "a"}};
    ck_assert(place_at("kept", "a", 0) && place_at("kept", "b", 1) &&
              edit_map("kept", edits, 3, &trouble));
    ck_assert(write_map("deleted", &(map_write){.kind = WRITE_DELETE}, &trouble));
    map_version before = state_of("kept");

    restart_store();
    map_version after = state_of("kept");
    ck_assert(after.version == before.version && after.checksum == before.checksum &&
              after.durable);
    ck_assert(!state_of("match").version && !state_of("deleted").version &&
              !state_of("demoted").version);
    ck_assert_int_eq(trouble.code, PROBLEM_NO_SUCH_MAP);
}
END_TEST

START_TEST(a_name_s_version_only_grows) {
    uint64_t last = 0;
    for (int round = 0; round < 8; round++) {
        uint64_t created = put_small("m", round & 1);
        ck_assert_uint_gt(created, last);
        ck_assert_uint_eq(last = place_at("m", "a", round), created + 1);
        if (round & 2)
            ck_assert(write_map("m", &(map_write){.kind = WRITE_DELETE}, &trouble));
        if (round & 4)
            restart_store();
    }
}
END_TEST

static bool try_to_place(const char *name, const char *id, gs_meter *meter) {
    const gs_map *map = NULL;
    ck_assert_int_eq(gs_map_create(&(gs_map_def){.width = 1, .height = 1}, NULL, NULL, NULL, &map),
                     GS_OK);
    const gs_edit edit = {GS_EDIT_PLACE, {0, 0, 1, 1}, .id = id};
    map_write write = {WRITE_EDIT, .map = map, .edits = &edit, .edit_count = 1, .meter = meter};
    bool written = store_try_edit(maps, name, &write);
    map_version_release(&write.result);
    gs_map_release(map);
    return written;
}

static bool try_meanwhile(gs_meter *meter) {
    meter->ask_at = UINT64_MAX;
    *(bool *)meter->context = !try_to_place("match", "b", NULL);
    return true;
}

START_TEST(an_edit_that_must_not_wait_is_made_only_if_it_need_not) {
    uint64_t kept = put_small("kept", true), match = put_small("match", false);
    ck_assert(!try_to_place("kept", "a", NULL) && !try_to_place("absent", "a", NULL));
    ck_assert(!try_to_place("match", "not a name", NULL));
    bool was_turned_away = false;
    ck_assert(try_to_place("match", "a",
                           &(gs_meter){.may_go_on = try_meanwhile, .context = &was_turned_away}));
    ck_assert(was_turned_away);
    ck_assert_uint_eq(state_of("kept").version, kept);
    ck_assert_uint_eq(state_of("match").version, match + 1);
}
END_TEST

START_TEST(the_log_is_compacted) {
    put_small("m", true);
    gs_edit edits[500];
    for (int round = 0; round < 80; round++) {
        for (int i = 0; i < 500; i++)
            edits[i] = (gs_edit){
                GS_EDIT_FILL, {i % 8, i % 3, 1, 1}, .sets_height = true, .height = round + i};
        edits[0] =
            (gs_edit){.op = GS_EDIT_PLACE, .rect = {0, 0, 1, 1}, .id = text_of("b%d", round)};
        ck_assert(edit_map("m", edits, 500, &trouble));
    }
    ck_assert_int_lt(
        backend_sql(
            "SELECT count(*) FROM @records WHERE version >= (SELECT snapshot_version FROM @maps)"),
        35);
    map_version before = state_of("m");
    restart_store();
    ck_assert(state_of("m").checksum == before.checksum && state_of("m").version == before.version);
}
END_TEST

START_TEST(what_fitted_the_budget_loads_within_it) {
    close_store();
    budget_init(&memory, 4 * MIB);
    open_store();
    rng r = {1};
    grid noisy = grid_random(&r, 300, 300, 0.05, 0), vast = grid_new(1500, 1500);
    vast.heights[77] = 1;
    map_write clone = {WRITE_PUT, .durable = true}, upload = clone;
    gs_map_create(&noisy.def, noisy.tiles, NULL, &memory.maps, &clone.map);
    gs_map_create(&vast.def, vast.tiles, vast.heights, &memory.maps, &upload.map);
    ck_assert(write_map("vast", &upload, &trouble));
    for (int i = 0; i < 20; i++)
        ck_assert(write_map(text_of("clone%d", i), &clone, &trouble) &&
                  place_at(text_of("clone%d", i), "a", i));
    gs_map_release(clone.map);
    gs_map_release(upload.map);
    uint64_t checksum = state_of("clone7").checksum;

    restart_store();
    for (int i = 0; i < 20; i++)
        ck_assert(state_of(text_of("clone%d", i)).version);
    ck_assert(state_of("vast").version && state_of("clone7").checksum == checksum);
    grid_free(&noisy);
    grid_free(&vast);
}
END_TEST

START_TEST(damage_is_one_map_s_alone) {
    static const char *const damages[] = {
        "UPDATE @records SET bytes = substr(bytes, 1, 40) WHERE name = 'hurt' AND version = %ju",
        "UPDATE @records SET bytes = substr(bytes, 2) WHERE name = 'hurt' AND version = %ju + 2",
        "DELETE FROM @records WHERE name = 'hurt' AND version = %ju + 1",
        "DELETE FROM @records WHERE name = 'hurt' AND version = %ju + 2",
        "DELETE FROM @records WHERE name = 'hurt'",
        "UPDATE @maps SET checksum = 1 WHERE name = 'hurt'"};
    uintmax_t first = put_small("hurt", true);
    put_small("sound", true);
    ck_assert(place_at("hurt", "a", 0) && place_at("hurt", "b", 1) == first + 2);
    close_store();
    backend_sql(text_of(damages[_i], first));
    open_store();

    for (int look = 0; look < 2; look++) {
        ck_assert(!state_of("hurt").version && trouble.code == PROBLEM_DAMAGED_MAP);
        ck_assert_ptr_nonnull(strstr(trouble.detail, "'hurt'"));
    }
    ck_assert(place_at("sound", "a", 0) && store_read_stats(maps).damaged_maps == 1);
    ck_assert_int_eq(put_drawn("hurt", "#", WRITE_OFFER, true).outcome, WRITE_DECLINED);
    ck_assert_uint_gt(put_small("hurt", true), first + 2);
    restart_store();
    ck_assert(state_of("hurt").version);
}
END_TEST

/* A header alone, of format 3, with its CRC. */
START_TEST(a_newer_record_is_not_called_damaged) {
    uintmax_t first = put_small("m", true);
    ck_assert(place_at("m", "a", 0));
    close_store();
    backend_sql(text_of("UPDATE @records SET bytes = %s'%s03450000d93fa045' WHERE version = %ju",
                        backend_is_postgres() ? "" : "x", backend_is_postgres() ? "\\x" : "",
                        first + _i));
    open_store();
    for (int look = 0; look < 2; look++) {
        ck_assert(!state_of("m").version && trouble.code == PROBLEM_NEWER_FORMAT);
        ck_assert(strstr(trouble.detail, "upgrade") && !strstr(trouble.detail, "damaged"));
    }
    ck_assert(!place_at("m", "b", 0) && store_read_stats(maps).damaged_maps == 0);
    ck_assert_int_eq(put_drawn("m", "#", WRITE_OFFER, true).outcome, WRITE_DECLINED);
    ck_assert_int_eq(backend_sql("SELECT count(*) FROM @records"), 2);
}
END_TEST

/* Whether the records that a load reads are all of the first format. */
static bool the_first_release_could_load(void) {
    return !backend_sql(text_of("SELECT count(*) FROM @records WHERE substr(bytes, 1, 1) <> %s AND "
                                "version >= (SELECT snapshot_version FROM @maps)",
                                backend_is_postgres() ? "'\\x01'" : "x'01'"));
}

START_TEST(a_map_needs_the_later_format_only_while_it_has_gates_or_costs) {
    const gs_edit gate = {GS_EDIT_PLACE, {0, 0, 2, 1}, .id = "gate", .open_to = 4};
    const gs_edit swamp = {GS_EDIT_FILL, {0, 0, 2, 1}, .cost_layers = 1, .cost = 9};
    const gs_edit change_and_undo[][2] = {
        {gate, {.op = GS_EDIT_REMOVE, .id = "gate"}},
        {swamp, {GS_EDIT_FILL, swamp.rect, .cost_layers = 1, .cost = 1}}};
    const gs_edit *edits = change_and_undo[_i];
    put_small("m", true);
    ck_assert(place_at("m", "a", 0) && the_first_release_could_load());
    uint64_t plain = state_of("m").checksum;

    ck_assert(edit_map("m", &edits[0], 1, &trouble) && !the_first_release_could_load());
    uint64_t changed = state_of("m").checksum;
    restart_store();
    ck_assert(changed != plain && state_of("m").checksum == changed);
    ck_assert(edit_map("m", &edits[1], 1, &trouble) && the_first_release_could_load());
    ck_assert(edit_map("m", edits, 2, &trouble) && the_first_release_could_load());
    restart_store();
    ck_assert(state_of("m").checksum == plain);
}
END_TEST

START_TEST(a_newer_schema_is_refused) {
    put_small("m", true);
    close_store();
    backend_sql(backend_is_postgres() ? "UPDATE @meta SET schema_version = 2"
                                      : "PRAGMA user_version = 2");
    ck_assert_ptr_null(backend_open(&trouble));
    ck_assert_ptr_nonnull(strstr(trouble.detail, "schema version is 2"));
    ck_assert_int_eq(backend_sql("SELECT count(*) FROM @records"), 1);
}
END_TEST

START_TEST(a_file_never_overwrites_edits) {
    ck_assert_int_eq(put_drawn("m", "..", WRITE_OFFER, true).outcome, WRITE_CREATED);
    restart_store();
    ck_assert_int_eq(put_drawn("m", "..", WRITE_OFFER, true).outcome, WRITE_NEEDLESS);
    ck_assert_int_eq(put_drawn("m", ".#", WRITE_OFFER, true).outcome, WRITE_CHANGED);
    uint64_t edited = place_at("m", "a", 0);
    restart_store();
    ck_assert_int_eq(put_drawn("m", ".#", WRITE_OFFER, true).outcome, WRITE_NEEDLESS);
    ck_assert_int_eq(put_drawn("m", "##", WRITE_OFFER, true).outcome, WRITE_DECLINED);
    ck_assert_uint_eq(state_of("m").version, edited);
    put_small("m", true);
    ck_assert_int_eq(put_drawn("m", "##", WRITE_OFFER, true).outcome, WRITE_DECLINED);
}
END_TEST

enum {
    WRITERS = 6,
    READERS = 2,
    ROUNDS = 40
};
static atomic_int writers_left;

/* Each list takes the wall away and puts it back elsewhere, so a whole version always has it. */
static void *move_wall(void *number) {
    const char *name = (intptr_t)number & 1 ? "odd" : "even";
    for (int round = 0; round < ROUNDS; round++) {
        const gs_edit edits[] = {
            {.op = GS_EDIT_REMOVE, .id = "wall"},
            {.op = GS_EDIT_PLACE, .rect = {1 + round % 6, 0, 1, 1}, .id = "wall"}};
        problem p;
        REQUIRE(edit_map(name, edits, 2, &p), "%s", p.detail);
    }
    writers_left--;
    return NULL;
}

static void *watch_wall(void *number) {
    for (uint64_t seen = 0; writers_left; sched_yield()) {
        map_version s;
        problem p;
        REQUIRE(store_pin(maps, (intptr_t)number & 1 ? "odd" : "even", ANY_VERSION, false, &s,
                          &p) == PIN_DONE,
                "a reader had to wait");
        gs_hit hit;
        REQUIRE(s.version >= seen &&
                    gs_sweep(s.map, point_at(0.5, 0.5), point_at(7.5, 0.5), NULL, &hit) ==
                        GS_BLOCKED &&
                    hit.tile.x == gs_map_find_obstacle(s.map, "wall")->rect.x,
                "version %ju is half done", (uintmax_t)s.version);
        seen = s.version;
        map_version_release(&s);
    }
    return NULL;
}

START_TEST(readers_never_see_half_an_edit) {
    bool durable = _i;
    put_small("odd", durable);
    put_small("even", durable);
    uint64_t first = place_at("odd", "wall", 1);
    place_at("even", "wall", 1);
    pthread_t threads[WRITERS + READERS];
    writers_left = WRITERS;
    for (intptr_t i = 0; i < WRITERS + READERS; i++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        pthread_create(&threads[i], NULL, i < WRITERS ? move_wall : watch_wall, (void *)i);
    for (int i = 0; i < WRITERS + READERS; i++)
        pthread_join(threads[i], NULL);
    if (durable)
        restart_store();
    ck_assert_uint_eq(state_of("odd").version, first + WRITERS / 2 * ROUNDS);
}
END_TEST

static gs_allocator real_maps, real_requests;
static _Thread_local size_t countdown;

static void *allocate_or_fail(const gs_allocator *real, size_t size) {
    return countdown && --countdown == 0 ? NULL : gs_allocate(real, size);
}

static void *allocate_map(void *context, size_t size) {
    (void)context;
    return allocate_or_fail(&real_maps, size);
}

static void *allocate_request(void *context, size_t size) {
    (void)context;
    return allocate_or_fail(&real_requests, size);
}

/* Fails allocation 1, 2, 3... of the write, until it succeeds. */
static void write_despite_failures(const char *name, map_write write) {
    map_version before = state_of(name);
    size_t used = memory.used_by_maps, attempt = 1;
    for (;; attempt++) {
        countdown = attempt;
        bool written = write_map(name, &write, &trouble);
        size_t left = countdown;
        countdown = 0;
        if (written && left)
            break;
        if (written) { /* It could do without that one. */
            before = state_of(name);
            used = memory.used_by_maps;
            continue;
        }
        ck_assert_int_eq(trouble.code, PROBLEM_OUT_OF_MEMORY);
        ck_assert(state_of(name).version == before.version &&
                  state_of(name).checksum == before.checksum);
        ck_assert_uint_le(memory.used_by_maps, used); /* Old versions may have expired. */
    }
    ck_assert(attempt > 2 && state_of(name).version > before.version);
}

START_TEST(each_allocation_of_a_write_may_fail) {
    close_store();
    real_maps = memory.maps;
    real_requests = memory.requests;
    memory.maps.allocate = allocate_map;
    memory.requests.allocate = allocate_request;
    open_store();
    put_small("template", true);
    place_at("template", "a", 0);
    map_version original;
    store_pin(maps, "template", ANY_VERSION, true, &original, &trouble);
    const gs_edit edits[] = {{.op = GS_EDIT_PLACE, .rect = {3, 0, 2, 2}, .id = "b"},
                             {GS_EDIT_FILL, {0, 0, 8, 3}, .sets_height = true, .height = 5}};
    for (int durable = 0; durable <= 1; durable++) {
        const char *name = durable ? "stored" : "match";
        write_despite_failures(name, (map_write){WRITE_PUT, .map = original.map,
                                                 .template_derived = original.derived,
                                                 .durable = durable});
        write_despite_failures(
            name, (map_write){WRITE_EDIT, .map = original.map, .edits = edits, .edit_count = 2});
    }
    map_version_release(&original);
    uint64_t checksum = state_of("match").checksum;
    restart_store();
    ck_assert(state_of("stored").checksum == checksum);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up_store, close_store);
    tcase_add_test(tests, durable_maps_come_back_whole);
    tcase_add_test(tests, a_name_s_version_only_grows);
    tcase_add_test(tests, an_edit_that_must_not_wait_is_made_only_if_it_need_not);
    tcase_add_test(tests, the_log_is_compacted);
    tcase_add_test(tests, what_fitted_the_budget_loads_within_it);
    tcase_add_loop_test(tests, damage_is_one_map_s_alone, 0, 6);
    tcase_add_loop_test(tests, a_newer_record_is_not_called_damaged, 0, 2);
    tcase_add_loop_test(tests, a_map_needs_the_later_format_only_while_it_has_gates_or_costs, 0, 2);
    tcase_add_test(tests, a_newer_schema_is_refused);
    tcase_add_test(tests, a_file_never_overwrites_edits);
    tcase_add_loop_test(tests, readers_never_see_half_an_edit, 0, 2);
    tcase_add_test(tests, each_allocation_of_a_write_may_fail);
}
