/* The tables, and the steps that bring older ones up to date. The schema's version only grows when
 * an older daemon could no longer use them, so each step has its own test of whether it is done. */
#include <stdio.h>

#include "store/backend/postgres.h"

#define SCHEMA_VERSION 1

typedef struct migration {
    const char *purpose;
    const char *is_done; /* has a row if so */
    const char *script;
} migration;

static const migration creation = {
    "create the tables", "SELECT WHERE to_regclass('gridsweep_meta') IS NOT NULL",
    "CREATE TABLE gridsweep_meta (schema_version bigint NOT NULL, ceiling bigint NOT NULL);"
    "INSERT INTO gridsweep_meta VALUES (1, 0);"
    "CREATE TABLE gridsweep_maps (name text PRIMARY KEY, present bigint NOT NULL,"
    "  version bigint NOT NULL, checksum bigint NOT NULL, snapshot_version bigint NOT NULL,"
    "  file_checksum bigint NOT NULL, write_id bigint NOT NULL);"
    "CREATE TABLE gridsweep_records (name text NOT NULL, version bigint NOT NULL,"
    "  write_id bigint NOT NULL, bytes bytea NOT NULL, PRIMARY KEY (name, version));"
    "ALTER TABLE gridsweep_records ALTER bytes SET STORAGE EXTERNAL" /* already compressed */
};

static const migration additions[] = {
    /* A published table refuses updates without one. */
    {"give gridsweep_meta a primary key",
     "SELECT FROM pg_index WHERE indrelid = 'gridsweep_meta'::regclass AND indisprimary",
     "ALTER TABLE gridsweep_meta ADD PRIMARY KEY (schema_version)"},
    /* Unlogged, so that a clone waits for no disk and no replica needs the table. After a crash the
     * daemons fill it again. */
    {"create gridsweep_claims", "SELECT WHERE to_regclass('gridsweep_claims') IS NOT NULL",
     "CREATE UNLOGGED TABLE gridsweep_claims (name text PRIMARY KEY, node bigint NOT NULL,"
     "  stamp bigint NOT NULL, taken_over_at timestamptz, renewed_at timestamptz NOT NULL)"},
};

static bool migrate(PGconn *link, const migration *step, problem *p) {
    PGresult *rows = link_query(link, step->is_done, NULL, p);
    bool done = PQntuples(rows) > 0;
    PQclear(rows);
    if (!rows || done)
        return done;
    problem cause;
    return link_execute_script(link, step->script, &cause) ||
           problem_set(p, cause.code,
                       "cannot %s, which takes a role that has CREATE on the schema and owns any "
                       "gridsweep tables there: %.400s",
                       step->purpose, cause.detail);
}

/* Also confines the rest of the transaction to the schema in which the tables were found. */
static bool read_schema(postgres_storage *s, PGconn *link, problem *p) {
    PGresult *rows = link_query(
        link,
        "SELECT schema_version, left(encode(sha256(textsend(place)), 'hex'), 32),"
        "  set_config('search_path', place, true) "
        "FROM gridsweep_meta, (SELECT relnamespace::regnamespace::text AS place FROM pg_class"
        "  WHERE oid = 'gridsweep_meta'::regclass) AS found",
        NULL, p);
    if (!rows)
        return false;
    bool found = PQntuples(rows) > 0;
    uint64_t version = found ? sql_number(rows, 0, 0) : 0;
    if (found) {
        snprintf(s->changes_channel, CHANNEL_SIZE, "gridsweep_changes_%s", PQgetvalue(rows, 0, 1));
        snprintf(s->claims_channel, CHANNEL_SIZE, "gridsweep_claims_%s", PQgetvalue(rows, 0, 1));
    }
    PQclear(rows);
    if (!found)
        return problem_set(p, PROBLEM_STORAGE_FAILED, "gridsweep_meta is empty; restore its row");
    return version <= SCHEMA_VERSION || storage_refuse_schema(p, version, SCHEMA_VERSION);
}

/* The lock lets daemons that start together take each step once. It is held around the transaction,
 * which would not see tables that were created while it waited. */
bool postgres_prepare_schema(postgres_storage *s, problem *p) {
    PGconn *link = link_open(s->url, p);
    bool ready = link && link_execute_script(link, "SELECT pg_advisory_lock(" LOCK_CLASS ")", p) &&
                 link_execute_script(link, "BEGIN", p) && migrate(link, &creation, p) &&
                 read_schema(s, link, p);
    for (size_t i = 0; ready && i < sizeof additions / sizeof *additions; i++)
        ready = migrate(link, &additions[i], p);
    ready = ready && link_execute_script(link, "COMMIT", p);
    PQfinish(link);
    return ready;
}
