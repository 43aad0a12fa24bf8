#include "store/maintenance.h"

#include <math.h>

#include "store/claims.h"
#include "store/follower.h"
#include "store/waiters.h"
#include "support/clock.h"

#define TICK_SECONDS 0.1

bool maintenance_rest(store *s, double seconds) {
    pthread_mutex_lock(&s->mutex);
    if (!s->closing && seconds > 0)
        clock_wait_until(&s->closing_changed, &s->mutex, clock_seconds() + seconds);
    bool closing = s->closing;
    pthread_mutex_unlock(&s->mutex);
    return !closing;
}

/* Wakes waiters as their deadlines pass, for one tick. Returns whether to go on. */
static bool await_tick(store *s) {
    double now = clock_seconds(), tick = now + TICK_SECONDS;
    pthread_mutex_lock(&s->mutex);
    while (now < tick && !s->closing) {
        clock_wait_until(&s->schedule_changed, &s->mutex, fmin(tick, waiters_wake_late(s, now)));
        now = clock_seconds();
    }
    bool closing = s->closing;
    pthread_mutex_unlock(&s->mutex);
    return !closing;
}

static void *keep_time(void *context) {
    store *s = context;
    while (await_tick(s)) {
        if (store_is_shared(s))
            claims_tick(s);
        history_expire(s);
        catalog_expire(s);
    }
    return NULL;
}

static bool start_thread(store *s, void *(*run)(void *), problem *p) {
    if (pthread_create(&s->threads[s->thread_count], NULL, run, s) != 0)
        return problem_set(p, PROBLEM_OUT_OF_MEMORY, "cannot start a thread");
    s->thread_count++;
    return true;
}

bool maintenance_start(store *s, problem *p) {
    if (s->database && !(follower_prepare(s, p) && start_thread(s, follower_run, p)))
        return false;
    if (store_is_shared(s) && !(claims_prepare(s, p) && start_thread(s, claims_run, p)))
        return false;
    return start_thread(s, keep_time, p);
}

void maintenance_stop(store *s) {
    pthread_mutex_lock(&s->mutex);
    s->closing = true;
    pthread_cond_broadcast(&s->closing_changed);
    pthread_cond_signal(&s->schedule_changed);
    pthread_mutex_unlock(&s->mutex);
    while (s->thread_count)
        pthread_join(s->threads[--s->thread_count], NULL);
}
