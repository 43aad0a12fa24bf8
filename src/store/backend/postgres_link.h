/* One connection to PostgreSQL, on which no call waits for ever. */
#ifndef STORE_BACKEND_POSTGRES_LINK_H
#define STORE_BACKEND_POSTGRES_LINK_H

#include <libpq-fe.h>
#include <stdint.h>

#include "support/problem.h"

#define MAX_ARGUMENTS 8

/* A statement's arguments, which all travel in binary. Start from zero. */
typedef struct sql_arguments {
    int count;
    const char *values[MAX_ARGUMENTS];
    int lengths[MAX_ARGUMENTS];
    uint64_t numbers[MAX_ARGUMENTS];
} sql_arguments;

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

/* Returns rows in binary, for the caller to PQclear; or NULL. `arguments` may be NULL. */
PGresult *link_query(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p);
bool link_execute(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p);
/* Several statements, with no arguments. */
bool link_execute_script(PGconn *link, const char *sql, problem *p);

/* Takes in what arrives within `seconds`, such as notifications; false if the link is lost. */
bool link_receive(PGconn *link, double seconds, problem *p);

/* False after a loss or a time-out; true after an error that the server reported. */
bool link_is_alive(const PGconn *link);

#endif
