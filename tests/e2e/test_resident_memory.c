/* What the kernel sees of the memory budget. bench_memory does the same at full size. */
#include "e2e/churn.h"
#include "support/testing.h"

START_TEST(freed_memory_goes_back_to_the_kernel) {
    churn_result r = churn_run((churn_plan){192, 37000, 512, 50});
    ck_assert_double_gt(r.full, 0.75 * r.budget);
    ck_assert_int_gt(r.batches_answered, 0);
    ck_assert_double_le(r.peak, 1.2 * r.budget);
    ck_assert_double_le(r.idle, 50);
}
END_TEST

void add_tests(TCase *tests) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__GLIBC__)
    (void)tests;
    (void)freed_memory_goes_back_to_the_kernel;
    skip_tests("this build does not use glibc's allocator");
#else
    tcase_add_test(tests, freed_memory_goes_back_to_the_kernel);
#endif
}
