/* The store on real storage. The same tests run on SQLite and on PostgreSQL (backend.h). */
#include <gridsweep/sweep.h>

#include <pthread.h>

#include "store/backend.h"
#include "store/store.h"
#include "support/grid.h"
#include "support/limits.h"
#include "support/scratch.h"
#include "support/testing.h"

static budget memory;
static store *maps;
static problem trouble;

static void open_store(void) {
    storage *database = backend_open(&trouble);
    maps = database ? store_open(&memory, database, &trouble) : NULL;
    REQUIRE(maps, "%s", trouble.detail);
}

static void set_up(void) {
    budget_init(&memory, 256 * MIB);
    open_store();
}

static void tear_down(void) {
    store_close(maps);
    maps = NULL;
    ck_assert_uint_eq(memory.used, 0);
}

static void restart(void) {
    tear_down();
    open_store();
}

/* Leaves the result's numbers in `write`. */
static bool apply(const char *name, map_write *write, problem *p) {
    bool written = store_write(maps, name, write, p);
    map_version_release(&write->result);
    return written;
}

static map_write put_drawn(const char *name, const char *rows, write_kind kind, bool durable) {
    grid g = grid_drawn(rows);
    g.heights[0] = 3;
    map_write write = {.kind = kind, .durable = durable};
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, g.heights, &memory.maps, &write.map), GS_OK);
    REQUIRE(apply(name, &write, &trouble), "%s", trouble.detail);
    gs_map_release(write.map);
    grid_free(&g);
    return write;
}

static uint64_t put(const char *name, bool durable) {
    return put_drawn(name, "......../.~#...../........", WRITE_PUT, durable).result.version;
}

/* The map's numbers, or zero with `trouble` set. */
static map_version state_of(const char *name) {
    map_version s;
    if (store_pin(maps, name, 0, true, &s, &trouble) != PIN_DONE)
        return (map_version){0};
    ck_assert(s.checksum == gs_map_checksum(s.map));
    map_version_release(&s);
    return s;
}

/* Returns the new version, or 0. */
static uint64_t edit(const char *name, const gs_edit *edits, size_t count, problem *p) {
    map_version s;
    if (store_pin(maps, name, 0, true, &s, p) != PIN_DONE)
        return 0;
    map_write write = {.kind = WRITE_EDIT, .map = s.map, .edits = edits, .edit_count = count};
    bool written = apply(name, &write, p);
    map_version_release(&s);
    return written ? write.result.version : 0;
}

static uint64_t place(const char *name, const char *id, int32_t x) {
    return edit(name, &(gs_edit){.op = GS_EDIT_PLACE, .rect = {x, 0, 1, 1}, .id = id}, 1, &trouble);
}

START_TEST(durable_maps_come_back_whole) {
    put("kept", true);
    put("match", false);
    put("deleted", true);
    put("demoted", true);
    put("demoted", false);
    const gs_edit edits[] = {
        {GS_EDIT_FILL,
         {1, 1, 3, 2},
         .sets_blocks = true,
         .sets_height = true,
         .blocks = 2,
         .height = -9},
        {GS_EDIT_PLACE, {4, 0, 2, 2}, .sets_blocks = true, .blocks = 1, .id = "moat"},
        {.op = GS_EDIT_REMOVE, .id = "a"}};
    ck_assert(place("kept", "a", 0) && place("kept", "b", 1) && edit("kept", edits, 3, &trouble));
    ck_assert(apply("deleted", &(map_write){.kind = WRITE_DELETE}, &trouble));
    map_version before = state_of("kept");

    restart();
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
        uint64_t created = put("m", round & 1);
        ck_assert_uint_gt(created, last);
        ck_assert_uint_eq(last = place("m", "a", round), created + 1);
        if (round & 2)
            ck_assert(apply("m", &(map_write){.kind = WRITE_DELETE}, &trouble));
        if (round & 4)
            restart();
    }
}
END_TEST

START_TEST(the_log_is_compacted) {
    put("m", true);
    gs_edit edits[500];
    for (int round = 0; round < 80; round++) {
        for (int i = 0; i < 500; i++)
            edits[i] = (gs_edit){
                GS_EDIT_FILL, {i % 8, i % 3, 1, 1}, .sets_height = true, .height = round + i};
        edits[0] =
            (gs_edit){.op = GS_EDIT_PLACE, .rect = {0, 0, 1, 1}, .id = text_of("b%d", round)};
        ck_assert(edit("m", edits, 500, &trouble));
    }
    ck_assert_int_lt(backend_sql("SELECT count(*) FROM @records"), 35);
    map_version before = state_of("m");
    restart();
    ck_assert(state_of("m").checksum == before.checksum && state_of("m").version == before.version);
}
END_TEST

