/* Storage in one SQLite file, on one connection. A lock file keeps other daemons out, while backup
 * tools may still read. Changes that wait during one commit go to disk together in the next. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/backend/storage.h"
#include "support/combiner.h"

#define SCHEMA_VERSION 1
#define APPLICATION_ID 0x67737770 /* "gswp" */
#define TEXT_OF(value) TEXT_OF_(value)
#define TEXT_OF_(value) #value

static const char schema[] =
    "BEGIN;"
    "CREATE TABLE maps (name TEXT PRIMARY KEY, present INTEGER NOT NULL, version INTEGER NOT NULL,"
    "  checksum INTEGER NOT NULL, snapshot_version INTEGER NOT NULL,"
    "  file_checksum INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE records (name TEXT NOT NULL, version INTEGER NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (name, version));"
    "CREATE TABLE ceiling (version INTEGER NOT NULL);"
    "INSERT INTO ceiling VALUES (0);"
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID) ";"
                                                       "PRAGMA user_version = " TEXT_OF(
                                                           SCHEMA_VERSION) ";"
                                                                           "COMMIT";

typedef enum statement {
    LIST_HEADS,
    READ_HEAD,
    READ_RECORDS,
    WRITE_HEAD,
    WRITE_RECORD,
    DROP_RECORDS,
    RAISE_CEILING,
    STATEMENT_COUNT
} statement;

#define HEAD_COLUMNS "present, version, checksum, snapshot_version, file_checksum"
static const char *const statement_texts[STATEMENT_COUNT] = {
    [LIST_HEADS] = ("SELECT " HEAD_COLUMNS ", name FROM maps WHERE present OR ?"),
    [READ_HEAD] = ("SELECT " HEAD_COLUMNS " FROM maps WHERE name = ?"),
    [READ_RECORDS] = "SELECT version, bytes FROM records WHERE name = ? AND version > ? ORDER BY 1",
    [WRITE_HEAD] = ("REPLACE INTO maps (name, " HEAD_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?)"),
    [WRITE_RECORD] = "INSERT INTO records (name, version, bytes) VALUES (?, ?, ?)",
    [DROP_RECORDS] = "DELETE FROM records WHERE name = ?",
    [RAISE_CEILING] = "UPDATE ceiling SET version = max(version, ?) RETURNING version",
};

typedef struct sqlite_storage {
    storage interface;
    int lock_file;
    pthread_mutex_t mutex; /* of the connection */
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    combiner commits;
} sqlite_storage;

static bool fail(sqlite_storage *s, problem *p) {
    int code = sqlite3_errcode(s->db);
    return problem_set(p,
                       code == SQLITE_BUSY ? PROBLEM_STORAGE_UNAVAILABLE : PROBLEM_STORAGE_FAILED,
                       "the data directory failed: %s%s", sqlite3_errmsg(s->db),
                       code == SQLITE_FULL || code == SQLITE_IOERR ? "; check its free space" : "");
}

