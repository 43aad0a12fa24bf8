#include "api/metrics/metrics.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "api/endpoints.h"
#include "support/limits.h"

#define CACHE_LINE 64

/* The last also stands for any that is not listed. */
static const unsigned statuses[] = {200, 201, 204, 304, 400, 401, 403, 404, 405,
                                    409, 412, 413, 415, 422, 503, 507, 499, 500};
static const double bounds[] = {25e-6, 100e-6, 250e-6, 1e-3, 2.5e-3, 5e-3,
                                10e-3, 50e-3,  0.25,   1,    5,      30};

/* Where each count stands in a series. */
enum {
    FIRST_STATUS = 0,
    FIRST_BUCKET = FIRST_STATUS + COUNT_OF(statuses),
    NANOSECONDS = FIRST_BUCKET + COUNT_OF(bounds) + 1,
    FIRST_TALLY,
    SERIES_LENGTH = FIRST_TALLY + TALLY_KIND_COUNT
};

/* One thread's counts for one endpoint. */
typedef struct series {
    alignas(CACHE_LINE) _Atomic uint64_t counts[SERIES_LENGTH];
} series;

struct metrics {
    endpoint_list endpoints;
    size_t threads;
    series *tallies; /* for each thread: each endpoint, then requests that matched none */
    transport_reader *read;
    void *context;
    time_t started;
    _Atomic uint64_t drops[DROP_REASON_COUNT];
};

metrics *metrics_create(size_t threads, transport_reader *read, void *context) {
    metrics *m = malloc(sizeof *m);
    if (!m)
        return NULL;
    *m = (metrics){.threads = threads, .read = read, .context = context, .started = time(NULL)};
    bool listed = endpoints_list(&m->endpoints);
    size_t size = threads * (m->endpoints.count + 1) * sizeof(series);
    m->tallies = listed ? aligned_alloc(CACHE_LINE, size) : NULL;
    if (!m->tallies) {
        metrics_destroy(m);
        return NULL;
    }
    memset(m->tallies, 0, size);
    return m;
}

void metrics_destroy(metrics *m) {
    if (!m)
        return;
    free(m->endpoints.items);
    free(m->tallies);
    free(m);
}

static series *series_of(const metrics *m, size_t thread, size_t number) {
    return &m->tallies[thread * (m->endpoints.count + 1) + number];
}

static void add(series *s, size_t place, uint64_t amount) {
    uint64_t count = atomic_load_explicit(&s->counts[place], memory_order_relaxed);
    atomic_store_explicit(&s->counts[place], count + amount, memory_order_relaxed);
}

void metrics_count_request(metrics *m, size_t thread, const exchange *x, double seconds) {
    series *s = series_of(m, thread, endpoints_find(&m->endpoints, x));
    size_t status = 0, bucket = 0;
    while (status + 1 < COUNT_OF(statuses) && statuses[status] != x->response.status)
        status++;
    while (bucket < COUNT_OF(bounds) && seconds > bounds[bucket])
        bucket++;
    add(s, FIRST_STATUS + status, 1);
    add(s, FIRST_BUCKET + bucket, 1);
    add(s, NANOSECONDS, (uint64_t)(seconds * 1e9));
    for (size_t kind = 0; kind < TALLY_KIND_COUNT; kind++)
        if (x->call.tally.counts[kind] && x->response.status == 200)
            add(s, FIRST_TALLY + kind, x->call.tally.counts[kind]);
}

void metrics_count_drop(metrics *m, drop_reason reason) {
    m->drops[reason]++;
}

static uint64_t total(const metrics *m, size_t number, size_t place) {
    uint64_t sum = 0;
    for (size_t i = 0; i < m->threads; i++)
        sum += atomic_load_explicit(&series_of(m, i, number)->counts[place], memory_order_relaxed);
    return sum;
}

/* Counters, and only they, have names that end in _total. */
static void describe(buffer *out, const char *name, const char *help) {
    bool counts = strcmp(strrchr(name, '_'), "_total") == 0;
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                  counts ? "counter" : "gauge");
}

static void write_single(buffer *out, const char *name, const char *help, double value) {
    describe(out, name, help);
    buffer_printf(out, "%s %.16g\n", name, value);
}

typedef struct sample {
    const char *label;
    uint64_t value;
} sample;

