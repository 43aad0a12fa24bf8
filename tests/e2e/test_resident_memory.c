/* What the kernel sees of the memory budget. bench_memory does the same at full size. */
#include <string.h>
#include <unistd.h>

#include "e2e/churn.h"
#include "e2e/process.h"
#include "store/budget.h"
#include "support/heap.h"
#include "support/limits.h"
#include "support/testing.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__GLIBC__)
#define USES_GLIBC_MALLOC false
#else
#define USES_GLIBC_MALLOC true
#endif

START_TEST(freed_memory_goes_back_to_the_kernel) {
    churn_result r = churn_run((churn_plan){192, 37000, 512, 50});
    ck_assert_double_gt(r.full, 0.75 * r.budget);
    ck_assert_int_gt(r.batches_answered, 0);
    ck_assert_double_le(r.peak, 1.2 * r.budget);
    ck_assert_double_le(r.idle, 50);
}
END_TEST

typedef struct block {
    struct block *next;
} block;

/* Returns a list of as many blocks as are granted, each written all over. */
static block *take_all(const gs_allocator *allocator, size_t size) {
    block *list = NULL;
    for (block *b; (b = gs_allocate(allocator, size)) != NULL; list = b) {
        memset(b, 1, size);
        b->next = list;
    }
    return list;
}

/* Keeps every `stride`th block, or with 0 none. */
static block *thin_out(const gs_allocator *allocator, block *list, size_t size, size_t stride) {
    block *kept = NULL;
    for (size_t i = 0; list; i++) {
        block *b = list;
        list = b->next;
        if (stride && i % stride == 0) {
            b->next = kept;
            kept = b;
        } else {
            gs_release(allocator, b, size);
        }
    }
    return kept;
}

START_TEST(pages_that_cannot_go_back_count_against_large_blocks) {
    const size_t limit = 256 * MIB, small = 200, large = 5 * MIB;
    budget b;
    budget_init(&b, limit);
    heap_configure(1, limit);
    block *survivors = thin_out(&b.maps, take_all(&b.maps, small), small, 20);
    block *buffers = take_all(&b.requests, large);
    ck_assert_ptr_nonnull(buffers);
    ck_assert_double_le(process_peak_megabytes(&(process){.pid = getpid()}),
                        1.2 * (double)limit / 1e6);

    thin_out(&b.requests, buffers, large, 0);
    thin_out(&b.maps, survivors, small, 0);
    heap_tidy(b.used);
    buffers = take_all(&b.requests, large);
    ck_assert_uint_gt(b.used, limit - 2 * large);
    thin_out(&b.requests, buffers, large, 0);
}
END_TEST

void add_tests(TCase *tests) {
    if (!USES_GLIBC_MALLOC) {
        skip_tests("this build does not use glibc's allocator");
        return;
    }
    tcase_add_test(tests, freed_memory_goes_back_to_the_kernel);
    tcase_add_test(tests, pages_that_cannot_go_back_count_against_large_blocks);
}
