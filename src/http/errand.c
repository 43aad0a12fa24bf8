#include "http/errand.h"

#include <poll.h>
#include <time.h>

#include "api/api.h"
#include "support/clock.h"

#define SECONDS_BETWEEN_CHECKS 0.001
#define SECONDS_BETWEEN_CHECKS_IN_LINE 0.025
/* A client that only shuts down its sending side looks like one that has left, and still gets any
 * answer that takes less than this. */
#define SECONDS_FOR_A_CLOSED_CLIENT 0.04
/* With no room for another long request, one may run on in its pool for this long. */
#define MOST_SECONDS_IN_A_POOL 0.25

static errand *errand_of(exchange *x) {
    return (errand *)((char *)x - offsetof(errand, exchange));
}

static double thread_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool client_has_closed(const errand *e) {
    struct pollfd watch = {e->connection->socket, POLLRDHUP, 0};
    return poll(&watch, 1, 0) > 0;
}

static interruption check_deadlines(const errand *e, double now) {
    const site *s = e->loop->site;
    if (s->closing)
        return INTERRUPTION_SHUTDOWN;
    bool is_late = now - e->connection->since > s->config.request_seconds;
    return is_late ? INTERRUPTION_TIMEOUT : INTERRUPTION_NONE;
}

static interruption check(exchange *x) {
    const errand *e = errand_of(x);
    const double now = clock_seconds();
    if (now - e->started_at > SECONDS_FOR_A_CLOSED_CLIENT && client_has_closed(e))
        return INTERRUPTION_CLIENT_LEFT;
    return check_deadlines(e, now);
}

/* The request keeps its thread, which leaves the pool, so it does no work twice. */
static bool become_long(errand *e, double seconds_run) {
    e->is_long = turns_join(&e->loop->site->turns, &e->taker, seconds_run);
    if (e->is_long)
        workers_leave_pool();
    return e->is_long;
}

static interruption wait_in_line(errand *e, double seconds_run) {
    for (;;) {
        /* Others wait for what it is building or writing, and one of them may hold the turn. */
        bool is_awaited = e->exchange.call.is_awaited;
        double deadline = is_awaited ? 0 : clock_seconds() + SECONDS_BETWEEN_CHECKS_IN_LINE;
        bool has_turn = turns_await(&e->loop->site->turns, &e->taker, seconds_run, deadline);
        interruption why = check(&e->exchange);
        if (has_turn || is_awaited || why != INTERRUPTION_NONE)
            return why;
    }
}

interruption errand_supervise(exchange *x, bool will_be_long) {
    errand *e = errand_of(x);
    const double now = clock_seconds();
    /* One writer applies the edits of all who wait for the same map. */
    const bool is_on_own_thread = pthread_equal(e->worker, pthread_self());
    /* Waiting for a long request keeps a thread from the pool just as running does. */
    const double seconds_waited = x->call.longest_wait;
    will_be_long |= is_on_own_thread && !e->is_long && seconds_waited > LONG_REQUEST_SECONDS;
    if (now < e->next_check_at && !will_be_long)
        return INTERRUPTION_NONE;
    e->next_check_at = now + SECONDS_BETWEEN_CHECKS;
    if (!is_on_own_thread)
        return check(x);
    const double seconds_run = thread_seconds() - e->first_thread_seconds;
    if (!e->is_long && (will_be_long || seconds_run > LONG_REQUEST_SECONDS))
        become_long(e, seconds_run);
    if (e->is_long)
        return wait_in_line(e, seconds_run + seconds_waited);
    return seconds_run > MOST_SECONDS_IN_A_POOL ? INTERRUPTION_TOO_MANY_LONG : check(x);
}

void errand_give_way(void *waiting_exchange) {
    errand *e = errand_of(waiting_exchange);
    if (e->is_long || become_long(e, thread_seconds() - e->first_thread_seconds))
        turns_rest(&e->loop->site->turns, &e->taker);
}

/* On true the errand belongs to a worker; on false its reply is complete. */
static bool submit(errand *e) {
    exchange *x = &e->exchange;
    if (workers_submit(e->loop->site->pools[x->wanted_pool], &e->job))
        return true;
    problem_set(&x->problem, PROBLEM_OVERLOADED, "too many %s are waiting; try again shortly",
                x->wanted_pool == POOL_SEARCH ? "searches" : "requests");
    return api_refuse(x);
}

/* The request holds no place in a queue meanwhile, and is owed one. */
static void wake(store_waiter *waiter) {
    errand *e = (errand *)((char *)waiter - offsetof(errand, waiter));
    site *s = e->loop->site;
    e->exchange.wanted_pool = POOL_WORK;
    workers_submit_regardless(s->pools[POOL_WORK], &e->job);
    s->parked--;
}

/* As submit. It is counted first, so that the server either sees it or is seen to be closing. */
static bool park(errand *e) {
    exchange *x = &e->exchange;
    site *s = e->loop->site;
    s->parked++;
    e->waiter.wake = wake;
    if (!s->closing && store_park(x->service->store, x->map_name, x->wanted_version, &e->waiter))
        return true;
    s->parked--;
    return api_refuse(x);
}

/* False if the reply is complete. */
static bool send_on(errand *e, outcome reason) {
    if (reason == OUTCOME_MOVE)
        return submit(e);
    return reason == OUTCOME_PARK && park(e);
}

static outcome work_on(errand *e) {
    exchange *x = &e->exchange;
    const double now = clock_seconds();
    /* Work that would start too late is not started, so a backlog clears at once. */
    interruption why = check_deadlines(e, now);
    if (why != INTERRUPTION_NONE) {
        pace_refuse(x, why);
        return done_if(api_refuse(x));
    }
    e->next_check_at = now + SECONDS_BETWEEN_CHECKS;
    e->worker = pthread_self();
    e->first_thread_seconds = thread_seconds();
    outcome result = api_run(x, x->wanted_pool);
    if (e->is_long)
        turns_leave(&e->loop->site->turns, &e->taker);
    e->is_long = false;
    return result;
}

static void send_reply(job *j) {
    errand *e = (errand *)j;
    loop_resume(e->loop, e->link);
}

/* Counted first, as in park. A server that is closing waits for its workers instead. */
static void hold_reply(errand *e) {
    const exchange *x = &e->exchange;
    site *s = e->loop->site;
    s->parked++;
    if (!s->closing) {
        e->job.run = send_reply;
        e->waiter.wake = wake;
        store_park_until(x->service->store, x->response.not_before, &e->waiter);
        return;
    }
    s->parked--;
    while (clock_seconds() < x->response.not_before)
        poll(NULL, 0, 10);
    send_reply(&e->job);
}

static void run(job *j) {
    errand *e = (errand *)j;
    if (send_on(e, work_on(e)))
        return;
    if (e->exchange.response.not_before > 0)
        hold_reply(e);
    else
        loop_resume(e->loop, e->link);
}

bool errand_start(errand *e, outcome reason) {
    e->job.run = run;
    e->started_at = clock_seconds();
    return send_on(e, reason);
}
