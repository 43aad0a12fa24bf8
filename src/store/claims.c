#include "store/claims.h"

#include <math.h>

#include "store/maintenance.h"
#include "store/waiters.h"
#include "support/clock.h"
#include "support/log.h"

#define ROUND_SECONDS 0.1
#define LEASE_SECONDS 0.5
#define SILENCE_SECONDS 0.75 /* with no answer, after which the storage counts as down */
#define PAUSE_SECONDS 0.4    /* between two ticks, after which this process must have been paused */
#define RENEWAL_SECONDS 600.0

name_claim claims_make(store *s, slot *entry, bool durable, double *settled_at) {
    storage *database = s->database;
    name_claim claim = {database->claims->stamp_now(database), 0};
    pthread_mutex_lock(&s->mutex);
    uint64_t epoch = s->claims_epoch;
    uint64_t known =
        entry->rival_stamp > entry->claim.stamp ? entry->rival_stamp : entry->claim.stamp;
    pthread_mutex_unlock(&s->mutex);
    if (claim.stamp <= known)
        claim.stamp = known + 1;

    double since_takeover = INFINITY;
    problem p;
    if (database->claims->make(database, entry->name, !durable, &claim.stamp, &since_takeover, &p))
        claim.epoch = epoch;
    else if (!database->silent)
        log_warning("cannot yet tell other daemons of map '%s': %s", entry->name, p.detail);
    *settled_at =
        since_takeover < LEASE_SECONDS ? clock_seconds() + LEASE_SECONDS - since_takeover : 0;
    return claim;
}

static void yield_to(store *s, slot *entry, uint64_t stamp) {
    bool was_superseded = slot_is_superseded(entry);
    if (stamp > entry->rival_stamp)
        entry->rival_stamp = stamp;
    s->superseded += !was_superseded && slot_is_superseded(entry);
    waiters_wake_ready(s, entry);
}

static void note_rival(void *context, const char *name, uint64_t stamp) {
    store *s = context;
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, name);
    if (entry)
        yield_to(s, entry, stamp);
    pthread_mutex_unlock(&s->mutex);
}

static void collect_claims(store *s, bool all, buffer *claims) {
    pthread_mutex_lock(&s->mutex);
    for (size_t at = 0; at < s->count; at++) {
        const slot *entry = s->slots[at];
        if (!slot_is_claimed(entry) || (!all && entry->claim.epoch == s->claims_epoch))
            continue;
        storage_claim claim = {.stamp = entry->claim.stamp};
        memcpy(claim.name, entry->name, sizeof claim.name);
        buffer_append(claims, &claim, sizeof claim);
    }
    pthread_mutex_unlock(&s->mutex);
}

static void note_renewal(store *s, const storage_claim *claim) {
    pthread_mutex_lock(&s->mutex);
    slot *entry = catalog_find(s, claim->name);
    if (entry && entry->claim.stamp == claim->stamp) {
        entry->claim.epoch = s->claims_epoch;
        if (claim->lost)
            yield_to(s, entry, claim->stamp + 1);
    }
    pthread_mutex_unlock(&s->mutex);
}

/* Renews all claims, or those that the storage has not confirmed in this epoch. */
static bool renew(store *s, bool all, problem *p) {
    buffer list = {0};
    collect_claims(s, all, &list);
    storage_claim *claims = (void *)list.data;
    size_t count = list.length / sizeof *claims;
    bool done = list.failure ? problem_out_of_memory(p)
                             : !count || s->database->claims->renew(s->database, claims, count, p);
    for (size_t i = 0; done && i < count; i++)
        note_renewal(s, &claims[i]);
    buffer_free(&list);
    return done;
}

/* With the mutex held. At `time` the storage either had no news or was out of reach. */
static void trust_from(store *s, double time, bool silent) {
    s->database->silent = silent;
    s->trusted_until = fmax(s->trusted_until, time + LEASE_SECONDS);
    waiters_wake_all_ready(s);
}

static bool ask(store *s, bool renew_all, problem *p) {
    const storage_claims *claims = s->database->claims;
    double asked_at = clock_seconds();
    bool missed = false;
    bool answered = claims->hear(s->database, note_rival, s, &missed, p);
    pthread_mutex_lock(&s->mutex);
    s->claims_epoch += answered && missed;
    pthread_mutex_unlock(&s->mutex);
    answered = answered && renew(s, renew_all, p);

    pthread_mutex_lock(&s->mutex);
    if (answered)
        s->answered_at = clock_seconds();
    /* A lost connection proves nothing until a new one has failed too. */
    if (answered || missed)
        trust_from(s, asked_at, !answered);
    pthread_mutex_unlock(&s->mutex);
    return answered && (!renew_all || claims->drop_abandoned(s->database, p));
}

bool claims_prepare(store *s, problem *p) {
    return ask(s, true, p);
}

void *claims_run(void *context) {
    store *s = context;
    double renewal_due = clock_seconds() + RENEWAL_SECONDS;
    for (bool was_answered = true; maintenance_rest(s, ROUND_SECONDS);) {
        bool renew_all = clock_seconds() >= renewal_due;
        problem p;
        bool answered = ask(s, renew_all, &p);
        if (answered && renew_all)
            renewal_due = clock_seconds() + RENEWAL_SECONDS;
        if (was_answered && !answered)
            log_warning("cannot tell whether matches have moved to other daemons: %s", p.detail);
        was_answered = answered;
    }
    return NULL;
}

void claims_tick(store *s) {
    pthread_mutex_lock(&s->mutex);
    double now = clock_seconds();
    /* Time for which this process did not run does not count against the storage. */
    if (now - s->ticked_at > PAUSE_SECONDS) {
        s->running_since = now;
        s->database->silent = false;
    }
    s->ticked_at = now;
    if (now - fmax(s->running_since, s->answered_at) > SILENCE_SECONDS)
        trust_from(s, now, true);
    pthread_mutex_unlock(&s->mutex);
}
