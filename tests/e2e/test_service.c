/* The daemon as a service: checking settings, signals, systemd, logs and metrics. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/option_table.h"
#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "http/listener.h"

#define SERVE(...) (served = daemon_start(ARGUMENTS(__VA_ARGS__)), http = client_to(served.address))

static void stop(void) {
    client_close(&http);
    daemon_stop(&served);
}

static void expect_exit(const char *const *arguments, int status, const char *text) {
    process p = daemon_spawn(arguments);
    process_wait(&p);
    const char *log = process_log(&p);
    ck_assert_msg(p.status == status && strstr(log, text) && !strstr(log, "secret"),
                  "wanted %d and '%s', got %d and %s", status, text, p.status, log);
}

START_TEST(check_config_names_the_line) {
    const char *token = scratch_write("token", "secret\n");
    const char *const faults[][2] = {
        {"treads = 2", "there is no setting named treads"},
        {"max-queue = auto", "'auto' is not a valid max-queue"},
        {"request-timeout = -1", "'-1' is not a valid request-timeout"},
        {"access-log = maybe", "'maybe' is not a valid access-log"},
        {"threads = postgres://u:secret@h/d", "'...' is not a valid threads"},
        {"listen = 8080", "cannot listen on 8080"},
        {"listen = 0.0.0.0:0", "anyone who reaches 0.0.0.0:0"},
        {"listen = [::]:0", "anyone who reaches [::]:0"},
        {"maps = absent", "cannot list absent"},
        {"data-dir = Makefile", "cannot use Makefile"},
        {"token-file = absent", "cannot read absent"},
        {"token-file = /dev/null", "a token must have"},
        {text_of("token-file = %s", scratch_write("two", "secret\nsecret\n")), "a token must be"},
        {text_of("read-token-file = %s\ntoken-file = %s", token, token),
         "the read token must differ"},
        {"cors-origin = https://game.example/", "'https://game.example/' is not an origin"},
        {"tls-cert = Makefile", "a certificate needs its key"},
        {"tls-cert = Makefile\ntls-key = Makefile", "tls-cert and tls-key must be"},
        {"database = postgres://u:secret@h/d\ndata-dir = d", "set either --database or --data-dir"},
    };
    static char texts[32][2][400];
    size_t count = sizeof faults / sizeof *faults;
    for (size_t i = 0; i < count; i++) {
        snprintf(texts[i][0], sizeof texts[i][0], "# Settings\n\n%s\n", faults[i][0]);
        snprintf(texts[i][1], sizeof texts[i][1], "conf, line 3: %s", faults[i][1]);
    }
    for (size_t i = 0; i < count; i++)
        expect_exit(ARGUMENTS("--check-config", "--config", scratch_write("conf", texts[i][0])), 2,
                    texts[i][1]);
}
END_TEST

START_TEST(check_config_passes_what_would_serve) {
    expect_exit(ARGUMENTS("--check-config", "--config", "config/gridsweepd.conf"), 0, "valid");
    expect_exit(ARGUMENTS("GRIDSWEEP_ALLOW_ANONYMOUS=1", "--check-config", "--listen", "0.0.0.0:0"),
                0, "valid");
    expect_exit(ARGUMENTS("--check-config", "--listen", "0.0.0.0:0", "--read-token-file",
                          scratch_write("token", "secret")),
                0, "valid");
    expect_exit(ARGUMENTS("STATE_DIRECTORY=d", "--check-config", "--database", "password=secret"),
                0, "valid");
    expect_exit(ARGUMENTS("postgres://u:secret@h/d"), 2, "is not a flag");
    expect_exit(ARGUMENTS("--copy-to-database", "--database", "password=secret"), 2, "needs both");
}
END_TEST

START_TEST(the_service_manager_gives_defaults) {
    scratch_write("keys/gridsweep.token", "secret\n");
    const char *credentials = text_of("CREDENTIALS_DIRECTORY=%s/keys", scratch_folder());
    SERVE(credentials, text_of("STATE_DIRECTORY=%s/state", scratch_folder()));
    EXPECT_GET(&http, "/v1/maps", 401, "{}");
    client_send(&http, "PUT", "/v1/maps/m", "Authorization: Bearer secret\r\n", "..", 2);
    EXPECT(&http, 201, "{'durable':true}");
    stop();
    scratch_write("keys/gridsweep.database", "password=secret\n");
    expect_exit(ARGUMENTS(credentials, "--check-config", "--data-dir", "d"), 2,
                "either --database");
}
END_TEST

START_TEST(the_manual_lists_every_flag) {
    char *page = file_contents("docs/settings.md", NULL);
    for (const option *opt = option_table; opt->name; opt++)
        ck_assert_msg(strstr(page, text_of("| `--%s", opt->name)), "--%s is missing", opt->name);
    free(page);
}
END_TEST

START_TEST(sighup_loads_the_folder_again) {
    scratch_write("maps/a.txt", "..\n");
    SERVE("--maps", text_of("%s/maps", scratch_folder()));
    scratch_write("maps/a.txt", "...\n");
    scratch_write("maps/b.txt", "....\n");
    kill(served.pid, SIGHUP);
    ck_assert(process_await_log(&served, "reloaded"));
    EXPECT_GET(&http, "/v1/maps", 200, "{'maps':[{'width':3},{'width':4}]}");
    stop();
}
END_TEST

START_TEST(sigterm_fails_readiness_and_finishes_requests) {
    static const char head[] =
        "PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\n.";
    SERVE("--stop-delay", "600");
    const char *const *health_check = ARGUMENTS("--health-check", "--listen", served.address);
    expect_exit(health_check, 0, "");
    client uploader = client_to(served.address);
    ck_assert(client_write(&uploader, head, strlen(head)));
    ck_assert(scrape_until(&http, "gridsweep_requests_in_flight", 2));

    kill(served.pid, SIGTERM);
    ck_assert(process_await_log(&served, "stopping"));
    EXPECT_GET(&http, "/readyz", 503, "{'code':'not_ready'}");
    EXPECT_GET(&http, "/v1/maps", 200, "{}");
    expect_exit(health_check, 1, "not ready");

    kill(served.pid, SIGTERM); /* ends the delay */
    while (client_get(&http, "/healthz") == 200)
        poll(NULL, 0, 1);
    ck_assert(client_write(&uploader, "#.", 2));
    client_read(&uploader, true);
    EXPECT(&uploader, 201, "{'width':3}");
    ck_assert_int_eq(process_wait(&served), 0);
    expect_exit(health_check, 1, "cannot reach");
    client_close(&uploader);
    client_close(&http);
}
END_TEST

