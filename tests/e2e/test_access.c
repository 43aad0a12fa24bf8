/* Tokens, other sites' pages, CORS and TLS. */
#include <signal.h>
#include <stdio.h>

#include "e2e/expect.h"

#define WRITER "Authorization: Bearer w-secret\r\n"
#define READER "Authorization: Bearer r-secret\r\n"
#define SWEEP "/v1/maps/demo/sweep?from=500,200&to=900,500"
#define EDITS "'edits':[{'op':'remove','id':'a'}]"

static void serve(const char *const *arguments) {
    served = daemon_start(arguments);
    http = client_to(served.address);
}

static void serve_with_tokens(void) {
    serve(ARGUMENTS("--maps", "config/maps", "--access-log", "--token-file",
                    scratch_write("write", "w-secret\n"), "--read-token-file",
                    scratch_write("read", "r-secret\r\n")));
}

static void stop(void) {
    client_close(&http);
    daemon_stop(&served);
    ck_assert_ptr_null(strstr(process_log(&served), "secret"));
}

static int status_of(const char *headers, const char *method, const char *target,
                     const char *json) {
    return client_send(&http, method, target, headers, quoted(json), json ? strlen(json) : 0);
}

static int status_for_host(const char *host, const char *target) {
    const char *head = text_of("GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", target, host);
    ck_assert(client_write(&http, head, strlen(head)));
    return client_read(&http, true);
}

START_TEST(each_token_opens_its_own_routes) {
    static const struct {
        const char *method, *target, *body;
        int anonymous, reader, writer;
    } rows[] = {
        {"GET", "/healthz", NULL, 200, 200, 200},
        {"GET", "/readyz", NULL, 200, 200, 200},
        {"GET", "/metrics", NULL, 401, 200, 200},
        {"GET", "/openapi.json", NULL, 401, 200, 200},
        {"GET", "/nowhere", NULL, 401, 404, 404},
        {"GET", "/v1/maps", NULL, 401, 200, 200},
        {"GET", "/v1/maps/absent?token=w-secret", NULL, 401, 400, 400},
        {"GET", "http://me:secret@localhost/v1/maps", NULL, 401, 200, 200},
        {"HEAD", SWEEP, NULL, 401, 200, 200},
        {"POST", "/v1/maps/demo/batch", "{'edits':[],'queries':[]}", 401, 200, 200},
        {"POST", "/v1/maps/demo/batch", "{" EDITS "}", 401, 403, 200},
        {"POST", "/v1/maps/demo/batch", "{" EDITS ",'queries':[{'op':'path'}]}", 401, 403, 200},
        {"PATCH", "/v1/maps/demo", "{" EDITS "}", 401, 403, 200},
        {"PUT", "/v1/maps/copy?clone_of=demo", NULL, 401, 403, 201},
        {"DELETE", "/v1/maps/copy", NULL, 401, 403, 204},
    };
    serve_with_tokens();
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const char *method = rows[i].method, *target = rows[i].target, *body = rows[i].body;
        ck_assert_int_eq(status_of(NULL, method, target, body), rows[i].anonymous);
        ck_assert_int_eq(status_of(READER, method, target, body), rows[i].reader);
        ck_assert_int_eq(status_of(WRITER, method, target, body), rows[i].writer);
    }
    status_of(READER, "GET", "/v1/maps/demo", NULL);
    EXPECT(&http, 200, "{'version':4}");
    stop();
}
END_TEST

START_TEST(only_the_whole_token_passes) {
    static const char *const wrong[] = {"Bearer w-secre",  "Bearer w-secrett", "Bearer W-SECRET",
                                        "Bearer x-secret", "Bearer ",          "Basic w-secret",
                                        "w-secret"};
    serve(ARGUMENTS("--token-file", scratch_write("write", "w-secret")));
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        status_of(text_of("Authorization: %s\r\n", wrong[i]), "GET", "/v1/maps", NULL);
        EXPECT(&http, 401, "{'code':'unauthorized'}");
        ck_assert_ptr_nonnull(strstr(client_header(&http, "WWW-Authenticate"), "Bearer"));
    }
    ck_assert_int_eq(
        status_of(text_of("Authorization: Bearer w-secret%900d\r\n", 1), "GET", "/v1/maps", NULL),
        401);
    ck_assert_int_eq(status_of("authorization: bearer  w-secret \r\n", "GET", "/v1/maps", NULL),
                     200);
    ck_assert_int_eq(status_of(WRITER WRITER, "GET", "/v1/maps", NULL), 400);
    client_close(&http);
    ck_assert_int_eq(status_of(WRITER "Content-Length : 5\r\n", "GET", "/v1/maps", NULL), 400);
    stop();
}
END_TEST

START_TEST(sighup_replaces_tokens_unless_they_are_faulty) {
    serve_with_tokens();
    scratch_write("write", "");
    kill(served.pid, SIGHUP);
    ck_assert(process_await_log(&served, "the tokens stay as they were"));
    ck_assert_int_eq(status_of(WRITER, "GET", SWEEP, NULL), 200);
    ck_assert_int_eq(status_of(NULL, "GET", SWEEP, NULL), 401);
    stop();

    serve_with_tokens();
    scratch_write("write", "new-secret\n");
    kill(served.pid, SIGHUP);
    ck_assert(process_await_log(&served, "reloaded"));
    ck_assert_int_eq(status_of(WRITER, "GET", SWEEP, NULL), 401);
    ck_assert_int_eq(status_of(READER, "GET", SWEEP, NULL), 200);
    ck_assert_int_eq(
        status_of("Authorization: Bearer new-secret\r\n", "DELETE", "/v1/maps/demo", NULL), 204);
    stop();
}
END_TEST

