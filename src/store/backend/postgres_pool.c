#include "store/backend/postgres_pool.h"

#include "support/clock.h"

#define WAIT_SECONDS 5.0

void pool_init(link_pool *pool, const char *url) {
    *pool = (link_pool){.url = url};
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
static bool take(link_pool *pool, PGconn **link) {
    double deadline = clock_seconds() + WAIT_SECONDS;
    pthread_mutex_lock(&pool->mutex);
    while (pool->taken_count == POOL_SIZE &&
           clock_wait_until(&pool->returned, &pool->mutex, deadline))
        continue;
    bool taken = pool->taken_count < POOL_SIZE;
    pool->taken_count += taken;
    *link = taken && pool->idle_count ? pool->idle[--pool->idle_count] : NULL;
    pthread_mutex_unlock(&pool->mutex);
    return taken;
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
    if (!take(pool, &link)) {
        problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "every database connection is busy");
        return NULL;
    }
    if (link && link_execute_script(link, begin_sql, p))
        return link;
    /* One idle link that died, as in a restart, means that all did. */
    if (link)
        close_idle(pool);
    PQfinish(link);
    link = link_open(pool->url, p);
    if (link && link_execute_script(link, begin_sql, p))
        return link;
    PQfinish(link);
    give_back(pool, NULL);
    return NULL;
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
