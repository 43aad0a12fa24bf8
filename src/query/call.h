/* What queries run with: a map, memory, a meter and a writer. One call serves all the queries of a
 * request, on one thread at a time.
 *
 * Work on an answer counts towards `most_work`. Work on derived data does not, or a refusal would
 * depend on what is cached. The host is asked about both, and may stop either. */
#ifndef QUERY_CALL_H
#define QUERY_CALL_H

#include <gridsweep/path.h>
#include <gridsweep/rays.h>

#include "cache/cache.h"
#include "query/writer.h"
#include "support/arena.h"

#define TEAM_COUNT 32
#define WORK_OF_A_MILLISECOND 1000000 /* roughly */

typedef enum query_outcome {
    QUERY_ANSWERED,
    QUERY_REFUSED, /* the call's problem says why */
    QUERY_STOPPED  /* by the host, which may run the query again */
} query_outcome;

struct call;

/* What queries need from the program that runs them. */
typedef struct query_host {
    /* Asked every so often, and before a step that is expected to take that much work. */
    bool (*may_go_on)(struct call *c, uint64_t expected_work);
    /* Lends scratch memory for one search; NULL if out of memory. */
    gs_search *(*begin_search)(struct call *c);
    void (*end_search)(struct call *c);
} query_host;

/* What has been answered, for metrics. */
typedef enum tally_kind {
    TALLY_RAYS,
    TALLY_PATHS_BY_SWEEP,
    TALLY_PATHS_BY_REGIONS,
    TALLY_PATHS_BY_SEARCH,
    TALLY_KIND_COUNT
} tally_kind;

typedef struct tally {
    uint32_t counts[TALLY_KIND_COUNT];
} tally;

typedef struct call {
    /* The host sets these, and leaves the rest zero. */
    const query_host *host;
    const gs_map *map;
    uint64_t version;
    cache_owner *derived; /* where data derived from the map is kept */
    uint64_t most_work;
    gs_simd simd;
    const gs_allocator *scratch;
    problem *problem;
    writer out;

    gs_meter meter, building_meter;
    atomic_bool is_awaited; /* another call may be waiting for this one */
    double longest_wait;    /* the most seconds that a building had taken as this call awaited it */
    arena memory;           /* given back after each query */
    tally tally;
    const gs_map **team_maps; /* NULL, or TEAM_COUNT of them: see derived/team_map.h */
} call;

/* Before the first query, and after the last. call_end also allows a call that is all zero. */
void call_begin(call *c);
void call_end(call *c);

/* Memory that lasts until the query ends, not cleared. NULL, with the problem, if there is none. */
void *call_allocate(call *c, size_t count, size_t item_size);

/* Tells the host of a step that will take about `work`, so that it can stop the query before the
 * step rather than in it. False if it did. Nothing is counted. */
bool call_expect(call *c, uint64_t work);

/* The outcome for a status of the library. A refusal is blamed on the field `name`. */
query_outcome call_outcome(call *c, const char *name, gs_status status);

/* The outcome of work that began at `work_before` and returned `returned`, given what the meter
 * says. Stopped work is taken off the meter, so that running it again counts the same. */
query_outcome call_settle(call *c, uint64_t work_before, query_outcome returned);

/* Gives derived data that serves `need`, from the cache or newly built: see cache_fetch. */
gs_status call_derive(call *c, const derived_type *type, const void *key, size_t key_size,
                      const void *need, const void **item);

#endif
