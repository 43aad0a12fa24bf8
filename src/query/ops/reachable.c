#include "query/parts/trip.h"

static const field fields[] = {
    TRIP_FIELDS,
    {0},
};

static query_outcome answer(call *c, trip *t) {
    bool reachable = t->path.status != GS_PATH_UNREACHABLE;
    gs_status status = GS_OK;
    if (t->path.status == GS_PATH_UNSETTLED)
        status = gs_reachable(t->walls.map, t->regions, &t->asked, c->scratch, &reachable, NULL);
    WRITE_KEY(c->out, "reachable");
    write_flag(c->out, reachable);
    return call_outcome(c, "from", status);
}

static query_outcome run(call *c, const void *input) {
    return trip_run(c, input, answer);
}

static const reply_member reply[] = {
    {"reachable", SCHEMA_BOOLEAN, "Whether path, with no budget, is direct or found.", false},
    {0},
};

const query query_reachable = {
    .name = "reachable",
    .summary = "Is there a way from one place to another? Needs no search.",
    .fields = fields,
    .input_size = sizeof(trip_input),
    .reply = reply,
    .run = run,
};