#define SAMPLES(...) ((const sample[]){__VA_ARGS__, {0}})

static void write_family(buffer *out, const char *name, const char *help, const char *label,
                         const sample *samples) {
    describe(out, name, help);
    for (const sample *s = samples; s->label; s++)
        buffer_printf(out, "%s{%s=\"%s\"} %ju\n", name, label, s->label, (uintmax_t)s->value);
}

typedef struct labels {
    char text[160];
} labels;

/* Labels come from the route table alone, never from a request. */
static labels labels_of(const metrics *m, size_t number) {
    labels l = {"method=\"other\",route=\"other\""};
    if (number < m->endpoints.count)
        snprintf(l.text, sizeof l.text, "method=\"%s\",route=\"%s\"",
                 m->endpoints.items[number].route->method, m->endpoints.items[number].path);
    return l;
}

static void write_requests(const metrics *m, buffer *out) {
    describe(out, "gridsweep_requests_total", "Requests ended; 499 means before a reply was made.");
    for (size_t number = 0; number <= m->endpoints.count; number++) {
        for (size_t i = 0; i < COUNT_OF(statuses); i++) {
            uintmax_t count = total(m, number, FIRST_STATUS + i);
            if (count)
                buffer_printf(out, "gridsweep_requests_total{%s,status=\"%u\"} %ju\n",
                              labels_of(m, number).text, statuses[i], count);
        }
    }
}

static void write_tallies(const metrics *m, buffer *out) {
    uint64_t sums[TALLY_KIND_COUNT] = {0};
    for (size_t number = 0; number < m->endpoints.count; number++)
        for (size_t kind = 0; kind < TALLY_KIND_COUNT; kind++)
            sums[kind] += total(m, number, FIRST_TALLY + kind);
    write_single(out, "gridsweep_rays_total", "Rays answered in bulk.", (double)sums[TALLY_RAYS]);
    write_family(out, "gridsweep_paths_total", "Path queries, by what settled them.", "settled_by",
                 SAMPLES({"sweep", sums[TALLY_PATHS_BY_SWEEP]},
                         {"regions", sums[TALLY_PATHS_BY_REGIONS]},
                         {"search", sums[TALLY_PATHS_BY_SEARCH]}));
}

#define DURATION "gridsweep_request_duration_seconds"

static void write_durations(const metrics *m, size_t number, buffer *out) {
    uintmax_t within[COUNT_OF(bounds) + 1], count = 0;
    for (size_t i = 0; i < COUNT_OF(within); i++)
        within[i] = count += total(m, number, FIRST_BUCKET + i);
    if (!count)
        return;
    labels l = labels_of(m, number);
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        buffer_printf(out, DURATION "_bucket{%s,le=\"%g\"} %ju\n", l.text, bounds[i], within[i]);
    buffer_printf(out, DURATION "_bucket{%s,le=\"+Inf\"} %ju\n", l.text, count);
    buffer_printf(out, DURATION "_sum{%s} %.9f\n" DURATION "_count{%s} %ju\n", l.text,
                  (double)total(m, number, NANOSECONDS) / 1e9, l.text, count);
}

static void write_queues(buffer *out, const char *name, const char *help, const size_t *by_pool) {
    write_family(out, name, help, "queue",
                 SAMPLES({"work", by_pool[POOL_WORK]}, {"write", by_pool[POOL_WRITE]},
                         {"wait", by_pool[POOL_WAIT]}, {"search", by_pool[POOL_SEARCH]}));
}

