#include "store/waiters.h"

#include <math.h>

#include "store/claims.h"
#include "support/clock.h"

#define PATIENCE_SECONDS 1.0

static void wake(store *s, store_waiter *waiter) {
    TAILQ_REMOVE(&s->waiters, waiter, by_deadline);
    if (waiter->slot)
        TAILQ_REMOVE(&waiter->slot->waiters, waiter, in_slot);
    waiter->slot = NULL;
    waiter->parked = false;
    waiter->wake(waiter);
}

/* Nearly all wait equally long, so the place is at or near the end. */
static void queue_by_deadline(store *s, store_waiter *waiter) {
    store_waiter *earlier = TAILQ_LAST(&s->waiters, waiter_list);
    while (earlier && earlier->deadline > waiter->deadline)
        earlier = TAILQ_PREV(earlier, waiter_list, by_deadline);
    if (earlier) {
        TAILQ_INSERT_AFTER(&s->waiters, earlier, waiter, by_deadline);
    } else {
        TAILQ_INSERT_HEAD(&s->waiters, waiter, by_deadline);
        pthread_cond_signal(&s->schedule_changed);
    }
    waiter->parked = true;
}

static bool must_wait(const store *s, const slot *entry, uint64_t version, double now) {
    uint64_t current = entry->state.current.version;
    if (!current || slot_is_superseded(entry))
        return false;
    return current < version || slot_is_in_doubt(s, entry, now);
}

bool store_park(store *s, const char *name, wanted_version wanted, store_waiter *waiter) {
    double now = clock_seconds();
    if (waiter->deadline == 0)
        waiter->deadline = now + PATIENCE_SECONDS;
    if (now >= waiter->deadline)
        return false;
    waiter->version = wanted_version_to_reach(wanted);
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    if (entry && must_wait(s, entry, waiter->version, now)) {
        waiter->slot = entry;
        TAILQ_INSERT_TAIL(&entry->waiters, waiter, in_slot);
        queue_by_deadline(s, waiter);
    } else {
        waiter->wake(waiter);
    }
    pthread_mutex_unlock(&s->mutex);
    return true;
}

void store_park_until(store *s, double time, store_waiter *waiter) {
    waiter->deadline = time;
    pthread_mutex_lock(&s->mutex);
    queue_by_deadline(s, waiter);
    pthread_mutex_unlock(&s->mutex);
}

void waiters_wake_ready(store *s, slot *entry) {
    for (store_waiter *waiter = TAILQ_FIRST(&entry->waiters), *next; waiter; waiter = next) {
        next = TAILQ_NEXT(waiter, in_slot);
        if (!must_wait(s, entry, waiter->version, clock_seconds()))
            wake(s, waiter);
    }
}

void waiters_wake_all_ready(store *s) {
    double now = clock_seconds();
    for (store_waiter *waiter = TAILQ_FIRST(&s->waiters), *next; waiter; waiter = next) {
        next = TAILQ_NEXT(waiter, by_deadline);
        if (waiter->slot && !must_wait(s, waiter->slot, waiter->version, now))
            wake(s, waiter);
    }
}

void waiters_wake_all(store *s, slot *entry) {
    while (!TAILQ_EMPTY(&entry->waiters))
        wake(s, TAILQ_FIRST(&entry->waiters));
}

double waiters_wake_late(store *s, double now) {
    while (!TAILQ_EMPTY(&s->waiters) && TAILQ_FIRST(&s->waiters)->deadline <= now)
        wake(s, TAILQ_FIRST(&s->waiters));
    return TAILQ_EMPTY(&s->waiters) ? INFINITY : TAILQ_FIRST(&s->waiters)->deadline;
}
