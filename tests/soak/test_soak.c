/* Players and pests share one daemon: no wrong answer, no lost edit, flat memory. */
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "e2e/expect.h"
#include "e2e/scrape.h"
#include "soak/pests.h"
#include "soak/player.h"
#include "support/clock.h"

enum {
    PLAYERS = 8,
    QUARTERS = 4,
    REQUEST_TIMEOUT = 10,
    ROUND_MILLISECONDS = 200,
    LEAST_SECONDS_TO_JUDGE = 20, /* pests have timed out by then */
    /* Until pests have come back a few times, malloc's arenas still fill with their large replies.
     */
    WARM_UP_SECONDS = 120,
    WARM_UP_MEGABYTES = 16
};

static player players[PLAYERS];
static double seconds, rate, started_at;

static double setting(const char *name, double fallback) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : fallback;
}

static void *play(void *context) {
    player *p = context;
    for (uint64_t turn = 0; clock_seconds() < started_at + seconds; turn++) {
        double due = ((double)turn * PLAYERS + p->number) / rate;
        usleep((useconds_t)(fmax(0, started_at + due - clock_seconds()) * 1e6));
        player_act(p);
    }
    return NULL;
}

static void put_map(client *c, const char *name, const grid *g) {
    char *rows = soak_rows(g);
    client_must(c, "PUT", text_of("/v1/maps/%s", name), rows);
    free(rows);
}

/* Fills `peaks` with the daemon's greatest megabytes in each quarter of the run. */
static void run(const process *daemon, pests *bad, double *peaks) {
    pthread_t threads[PLAYERS];
    started_at = clock_seconds();
    for (int i = 0; i < PLAYERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, play, &players[i]), 0);
    for (double part; (part = (clock_seconds() - started_at) / seconds) < 1;) {
        pests_act(bad);
        double *peak = &peaks[(int)(part * QUARTERS)];
        *peak = fmax(*peak, process_megabytes(daemon));
        poll(NULL, 0, ROUND_MILLISECONDS);
    }
    for (int i = 0; i < PLAYERS; i++)
        pthread_join(threads[i], NULL);
}

static void check_maps(client *c, bool restarted) {
    uint64_t version = 1;
    for (player *p = players; p < players + PLAYERS; p++) {
        player_check_maps(p, c, restarted);
        version += p->commons_edits;
    }
    EXPECT_GET(c, "/v1/maps/commons", 200, text_of("{'version':%ju}", (uintmax_t)version));
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void report(const pests *bad, const double *peaks) {
    buffer all = {0};
    uintmax_t answers = 0, edits = 0, clones = 0;
    for (const player *p = players; p < players + PLAYERS; p++) {
        buffer_append(&all, p->latencies.data, p->latencies.length);
        answers += p->answers;
        edits += p->edits + p->commons_edits;
        clones += p->clones;
    }
    float *latencies = (float *)all.data;
    size_t count = all.length / sizeof *latencies;
    qsort(latencies, count, sizeof *latencies, compare_floats);
    printf("%g s over %d connections: %zu requests, %ju answers checked, %ju edits, %ju clones\n"
           "bad clients: %ju connections, %ju cut by the daemon\n"
           "latency: median %.2f ms, 99th percentile %.2f ms\n"
           "peak resident MB in each quarter: %.1f %.1f %.1f %.1f\n",
           seconds, PLAYERS * PLAYER_CONNECTIONS, count, answers, edits, clones,
           (uintmax_t)bad->connections, (uintmax_t)bad->cut, latencies[count / 2] * 1e3,
           latencies[count / 100 * 99] * 1e3, peaks[0], peaks[1], peaks[2], peaks[3]);
    fflush(stdout);
    buffer_free(&all);
}

static process start_daemon(void) {
    return daemon_start(ARGUMENTS("--data-dir", text_of("%s/data", scratch_folder()),
                                  "--request-timeout", text_of("%d", REQUEST_TIMEOUT)));
}

START_TEST(soak) {
    process daemon = start_daemon();
    client c = client_to(daemon.address);
    grid template = grid_random(&(rng){9}, SOAK_MAP_SIDE, SOAK_MAP_SIDE, 0.04, 12);
    grid large = grid_new(1024, 1024);
    put_map(&c, "template", &template);
    put_map(&c, "commons", &template);
    put_map(&c, "large", &large);
    client_close(&c);
    for (int i = 0; i < PLAYERS; i++)
        player_join(&players[i], i, &template, daemon.address);
    static pests bad;
    pests_init(&bad, daemon.address);
    double peaks[QUARTERS] = {0};
    run(&daemon, &bad, peaks);

    ck_assert(scrape(&c, "gridsweep_connections") >= PLAYERS * PLAYER_CONNECTIONS);
    check_maps(&c, false);
    pests_leave(&bad);
    for (int i = 0; i < PLAYERS; i++)
        player_disconnect(&players[i]);
    ck_assert(scrape_until(&c, "gridsweep_connections", 1));
    ck_assert(scrape_until(&c, "gridsweep_in_flight_bytes", 0));
    client_close(&c);

    /* Sanitizers report only at a clean exit. */
    if (is_sampling())
        daemon_stop(&daemon);
    process_signal_and_wait(&daemon, SIGKILL);
    daemon = start_daemon();
    c = client_to(daemon.address);
    check_maps(&c, true);
    client_close(&c);
    daemon_stop(&daemon);

    if (seconds >= LEAST_SECONDS_TO_JUDGE) {
        report(&bad, peaks);
        ck_assert_uint_gt(bad.cut, 0);
        double allowed = 1.1 * peaks[1] + (seconds < WARM_UP_SECONDS ? WARM_UP_MEGABYTES : 0);
        ck_assert_msg(is_sampling() || peaks[3] <= allowed, "memory grew");
    }
    for (int i = 0; i < PLAYERS; i++)
        player_free(&players[i]);
    grid_free(&template);
    grid_free(&large);
}
END_TEST

void add_tests(TCase *tests) {
    seconds = setting("TEST_SOAK_SECONDS", 1);
    rate = setting("TEST_SOAK_RATE", 2000);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    tcase_set_timeout(tests, seconds + 600);
    tcase_add_test(tests, soak);
}
