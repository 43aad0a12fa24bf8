/* What the daemon counts. Each serving thread has a tally that only it writes, so counting a
 * request takes no lock and no shared cache line; a scrape adds the tallies up. */
#ifndef API_METRICS_H
#define API_METRICS_H

#include "api/exchange.h"

/* Why a connection was refused or cut. */
typedef enum drop_reason {
    DROP_LIMIT,
    DROP_DESCRIPTORS,
    DROP_TIMEOUT,
    DROP_SLOW,
    DROP_IDLE,
    DROP_REASON_COUNT
} drop_reason;

/* The transport's state at one moment. */
typedef struct transport_gauges {
    size_t connections, most_connections, requests, long_requests, parked_requests;
    size_t queued[POOL_COUNT], most_queued[POOL_COUNT];
} transport_gauges;

typedef transport_gauges transport_reader(void *context);

typedef struct metrics metrics;

/* NULL if out of memory. */
metrics *metrics_create(size_t threads, transport_reader *read, void *context);
void metrics_destroy(metrics *m);

/* Only ever from the one thread that has this number. */
void metrics_count_request(metrics *m, size_t thread, const exchange *x, double seconds);
/* From any thread. */
void metrics_count_drop(metrics *m, drop_reason reason);

/* Prometheus's text format. */
void metrics_write(service *s, buffer *out);

#endif
