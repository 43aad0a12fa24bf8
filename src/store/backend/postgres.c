/* Storage that many daemons share. A writer takes an advisory lock on the map's name, so the
 * server's fair lock queue puts all writes in one order and none has to retry. A notification after
 * the commit wakes the other daemons, which read the change from the tables. */
#include "store/backend/postgres.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>

#include "support/clock.h"

#define VERIFY_SECONDS 2.0 /* spent finding out whether a commit with no reply took place */

#define BEGIN_WRITING "BEGIN ISOLATION LEVEL READ COMMITTED"
#define BEGIN_READING "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

static const char write_head[] =
    "INSERT INTO gridsweep_maps VALUES ($1, $2, $3, $4, $5, $6, $7)"
    "  ON CONFLICT (name) DO UPDATE SET (" HEAD_COLUMNS ", write_id) = ($2, $3, $4, $5, $6, $7)";

storage_head postgres_head(const PGresult *rows, int row) {
    return (storage_head){sql_number(rows, row, 0) != 0, sql_number(rows, row, 1),
                          sql_number(rows, row, 2),      sql_number(rows, row, 3),
                          sql_number(rows, row, 4),      0};
}

static bool list(storage *self, bool deleted_too, storage_head_visitor *visit, void *context,
                 problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    sql_arguments arguments = {0};
    sql_add_number(&arguments, !deleted_too);
    PGconn *link = pool_begin(&s->pool, BEGIN_READING, p);
    PGresult *rows =
        link ? link_query(link,
                          "SELECT " HEAD_COLUMNS ", name FROM gridsweep_maps WHERE present >= $1",
                          &arguments, p)
             : NULL;
    pool_end(&s->pool, link);
    for (int row = 0; row < PQntuples(rows); row++) {
        storage_head head = postgres_head(rows, row);
        visit(context, PQgetvalue(rows, row, 5), &head);
    }
    PQclear(rows);
    return rows != NULL;
}

static void end(storage *self, storage_session *session) {
    pool_end(&((postgres_storage *)self)->pool, session->connection);
    session->connection = NULL;
}

static bool open_session(postgres_storage *s, storage_session *session, bool writing, problem *p) {
    sql_arguments arguments = sql_with_text(session->name);
    session->connection = pool_begin(&s->pool, writing ? BEGIN_WRITING : BEGIN_READING, p);
    return session->connection &&
           (!writing || link_execute(session->connection,
                                     "SELECT pg_advisory_xact_lock(" LOCK_CLASS ", hashtext($1))",
                                     &arguments, p));
}

/* From the result of READ_HEAD, which may be NULL. */
static bool take_head(PGresult *rows, storage_head *head) {
    if (!rows)
        return false;
    *head = postgres_head(rows, 0);
    head->ceiling = sql_number(rows, 0, 5);
    PQclear(rows);
    return true;
}

static bool begin(storage *self, storage_session *session, bool writing, storage_head *head,
                  problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    if (s->down && self->silent)
        return problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "the database is unavailable");
    sql_arguments arguments = sql_with_text(session->name);
    if (open_session(s, session, writing, p) &&
        take_head(link_query_prepared(session->connection, "read_head", &arguments, NULL, p), head))
        return true;
    end(self, session);
    return false;
}

static bool peek(storage *self, const char *name, storage_head *head, problem *p) {
    sql_arguments arguments = sql_with_text(name);
    link_pool *pool = &((postgres_storage *)self)->pool;
    return take_head(pool_query_unless(pool, &self->silent, "read_head", &arguments, p), head);
}

