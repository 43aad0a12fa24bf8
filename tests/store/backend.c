#include "store/backend.h"

#include <libpq-fe.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/scratch.h"

bool backend_is_postgres(void) {
    return getenv("TEST_DATABASE") != NULL;
}

const char *backend_flag(void) {
    return backend_is_postgres() ? "--database" : "--data-dir";
}

static long postgres_sql(const char *url, const char *sql) {
    PGconn *link = PQconnectdb(url);
    PQclear(PQexec(link, "SET client_min_messages = error"));
    PGresult *rows = PQexec(link, sql);
    if (PQresultStatus(rows) != PGRES_COMMAND_OK && PQresultStatus(rows) != PGRES_TUPLES_OK)
        give_up("%s: %s", sql, PQerrorMessage(link));
    long value = PQntuples(rows) ? atol(PQgetvalue(rows, PQntuples(rows) - 1, 0)) : 0;
    PQclear(rows);
    PQfinish(link);
    return value;
}

const char *backend_place(void) {
    static char place[512];
    if (place[0])
        return place;
    const char *url = getenv("TEST_DATABASE");
    if (url) {
        snprintf(place, sizeof place, "%s?options=-csearch_path%%3Dtest%d", url, getpid());
        postgres_sql(url, text_of("CREATE SCHEMA test%d", getpid()));
    } else {
        snprintf(place, sizeof place, "%s/nested/data", scratch_folder());
    }
    return place;
}

storage *backend_open(problem *p) {
    return (backend_is_postgres() ? storage_open_postgres : storage_open_sqlite)(backend_place(),
                                                                                 p);
}

static int keep_value(void *value, int count, char **columns, char **names) {
    (void)count;
    (void)names;
    *(long *)value = columns[0] ? atol(columns[0]) : 0;
    return 0;
}

long backend_sql(const char *sql) {
    for (const char *at; (at = strchr(sql, '@')) != NULL;)
        sql = text_of("%.*s%s%s", (int)(at - sql), sql, backend_is_postgres() ? "gridsweep_" : "",
                      at + 1);
    if (backend_is_postgres())
        return postgres_sql(backend_place(), sql);
    sqlite3 *db;
    long value = 0;
    if (sqlite3_open(text_of("%s/gridsweep.db", backend_place()), &db) != SQLITE_OK ||
        sqlite3_busy_timeout(db, 10000) != SQLITE_OK ||
        sqlite3_exec(db, sql, keep_value, &value, NULL) != SQLITE_OK)
        give_up("%s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
    return value;
}
