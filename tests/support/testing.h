/* What every test program uses. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>

/* Each test program defines this, and adds its tests to the one case of its suite. */
void add_tests(TCase *tests);

/* As ck_assert_msg, which writes to a pipe even when it passes: too slow for millions of checks. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

/* Under sanitizers, long tests take a seeded sample. */
bool is_sampling(void);

/* For add_tests, to say why it leaves tests out. A suite with no test and no reason fails. */
void skip_tests(const char *reason);

/* The path of a file in the folder of real maps, valid until the next call. Without MAPS it is
 * NULL, which in add_tests counts as a reason to skip. */
const char *real_map_path(const char *relative);

#endif
