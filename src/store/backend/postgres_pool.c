#include "store/backend/postgres_pool.h"

#include "support/clock.h"

#define WAIT_SECONDS 5.0

void pool_init(link_pool *pool, const char *url, const char *preparation) {
    *pool = (link_pool){.url = url, .preparation = preparation};
    pthread_mutex_init(&pool->mutex, NULL);
    clock_condition_init(&pool->returned);
}

static void close_idle(link_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    while (pool->idle_count)
        PQfinish(pool->idle[--pool->idle_count]);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_destroy(link_pool *pool) {
    close_idle(pool);
    pthread_cond_destroy(&pool->returned);
    pthread_mutex_destroy(&pool->mutex);
}

/* Takes a place in the pool, and an idle link if there is one. */
static bool take(link_pool *pool, const atomic_bool *give_up, PGconn **link, problem *p) {
    double now = clock_seconds(), deadline = now + WAIT_SECONDS;
    pthread_mutex_lock(&pool->mutex);
    while (pool->taken_count == POOL_SIZE && now < deadline && !(give_up && *give_up)) {
        clock_wait_until(&pool->returned, &pool->mutex,
                         give_up ? now + GIVE_UP_POLL_SECONDS : deadline);
        now = clock_seconds();
    }
    bool taken = pool->taken_count < POOL_SIZE;
    pool->taken_count += taken;
    *link = taken && pool->idle_count ? pool->idle[--pool->idle_count] : NULL;
    pthread_mutex_unlock(&pool->mutex);
    return taken ||
           problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "every database connection is busy");
}

static void give_back(link_pool *pool, PGconn *link) {
    pthread_mutex_lock(&pool->mutex);
    pool->taken_count--;
    if (link)
        pool->idle[pool->idle_count++] = link;
    pthread_cond_signal(&pool->returned);
    pthread_mutex_unlock(&pool->mutex);
}

PGconn *pool_begin(link_pool *pool, const char *begin_sql, problem *p) {
    PGconn *link;
    if (!take(pool, NULL, &link, p))
        return NULL;
    if (link && link_execute_script(link, begin_sql, p))
        return link;
    /* One idle link that died, as in a restart, means that all did. */
    if (link)
        close_idle(pool);
    PQfinish(link);
    link = link_open_prepared(pool->url, pool->preparation, NULL, p);
    if (link && link_execute_script(link, begin_sql, p))
        return link;
    pool_discard(pool, link);
    return NULL;
}

PGresult *pool_query_unless(link_pool *pool, const atomic_bool *give_up, const char *statement,
                            const sql_arguments *arguments, problem *p) {
    PGconn *link;
    if (*give_up) {
        problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "the database is unavailable");
        return NULL;
    }
    if (!take(pool, give_up, &link, p))
        return NULL;
    PGresult *rows = link ? link_query_prepared(link, statement, arguments, give_up, p) : NULL;
    if (!rows && !*give_up) {
        if (link)
            close_idle(pool);
        PQfinish(link);
        link = link_open_prepared(pool->url, pool->preparation, give_up, p);
        rows = link ? link_query_prepared(link, statement, arguments, give_up, p) : NULL;
    }
    if (rows)
        give_back(pool, link);
    else
        pool_discard(pool, link);
    return rows;
}

void pool_discard(link_pool *pool, PGconn *link) {
    PQfinish(link);
    give_back(pool, NULL);
}

void pool_end(link_pool *pool, PGconn *link) {
    if (!link)
        return;
    if (link_is_alive(link) && PQtransactionStatus(link) != PQTRANS_IDLE)
        link_execute_script(link, "ROLLBACK", &(problem){0});
    bool reusable = PQtransactionStatus(link) == PQTRANS_IDLE;
    if (!reusable)
        PQfinish(link);
    give_back(pool, reusable ? link : NULL);
}
