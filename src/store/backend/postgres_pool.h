/* A few connections that sessions take turns on. */
#ifndef STORE_BACKEND_POSTGRES_POOL_H
#define STORE_BACKEND_POSTGRES_POOL_H

#include <pthread.h>

#include "store/backend/postgres_link.h"

#define POOL_SIZE 8

typedef struct link_pool {
    const char *url;
    const char *preparation; /* a script for each new link */
    pthread_mutex_t mutex;
    pthread_cond_t returned;
    PGconn *idle[POOL_SIZE];
    int idle_count, taken_count;
} link_pool;

void pool_init(link_pool *pool, const char *url, const char *preparation);
void pool_destroy(link_pool *pool);

/* Returns a link on which `begin_sql` has started a transaction, or NULL. */
PGconn *pool_begin(link_pool *pool, const char *begin_sql, problem *p);
/* One prepared statement that is safe to repeat, in a transaction of its own. See
 * link_query_prepared. */
PGresult *pool_query_unless(link_pool *pool, const atomic_bool *give_up, const char *statement,
                            const sql_arguments *arguments, problem *p);
/* Closes a link whose state is unknown, in place of pool_end. */
void pool_discard(link_pool *pool, PGconn *link);
/* Rolls back what is not committed. NULL is allowed. */
void pool_end(link_pool *pool, PGconn *link);

#endif