static bool execute(sqlite_storage *s, const char *sql, problem *p) {
    return sqlite3_exec(s->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail(s, p);
}

/* Binds `name`, if given, and then `numbers`. */
static sqlite3_stmt *bind(sqlite_storage *s, statement which, const char *name,
                          const uint64_t *numbers, int count) {
    sqlite3_stmt *query = s->statements[which];
    if (name)
        sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(query, i + (name ? 2 : 1), (sqlite3_int64)numbers[i]);
    return query;
}

/* `result` is that of the last step. */
static bool finish(sqlite_storage *s, sqlite3_stmt *query, int result, problem *p) {
    bool done = result == SQLITE_DONE || fail(s, p);
    sqlite3_reset(query);
    sqlite3_clear_bindings(query);
    return done;
}

static bool run(sqlite_storage *s, sqlite3_stmt *query, problem *p) {
    return finish(s, query, sqlite3_step(query), p);
}

static uint64_t number_at(sqlite3_stmt *row, int column) {
    return (uint64_t)sqlite3_column_int64(row, column);
}

static storage_head head_of(sqlite3_stmt *row) {
    return (storage_head){number_at(row, 0) != 0, number_at(row, 1), number_at(row, 2),
                          number_at(row, 3),      number_at(row, 4), 0};
}

static bool list(storage *self, bool deleted_too, storage_head_visitor *visit, void *context,
                 problem *p) {
    sqlite_storage *s = (sqlite_storage *)self;
    pthread_mutex_lock(&s->mutex);
    sqlite3_stmt *query = bind(s, LIST_HEADS, NULL, &(uint64_t){deleted_too}, 1);
    int result;
    while ((result = sqlite3_step(query)) == SQLITE_ROW) {
        storage_head head = head_of(query);
        visit(context, (const char *)sqlite3_column_text(query, 5), &head);
    }
    bool done = finish(s, query, result, p);
    pthread_mutex_unlock(&s->mutex);
    return done;
}

/* No other daemon writes, so a session needs no transaction of its own. */
static bool begin(storage *self, storage_session *session, bool writing, storage_head *head,
                  problem *p) {
    (void)writing;
    sqlite_storage *s = (sqlite_storage *)self;
    if (!head)
        return true;
    pthread_mutex_lock(&s->mutex);
    sqlite3_stmt *query = bind(s, READ_HEAD, session->name, NULL, 0);
    *head = (storage_head){0};
    int result;
    while ((result = sqlite3_step(query)) == SQLITE_ROW)
        *head = head_of(query);
    bool done = finish(s, query, result, p);
    pthread_mutex_unlock(&s->mutex);
    return done;
}

static void end(storage *self, storage_session *session) {
    (void)self;
    (void)session;
}

static bool read_records(storage *self, storage_session *session, uint64_t after,
                         storage_record_visitor *visit, void *context, problem *p) {
    sqlite_storage *s = (sqlite_storage *)self;
    pthread_mutex_lock(&s->mutex);
    sqlite3_stmt *query = bind(s, READ_RECORDS, session->name, &after, 1);
    bool accepted = true;
    int result = SQLITE_DONE;
    while (accepted && (result = sqlite3_step(query)) == SQLITE_ROW) {
        storage_record record = {number_at(query, 0), sqlite3_column_blob(query, 1), 0};
        record.length = (size_t)sqlite3_column_bytes(query, 1);
        accepted = visit(context, &record, p);
    }
    bool done = finish(s, query, accepted ? result : SQLITE_DONE, p) && accepted;
    if (result == SQLITE_CORRUPT)
        problem_set(p, PROBLEM_DAMAGED_MAP, "its pages in the database are malformed");
    pthread_mutex_unlock(&s->mutex);
    return done;
}

typedef struct pending_commit {
    combined_task task;
    const char *name;
    const storage_change *change;
    problem *problem;
    bool stored;
    bool keeps_old_records; /* their pages are corrupt; being older than the snapshot, they are not
                               read */
} pending_commit;

static bool write_change(sqlite_storage *s, pending_commit *pending, problem *p) {
    const storage_change *change = pending->change;
    if (!storage_change_appends(change) && !pending->keeps_old_records) {
        sqlite3_stmt *drop = bind(s, DROP_RECORDS, pending->name, NULL, 0);
        int result = sqlite3_step(drop);
        pending->keeps_old_records = result == SQLITE_CORRUPT;
        if (!finish(s, drop, result, p))
            return false;
    }
    for (size_t i = 0; i < change->record_count; i++) {
        const storage_record *record = &change->records[i];
        sqlite3_stmt *query = bind(s, WRITE_RECORD, pending->name, &record->version, 1);
        sqlite3_bind_blob64(query, 3, record->bytes, record->length, SQLITE_STATIC);
        if (!run(s, query, p))
            return false;
    }
    const storage_head *head = &change->head;
    const uint64_t numbers[] = {head->exists, head->version, head->checksum, head->snapshot_version,
                                head->file_checksum};
    return run(s, bind(s, WRITE_HEAD, pending->name, numbers, 5), p);
}

/* One transaction for the tasks from `first` up to `end`. A problem goes to `first`. */
static bool commit_range(sqlite_storage *s, combined_task *first, const combined_task *end) {
    problem *p = ((pending_commit *)first)->problem;
    bool stored = execute(s, "BEGIN IMMEDIATE", p);
    for (combined_task *task = first; stored && task != end; task = task->next)
        stored = write_change(s, (pending_commit *)task, p);
    stored = stored && execute(s, "COMMIT", p);
    if (!stored) {
        /* Emptying the write-ahead log gives its space back, so that deletes can still succeed. */
        sqlite3_exec(s->db, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_wal_checkpoint_v2(s->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    }
    for (combined_task *task = first; task != end; task = task->next)
        ((pending_commit *)task)->stored = stored;
    return stored;
}

static void commit_group(void *context, combined_task *tasks) {
    sqlite_storage *s = context;
    pthread_mutex_lock(&s->mutex);
    /* One change that does not fit must not fail the others. */
    if (!commit_range(s, tasks, NULL))
        for (combined_task *task = tasks; task; task = task->next)
            if (!commit_range(s, task, task->next) && ((pending_commit *)task)->keeps_old_records)
                commit_range(s, task, task->next);
    pthread_mutex_unlock(&s->mutex);
}

static bool commit(storage *self, storage_session *session, const storage_change *change,
                   problem *p) {
    sqlite_storage *s = (sqlite_storage *)self;
    pending_commit pending = {.name = session->name, .change = change, .problem = p};
    combiner_run(&s->commits, &pending.task, commit_group, s);
    return pending.stored;
}

static bool raise_ceiling(storage *self, uint64_t *ceiling, problem *p) {
    sqlite_storage *s = (sqlite_storage *)self;
    pthread_mutex_lock(&s->mutex);
    sqlite3_stmt *query = bind(s, RAISE_CEILING, NULL, ceiling, 1);
    int result;
    while ((result = sqlite3_step(query)) == SQLITE_ROW)
        *ceiling = number_at(query, 0);
    bool done = finish(s, query, result, p);
    pthread_mutex_unlock(&s->mutex);
    return done;
}

static void close_storage(storage *self) {
    sqlite_storage *s = (sqlite_storage *)self;
    for (int i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(s->statements[i]);
    sqlite3_close(s->db);
    if (s->lock_file >= 0)
        close(s->lock_file);
    combiner_destroy(&s->commits);
    pthread_mutex_destroy(&s->mutex);
    free(s);
}

static bool make_directories(const char *directory) {
    char path[PATH_MAX];
    for (size_t length = 1; length <= strlen(directory) && length < sizeof path; length++) {
        if (directory[length] != '/' && directory[length] != '\0')
            continue;
        snprintf(path, sizeof path, "%.*s", (int)length, directory);
        if (access(path, F_OK) != 0 && mkdir(path, 0750) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

static bool lock_directory(sqlite_storage *s, const char *directory, problem *p) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lock", directory);
    if (!make_directories(directory) ||
        (s->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0640)) < 0)
        return problem_set(p, PROBLEM_STORAGE_FAILED, "cannot write there: %s", strerror(errno));
    if (flock(s->lock_file, LOCK_EX | LOCK_NB) == 0)
        return true;
    return problem_set(p, PROBLEM_STORAGE_FAILED, "cannot lock it: %s",
                       errno == EWOULDBLOCK ? "another gridsweepd is using it" : strerror(errno));
}

static bool read_number(sqlite_storage *s, const char *sql, int *number, problem *p) {
    sqlite3_stmt *query = NULL;
    bool read = (sqlite3_prepare_v2(s->db, sql, -1, &query, NULL) == SQLITE_OK &&
                 sqlite3_step(query) == SQLITE_ROW) ||
                fail(s, p);
    *number = read ? sqlite3_column_int(query, 0) : 0;
    sqlite3_finalize(query);
    return read;
}

static bool open_database(sqlite_storage *s, const char *directory, problem *p) {
    char path[PATH_MAX];
    /* The "./" keeps a folder named "file:..." from being read as a URI. */
    snprintf(path, sizeof path, "%s%s/gridsweep.db", directory[0] == '/' ? "" : "./", directory);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &s->db, flags, NULL) != SQLITE_OK)
        return fail(s, p);
    sqlite3_busy_timeout(s->db, 2000);
    /* Until the file is known to be ours, not even closing it may write. */
    sqlite3_db_config(s->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);

    int version, application, tables;
    if (!read_number(s, "PRAGMA user_version", &version, p) ||
        !read_number(s, "PRAGMA application_id", &application, p) ||
        !read_number(s, "SELECT count(*) FROM sqlite_schema", &tables, p))
        return false;
    if (tables && application != APPLICATION_ID)
        return problem_set(p, PROBLEM_STORAGE_FAILED, "gridsweep.db belongs to another program");
    if (version > SCHEMA_VERSION)
        return storage_refuse_schema(p, (uint64_t)version, SCHEMA_VERSION);

    sqlite3_db_config(s->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    if (!execute(s,
                 "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                 "PRAGMA journal_size_limit = 16777216; PRAGMA temp_store = MEMORY",
                 p) ||
        (!tables && !execute(s, schema, p)))
        return false;
    for (int i = 0; i < STATEMENT_COUNT; i++)
        if (sqlite3_prepare_v2(s->db, statement_texts[i], -1, &s->statements[i], NULL) != SQLITE_OK)
            return fail(s, p);
    return true;
}

storage *storage_open_sqlite(const char *directory, problem *p) {
    sqlite_storage *s = malloc(sizeof *s);
    if (!s) {
        problem_out_of_memory(p);
        return NULL;
    }
    *s = (sqlite_storage){.interface = {.list = list,
                                        .begin = begin,
                                        .read = read_records,
                                        .commit = commit,
                                        .end = end,
                                        .raise_ceiling = raise_ceiling,
                                        .close = close_storage},
                          .lock_file = -1};
    pthread_mutex_init(&s->mutex, NULL);
    combiner_init(&s->commits);
    if (lock_directory(s, directory, p) && open_database(s, directory, p))
        return &s->interface;
    close_storage(&s->interface);
    return NULL;
}
