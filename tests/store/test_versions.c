/* Reads that ask for a version: parked until it comes, or answered on one that was replaced. */
#include <poll.h>
#include <pthread.h>

#include "store/fixture.h"
#include "support/clock.h"
#include "support/grid.h"
#include "support/limits.h"
#include "support/scratch.h"
#include "support/testing.h"

typedef struct counted_waiter {
    store_waiter waiter;
    atomic_int wakes;
} counted_waiter;

static void count_wake(store_waiter *waiter) {
    ((counted_waiter *)waiter)->wakes++;
}

static void park(counted_waiter *w, const char *name, uint64_t version) {
    *w = (counted_waiter){.waiter.wake = count_wake};
    ck_assert(store_park(maps, name, (wanted_version){.at_least = version}, &w->waiter));
}

static map_version state_exactly(const char *name, uint64_t version) {
    return state_at(name, (wanted_version){.exactly = version});
}

static bool is_gone(const char *name, uint64_t version) {
    return !state_exactly(name, version).version && trouble.code == PROBLEM_VERSION_GONE;
}

START_TEST(a_waiter_wakes_for_its_own_version_or_a_delete) {
    uint64_t first = put_small("m", _i);
    put_small("other", _i);
    map_version pinned;
    ck_assert_int_eq(store_pin(maps, "m", (wanted_version){first + 1, 0}, true, &pinned, &trouble),
                     PIN_NOT_YET);
    ck_assert_int_eq(trouble.code, PROBLEM_VERSION_NOT_REACHED);
    counted_waiter reached, unknown, next, later;
    park(&reached, "m", first);
    park(&unknown, "nothing", first);
    park(&later, "m", first + 2);
    park(&next, "m", first + 1);
    ck_assert(reached.wakes == 1 && unknown.wakes == 1);
    place_at("other", "a", 0);
    ck_assert(next.wakes == 0);
    place_at("m", "a", 0);
    ck_assert(next.wakes == 1 && later.wakes == 0);
    ck_assert(write_map("m", &(map_write){.kind = WRITE_DELETE}, &trouble));
    ck_assert(next.wakes == 1 && later.wakes == 1);
}
END_TEST

/* One test, so that the two spans of time are waited out together. */
START_TEST(waiters_have_one_second_and_old_versions_two) {
    enum {
        WAITERS = 2000
    };
    static counted_waiter waiters[WAITERS];
    uint64_t first = put_small("m", false);
    double start = clock_seconds();
    place_at("m", "a", 0);
    for (int i = 0; i < WAITERS; i++)
        park(&waiters[i], "m", first + 9);
    counted_waiter timer = {.waiter.wake = count_wake};
    store_park_until(maps, start + 0.05, &timer.waiter);
    while (!timer.wakes)
        poll(NULL, 0, 1);
    ck_assert(clock_seconds() >= start + 0.05);

    ck_assert(!state_exactly("m", first + 9).version && clock_seconds() >= start + 1);
    ck_assert(trouble.code == PROBLEM_VERSION_NOT_REACHED && !strcmp(trouble.field, "at_version"));
    for (int i = 0; i < WAITERS; i++)
        REQUIRE(waiters[i].wakes == 1, "waiter %d woke %d times", i, waiters[i].wakes);
    ck_assert(!store_park(maps, "m", (wanted_version){first + 9, 0}, &waiters[0].waiter));

    while (state_exactly("m", first).version)
        poll(NULL, 0, 10);
    ck_assert(trouble.code == PROBLEM_VERSION_GONE && clock_seconds() >= start + 2);
}
END_TEST

START_TEST(old_versions_outlive_a_replacement_but_not_a_delete) {
    put_small("m", _i);
    map_version first = state_of("m");
    place_at("m", "a", 0);
    map_version second = state_of("m");
    uint64_t third = put_drawn("m", "#", WRITE_PUT, _i).result.version;
    ck_assert(state_exactly("m", first.version).checksum == first.checksum);
    ck_assert(state_at("m", (wanted_version){third, second.version}).checksum == second.checksum);
    ck_assert(state_exactly("m", third).version == third);

    ck_assert(write_map("m", &(map_write){.kind = WRITE_DELETE}, &trouble));
    ck_assert_uint_eq(memory.used_by_maps, 0);
    put_small("m", _i);
    ck_assert(is_gone("m", first.version) && is_gone("m", third));
}
END_TEST

START_TEST(old_versions_give_way_to_new_ones) {
    close_store();
    budget_init(&memory, MIB / 2);
    open_store();
    uint64_t first = put_small("m", false), last = 0;
    for (int i = 0; i < 300; i++)
        REQUIRE((last = place_at("m", "a", i % 8)), "%s", trouble.detail);
    ck_assert(is_gone("m", first) && state_exactly("m", last - 1).version == last - 1);
}
END_TEST

/* Racing writers share transactions, whose middle versions are never the current one. */
static void *write_and_read_back(void *id) {
    for (int32_t round = 0; round < 20; round++) {
        problem p;
        gs_edit edit = {.op = GS_EDIT_PLACE, .rect = {round % 8, 0, 1, 1}, .id = id};
        wanted_version mine = {.exactly = edit_map("m", &edit, 1, &p)};
        map_version pinned;
        REQUIRE(mine.exactly && store_pin_blocking(maps, "m", mine, &pinned, &p), "%s", p.detail);
        REQUIRE(pinned.version == mine.exactly &&
                    gs_map_find_obstacle(pinned.map, id)->rect.x == round % 8,
                "not version %ju", (uintmax_t)mine.exactly);
        map_version_release(&pinned);
    }
    return NULL;
}

START_TEST(every_acknowledged_version_can_be_read) {
    static char ids[][2] = {"a", "b", "c", "d", "e"};
    pthread_t threads[COUNT_OF(ids)];
    put_small("m", true);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        pthread_create(&threads[i], NULL, write_and_read_back, ids[i]);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        pthread_join(threads[i], NULL);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up_store, close_store);
    tcase_add_loop_test(tests, a_waiter_wakes_for_its_own_version_or_a_delete, 0, 2);
    tcase_add_test(tests, waiters_have_one_second_and_old_versions_two);
    tcase_add_loop_test(tests, old_versions_outlive_a_replacement_but_not_a_delete, 0, 2);
    tcase_add_test(tests, old_versions_give_way_to_new_ones);
    tcase_add_test(tests, every_acknowledged_version_can_be_read);
}
