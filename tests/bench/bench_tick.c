/* A whole game tick over HTTP, at the game's own pace. */
#include <stdio.h>

#include "bench/tick.h"
#include "e2e/process.h"

enum {
    TICK_COUNT = 300,
    TARGET_MS = 5
};

static tick_times time_ticks(const process *daemon, const char *name, tick_form form) {
    tick t = tick_prepare(daemon->address, form);
    double before = process_cpu_seconds(daemon);
    tick_times times = tick_measure(&t, TICK_COUNT);
    printf("  %-14s %10zu %8zu %8.2f %8.2f %8.2f %11.2f\n", name, t.requests[0].length / 1000,
           t.http.length / 1000, times.median_ms, times.p99_ms, times.worst_ms,
           (process_cpu_seconds(daemon) - before) * 1e3 / TICK_COUNT);
    tick_free(&t);
    return times;
}

int main(void) {
    process daemon = daemon_start(NULL);
    printf("The tick of 2,000 units over HTTP, %d times at %d Hz, in ms\n", TICK_COUNT, TICK_HERTZ);
    printf("  %-14s %10s %8s %8s %8s %8s %11s\n", "form", "request kB", "reply kB", "median", "p99",
           "worst", "daemon CPU");
    tick_times rounded = time_ticks(&daemon, "five places", TICK_FIVE_PLACES);
    tick_times full = time_ticks(&daemon, "full doubles", TICK_FULL_DOUBLES);
    tick_times binary = time_ticks(&daemon, "CBOR", TICK_CBOR);
    bench_at_most("p99 of the tick in ms, five places", rounded.p99_ms, TARGET_MS);
    bench_at_most("p99 of the tick in ms, full doubles", full.p99_ms, TARGET_MS);
    printf("  %-62s %11.2f\n", "the median in JSON, times that in CBOR",
           rounded.median_ms / binary.median_ms);
    daemon_stop(&daemon);
    return 0;
}
