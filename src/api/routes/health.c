#include "api/pace.h"
#include "api/route.h"

static outcome handle_health(exchange *x) {
    const writer out = x->call.out;
    write_begin_object(out);
    WRITE_KEY(out, "status");
    write_text(out, "ok");
    write_end_object(out);
    return OUTCOME_DONE;
}

static outcome handle_readiness(exchange *x) {
    if (x->service->stopping)
        return pace_refuse(x, INTERRUPTION_SHUTDOWN);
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
