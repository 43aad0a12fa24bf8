/* The storage under test: PostgreSQL if TEST_DATABASE has its URL, else SQLite. Each test process
 * gets a folder or schema of its own. */
#ifndef TESTS_BACKEND_H
#define TESTS_BACKEND_H

#include "store/backend/storage.h"

bool backend_is_postgres(void);
/* The daemon's flag and its value. */
const char *backend_flag(void);
const char *backend_place(void);

storage *backend_open(problem *p);

/* Runs SQL behind the storage's back, with @ before each table's name. Returns the first value of
 * the last row, or 0. */
long backend_sql(const char *sql);

#endif
