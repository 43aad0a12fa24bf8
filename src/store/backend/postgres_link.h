/* One connection to PostgreSQL, on which no call waits for ever. */
#ifndef STORE_BACKEND_POSTGRES_LINK_H
#define STORE_BACKEND_POSTGRES_LINK_H

#include <libpq-fe.h>
#include <stdatomic.h>
#include <stdint.h>

#include "support/problem.h"

#define MAX_ARGUMENTS 8

/* How often a wait looks at a flag that tells it to give up. */
#define GIVE_UP_POLL_SECONDS 0.02

/* A statement's arguments, which all travel in binary. Start from zero. */
typedef struct sql_arguments {
    int count;
    const char *values[MAX_ARGUMENTS]; /* NULL for one of `numbers` */
    int lengths[MAX_ARGUMENTS];
    uint64_t numbers[MAX_ARGUMENTS];
} sql_arguments;

sql_arguments sql_with_text(const char *first);
/* For a bytea or text, and a bigint. */
void sql_add_bytes(sql_arguments *arguments, const void *bytes, size_t length);
void sql_add_text(sql_arguments *arguments, const char *text);
void sql_add_number(sql_arguments *arguments, uint64_t number);

/* A bigint of a result; 0 for NULL. */
uint64_t sql_number(const PGresult *result, int row, int column);

/* Refuses what libpq would misread, in words that do not quote it: it may hold a password. */
bool link_check_url(const char *url, problem *p);

/* NULL on failure. Close it with PQfinish. */
PGconn *link_open(const char *url, problem *p);
/* For a link that hears `channel`, and stores nothing that must reach the disk. */
PGconn *link_open_listening(const char *url, const char *channel, problem *p);

/* Returns rows in binary, for the caller to PQclear; or NULL. `arguments` may be NULL. */
PGresult *link_query(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p);
bool link_execute(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p);
/* Several statements, with no arguments. */
bool link_execute_script(PGconn *link, const char *sql, problem *p);

/* These fail soon after `*give_up` is set; it may be NULL. The first opens a link and runs `script`
 * on it, and the second is link_query for a statement that such a script has prepared. */
PGconn *link_open_prepared(const char *url, const char *script, const atomic_bool *give_up,
                           problem *p);
PGresult *link_query_prepared(PGconn *link, const char *statement, const sql_arguments *arguments,
                              const atomic_bool *give_up, problem *p);

/* Takes in what arrives within `seconds`, such as notifications; false if the link is lost. */
bool link_receive(PGconn *link, double seconds, problem *p);

/* False after a loss or a time-out; true after an error that the server reported. */
bool link_is_alive(const PGconn *link);

#endif
