#include "api/route.h"
#include "support/json_writer.h"

static bool handle_health(exchange *x) {
    JSON_LITERAL(&x->response.body, "{\"status\":\"ok\"}");
    return true;
}

static bool handle_readiness(exchange *x) {
    if (x->service->stopping)
        return problem_set(&x->problem, PROBLEM_NOT_READY, "the daemon is stopping");
    return handle_health(x);
}

static const reply_member reply[] = {{"status", SCHEMA_STRING, "Always ok.", false}, {0}};

const route routes_health[] = {
    {"GET", "/healthz", "Is the daemon alive?", ACCESS_PUBLIC, .reply = reply,
     .handle = handle_health},
    {"GET", "/readyz", "Should the daemon be sent requests?", ACCESS_PUBLIC, .reply = reply,
     .handle = handle_readiness},
    {0},
};
