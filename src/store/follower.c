#include "store/follower.h"

#include "store/load.h"
#include "store/maintenance.h"
#include "store/transaction.h"
#include "support/clock.h"
#include "support/log.h"

#define ROUND_SECONDS 0.1
#define SCAN_SECONDS 30.0 /* notifications are only a wake-up, so also compare on a timer */

/* Maps that are not durable leave no trace of their versions. So the storage holds a ceiling, kept
 * this far ahead of them, and after a restart new maps begin above it. */
#define VERSIONS_AHEAD ((uint64_t)1 << 20)

typedef enum source {
    FROM_STARTUP,     /* load the map too */
    FROM_SCAN,        /* any difference counts: the database may have been restored */
    FROM_NOTIFICATION /* which may be older than what is known here */
} source;

/* Whether the slot agrees with `head`. One that has no map in memory and no other user is made to,
 * which spares the database a query for each edit of a map that this daemon does not serve. */
static bool agree(store *s, slot *entry, const storage_head *head, source from) {
    version_list skipped = TAILQ_HEAD_INITIALIZER(skipped);
    pthread_mutex_lock(&s->mutex);
    uint64_t known = entry->state.current.version;
    bool loaded = entry->state.current.map != NULL;
    pthread_mutex_unlock(&s->mutex);
    if (head->exists && !loaded)
        history_add_skipped(s, &skipped, known, head->version - 1);

    pthread_mutex_lock(&s->mutex);
    map_state *state = &entry->state;
    entry->last_scan = s->scans;
    if (entry->users == 1 && !state->current.map && head->version > state->last_version) {
        map_state stored = load_state_of_head(head);
        catalog_publish(s, entry, &stored, &skipped);
    }
    const map_version *now = &state->current;
    bool in_sync = head->exists ? load_is_at_head(now, head) : !now->durable;
    in_sync |= from == FROM_NOTIFICATION && now->durable && now->version > head->version;
    pthread_mutex_unlock(&s->mutex);
    history_discard(s, &skipped);
    return in_sync;
}

/* Fails only if the storage does: a map that is damaged or too large is that map's own problem. */
static bool catch_up(store *s, const named_head *news, source from, problem *p) {
    slot *entry = catalog_enter(s, news->name);
    if (!entry)
        return problem_out_of_memory(p);
    bool load = from == FROM_STARTUP && news->head.exists;
    map_version pinned = {0};
    bool done = (agree(s, entry, &news->head, from) && !load) ||
                transaction_refresh(s, news->name, load ? &pinned : NULL, p);
    map_version_release(&pinned);
    catalog_leave(s, entry);
    if (!done && p->code == PROBLEM_OUT_OF_MEMORY)
        log_error("map '%s' is not loaded: %s", news->name, p->detail);
    return done || load_failed_for_the_map(p);
}

static bool catch_up_all(store *s, const buffer *heads, source from, problem *p) {
    const named_head *news = (const void *)heads->data;
    bool done = !heads->failure || problem_out_of_memory(p);
    for (size_t i = 0; done && i < heads->length / sizeof *news; i++)
        done = catch_up(s, &news[i], from, p);
    return done;
}

/* Adds, as deleted, each stored map that the scan did not list. */
static void collect_unlisted(store *s, buffer *heads) {
    pthread_mutex_lock(&s->mutex);
    for (size_t at = 0; at < s->count; at++)
        if (s->slots[at]->state.current.durable && s->slots[at]->last_scan != s->scans)
            storage_collect_head(heads, s->slots[at]->name, &(storage_head){0});
    pthread_mutex_unlock(&s->mutex);
}

/* Deleted names are never forgotten and may be many. Shared storage is asked about one whenever it
 * is used again; otherwise their versions are learnt once, at the start. */
static bool scan_all(store *s, problem *p) {
    source from = store_is_shared(s) ? FROM_SCAN : FROM_STARTUP;
    buffer heads = {0};
    s->scans++;
    bool done =
        s->database->list(s->database, from == FROM_STARTUP, storage_collect_head, &heads, p) &&
        catch_up_all(s, &heads, from, p);
    buffer_rewind(&heads, 0);
    collect_unlisted(s, &heads);
    done = done && catch_up_all(s, &heads, from, p);
    buffer_free(&heads);
    return done;
}

/* One round of following shared storage; returns whether this daemon is in sync with it. */
static bool follow(store *s, double *scan_due) {
    buffer heads = {0};
    problem p = {0};
    bool missed = false;
    bool in_sync =
        s->database->watch(s->database, ROUND_SECONDS, storage_collect_head, &heads, &missed, &p);
    double now = clock_seconds();
    in_sync = in_sync && catch_up_all(s, &heads, FROM_NOTIFICATION, &p);
    buffer_free(&heads);
    if (in_sync && (missed || now >= *scan_due)) {
        in_sync = scan_all(s, &p);
        *scan_due = now + SCAN_SECONDS;
    }
    if (!in_sync)
        *scan_due = now;

    pthread_mutex_lock(&s->mutex);
    bool changed = in_sync != s->reachable;
    s->reachable = in_sync;
    if (in_sync)
        s->in_sync_at = now;
    pthread_mutex_unlock(&s->mutex);
    if (changed && in_sync)
        log_info("the database is back, and every map has caught up");
    else if (changed)
        log_warning("loaded maps still answer, but %s", p.detail);
    return in_sync;
}

/* A failure is tried again in the next round. */
static void reserve_versions(store *s) {
    pthread_mutex_lock(&s->mutex);
    uint64_t highest = s->highest_volatile > s->floor ? s->highest_volatile : s->floor;
    pthread_mutex_unlock(&s->mutex);
    uint64_t ceiling = highest + VERSIONS_AHEAD;
    if (s->ceiling < ceiling - VERSIONS_AHEAD / 2 &&
        s->database->raise_ceiling(s->database, &ceiling, &(problem){0}))
        s->ceiling = ceiling;
}

void *follower_run(void *context) {
    store *s = context;
    double scan_due = 0, reserve_due = 0;
    /* Following does its own waiting. */
    for (bool following = store_is_shared(s); maintenance_rest(s, following ? 0 : ROUND_SECONDS);) {
        following = store_is_shared(s) && follow(s, &scan_due);
        if (store_is_shared(s) && (!following || clock_seconds() < reserve_due))
            continue;
        reserve_due = clock_seconds() + ROUND_SECONDS;
        reserve_versions(s);
    }
    return NULL;
}

bool follower_prepare(store *s, problem *p) {
    gs_sharing_create(&s->memory->maps, &s->sharing);
    bool scanned = s->database->raise_ceiling(s->database, &s->floor, p) && scan_all(s, p);
    gs_sharing_destroy(s->sharing);
    s->sharing = NULL;
    if (scanned)
        reserve_versions(s);
    return scanned;
}
