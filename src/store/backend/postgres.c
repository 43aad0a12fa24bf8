/* Storage that many daemons share. A writer takes an advisory lock on the map's name, so the
 * server's fair lock queue puts all writes in one order and none has to retry. A commit notifies
 * the other daemons; a notification is only a hint, and they read what it tells of from the tables.
 */
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "store/backend/postgres_pool.h"
#include "store/backend/storage.h"
#include "support/clock.h"

#define SCHEMA_VERSION 1
#define LOCK_CLASS "1735620464" /* "gswp" */
#define PING_SECONDS 1.0
#define VERIFY_SECONDS 2.0 /* spent finding out whether a commit with no reply took place */

#define BEGIN_WRITING "BEGIN ISOLATION LEVEL READ COMMITTED"
#define BEGIN_READING "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
#define HEAD_COLUMNS "present, version, checksum, snapshot_version, file_checksum"

static const char schema[] =
    "CREATE TABLE gridsweep_meta (schema_version bigint NOT NULL, ceiling bigint NOT NULL);"
    "INSERT INTO gridsweep_meta VALUES (1, 0);"
    "CREATE TABLE gridsweep_maps (name text PRIMARY KEY, present bigint NOT NULL,"
    "  version bigint NOT NULL, checksum bigint NOT NULL, snapshot_version bigint NOT NULL,"
    "  file_checksum bigint NOT NULL, write_id bigint NOT NULL);"
    "CREATE TABLE gridsweep_records (name text NOT NULL, version bigint NOT NULL,"
    "  write_id bigint NOT NULL, bytes bytea NOT NULL, PRIMARY KEY (name, version));"
    "ALTER TABLE gridsweep_records ALTER bytes SET STORAGE EXTERNAL"; /* already compressed */

static const char write_head[] =
    "WITH head AS (INSERT INTO gridsweep_maps VALUES ($1, $2, $3, $4, $5, $6, $7)"
    "  ON CONFLICT (name) DO UPDATE SET (" HEAD_COLUMNS ", write_id) = ($2, $3, $4, $5, $6, $7)"
    "  RETURNING *)"
    "SELECT pg_notify('gridsweep', concat_ws(' ', $8::bigint, " HEAD_COLUMNS ", name)) FROM head";

typedef struct postgres_storage {
    storage interface;
    char *url;
    link_pool pool;
    uint64_t node; /* random: tells this daemon's notifications from others' */
    _Atomic uint64_t last_write_id;
    atomic_bool down;   /* as the watcher last saw it; sessions then fail at once */
    atomic_bool unsure; /* a commit of this daemon's may have taken place unseen */
    PGconn *listener;
    double ping_due;
} postgres_storage;

static sql_arguments with_name(const char *name) {
    sql_arguments arguments = {0};
    sql_add_text(&arguments, name);
    return arguments;
}

static storage_head head_of(const PGresult *rows, int row) {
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
        storage_head head = head_of(rows, row);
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
    sql_arguments arguments = with_name(session->name);
    session->connection = pool_begin(&s->pool, writing ? BEGIN_WRITING : BEGIN_READING, p);
    return session->connection &&
           (!writing || link_execute(session->connection,
                                     "SELECT pg_advisory_xact_lock(" LOCK_CLASS ", hashtext($1))",
                                     &arguments, p));
}

static bool begin(storage *self, storage_session *session, bool writing, storage_head *head,
                  problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    if (s->down)
        return problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "the database is unavailable");
    sql_arguments arguments = with_name(session->name);
    PGresult *rows = NULL;
    if (open_session(s, session, writing, p))
        rows = link_query(session->connection,
                          "SELECT " HEAD_COLUMNS
                          ", ceiling FROM gridsweep_meta LEFT JOIN gridsweep_maps ON name = $1",
                          &arguments, p);
    if (!rows) {
        end(self, session);
        return false;
    }
    *head = head_of(rows, 0);
    head->ceiling = sql_number(rows, 0, 5);
    PQclear(rows);
    return true;
}

