/* A whole game tick over HTTP, at the game's own pace. */
#include <stdio.h>
#include <time.h>

#include "bench/tick.h"
#include "e2e/process.h"

enum {
    TICK_COUNT = 300,
    TARGET_MS = 5
};

static double processor_ms(const process *p) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(p->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        give_up("cannot read the daemon's processor time");
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec * 1e-6;
}

static double time_ticks(const process *daemon, const char *name, tick_digits digits) {
    tick t = tick_prepare(daemon->address, digits);
    double before = processor_ms(daemon);
    tick_times times = tick_measure(&t, TICK_COUNT);
    printf("  %-14s %10zu %8zu %8.2f %8.2f %8.2f %11.2f\n", name, t.requests[0].length / 1000,
           t.http.length / 1000, times.median_ms, times.p99_ms, times.worst_ms,
           (processor_ms(daemon) - before) / TICK_COUNT);
    tick_free(&t);
    return times.p99_ms;
}

int main(void) {
    process daemon = daemon_start(NULL);
    printf("The tick of 2,000 units over HTTP, %d times at %d Hz, in ms\n", TICK_COUNT, TICK_HERTZ);
    printf("  %-14s %10s %8s %8s %8s %8s %11s\n", "coordinates", "request kB", "reply kB", "median",
           "p99", "worst", "daemon CPU");
    double rounded = time_ticks(&daemon, "five places", TICK_FIVE_PLACES);
    double full = time_ticks(&daemon, "full doubles", TICK_FULL_DOUBLES);
    bench_at_most("p99 of the tick in ms, five places", rounded, TARGET_MS);
    bench_at_most("p99 of the tick in ms, full doubles", full, TARGET_MS);
    daemon_stop(&daemon);
    return 0;
}
