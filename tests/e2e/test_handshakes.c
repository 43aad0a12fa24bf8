/* TLS handshakes that do not finish. */
#include <time.h>
#include <unistd.h>

#include "e2e/expect.h"

/* The head of a record that promises 512 bytes, and the first of them. */
static const char half_a_hello[] = "\x16\x03\x01\x02\x00\x01";

static const char *certificate(void) {
    return text_of("%s/cert", scratch_folder());
}

static process serve_tls(const char *request_timeout) {
    const char *key = text_of("%s/key", scratch_folder());
    process openssl = process_start(
        ARGUMENTS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-subj", "/CN=localhost", "-keyout", key, "-out", certificate()));
    ck_assert_int_eq(process_wait(&openssl), 0);
    return daemon_start(ARGUMENTS("--tls-cert", certificate(), "--tls-key", key, "--threads", "1",
                                  "--request-timeout", request_timeout));
}

static bool answers(const process *daemon, const char *tls_version) {
    process curl = process_start(ARGUMENTS(
        "curl", "-sSf", "--noproxy", "*", "--max-time", "60", "--tls-max", tls_version, "--cacert",
        certificate(), text_of("https://localhost%s/healthz", strchr(daemon->address, ':'))));
    return process_wait(&curl) == 0;
}

static client stalled(const process *daemon, size_t bytes) {
    client c = client_to(daemon->address);
    ck_assert(client_write(&c, half_a_hello, bytes));
    return c;
}

START_TEST(a_stalled_handshake_takes_no_processor_time) {
    process daemon = serve_tls("600");
    client silent = stalled(&daemon, 0), halfway = stalled(&daemon, sizeof half_a_hello - 1);
    ck_assert(answers(&daemon, "1.3") && answers(&daemon, "1.2"));
    double before = process_cpu_seconds(&daemon);
    ck_assert(client_write(&halfway, "\0", 1));
    usleep(500000);
    ck_assert_double_lt(process_cpu_seconds(&daemon) - before, 0.015);
    /* Nor does one keep the daemon from stopping. */
    daemon_stop(&daemon);
    client_close(&silent);
    client_close(&halfway);
}
END_TEST

START_TEST(a_stalled_handshake_times_out) {
    process daemon = serve_tls("1");
    client halfway = stalled(&daemon, sizeof half_a_hello - 1), gone = stalled(&daemon, 3);
    client_close(&gone);
    ck_assert_int_eq(client_read(&halfway, true), 0);
    client_close(&halfway);
    daemon_stop(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_stalled_handshake_takes_no_processor_time);
    tcase_add_test(tests, a_stalled_handshake_times_out);
}