static void await_notice(int socket, const char *start) {
    char notice[256] = "";
    for (int i = 0; strncmp(notice, start, strlen(start)) != 0; i++) {
        ck_assert_msg(i < 1000 && poll(&(struct pollfd){socket, POLLIN, 0}, 1, 30000) == 1, "no %s",
                      start);
        ck_assert_int_gt(recv(socket, notice, sizeof notice - 1, 0), 0);
    }
}

START_TEST(systemd_is_kept_informed) {
    socket_address address;
    problem p;
    ck_assert(address_resolve(&address, text_of("unix:%s/notify", scratch_folder()), &p));
    int notices = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(notices, &address.any, address.length), 0);
    SERVE(text_of("NOTIFY_SOCKET=%s", address.local.sun_path), "WATCHDOG_USEC=200000");
    await_notice(notices, "READY=1");
    for (int i = 0; i < 15; i++) /* for longer than the loops' first sign of life would last */
        await_notice(notices, "WATCHDOG=1");
    kill(served.pid, SIGHUP);
    await_notice(notices, "RELOADING=1");
    await_notice(notices, "READY=1");
    kill(served.pid, SIGTERM);
    await_notice(notices, "STOPPING=1");
    ck_assert_int_eq(process_wait(&served), 0);
    close(notices);
}
END_TEST

START_TEST(a_socket_from_systemd_outlasts_the_daemon) {
    socket_address address;
    listener l;
    problem p;
    const char *name = text_of("unix:%s/socket", scratch_folder());
    ck_assert(address_resolve(&address, name, &p) && listener_open(&l, &address, &p));
    http = client_to(name);
    int passed = dup(l.socket);
    for (int round = 0; round < 2; round++) {
        static const char request[] = "GET /v1/maps HTTP/1.1\r\nHost: any\r\n\r\n";
        ck_assert(client_write(&http, request, strlen(request)));
        served = process_start(ARGUMENTS(
            "bash", "-c", text_of("LISTEN_PID=$$ LISTEN_FDS=1 exec $TEST_DAEMON 3<&%d", passed)));
        ck_assert_int_eq(client_read(&http, true), 200);
        stop();
    }
    close(passed);
    listener_close(&l);
}
END_TEST

START_TEST(a_log_line_is_one_json_object) {
    SERVE("--log-format", "json", "--access-log");
    client_get(&http, "/a\"\x1b\xff?key=secret");
    stop();
    int requests = 0;
    for (const char *line = process_log(&served), *end; *line; line = end + 1) {
        cJSON *event = cJSON_ParseWithOpts(line, &end, false);
        ck_assert(event && *end == '\n' && cJSON_HasObjectItem(event, "time"));
        cJSON *wanted = cJSON_Parse(quoted("{'level':'info','message':'request','method':'GET',"
                                           "'path':'/a\\'\\u001b\\ufffd','status':404}"));
        requests += json_includes(event, wanted);
        cJSON_Delete(wanted);
        cJSON_Delete(event);
    }
    ck_assert_int_eq(requests, 1);
}
END_TEST