START_TEST(other_sites_are_kept_out) {
    static const char *const foreign[] = {
        "Origin: http://other.example\r\n", "Origin: null\r\n", "Origin: http://localhost:3000\r\n",
        "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Mode: no-cors\r\n"};
    serve(ARGUMENTS("--maps", "config/maps", _i ? "--allow-anonymous" : NULL));
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        ck_assert_int_eq(status_of(foreign[i], "GET", SWEEP, NULL), 403);
        ck_assert_int_eq(status_of(foreign[i], "POST", "/v1/maps/demo/batch", "{" EDITS "}"), 403);
        ck_assert_str_eq(client_header(&http, "Access-Control-Allow-Origin"), "");
    }
    status_of("Origin: http://localhost\r\n", "GET", SWEEP, NULL);
    EXPECT(&http, 200, "{'version':1}");
    ck_assert_int_eq(
        status_of("Sec-Fetch-Site: none\r\nSec-Fetch-Mode: navigate\r\n", "GET", SWEEP, NULL), 200);

    static const char *const local[] = {"127.0.0.1:80", "127.9.9.9", "[::1]:8080", "LocalHost:1",
                                        "game.localhost"};
    static const char *const named[] = {"gridsweep:8080", "localhost.other.example",
                                        "127.0.0.1.other.example"};
    for (size_t i = 0; i < sizeof local / sizeof *local; i++)
        ck_assert_int_eq(status_for_host(local[i], SWEEP), 200);
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        ck_assert_int_eq(status_for_host(named[i], SWEEP), _i ? 200 : 403);
        ck_assert_int_eq(status_for_host(named[i], "/readyz"), 200);
    }
    stop();
}
END_TEST

START_TEST(cors_opens_the_listed_origins) {
    const char *game = "Origin: https://game.example\r\n";
    serve(ARGUMENTS("--cors-origin", "http://a.example:81, https://Game.example:443",
                    _i ? "--token-file" : NULL, scratch_write("write", "w-secret")));
    ck_assert_int_eq(status_of(game, "OPTIONS", "/v1/maps/m", NULL), 204);
    ck_assert_ptr_nonnull(strstr(client_header(&http, "Access-Control-Allow-Methods"), "PATCH"));
    ck_assert_ptr_nonnull(
        strstr(client_header(&http, "Access-Control-Allow-Headers"), "Authorization"));
    ck_assert_int_eq(status_of(game, "GET", "/v1/maps", NULL), _i ? 401 : 200);
    ck_assert_str_eq(client_header(&http, "Access-Control-Allow-Origin"), "https://game.example");
    ck_assert_int_eq(status_of("Origin: https://game.example.net\r\n", "OPTIONS", "/v1/maps", NULL),
                     _i ? 401 : 403);
    ck_assert_str_eq(client_header(&http, "Access-Control-Allow-Origin"), "");
    ck_assert_str_eq(client_header(&http, "Vary"), "Origin");
    stop();
}
END_TEST

static int run(const char *const *arguments) {
    process p = process_start(arguments);
    return process_wait(&p);
}

static const char *in_scratch(const char *name) {
    return text_of("%s/%s", scratch_folder(), name);
}

static void make_certificate(const char *certificate, const char *key) {
    ck_assert_int_eq(run(ARGUMENTS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                   "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost",
                                   "-out", in_scratch(certificate), "-keyout", in_scratch(key))),
                     0);
}

static bool is_trusted_by(const char *certificate) {
    return run(ARGUMENTS("curl", "-sf", "--noproxy", "*", "--cacert", in_scratch(certificate),
                         text_of("https://localhost%s/v1/maps", strchr(served.address, ':')))) == 0;
}

START_TEST(tls_serves_the_latest_certificate) {
    make_certificate("cert", "key");
    make_certificate("other-cert", "other-key");
    process mismatched = daemon_spawn(ARGUMENTS("--check-config", "--tls-cert", in_scratch("cert"),
                                                "--tls-key", in_scratch("other-key")));
    ck_assert_int_eq(process_wait(&mismatched), 2);
    ck_assert_ptr_nonnull(strstr(process_log(&mismatched), "do not match"));

    serve(ARGUMENTS("--tls-cert", in_scratch("cert"), "--tls-key", in_scratch("key")));
    ck_assert_int_eq(client_get(&http, "/healthz"), 0);
    ck_assert(is_trusted_by("cert") && !is_trusted_by("other-cert"));
    process check = daemon_spawn(
        ARGUMENTS("--health-check", "--listen", served.address, "--tls-cert", in_scratch("cert")));
    ck_assert_int_eq(process_wait(&check), 0);

    rename(in_scratch("cert"), in_scratch("old-cert"));
    make_certificate("cert", "key");
    kill(served.pid, SIGHUP);
    ck_assert(process_await_log(&served, "reloaded"));
    ck_assert(is_trusted_by("cert") && !is_trusted_by("old-cert"));
    stop();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_token_opens_its_own_routes);
    tcase_add_test(tests, only_the_whole_token_passes);
    tcase_add_test(tests, sighup_replaces_tokens_unless_they_are_faulty);
    tcase_add_loop_test(tests, other_sites_are_kept_out, 0, 2);
    tcase_add_loop_test(tests, cors_opens_the_listed_origins, 0, 2);
    tcase_add_test(tests, tls_serves_the_latest_certificate);
}
