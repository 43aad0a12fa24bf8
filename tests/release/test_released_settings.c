/* The flags, variables, config keys and defaults of release 0.1.0. */
#include <ctype.h>

#include "e2e/expect.h"

#define VALID "The settings are valid"

/* `outcome` is what --check-config says of the value. */
static const struct setting {
    const char *name, *fallback, *value, *outcome;
} settings[] = {
    {"listen", " 127.0.0.1:8080", "unix:socket", VALID},
    {"threads", " auto", "3", VALID},
    {"maps", "", "config/maps", VALID},
    {"data-dir", "", "/tmp", VALID},
    {"database", "", "postgresql:///maps", VALID},
    {"max-memory", " auto", "1.5G", VALID},
    {"simd", " auto", "scalar", VALID},
    {"token-file", "", "no-such-token", "no-such-token"},
    {"read-token-file", "", "no-such-token", "no-such-token"},
    {"allow-anonymous", " false", "true", VALID},
    {"cors-origin", "", "https://a.example,http://b.example:3000", VALID},
    {"tls-cert", "", "cert", "tls-key"},
    {"tls-key", "", "key", "tls-cert"},
    {"max-connections", " auto", "100", VALID},
    {"max-in-flight", " auto", "64M", VALID},
    {"max-queue", " 1024", "16", VALID},
    {"request-timeout", " 60", "2.5", VALID},
    {"idle-timeout", " 120", "30", VALID},
    {"stop-delay", " 0", "5", VALID},
    {"log-format", " text", "json", VALID},
    {"log-level", " info", "warning", VALID},
    {"access-log", " false", "1", VALID},
};

static void expect_output(const char *const *arguments, const char *words) {
    process p = daemon_spawn(arguments);
    process_wait(&p);
    const char *log = process_log(&p);
    ck_assert_msg(strstr(log, words) && !strstr(log, "is not a"), "%s: wanted '%s', got %.600s",
                  arguments[0], words, log);
}

static const char *variable_of(const char *name) {
    char upper[64] = "";
    for (size_t i = 0; name[i]; i++)
        upper[i] = (char)(name[i] == '-' ? '_' : toupper(name[i]));
    return text_of("GRIDSWEEP_%s", upper);
}

START_TEST(each_setting_is_a_flag_a_variable_and_a_key) {
    const struct setting *s = &settings[_i];
    const char *file = scratch_write("a.conf", text_of("%s = %s\n", s->name, s->value));
    expect_output(ARGUMENTS(text_of("--%s=%s", s->name, s->value), "--check-config"), s->outcome);
    expect_output(ARGUMENTS(text_of("%s=%s", variable_of(s->name), s->value), "--check-config"),
                  s->outcome);
    expect_output(ARGUMENTS("--config", file, "--check-config"), s->outcome);
    expect_output(ARGUMENTS("--print-config"), text_of("\n#%s =%s\n", s->name, s->fallback));
}
END_TEST

START_TEST(each_command_stays) {
    expect_output(ARGUMENTS("--help"), "--listen ADDRESS");
    expect_output(ARGUMENTS("-h"), "--listen ADDRESS");
    expect_output(ARGUMENTS("--version"), "gridsweepd ");
    expect_output(ARGUMENTS("--print-manual"), ".TH ");
    expect_output(ARGUMENTS("--copy-to-database"), "--data-dir");
    expect_output(
        ARGUMENTS("--health-check", "--listen", text_of("unix:%s/none", scratch_folder())),
        "cannot reach");
    expect_output(ARGUMENTS("GRIDSWEEP_CONFIG=no-such-file", "--check-config"), "no-such-file");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_setting_is_a_flag_a_variable_and_a_key, 0,
                        sizeof settings / sizeof *settings);
    tcase_add_test(tests, each_command_stays);
}
