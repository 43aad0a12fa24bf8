#include "query/call.h"

#include "query/derived/team_map.h"

enum {
    WORK_BETWEEN_QUESTIONS = 1 << 15,
    WORK_OF_A_WAIT = 1 << 22
};

/* A host that has said no is not asked again, or it would forget why. */
static bool host_allows(call *c, uint64_t expected_work) {
    c->meter.stopped = c->meter.stopped || !c->host->may_go_on(c, expected_work);
    return !c->meter.stopped;
}

static bool ask_host(gs_meter *meter) {
    call *c = meter->context;
    meter->ask_at = meter->work + WORK_BETWEEN_QUESTIONS;
    c->meter.stopped |= c->meter.work > c->most_work;
    return host_allows(c, 0);
}

static gs_meter meter_from(call *c, uint64_t work) {
    return (gs_meter){work, work + WORK_BETWEEN_QUESTIONS, ask_host, .context = c};
}

void call_begin(call *c) {
    c->meter = c->building_meter = meter_from(c, 0);
    c->memory.allocator = c->scratch;
}

void call_end(call *c) {
    arena_free(&c->memory);
    team_maps_release(c);
}

void *call_allocate(call *c, size_t count, size_t item_size) {
    void *memory = arena_allocate(&c->memory, count, item_size);
    if (!memory)
        problem_out_of_memory(c->problem);
    return memory;
}

bool call_expect(call *c, uint64_t work) {
    return work > WORK_BETWEEN_QUESTIONS ? host_allows(c, work) : !c->meter.stopped;
}

query_outcome call_outcome(call *c, const char *name, gs_status status) {
    if (status == GS_OK)
        return QUERY_ANSWERED;
    if (status == GS_ERROR_STOPPED)
        return QUERY_STOPPED;
    if (status == GS_ERROR_MEMORY)
        problem_out_of_memory(c->problem);
    else
        problem_in_field(c->problem, PROBLEM_INVALID_FIELD, name, "'%s' is not valid: %s", name,
                         gs_status_text(status));
    return QUERY_REFUSED;
}

query_outcome call_settle(call *c, uint64_t work_before, query_outcome returned) {
    if (c->meter.work > c->most_work) {
        problem_too_much_work(c->problem);
        return QUERY_REFUSED;
    }
    if (!c->meter.stopped)
        return returned;
    c->meter = meter_from(c, work_before);
    c->building_meter = meter_from(c, 0);
    return QUERY_STOPPED;
}

static bool may_wait(void *context, double seconds) {
    call *c = context;
    if (seconds > c->longest_wait)
        c->longest_wait = seconds;
    return call_expect(c, WORK_OF_A_WAIT);
}

gs_status call_derive(call *c, const derived_type *type, const void *key, size_t key_size,
                      const void *need, const void **item) {
    const cache_request request = {.type = type,
                                   .key = key,
                                   .key_size = key_size,
                                   .need = need,
                                   .version = c->version,
                                   .meter = &c->building_meter,
                                   .may_wait = may_wait,
                                   .context = c,
                                   .is_awaited = &c->is_awaited};
    return cache_fetch(c->derived, &request, item);
}
