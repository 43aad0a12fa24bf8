#include "http/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Idle threads form a stack, so that a steady caller keeps getting the one whose caches are warm.
 */
typedef struct worker {
    struct worker *next_idle;
    pthread_t thread;
    pthread_cond_t wake;
    bool idle;
    workers *pool;
} worker;

struct workers {
    workers_config config;
    int priority;
    pthread_mutex_t mutex;
    job *first, *last;
    size_t queued, started;
    worker *idle;
    bool closed;
    worker threads[];
};

static void *work(void *context) {
    worker *self = context;
    workers *w = self->pool;
    pthread_setname_np(pthread_self(), w->config.name);
    setpriority(PRIO_PROCESS, (id_t)gettid(), w->priority);
    pthread_mutex_lock(&w->mutex);
    while (w->first || !w->closed) {
        job *j = w->first;
        if (j) {
            w->first = j->next;
            w->queued--;
            pthread_mutex_unlock(&w->mutex);
            j->run(j);
            pthread_mutex_lock(&w->mutex);
            continue;
        }
        self->idle = true;
        self->next_idle = w->idle;
        w->idle = self;
        while (self->idle)
            pthread_cond_wait(&self->wake, &w->mutex);
    }
    pthread_mutex_unlock(&w->mutex);
    return NULL;
}

static bool wake_one(workers *w) {
    worker *sleeper = w->idle;
    if (!sleeper)
        return false;
    w->idle = sleeper->next_idle;
    sleeper->idle = false;
    pthread_cond_signal(&sleeper->wake);
    return true;
}

static void start_one(workers *w) {
    worker *fresh = &w->threads[w->started];
    *fresh = (worker){.pool = w, .wake = PTHREAD_COND_INITIALIZER};
    w->started += pthread_create(&fresh->thread, NULL, work, fresh) == 0;
}

workers *workers_create(workers_config config) {
    workers *w = calloc(1, sizeof *w + config.most_threads * sizeof(worker));
    if (!w)
        return NULL;
    w->config = config;
    w->priority = getpriority(PRIO_PROCESS, 0) + config.niceness;
    pthread_mutex_init(&w->mutex, NULL);
    return w;
}

bool workers_submit(workers *w, job *j) {
    pthread_mutex_lock(&w->mutex);
    bool accepted = !w->closed && w->queued < w->config.most_queued;
    if (accepted && !wake_one(w) && w->started < w->config.most_threads)
        start_one(w);
    accepted = accepted && w->started > 0;
    if (accepted) {
        j->next = NULL;
        *(w->first ? &w->last->next : &w->first) = j;
        w->last = j;
        w->queued++;
    }
    pthread_mutex_unlock(&w->mutex);
    return accepted;
}

size_t workers_queued(workers *w) {
    pthread_mutex_lock(&w->mutex);
    size_t queued = w->queued;
    pthread_mutex_unlock(&w->mutex);
    return queued;
}

void workers_close(workers *w) {
    pthread_mutex_lock(&w->mutex);
    w->closed = true;
    while (wake_one(w))
        continue;
    pthread_mutex_unlock(&w->mutex);
    for (size_t i = 0; i < w->started; i++)
        pthread_join(w->threads[i].thread, NULL);
}

void workers_destroy(workers *w) {
    pthread_mutex_destroy(&w->mutex);
    free(w);
}
