#include "support/combiner.h"

#include <stddef.h>

#include "support/clock.h"

void combiner_init(combiner *c) {
    *c = (combiner){.busy = false};
    pthread_mutex_init(&c->mutex, NULL);
    clock_condition_init(&c->group_done);
}

void combiner_destroy(combiner *c) {
    pthread_cond_destroy(&c->group_done);
    pthread_mutex_destroy(&c->mutex);
}

static bool must_wait(const combiner *c, const combined_task *task) {
    return c->busy && !task->done;
}

/* Holds the mutex, except while it sleeps or its patience runs out. */
static void wait_patiently(combiner *c, const combined_task *task) {
    const double deadline = clock_seconds() + task->patience.seconds;
    while (must_wait(c, task) && clock_wait_until(&c->group_done, &c->mutex, deadline))
        continue;
    if (!must_wait(c, task))
        return;
    pthread_mutex_unlock(&c->mutex);
    task->patience.run_out(task->patience.context);
    pthread_mutex_lock(&c->mutex);
}

/* Holds the mutex, except while it works. */
static void run_group(combiner *c, combined_task *group, combined_work *work, void *context) {
    c->first = c->last = NULL;
    c->busy = true;
    pthread_mutex_unlock(&c->mutex);
    work(context, group);
    pthread_mutex_lock(&c->mutex);
    for (; group; group = group->next)
        group->done = true;
    c->busy = false;
    pthread_cond_broadcast(&c->group_done);
}

void combiner_run(combiner *c, combined_task *task, combined_work *work, void *context) {
    *task = (combined_task){.patience = task->patience};
    pthread_mutex_lock(&c->mutex);
    *(c->first ? &c->last->next : &c->first) = task;
    c->last = task;
    if (task->patience.run_out && must_wait(c, task))
        wait_patiently(c, task);
    while (must_wait(c, task))
        pthread_cond_wait(&c->group_done, &c->mutex);
    if (!task->done)
        run_group(c, c->first, work, context);
    pthread_mutex_unlock(&c->mutex);
}

bool combiner_try_run(combiner *c, combined_task *task, combined_work *work, void *context) {
    *task = (combined_task){0};
    pthread_mutex_lock(&c->mutex);
    if (!c->busy && !c->first)
        run_group(c, task, work, context);
    pthread_mutex_unlock(&c->mutex);
    return task->done;
}
