#include "support/testing.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool is_sampling(void) {
    return setting("TEST_SAMPLE") != NULL;
}

const char *real_map_path(const char *relative) {
    static char path[PATH_MAX];
    if (!setting("TEST_MAPS"))
        return NULL;
    snprintf(path, sizeof path, "%s/%s", setting("TEST_MAPS"), relative);
    return path;
}

int main(void) {
    Suite *suite = suite_create(program_invocation_name);
    TCase *tests = tcase_create("all");
    /* Only a guard against hangs: no test measures time. */
    tcase_set_timeout(tests, 600);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
