/* Flags, environment, config file and addresses. */
#include <gridsweep/base.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "e2e/expect.h"

static void expect_exit(const char *const *arguments, int status, const char *words) {
    process p = daemon_spawn(arguments);
    ck_assert_msg(process_wait(&p) == status && strstr(process_log(&p), words),
                  "wanted %d and '%s', got %d: %s", status, words, p.status, process_log(&p));
}

START_TEST(help_version_and_the_shipped_config) {
    expect_exit(ARGUMENTS("--help"), 0, "--max-memory SIZE");
    expect_exit(ARGUMENTS("--version"), 0, "gridsweepd " GS_VERSION "\n");
    process printer = daemon_spawn(ARGUMENTS("--print-config"));
    char *shipped = file_contents("config/gridsweepd.conf", NULL);
    ck_assert(process_wait(&printer) == 0 && strcmp(process_log(&printer), shipped) == 0);
    free(shipped);
}
END_TEST

START_TEST(a_flag_beats_the_environment_which_beats_the_file) {
    const char *file =
        scratch_write("a.conf", "# note\r\nthreads = 5\r\n  max_memory = 7M\nsimd=scalar");
    process p = daemon_start(ARGUMENTS("GRIDSWEEP_THREADS=4", "GRIDSWEEP_MAX_MEMORY=1.5GiB",
                                       text_of("GRIDSWEEP_CONFIG=%s", file), "--threads=3"));
    ck_assert_msg(strstr(process_log(&p), "3 threads, scalar, 1536 MiB"), "%s", process_log(&p));
    daemon_stop(&p);
}
END_TEST

START_TEST(a_comment_is_no_part_of_a_value) {
    const char *file = scratch_write(
        "a.conf", text_of("data-dir = %s/a#b \t# note\nthreads = 3 ; note\nmaps = # none\n",
                          scratch_folder()));
    process p = daemon_start(ARGUMENTS("--config", file));
    ck_assert_msg(strstr(process_log(&p), "3 threads"), "%s", process_log(&p));
    daemon_stop(&p);
    ck_assert_int_eq(access(text_of("%s/a#b", scratch_folder()), F_OK), 0);

    scratch_write("a#b \t# note", "");
    expect_exit(ARGUMENTS("--config", file), 2, "has that comment in its name");
    expect_exit(ARGUMENTS("--config", scratch_write("b.conf", "data-dir = \"/x\" # note\n")), 2,
                "leave out the quotes");
}
END_TEST

START_TEST(bad_settings_name_their_source) {
    expect_exit(ARGUMENTS("--thread", "2"), 2, "'--thread' is not a flag");
    expect_exit(ARGUMENTS("--threads"), 2, "needs a value");
    expect_exit(ARGUMENTS("--threads", "1.5"), 2, "'1.5' is not a valid threads");
    expect_exit(ARGUMENTS("GRIDSWEEP_SIMD=mmx"), 2, "GRIDSWEEP_SIMD");
    expect_exit(
        ARGUMENTS("--config", scratch_write("a.conf", "\nthreads = 2\nmax-memory = lots\n")), 2,
        "a.conf, line 3");
    expect_exit(ARGUMENTS("--config", scratch_write("b.conf", "threads 2\nport = 1\n")), 2,
                "b.conf, line 1");
    expect_exit(ARGUMENTS("--config", scratch_write("c.conf", "threads = 1\nthreads = 2\n")), 2,
                "c.conf, line 2");
    expect_exit(ARGUMENTS("--config", "no/such/file"), 2, "cannot read no/such/file");
    expect_exit(ARGUMENTS("--listen", "127.0.0.1:0", "--maps", "no/such/folder"), 1,
                "no/such/folder");
}
END_TEST

START_TEST(a_unix_socket_is_taken_only_when_free) {
    const char *path = text_of("%s/socket", scratch_folder()), *address = text_of("unix:%s", path);
    process first = daemon_start(ARGUMENTS("--listen", address));
    expect_exit(ARGUMENTS("--listen", address), 1, "in use");
    process_signal_and_wait(&first, SIGKILL);
    process second = daemon_start(ARGUMENTS("--listen", address));
    client c = client_to(second.address);
    ck_assert_int_eq(client_get(&c, "/healthz"), 200);
    client_close(&c);
    daemon_stop(&second);
    ck_assert_int_ne(access(path, F_OK), 0);

    scratch_write("socket", "precious");
    expect_exit(ARGUMENTS("--listen", address), 1, "in use");
    ck_assert_int_eq(access(path, F_OK), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, help_version_and_the_shipped_config);
    tcase_add_test(tests, a_flag_beats_the_environment_which_beats_the_file);
    tcase_add_test(tests, a_comment_is_no_part_of_a_value);
    tcase_add_test(tests, bad_settings_name_their_source);
    tcase_add_test(tests, a_unix_socket_is_taken_only_when_free);
}
