#include "support/testing.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char *skip_reason;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool is_sampling(void) {
    return setting("TEST_SAMPLE") != NULL;
}

void skip_tests(const char *reason) {
    skip_reason = reason;
}

const char *real_map_path(const char *relative) {
    static char path[PATH_MAX];
    if (!setting("TEST_MAPS")) {
        skip_tests("real maps are needed; give their folder as MAPS=dir");
        return NULL;
    }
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

    /* Taken now, as tests that run in this process may ask for real maps too. */
    const char *reason = skip_reason;
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int ran = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    if (ran) {
        printf("%s: ", program_invocation_name);
        srunner_print(runner, CK_ENV);
    }
    if (reason)
        printf("%s: %s, as %s\n", program_invocation_name, ran ? "partly SKIPPED" : "SKIPPED",
               reason);
    else if (!ran)
        printf("%s: FAILED, as it ran no check and gave no reason\n", program_invocation_name);
    srunner_free(runner);
    return failed || (!ran && !reason) ? EXIT_FAILURE : EXIT_SUCCESS;
}
