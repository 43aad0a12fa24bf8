#include "http/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Idle threads form a stack, so that a steady caller keeps getting the one whose caches are warm.
 */
typedef struct worker {
    struct worker *next_idle;
    pthread_cond_t wake;
    bool idle, has_left;
    bool is_too_slow; /* it has the low priority of the long job that started it, for good */
    workers *pool;
} worker;

struct workers {
    workers_config config;
    int usual_niceness; /* the process's */
    pthread_mutex_t mutex;
    job *first, *last;
    size_t queued, members, threads; /* the last with those that have left the pool */
    worker *idle;
    bool closed;
    /* Each thread that ends joins the one that ended before it. */
    pthread_t last_ended;
    bool any_has_ended;
    pthread_cond_t ended;
};

static _Thread_local worker *this_worker;

static int niceness_of(pid_t thread) {
    return getpriority(PRIO_PROCESS, (id_t)thread);
}

static void set_niceness(const workers *w, int added) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), w->usual_niceness + added);
}

/* Holds the mutex, except while it runs a job or sleeps. */
static void run_jobs(worker *self) {
    workers *w = self->pool;
    while (!self->has_left && (w->first || !w->closed)) {
        job *j = w->first;
        if (j) {
            w->first = j->next;
            w->queued--;
            pthread_mutex_unlock(&w->mutex);
            j->run(j);
            pthread_mutex_lock(&w->mutex);
            continue;
        }
        if (self->is_too_slow) {
            w->members--;
            return;
        }
        self->idle = true;
        self->next_idle = w->idle;
        w->idle = self;
        while (self->idle)
            pthread_cond_wait(&self->wake, &w->mutex);
    }
}

static void *work(void *context) {
    workers *w = context;
    worker self = {.pool = w, .wake = PTHREAD_COND_INITIALIZER};
    this_worker = &self;
    pthread_setname_np(pthread_self(), w->config.name);
    set_niceness(w, w->config.niceness);
    self.is_too_slow = niceness_of(gettid()) > niceness_of(getpid()) + w->config.niceness;
    pthread_mutex_lock(&w->mutex);
    run_jobs(&self);
    this_worker = NULL;
    const pthread_t earlier = w->last_ended;
    const bool has_earlier = w->any_has_ended;
    w->last_ended = pthread_self();
    w->any_has_ended = true;
    w->threads--;
    pthread_cond_signal(&w->ended);
    pthread_mutex_unlock(&w->mutex);
    if (has_earlier)
        pthread_join(earlier, NULL);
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
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, w) != 0)
        return;
    w->members++;
    w->threads++;
}

workers *workers_create(workers_config config) {
    workers *w = calloc(1, sizeof *w);
    if (!w)
        return NULL;
    w->config = config;
    w->usual_niceness = getpriority(PRIO_PROCESS, 0);
    pthread_mutex_init(&w->mutex, NULL);
    pthread_cond_init(&w->ended, NULL);
    return w;
}

/* Whether the pool has any thread. */
static bool rouse(workers *w) {
    if (!wake_one(w) && w->members < w->config.most_threads)
        start_one(w);
    return w->members > 0;
}

static void enqueue(workers *w, job *j) {
    j->next = NULL;
    *(w->first ? &w->last->next : &w->first) = j;
    w->last = j;
    w->queued++;
}

bool workers_submit(workers *w, job *j) {
    pthread_mutex_lock(&w->mutex);
    bool accepted = !w->closed && w->queued < w->config.most_queued && rouse(w);
    if (accepted)
        enqueue(w, j);
    pthread_mutex_unlock(&w->mutex);
    return accepted;
}

void workers_submit_regardless(workers *w, job *j) {
    pthread_mutex_lock(&w->mutex);
    rouse(w);
    enqueue(w, j);
    pthread_mutex_unlock(&w->mutex);
}

/* A thread cannot raise its priority again, which is why this one ends with its job. For the same
 * reason it starts its successor first: a new thread has its parent's priority. */
void workers_leave_pool(void) {
    workers *w = this_worker->pool;
    pthread_mutex_lock(&w->mutex);
    const size_t members = w->members;
    start_one(w);
    this_worker->has_left = w->members > members;
    w->members = members;
    pthread_mutex_unlock(&w->mutex);
    if (this_worker->has_left)
        set_niceness(w, LOW_PRIORITY);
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
    while (w->threads)
        pthread_cond_wait(&w->ended, &w->mutex);
    run_jobs(&(worker){.pool = w}); /* any that no thread could be started for */
    pthread_mutex_unlock(&w->mutex);
    if (w->any_has_ended)
        pthread_join(w->last_ended, NULL);
}

void workers_destroy(workers *w) {
    pthread_cond_destroy(&w->ended);
    pthread_mutex_destroy(&w->mutex);
    free(w);
}
