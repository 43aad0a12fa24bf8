#include "api/pace.h"

#include "api/search_scratch.h"
#include "support/clock.h"

/* Several times LONG_REQUEST_SECONDS, as an estimate is rough. */
#define SURELY_LONG_WORK 40000000

/* What a request may do on its connection's thread. A query that is stopped there starts again on a
 * worker, so the clock allows more than is expected, and seldom stops one. */
typedef struct allowance {
    uint64_t expected_work;
    double seconds;
    pool then;
} allowance;

static const allowance usual = {400000, 1e-3, POOL_WORK};
static const allowance of_a_search = {40000, 1e-4, POOL_SEARCH};

static exchange *exchange_of(call *c) {
    return (exchange *)((char *)c - offsetof(exchange, call));
}

static interruption check_on_connection(exchange *x, uint64_t expected_work) {
    const allowance *allowed = x->query && x->query->is_a_search ? &of_a_search : &usual;
    const double now = clock_seconds();
    if (x->paced_since == 0)
        x->paced_since = now;
    if (expected_work <= allowed->expected_work && now - x->paced_since < allowed->seconds)
        return INTERRUPTION_NONE;
    x->wanted_pool = allowed->then;
    return INTERRUPTION_NEEDS_A_WORKER;
}

static bool may_go_on(call *c, uint64_t expected_work) {
    exchange *x = exchange_of(c);
    if (x->pool == POOL_NONE)
        x->interruption = check_on_connection(x, expected_work);
    else if (x->service->supervise)
        x->interruption = x->service->supervise(x, expected_work > SURELY_LONG_WORK);
    return x->interruption == INTERRUPTION_NONE;
}

static gs_search *begin_search(call *c) {
    return search_scratch_begin(exchange_of(c)->service->memory);
}

static void end_search(call *c) {
    search_scratch_end(exchange_of(c)->service->memory);
}

const query_host pace_host = {may_go_on, begin_search, end_search};

outcome pace_refuse(exchange *x, interruption why) {
    x->interruption = why;
    if (why == INTERRUPTION_SHUTDOWN)
        problem_set(&x->problem, PROBLEM_NOT_READY, "the daemon is stopping");
    else if (why == INTERRUPTION_CLIENT_LEFT)
        problem_set(&x->problem, PROBLEM_BAD_REQUEST,
                    "the client closed its side of the connection before the answer was ready");
    else if (why == INTERRUPTION_TIMEOUT)
        problem_set(&x->problem, PROBLEM_OVERLOADED,
                    "there was no answer within --request-timeout; try again shortly");
    else
        problem_set(&x->problem, PROBLEM_OVERLOADED,
                    "too many long requests are running; try again shortly");
    return OUTCOME_REFUSED;
}

outcome pace_outcome(exchange *x, query_outcome of_query) {
    if (of_query != QUERY_STOPPED)
        return done_if(of_query == QUERY_ANSWERED);
    if (x->interruption != INTERRUPTION_NEEDS_A_WORKER)
        return pace_refuse(x, x->interruption);
    x->interruption = INTERRUPTION_NONE;
    return OUTCOME_MOVE;
}

outcome pace_expect(exchange *x, uint64_t work) {
    call *c = &x->call;
    if (call_expect(c, work))
        return OUTCOME_DONE;
    return pace_outcome(x, call_settle(c, c->meter.work, QUERY_STOPPED));
}
