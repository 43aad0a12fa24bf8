#include "api/metrics/metrics.h"
#include "api/route.h"

/* It stays on the connection's thread, so that it answers while the queues are full. */
static outcome handle(exchange *x) {
    x->response.content_type = "text/plain; version=0.0.4; charset=utf-8";
    metrics_write(x->service, &x->response.body);
    return OUTCOME_DONE;
}

const route routes_metrics[] = {
    {"GET", "/metrics", "Metrics in Prometheus's text format.", ACCESS_READ, .handle = handle,
     .reply_type = "text/plain"},
    {0},
};