static void write_transport(const metrics *m, buffer *out) {
    write_requests(m, out);
    write_tallies(m, out);
    buffer_append_text(out, "# HELP " DURATION " From the request line to the reply's last byte.\n"
                            "# TYPE " DURATION " histogram\n");
    for (size_t number = 0; number <= m->endpoints.count; number++)
        write_durations(m, number, out);

    transport_gauges now = m->read(m->context);
    write_single(out, "gridsweep_requests_in_flight", "Requests begun and not yet answered.",
                 (double)now.requests);
    write_single(out, "gridsweep_connections", "Open connections.", (double)now.connections);
    write_single(out, "gridsweep_connections_limit", "The most connections.",
                 (double)now.most_connections);
    write_family(
        out, "gridsweep_connections_dropped_total", "Connections refused or cut.", "reason",
        SAMPLES({"limit", m->drops[DROP_LIMIT]}, {"descriptors", m->drops[DROP_DESCRIPTORS]},
                {"timeout", m->drops[DROP_TIMEOUT]}, {"slow", m->drops[DROP_SLOW]},
                {"idle", m->drops[DROP_IDLE]}));
    write_queues(out, "gridsweep_queue_length", "Requests waiting for a worker.", now.queued);
    write_queues(out, "gridsweep_queue_limit", "The most that may wait.", now.most_queued);
    write_single(out, "gridsweep_long_requests",
                 "Requests that are taking turns, as they are long.", (double)now.long_requests);
    write_single(out, "gridsweep_parked_requests", "Requests that wait for a version.",
                 (double)now.parked_requests);
    write_single(out, "process_start_time_seconds", "Since the Unix epoch.", (double)m->started);
}

static void write_memory(service *s, buffer *out) {
    size_t maps = s->memory->used_by_maps, used = s->memory->used;
    write_family(out, "gridsweep_memory_bytes", "Memory taken from the budget.", "use",
                 SAMPLES({"maps", maps}, {"requests", used > maps ? used - maps : 0}));
    write_single(out, "gridsweep_memory_limit_bytes", "The budget.", (double)s->memory->limit);
    write_single(out, "gridsweep_in_flight_bytes", "Held by large bodies and replies in transit.",
                 (double)s->in_flight);
    write_single(out, "gridsweep_in_flight_limit_bytes", "The most bytes in flight.",
                 (double)s->most_in_flight);
}

static void write_maps(service *s, buffer *out) {
    store_stats stats = store_read_stats(s->store);
    write_single(out, "gridsweep_maps", "Maps that exist.", (double)stats.maps);
    write_single(out, "gridsweep_maps_loaded", "Maps in memory.", (double)stats.loaded_maps);
    write_single(out, "gridsweep_maps_damaged", "Stored maps that cannot be read.",
                 (double)stats.damaged_maps);
    write_single(out, "gridsweep_maps_superseded_total",
                 "Matches dropped because another daemon made one of their name.",
                 (double)stats.superseded);
    write_single(out, "gridsweep_map_evictions_total", "Stored maps let go to free memory.",
                 (double)stats.evictions);
    write_single(out, "gridsweep_database_up", "0 while a shared database cannot be reached.",
                 stats.database_reachable);
    write_single(out, "gridsweep_database_lag_seconds",
                 "Since this daemon was last level with a shared database.", stats.lag_seconds);
}

static void write_cache(service *s, buffer *out) {
    cache_stats stats = cache_read_stats(store_cache(s->store));
    write_single(out, "gridsweep_cache_bytes", "Derived data that is kept, some of it shared.",
                 (double)stats.bytes);
    write_single(out, "gridsweep_cache_limit_bytes", "The most that is kept.",
                 (double)stats.most_bytes);
    write_single(out, "gridsweep_cache_builds_total", "Derived data built or brought up to date.",
                 (double)stats.builds);
    write_single(out, "gridsweep_cache_evictions_total", "Derived data let go for lack of room.",
                 (double)stats.evictions);
}

static void write_process(const service *s, buffer *out) {
    describe(out, "gridsweep_build_info", "The version, and the processor path for rays.");
    buffer_printf(out, "gridsweep_build_info{version=\"%s\",simd=\"%s\"} 1\n", gs_version(),
                  s->simd == GS_SIMD_AVX512 ? "avx512"
                  : s->simd == GS_SIMD_AVX2 ? "avx2"
                                            : "scalar");
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    write_single(out, "process_cpu_seconds_total", "User and system time.",
                 (double)used.tv_sec + (double)used.tv_nsec / 1e9);
    char pages[128];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return;
    if (fgets(pages, sizeof pages, file))
        write_single(out, "process_resident_memory_bytes", "Resident memory.",
                     strtod(strchrnul(pages, ' '), NULL) * (double)sysconf(_SC_PAGESIZE));
    fclose(file);
}

void metrics_write(service *s, buffer *out) {
    if (s->metrics)
        write_transport(s->metrics, out);
    write_memory(s, out);
    write_maps(s, out);
    write_cache(s, out);
    write_process(s, out);
}