START_TEST(what_fitted_the_budget_loads_within_it) {
    tear_down();
    budget_init(&memory, 4 * MIB);
    open_store();
    rng r = {1};
    grid noisy = grid_random(&r, 300, 300, 0.05, 0), vast = grid_new(1500, 1500);
    vast.heights[77] = 1;
    map_write clone = {WRITE_PUT, .durable = true}, upload = clone;
    gs_map_create(&noisy.def, noisy.tiles, NULL, &memory.maps, &clone.map);
    gs_map_create(&vast.def, vast.tiles, vast.heights, &memory.maps, &upload.map);
    ck_assert(apply("vast", &upload, &trouble));
    for (int i = 0; i < 20; i++)
        ck_assert(apply(text_of("clone%d", i), &clone, &trouble) &&
                  place(text_of("clone%d", i), "a", i));
    gs_map_release(clone.map);
    gs_map_release(upload.map);
    uint64_t checksum = state_of("clone7").checksum;

    restart();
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
    uintmax_t first = put("hurt", true);
    put("sound", true);
    ck_assert(place("hurt", "a", 0) && place("hurt", "b", 1) == first + 2);
    tear_down();
    backend_sql(text_of(damages[_i], first));
    open_store();

    for (int look = 0; look < 2; look++) {
        ck_assert(!state_of("hurt").version && trouble.code == PROBLEM_DAMAGED_MAP);
        ck_assert_ptr_nonnull(strstr(trouble.detail, "'hurt'"));
    }
    ck_assert(place("sound", "a", 0) && store_read_stats(maps).damaged_maps == 1);
    ck_assert_int_eq(put_drawn("hurt", "#", WRITE_OFFER, true).outcome, WRITE_DECLINED);
    ck_assert_uint_gt(put("hurt", true), first + 2);
    restart();
    ck_assert(state_of("hurt").version);
}
END_TEST

START_TEST(a_newer_schema_is_refused) {
    put("m", true);
    tear_down();
    backend_sql(backend_is_postgres() ? "UPDATE @meta SET schema_version = 2"
                                      : "PRAGMA user_version = 2");
    ck_assert_ptr_null(backend_open(&trouble));
    ck_assert_ptr_nonnull(strstr(trouble.detail, "schema version is 2"));
    ck_assert_int_eq(backend_sql("SELECT count(*) FROM @records"), 1);
}
END_TEST

START_TEST(a_file_never_overwrites_edits) {
    ck_assert_int_eq(put_drawn("m", "..", WRITE_OFFER, true).outcome, WRITE_CREATED);
    restart();
    ck_assert_int_eq(put_drawn("m", "..", WRITE_OFFER, true).outcome, WRITE_NEEDLESS);
    ck_assert_int_eq(put_drawn("m", ".#", WRITE_OFFER, true).outcome, WRITE_CHANGED);
    uint64_t edited = place("m", "a", 0);
    restart();
    ck_assert_int_eq(put_drawn("m", ".#", WRITE_OFFER, true).outcome, WRITE_NEEDLESS);
    ck_assert_int_eq(put_drawn("m", "##", WRITE_OFFER, true).outcome, WRITE_DECLINED);
    ck_assert_uint_eq(state_of("m").version, edited);
    put("m", true);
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
        REQUIRE(edit(name, edits, 2, &p), "%s", p.detail);
    }
    writers_left--;
    return NULL;
}

static void *watch_wall(void *number) {
    for (uint64_t seen = 0; writers_left; sched_yield()) {
        map_version s;
        problem p;
        REQUIRE(store_pin(maps, (intptr_t)number & 1 ? "odd" : "even", 0, false, &s, &p) ==
                    PIN_DONE,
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
    put("odd", durable);
    put("even", durable);
    uint64_t first = place("odd", "wall", 1);
    place("even", "wall", 1);
    pthread_t threads[WRITERS + READERS];
    writers_left = WRITERS;
    for (intptr_t i = 0; i < WRITERS + READERS; i++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        pthread_create(&threads[i], NULL, i < WRITERS ? move_wall : watch_wall, (void *)i);
    for (int i = 0; i < WRITERS + READERS; i++)
        pthread_join(threads[i], NULL);
    if (durable)
        restart();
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
        bool written = apply(name, &write, &trouble);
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
        ck_assert_uint_eq(memory.used_by_maps, used);
    }
    ck_assert(attempt > 2 && state_of(name).version > before.version);
}

START_TEST(each_allocation_of_a_write_may_fail) {
    tear_down();
    real_maps = memory.maps;
    real_requests = memory.requests;
    memory.maps.allocate = allocate_map;
    memory.requests.allocate = allocate_request;
    open_store();
    put("template", true);
    place("template", "a", 0);
    map_version original;
    store_pin(maps, "template", 0, true, &original, &trouble);
    const gs_edit edits[] = {{.op = GS_EDIT_PLACE, .rect = {3, 0, 2, 2}, .id = "b"},
                             {GS_EDIT_FILL, {0, 0, 8, 3}, .sets_height = true, .height = 5}};
    for (int durable = 0; durable <= 1; durable++) {
        const char *name = durable ? "stored" : "match";
        write_despite_failures(name, (map_write){WRITE_PUT, .map = original.map,
                                                 .template_attachment = original.attachment,
                                                 .durable = durable});
        write_despite_failures(
            name, (map_write){WRITE_EDIT, .map = original.map, .edits = edits, .edit_count = 2});
    }
    map_version_release(&original);
    uint64_t checksum = state_of("match").checksum;
    restart();
    ck_assert(state_of("stored").checksum == checksum);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, durable_maps_come_back_whole);
    tcase_add_test(tests, a_name_s_version_only_grows);
    tcase_add_test(tests, the_log_is_compacted);
    tcase_add_test(tests, what_fitted_the_budget_loads_within_it);
    tcase_add_loop_test(tests, damage_is_one_map_s_alone, 0, 6);
    tcase_add_test(tests, a_newer_schema_is_refused);
    tcase_add_test(tests, a_file_never_overwrites_edits);
    tcase_add_loop_test(tests, readers_never_see_half_an_edit, 0, 2);
    tcase_add_test(tests, each_allocation_of_a_write_may_fail);
}