START_TEST(requests_are_logged_only_on_demand) {
    SERVE(_i ? "--access-log" : "--access-log=false");
    client_get(&http, "/a\x1b");
    stop();
    ck_assert_int_eq(strstr(process_log(&served), " method=GET path=/a\\x1b status=404 ") != NULL,
                     _i);
}
END_TEST

START_TEST(a_variable_that_sets_nothing_is_reported) {
    process p =
        daemon_spawn(ARGUMENTS("GRIDSWEEP_TOKEN=secret", "GRIDSWEEP_THREADS=1", "GRIDSWEEP_PORT=80",
                               "KUBERNETES_SERVICE_HOST=cluster", "--check-config"));
    ck_assert_int_eq(process_wait(&p), 0);
    const char *log = process_log(&p);
    ck_assert_ptr_nonnull(strstr(log, "GRIDSWEEP_TOKEN is not a setting"));
    ck_assert(!strstr(log, "secret") && !strstr(log, "THREADS") && !strstr(log, "PORT"));
}
END_TEST

#define SWEEPS "{method='GET',route='/v1/maps/{map}/sweep'"

START_TEST(metrics_count_under_bounded_labels) {
    SERVE("--threads", "2");
    client other = client_to(served.address);
    client_must(&http, "PUT", "/v1/maps/mine", "..#.\n.###\n...#\n");
    for (int i = 0; i < 3; i++)
        client_must(i % 2 ? &http : &other, "GET", "/v1/maps/mine/sweep?from=0,0&to=1,1", NULL);
    client_get(&http, "/v1/maps/mine2/sweep");
    client_must(&http, "GET", "/", NULL);
    client_must(&http, "GET", "/viewer/main.js", NULL);
    client_call(&http, "MINE", "/mine", NULL);
    client_must(&http, "GET", "/v1/maps/mine/path?from_tile=0,0&to_tile=1,0", NULL);
    client_must(&http, "GET", "/v1/maps/mine/path?from_tile=0,0&to_tile=3,0", NULL);
    client_must(&http, "GET", "/v1/maps/mine/path?from_tile=1,0&to_tile=2,2", NULL);
    client_must(&http, "POST", "/v1/maps/mine/rays", quoted("{'rays':[[0,0,1,1],[0,0,2,2]]}"));
    client_must(&http, "POST", "/v1/maps/mine/batch",
                quoted("{'queries':[{'op':'rays','rays':[[0,0,1,1]]},{'op':'path','from_tile':[1,0]"
                       ",'to_tile':[2,2]}]}"));
    static const float packed[70000][4]; /* enough to move to a worker */
    client_send(&http, "POST", "/v1/maps/mine/rays", "Content-Type: application/octet-stream\r\n",
                packed, sizeof packed);

    ck_assert(scrape(&http, "gridsweep_rays_total") == 70003);
    ck_assert(scrape(&http, "gridsweep_requests_total{method='GET',route='/',status='200'}") == 2);
    ck_assert(scrape_until(&http, "gridsweep_requests_total" SWEEPS ",status='200'}", 3));
    ck_assert(scrape(&http, "gridsweep_requests_total" SWEEPS ",status='404'}") == 1);
    ck_assert(
        scrape(&http, "gridsweep_requests_total{method='other',route='other',status='404'}") == 1);
    ck_assert(scrape(&http, "gridsweep_request_duration_seconds_bucket" SWEEPS ",le='30'}") == 4);
    ck_assert(scrape(&http, "gridsweep_request_duration_seconds_sum" SWEEPS "}") > 0);
    ck_assert(scrape(&http, "gridsweep_paths_total{settled_by='sweep'}") == 1);
    ck_assert(scrape(&http, "gridsweep_paths_total{settled_by='regions'}") == 1);
    ck_assert(scrape(&http, "gridsweep_paths_total{settled_by='search'}") == 2);
    ck_assert(scrape(&http, "gridsweep_maps") == 1);
    ck_assert(scrape(&http, "gridsweep_memory_bytes{use='maps'}") > 0);
    ck_assert(scrape(&http, "gridsweep_connections") == 2);
    ck_assert_ptr_null(strcasestr(http.body, "mine"));
    client_close(&other);
    stop();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, check_config_names_the_line);
    tcase_add_test(tests, check_config_passes_what_would_serve);
    tcase_add_test(tests, the_service_manager_gives_defaults);
    tcase_add_test(tests, the_manual_lists_every_flag);
    tcase_add_test(tests, sighup_loads_the_folder_again);
    tcase_add_test(tests, sigterm_fails_readiness_and_finishes_requests);
    tcase_add_test(tests, systemd_is_kept_informed);
    tcase_add_test(tests, a_socket_from_systemd_outlasts_the_daemon);
    tcase_add_test(tests, a_log_line_is_one_json_object);
    tcase_add_loop_test(tests, requests_are_logged_only_on_demand, 0, 2);
    tcase_add_test(tests, a_variable_that_sets_nothing_is_reported);
    tcase_add_test(tests, metrics_count_under_bounded_labels);
}