static bool read_records(storage *self, storage_session *session, uint64_t after,
                         storage_record_visitor *visit, void *context, problem *p) {
    (void)self;
    sql_arguments arguments = sql_with_text(session->name);
    sql_add_number(&arguments, after);
    PGresult *rows = link_query(
        session->connection,
        "SELECT version, bytes FROM gridsweep_records WHERE name = $1 AND version > $2 ORDER BY 1",
        &arguments, p);
    bool accepted = rows != NULL;
    for (int row = 0; accepted && row < PQntuples(rows); row++) {
        storage_record record = {sql_number(rows, row, 0), PQgetvalue(rows, row, 1),
                                 (size_t)PQgetlength(rows, row, 1)};
        accepted = visit(context, &record, p);
    }
    PQclear(rows);
    return accepted;
}

static bool write_change(const storage_session *session, const storage_change *change,
                         uint64_t write_id, problem *p) {
    PGconn *link = session->connection;
    sql_arguments arguments = sql_with_text(session->name);
    sql_add_number(&arguments, change->record_count ? change->records[0].version : 0);
    if (!storage_change_appends(change) &&
        !link_execute(link, "DELETE FROM gridsweep_records WHERE name = $1 AND version >= $2",
                      &arguments, p))
        return false;
    for (size_t i = 0; i < change->record_count; i++) {
        const storage_record *record = &change->records[i];
        arguments = sql_with_text(session->name);
        sql_add_number(&arguments, record->version);
        sql_add_number(&arguments, write_id);
        sql_add_bytes(&arguments, record->bytes, record->length);
        if (!link_execute(link, "INSERT INTO gridsweep_records VALUES ($1, $2, $3, $4)", &arguments,
                          p))
            return false;
    }
    const storage_head *head = &change->head;
    const uint64_t numbers[] = {head->exists,           head->version,       head->checksum,
                                head->snapshot_version, head->file_checksum, write_id};
    arguments = sql_with_text(session->name);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sql_add_number(&arguments, numbers[i]);
    return link_execute(link, write_head, &arguments, p);
}

/* Looks for the write under the name's lock, which its transaction holds until it has ended. */
static bool was_committed(postgres_storage *s, storage_session *session, uint64_t write_id) {
    sql_arguments arguments = sql_with_text(session->name);
    sql_add_number(&arguments, write_id);
    PGresult *rows = NULL;
    problem ignored;
    for (double deadline = clock_seconds() + VERIFY_SECONDS; !rows && clock_seconds() < deadline;) {
        end(&s->interface, session);
        if (open_session(s, session, true, &ignored))
            rows =
                link_query(session->connection,
                           "SELECT FROM gridsweep_maps WHERE name = $1 AND write_id = $2 UNION ALL "
                           "SELECT FROM gridsweep_records WHERE name = $1 AND write_id = $2",
                           &arguments, &ignored);
        if (!rows)
            poll(NULL, 0, 50);
    }
    bool found = PQntuples(rows) > 0;
    PQclear(rows);
    return found;
}

/* A transaction that notifies holds a lock of the whole server until it is on disk, so the
 * notification gets one of its own, which waits for no disk. The two travel in one message, so that
 * a daemon cannot die between them, and the name stays locked across both, so that notifications
 * come in the order of the writes. On failure the link may still hold that lock. */
static bool commit_and_notify(const postgres_storage *s, const storage_session *session,
                              const storage_head *head, problem *p) {
    /* A script has no parameters; a valid name has nothing that needs quoting. */
    if (!gs_name_is_valid(session->name))
        return problem_set(p, PROBLEM_INVALID_NAME, "%s", gs_status_text(GS_ERROR_NAME));
    buffer script = {0};
    buffer_printf(&script,
                  "SELECT pg_advisory_lock(" LOCK_CLASS ", hashtext('%s')); COMMIT;"
                  "SELECT pg_advisory_xact_lock(" LOCK_CLASS ", hashtext('%s')),"
                  "  pg_advisory_unlock_all(), set_config('synchronous_commit', 'off', true);",
                  session->name, session->name);
    postgres_write_notification(s, session->name, head, &script);
    bool done = buffer_text(&script) ? link_execute_script(session->connection, script.data, p)
                                     : problem_out_of_memory(p);
    buffer_free(&script);
    return done;
}

