/* Searches, for each query, for the request that takes the most processor time for a unit of
 * metered work, and for the one that runs longest between two questions to the host.
 *
 * SEARCH_SECONDS (1) is the time for each query, and SEARCH_SEED varies the search. SEARCH_QUERY
 * picks one query, or "edits". The worst requests are printed if they miss a target. */
#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/hard_maps.h"
#include "bench/random_request.h"
#include "codec/codec.h"
#include "query/edits.h"

#define MOST_SECONDS_A_TRY 0.02
/* Added to the work, so that a tiny request's fixed cost and noise do not count as slowness. */
#define FREE_WORK 50000
#define TARGET_NS 10.0
#define TARGET_SILENCE_MS 20.0

typedef struct trial {
    call call; /* first */
    double started_at, asked_at, longest_silence;
    uint64_t work; /* noted at each question, as a stop takes it off the meter */
} trial;

typedef struct finding {
    recipe recipe;
    double ns_a_unit, silence_ms, ms;
} finding;

static const gs_map *maps[HARD_MAP_COUNT];
static cache_owner *owners[HARD_MAP_COUNT];
static cache *derived;
static gs_search *search;

static bool may_go_on(call *c, uint64_t expected_work) {
    (void)expected_work;
    trial *t = (trial *)c;
    const double now = bench_cpu_seconds();
    t->longest_silence = fmax(t->longest_silence, now - t->asked_at);
    t->asked_at = now;
    if (c->meter.work + c->building_meter.work > t->work)
        t->work = c->meter.work + c->building_meter.work;
    return now - t->started_at < MOST_SECONDS_A_TRY;
}

static gs_search *begin_search(call *c) {
    (void)c;
    return search;
}

static void end_search(call *c) {
    (void)c;
}

static finding run(const recipe *asked, const input_value *body, cache_owner *owner) {
    static const query_host host = {may_go_on, begin_search, end_search};
    problem p;
    buffer reply = {0};
    trial t = {.call = {&host, maps[asked->map], .derived = owner, .most_work = UINT64_MAX,
                        .problem = &p, .out = {&json_writer, &reply}}};
    const gs_map *edited = NULL;
    call_begin(&t.call);
    t.started_at = t.asked_at = bench_cpu_seconds();
    if (asked->query)
        query_answer(&t.call, asked->query, (query_input){.body = body});
    else
        edits_try(&t.call, body, &edited);
    may_go_on(&t.call, 0);
    call_end(&t.call);
    gs_map_release(edited);
    buffer_free(&reply);
    const double seconds = t.asked_at - t.started_at;
    return (finding){*asked, seconds * 1e9 / (double)(t.work + FREE_WORK), t.longest_silence * 1e3,
                     seconds * 1e3};
}

/* The lesser of each figure over `rounds`, since noise only adds. */
static finding try(const recipe *asked, int rounds, bool is_cold) {
    buffer text = {0};
    recipe_write(asked, maps[asked->map], &text);
    decoded body;
    problem p;
    if (!json_decode(&body, buffer_text(&text), text.length, NULL, &p))
        give_up("%s in %.200s", p.detail, text.data);
    finding least = {*asked, INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < rounds; i++) {
        cache_owner *owner =
            is_cold ? cache_owner_create(derived) : cache_owner_retain(owners[asked->map]);
        finding f = run(asked, body.root, owner);
        cache_owner_release(owner);
        least = (finding){*asked, fmin(least.ns_a_unit, f.ns_a_unit),
                          fmin(least.silence_ms, f.silence_ms), fmin(least.ms, f.ms)};
    }
    decoded_free(&body);
    buffer_free(&text);
    return least;
}

static void print_request(const finding *f) {
    buffer text = {0};
    recipe_write(&f->recipe, maps[f->recipe.map], &text);
    printf("    %.1f ms on %s, %d entries:", f->ms, hard_map_name(f->recipe.map),
           f->recipe.entries);
    cJSON *body = cJSON_Parse(buffer_text(&text));
    for (const cJSON *member = body->child; member; member = member->string ? member->next : NULL) {
        char *shown = cJSON_PrintUnformatted(member);
        printf(" %s=%.90s", member->string ? member->string : "first", shown);
        free(shown);
    }
    putchar('\n');
    cJSON_Delete(body);
    buffer_free(&text);
}

static void hunt(const query *q, rng *r, double seconds, finding *slowest, finding *most_silent) {
    *slowest = *most_silent = (finding){.recipe = recipe_new(r, q)};
    for (const double end = bench_cpu_seconds() + seconds; bench_cpu_seconds() < end;) {
        recipe next = rng_chance(r, 0.4) ? recipe_new(r, q)
                                         : (rng_chance(r, 0.7) ? slowest : most_silent)->recipe;
        recipe_mutate(r, &next);
        const bool is_cold = rng_chance(r, 0.1);
        finding f = try(&next, 1, is_cold);
        if (f.ns_a_unit <= slowest->ns_a_unit && f.silence_ms <= most_silent->silence_ms)
            continue;
        f = try(&next, 2, is_cold);
        if (f.ns_a_unit > slowest->ns_a_unit)
            *slowest = f;
        if (f.silence_ms > most_silent->silence_ms)
            *most_silent = f;
    }
}

static double setting(const char *name, double usual) {
    return getenv(name) ? strtod(getenv(name), NULL) : usual;
}

int main(void) {
    derived = cache_create(NULL, (size_t)1 << 30);
    gs_search_create(NULL, &search);
    for (int i = 0; i < HARD_MAP_COUNT; i++) {
        maps[i] = hard_map_create(i);
        owners[i] = cache_owner_create(derived);
    }
    const char *only = getenv("SEARCH_QUERY");
    rng r = {(uint64_t)setting("SEARCH_SEED", 1)};
    double most_ns = 0, most_ms = 0;
    printf("The worst requests that a search finds %12s %22s\n", "ns a unit",
           "ms between questions");
    for (const query *const *q = all_queries;; q++) {
        const char *name = *q ? (*q)->name : "edits";
        if (!only || strcmp(only, name) == 0) {
            finding slowest, most_silent;
            hunt(*q, &r, setting("SEARCH_SECONDS", 1), &slowest, &most_silent);
            printf("  %-36s %12.1f %22.2f\n", name, slowest.ns_a_unit, most_silent.silence_ms);
            if (slowest.ns_a_unit > TARGET_NS)
                print_request(&slowest);
            if (most_silent.silence_ms > TARGET_SILENCE_MS)
                print_request(&most_silent);
            most_ns = fmax(most_ns, slowest.ns_a_unit);
            most_ms = fmax(most_ms, most_silent.silence_ms);
        }
        if (!*q)
            break;
    }
    bench_at_most("the most ns for a unit of work", most_ns, TARGET_NS);
    bench_at_most("the most ms between two questions", most_ms, TARGET_SILENCE_MS);
    return 0;
}
