/* The cache, on items that are only a number: one serves a need for that number. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "cache/cache.h"
#include "support/testing.h"

enum {
    ITEM_BYTES = 10000,
    ROOM = 3 * ITEM_BYTES + 1000,
    THREADS = 4
};

typedef struct item {
    int number, earlier;
    atomic_int references;
} item;

static cache *kept;
static atomic_int alive, builds, waits;
static atomic_bool builder_must_be_awaited, awaited, waits_allowed;

static bool serves(const void *it, const void *need) {
    return ((const item *)it)->number == *(const int *)need;
}

static gs_status build(const void *need, const void *earlier, gs_meter *meter, const void **built) {
    if (!gs_meter_add(meter, 1))
        return GS_ERROR_STOPPED;
    builds++;
    while (builder_must_be_awaited && !(awaited && waits >= THREADS))
        sched_yield();
    item *it = malloc(sizeof *it);
    *it = (item){*(const int *)need, earlier ? ((const item *)earlier)->number : -1, 1};
    alive++;
    *built = it;
    return GS_OK;
}

static void retain(const void *it) {
    ((item *)it)->references++;
}

static void release(const void *it) {
    if (--((item *)it)->references == 0) {
        alive--;
        free((item *)it);
    }
}

static size_t bytes(const void *it) {
    (void)it;
    return ITEM_BYTES;
}

static bool may_wait(void *context, double seconds) {
    (void)context, (void)seconds;
    waits += waits_allowed;
    return waits_allowed;
}

static const derived_type one_type = {serves, build, retain, release, bytes, false};
static const derived_type other_type = {serves, build, retain, release, bytes, true};

/* The number serves as the version too. */
static gs_status fetch_as(cache_owner *owner, const derived_type *type, int key, int number,
                          gs_meter *meter, int *built_from) {
    const cache_request request = {type,  &key,     sizeof key, &number, (uint64_t)number,
                                   meter, may_wait, NULL,       &awaited};
    const void *found = NULL;
    gs_status status = cache_fetch(owner, &request, &found);
    if (found) {
        ck_assert_int_eq(((const item *)found)->number, number);
        *built_from = ((const item *)found)->earlier;
        release(found);
    }
    return status;
}

/* Returns the number of the item that the one found was built from. */
static int fetch(cache_owner *owner, int key, int number) {
    int built_from = 0;
    ck_assert_int_eq(fetch_as(owner, &one_type, key, number, NULL, &built_from), GS_OK);
    return built_from;
}

static void begin(void) {
    kept = cache_create(NULL, ROOM);
    alive = builds = waits = 0;
    builder_must_be_awaited = awaited = false;
    waits_allowed = true;
}

static void end(void) {
    ck_assert_int_eq(alive, 0);
    ck_assert_uint_eq(cache_read_stats(kept).bytes, 0);
    cache_destroy(kept);
}

START_TEST(an_item_is_built_once_and_then_from_the_last) {
    cache_owner *map = cache_owner_create(kept);
    ck_assert_int_eq(fetch(map, 0, 5), -1);
    fetch(map, 0, 5);
    ck_assert_int_eq(builds, 1);
    ck_assert_int_eq(fetch(map, 0, 6), 5);
    ck_assert_int_eq(fetch(map, 0, 4), 6);
    fetch(map, 0, 6);
    ck_assert_int_eq(builds, 3);
    cache_owner_release(map);
}
END_TEST

START_TEST(owners_types_and_keys_are_apart) {
    cache_owner *map = cache_owner_create(kept), *other = cache_owner_create(kept);
    int built_from = 0;
    fetch(map, 0, 1);
    ck_assert_int_eq(fetch(map, 1, 2), -1);
    ck_assert_int_eq(fetch_as(map, &other_type, 0, 2, NULL, &built_from), GS_OK);
    ck_assert_int_eq(built_from, -1);
    ck_assert_int_eq(fetch(other, 0, 2), -1);
    cache_owner_release(map);
    ck_assert_int_eq(alive, 1);
    cache_owner_release(other);
}
END_TEST

START_TEST(the_idlest_goes_when_the_bytes_run_out) {
    cache_owner *map = cache_owner_create(kept);
    static const int keys[] = {0, 1, 2, 0, 3, 0, 2, 3};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        fetch(map, keys[i], 1);
    ck_assert_int_eq(builds, 4);
    ck_assert_int_eq(alive, 3);
    fetch(map, 1, 1);
    ck_assert_int_eq(builds, 5);
    cache_owner_release(map);
}
END_TEST

START_TEST(clones_share_through_a_template_that_can_be_shed_once_deleted) {
    cache_owner *template = cache_owner_create(kept), *first = cache_owner_for_clone(template);
    cache_owner *second = cache_owner_for_clone(first);
    cache_owner_release(template);
    fetch(first, 0, 1);
    cache_owner_release(first);
    fetch(second, 0, 1);
    ck_assert_int_eq(builds, 1);
    ck_assert(cache_shed(kept));
    ck_assert_int_eq(alive, 0);
    ck_assert(!cache_shed(kept));
    cache_owner_release(second);
}
END_TEST

START_TEST(a_trial_leaves_the_maps_items_alone) {
    cache_owner *map = cache_owner_create(kept), *trial = cache_owner_for_trial(map);
    fetch(map, 0, 1);
    ck_assert_int_eq(fetch(trial, 0, 2), 1);
    fetch(trial, 0, 2);
    cache_owner_release(trial);
    fetch(map, 0, 1);
    ck_assert_int_eq(builds, 2);
    cache_owner_release(map);
}
END_TEST

START_TEST(a_stopped_build_keeps_the_earlier_item) {
    cache_owner *map = cache_owner_create(kept);
    int unused;
    ck_assert_int_eq(fetch_as(map, &one_type, 0, 1, &(gs_meter){0}, &unused), GS_ERROR_STOPPED);
    fetch(map, 0, 1);
    ck_assert_int_eq(fetch_as(map, &one_type, 0, 2, &(gs_meter){0}, &unused), GS_ERROR_STOPPED);
    ck_assert_int_eq(fetch(map, 0, 2), 1);
    cache_owner_release(map);
}
END_TEST

static void *fetch_in_a_thread(void *map) {
    fetch(map, 0, 1);
    return NULL;
}

START_TEST(a_key_has_one_builder) {
    cache_owner *map = cache_owner_create(kept);
    pthread_t threads[THREADS];
    builder_must_be_awaited = true;
    waits_allowed = false;
    pthread_create(&threads[0], NULL, fetch_in_a_thread, map);
    while (!builds)
        sched_yield();
    int unused;
    ck_assert_int_eq(fetch_as(map, &one_type, 0, 1, NULL, &unused), GS_ERROR_STOPPED);
    waits_allowed = true;
    for (int i = 1; i < THREADS; i++)
        pthread_create(&threads[i], NULL, fetch_in_a_thread, map);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(builds, 1);
    cache_owner_release(map);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, an_item_is_built_once_and_then_from_the_last);
    tcase_add_test(tests, owners_types_and_keys_are_apart);
    tcase_add_test(tests, the_idlest_goes_when_the_bytes_run_out);
    tcase_add_test(tests, clones_share_through_a_template_that_can_be_shed_once_deleted);
    tcase_add_test(tests, a_trial_leaves_the_maps_items_alone);
    tcase_add_test(tests, a_stopped_build_keeps_the_earlier_item);
    tcase_add_test(tests, a_key_has_one_builder);
}