static bool read_records(storage *self, storage_session *session, uint64_t after,
                         storage_record_visitor *visit, void *context, problem *p) {
    (void)self;
    sql_arguments arguments = with_name(session->name);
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

static bool write_change(const postgres_storage *s, const storage_session *session,
                         const storage_change *change, uint64_t write_id, problem *p) {
    PGconn *link = session->connection;
    sql_arguments arguments = with_name(session->name);
    if (!storage_change_appends(change) &&
        !link_execute(link, "DELETE FROM gridsweep_records WHERE name = $1", &arguments, p))
        return false;
    for (size_t i = 0; i < change->record_count; i++) {
        const storage_record *record = &change->records[i];
        arguments = with_name(session->name);
        sql_add_number(&arguments, record->version);
        sql_add_number(&arguments, write_id);
        sql_add_bytes(&arguments, record->bytes, record->length);
        if (!link_execute(link, "INSERT INTO gridsweep_records VALUES ($1, $2, $3, $4)", &arguments,
                          p))
            return false;
    }
    const storage_head *head = &change->head;
    const uint64_t numbers[] = {
        head->exists,        head->version, head->checksum, head->snapshot_version,
        head->file_checksum, write_id,      s->node};
    arguments = with_name(session->name);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sql_add_number(&arguments, numbers[i]);
    return link_execute(link, write_head, &arguments, p);
}

/* Looks for the write under the name's lock, which its transaction holds until it has ended. */
static bool was_committed(postgres_storage *s, storage_session *session, uint64_t write_id) {
    sql_arguments arguments = with_name(session->name);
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

/* A change is never sent twice, so it cannot be applied twice. */
static bool commit(storage *self, storage_session *session, const storage_change *change,
                   problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    uint64_t write_id = ++s->last_write_id;
    if (!write_change(s, session, change, write_id, p))
        return false;
    if (link_execute_script(session->connection, "COMMIT", p))
        return true;
    if (link_is_alive(session->connection))
        return false;
    if (was_committed(s, session, write_id))
        return true;
    s->unsure = true;
    return problem_set(p, PROBLEM_STORAGE_UNAVAILABLE,
                       "the database went away during the commit, so the write may or may not have "
                       "been stored; it is safe to send again");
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

static void visit_notification(const postgres_storage *s, char *payload,
                               storage_head_visitor *visit, void *context) {
    uint64_t numbers[6];
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        numbers[i] = (uint64_t)strtoll(payload, &payload, 10);
    storage_head head = {numbers[1] != 0, numbers[2], numbers[3], numbers[4], numbers[5], 0};
    if (numbers[0] != s->node && *payload == ' ')
        visit(context, payload + 1, &head);
}

static bool listen_for(postgres_storage *s, double seconds, bool *missed, problem *p) {
    if (!s->listener) {
        *missed = true;
        s->listener = link_open(s->url, p);
        return s->listener && link_execute_script(s->listener, "LISTEN gridsweep", p);
    }
    if (clock_seconds() < s->ping_due)
        return link_receive(s->listener, seconds, p);
    /* A server that is cut off or frozen closes nothing, so ask it. */
    s->ping_due = clock_seconds() + PING_SECONDS;
    return link_execute_script(s->listener, "SELECT", p);
}

static bool watch(storage *self, double seconds, storage_head_visitor *visit, void *context,
                  bool *missed, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    *missed = atomic_exchange(&s->unsure, false);
    s->down = !listen_for(s, seconds, missed, p);
    if (s->down) {
        PQfinish(s->listener);
        s->listener = NULL;
        return false;
    }
    for (PGnotify *note; (note = PQnotifies(s->listener)) != NULL; PQfreemem(note))
        visit_notification(s, note->extra, visit, context);
    return true;
}

static void close_storage(storage *self) {
    postgres_storage *s = (postgres_storage *)self;
    PQfinish(s->listener);
    pool_destroy(&s->pool);
    free(s->url);
    free(s);
}

static bool query_number(PGconn *link, const char *sql, uint64_t *number, problem *p) {
    PGresult *rows = link_query(link, sql, NULL, p);
    *number = PQntuples(rows) ? sql_number(rows, 0, 0) : 0;
    PQclear(rows);
    return rows != NULL;
}

/* The lock lets daemons that start together create the tables once. */
static bool prepare_schema(PGconn *link, problem *p) {
    uint64_t tables, version;
    if (!link_execute_script(link, "SELECT pg_advisory_xact_lock(" LOCK_CLASS ")", p) ||
        !query_number(link,
                      "SELECT count(*) FROM pg_tables WHERE tablename = 'gridsweep_meta' AND "
                      "schemaname = ANY (current_schemas(false))",
                      &tables, p) ||
        (!tables && !link_execute_script(link, schema, p)) ||
        !query_number(link, "SELECT schema_version FROM gridsweep_meta", &version, p))
        return false;
    if (version > SCHEMA_VERSION)
        return storage_refuse_schema(p, version, SCHEMA_VERSION);
    return link_execute_script(link, "COMMIT", p);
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
                                          .list = list,
                                          .begin = begin,
                                          .read = read_records,
                                          .commit = commit,
                                          .end = end,
                                          .raise_ceiling = raise_ceiling,
                                          .watch = watch,
                                          .close = close_storage},
                            .url = url_copy,
                            .node = node,
                            .last_write_id = node};
    pool_init(&s->pool, s->url);
    PGconn *link = pool_begin(&s->pool, BEGIN_WRITING, p);
    bool ready = link && prepare_schema(link, p);
    pool_end(&s->pool, link);
    if (ready)
        return &s->interface;
    close_storage(&s->interface);
    return NULL;
}
