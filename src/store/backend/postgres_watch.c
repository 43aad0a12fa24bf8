/* Telling other daemons of a change, and hearing of theirs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "store/backend/postgres.h"
#include "support/clock.h"

#define PING_SECONDS 1.0
#define PRUNE_AFTER_SECONDS (STORAGE_HISTORY_SECONDS + 1) /* other daemons may lag a little */

static void write_one(const char *channel, uint64_t node, const char *name,
                      const storage_head *head, buffer *script) {
    buffer_printf(
        script, "NOTIFY %s, '%" PRId64 " %d %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %s';",
        channel, (int64_t)node, head->exists, (int64_t)head->version, (int64_t)head->checksum,
        (int64_t)head->snapshot_version, (int64_t)head->file_checksum, name);
}

void postgres_write_notification(const postgres_storage *s, const char *name,
                                 const storage_head *head, buffer *script) {
    write_one(s->changes_channel, s->node, name, head, script);
    write_one(FIRST_RELEASE_CHANNEL, 0, name, head, script);
}

typedef struct pruning {
    char name[GS_MAX_NAME + 1];
    uint64_t snapshot_version;
    double due;
} pruning;

/* One that is forgotten, as at an exit, is made up for by the map's next. */
void postgres_prune_later(postgres_storage *s, const char *name, uint64_t snapshot_version) {
    pruning later = {.snapshot_version = snapshot_version,
                     .due = clock_seconds() + PRUNE_AFTER_SECONDS};
    snprintf(later.name, sizeof later.name, "%s", name);
    pthread_mutex_lock(&s->prunings_mutex);
    buffer_append(&s->prunings, &later, sizeof later);
    if (s->prunings.failure)
        buffer_free(&s->prunings);
    pthread_mutex_unlock(&s->prunings_mutex);
}

static bool take_due_pruning(postgres_storage *s, double now, pruning *next) {
    pthread_mutex_lock(&s->prunings_mutex);
    const pruning *queue = (const void *)s->prunings.data;
    bool due = s->prunings.length && queue->due <= now;
    if (due) {
        *next = *queue;
        s->prunings.length -= sizeof *queue;
        memmove(s->prunings.data, queue + 1, s->prunings.length);
    }
    pthread_mutex_unlock(&s->prunings_mutex);
    return due;
}

/* The stored snapshot's version bounds it too, in case the database was restored meanwhile. */
static void prune(postgres_storage *s) {
    double now = clock_seconds();
    for (pruning next; link_is_alive(s->changes_link) && take_due_pruning(s, now, &next);) {
        sql_arguments arguments = sql_with_text(next.name);
        sql_add_number(&arguments, next.snapshot_version);
        link_execute(s->changes_link,
                     "DELETE FROM gridsweep_records WHERE name = $1 AND version < $2 AND version <"
                     "  (SELECT snapshot_version FROM gridsweep_maps WHERE name = $1)",
                     &arguments, &(problem){0});
    }
}

typedef struct hearing {
    postgres_storage *storage;
    storage_head_visitor *visit;
    void *context;
    buffer unproven; /* of named_head: from the first release, and so perhaps from another schema */
    bool heard;
} hearing;

static void take_notification(hearing *h, const PGnotify *note) {
    char *payload = note->extra;
    uint64_t numbers[6];
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        numbers[i] = (uint64_t)strtoll(payload, &payload, 10);
    storage_head head = {numbers[1] != 0, numbers[2], numbers[3], numbers[4], numbers[5], 0};
    if (numbers[0] == 0 || numbers[0] == h->storage->node || *payload != ' ')
        return;
    h->heard = true;
    if (strcmp(note->relname, FIRST_RELEASE_CHANNEL) == 0)
        storage_collect_head(&h->unproven, payload + 1, &head);
    else
        h->visit(h->context, payload + 1, &head);
}

static void take_notifications(hearing *h) {
    for (PGnotify *note; (note = PQnotifies(h->storage->changes_link)) != NULL; PQfreemem(note))
        take_notification(h, note);
}

static bool look_up_unproven(hearing *h, problem *p) {
    const named_head *news = (const void *)h->unproven.data;
    for (size_t i = 0; i < h->unproven.length / sizeof *news; i++) {
        sql_arguments arguments = sql_with_text(news[i].name);
        PGresult *rows = link_query(h->storage->changes_link, READ_HEAD, &arguments, p);
        if (!rows)
            return false;
        storage_head head = postgres_head(rows, 0);
        PQclear(rows);
        h->visit(h->context, news[i].name, &head);
    }
    return !h->unproven.failure || problem_out_of_memory(p);
}

static bool listen_for(hearing *h, double seconds, problem *p) {
    postgres_storage *s = h->storage;
    take_notifications(h); /* those that came in with the results of statements */
    if (clock_seconds() < s->ping_due)
        return link_receive(s->changes_link, h->heard ? 0 : seconds, p);
    /* A server that is cut off or frozen closes nothing, so ask it. */
    s->ping_due = clock_seconds() + PING_SECONDS;
    return link_execute_script(s->changes_link, "SELECT", p);
}

static bool start_listening(postgres_storage *s, problem *p) {
    s->changes_link = link_open_listening(s->url, s->changes_channel, p);
    return s->changes_link &&
           link_execute_script(s->changes_link, "LISTEN " FIRST_RELEASE_CHANNEL, p);
}

bool postgres_watch(storage *self, double seconds, storage_head_visitor *visit, void *context,
                    bool *missed, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    hearing h = {s, visit, context, {0}, false};
    *missed = atomic_exchange(&s->unsure, false) || !s->changes_link;
    bool up = s->changes_link ? listen_for(&h, seconds, p) : start_listening(s, p);
    if (up) {
        take_notifications(&h);
        up = look_up_unproven(&h, p);
    }
    buffer_free(&h.unproven);
    s->down = !up;
    if (up) {
        prune(s);
    } else {
        PQfinish(s->changes_link);
        s->changes_link = NULL;
    }
    return up;
}