/* Finds out whether the commit took place. If so, its notification may not have. */
static bool recover_commit(postgres_storage *s, storage_session *session, uint64_t write_id,
                           problem *p) {
    bool was_refused = link_is_alive(session->connection);
    pool_discard(&s->pool, session->connection);
    session->connection = NULL;
    if (was_committed(s, session, write_id)) {
        sql_arguments arguments = sql_with_text(session->name);
        storage_head latest;
        problem ignored;
        if (take_head(link_query(session->connection, READ_HEAD, &arguments, &ignored), &latest))
            commit_and_notify(s, session, &latest, &ignored);
        pool_discard(&s->pool, session->connection);
        session->connection = NULL;
        return true;
    }
    s->unsure = true;
    if (was_refused)
        return false;
    return problem_set(p, PROBLEM_STORAGE_UNAVAILABLE,
                       "the database went away during the commit, so the write may or may not have "
                       "been stored; it is safe to send again");
}

/* A change is never sent twice, so it cannot be applied twice. */
static bool commit(storage *self, storage_session *session, const storage_change *change,
                   problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    uint64_t write_id = ++s->last_write_id;
    if (!write_change(session, change, write_id, p))
        return false;
    if (!commit_and_notify(s, session, &change->head, p) &&
        !recover_commit(s, session, write_id, p))
        return false;
    if (change->head.exists && !storage_change_appends(change))
        postgres_prune_later(s, session->name, change->head.snapshot_version);
    return true;
}

static bool raise_ceiling(storage *self, uint64_t *ceiling, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    sql_arguments arguments = {0};
    sql_add_number(&arguments, *ceiling);
    PGconn *link = pool_begin(&s->pool, BEGIN_WRITING, p);
    PGresult *rows =
        link ? link_query(
                   link,
                   "UPDATE gridsweep_meta SET ceiling = greatest(ceiling, $1) RETURNING ceiling",
                   &arguments, p)
             : NULL;
    bool raised = rows && link_execute_script(link, "COMMIT", p);
    if (raised)
        *ceiling = sql_number(rows, 0, 0);
    PQclear(rows);
    pool_end(&s->pool, link);
    return raised;
}

static void close_storage(storage *self) {
    postgres_storage *s = (postgres_storage *)self;
    PQfinish(s->changes_link);
    PQfinish(s->claims_link);
    buffer_free(&s->preparation);
    buffer_free(&s->prunings);
    pthread_mutex_destroy(&s->prunings_mutex);
    pool_destroy(&s->pool);
    free(s->url);
    free(s);
}

storage *storage_open_postgres(const char *url, problem *p) {
    if (!link_check_url(url, p))
        return NULL;
    postgres_storage *s = malloc(sizeof *s);
    char *url_copy = strdup(url);
    uint64_t node;
    if (!s || !url_copy || getrandom(&node, sizeof node, 0) != sizeof node) {
        free(s);
        free(url_copy);
        problem_out_of_memory(p);
        return NULL;
    }
    *s = (postgres_storage){.interface = {.shared = true,
                                          .claims = &postgres_claims,
                                          .list = list,
                                          .begin = begin,
                                          .peek = peek,
                                          .read = read_records,
                                          .commit = commit,
                                          .end = end,
                                          .raise_ceiling = raise_ceiling,
                                          .watch = postgres_watch,
                                          .close = close_storage},
                            .url = url_copy,
                            .node = node,
                            .last_write_id = node};
    /* Planning these would take longer than running them, and each clone needs both. */
    buffer_printf(&s->preparation, "PREPARE read_head AS " READ_HEAD "; PREPARE make_claims AS %s",
                  postgres_make_claims);
    pool_init(&s->pool, s->url, buffer_text(&s->preparation));
    pthread_mutex_init(&s->prunings_mutex, NULL);
    if ((s->pool.preparation || problem_out_of_memory(p)) && postgres_prepare_schema(s, p))
        return &s->interface;
    close_storage(&s->interface);
    return NULL;
}
