#include "support/combiner.h"

#include <stddef.h>

void combiner_init(combiner *c) {
    *c = (combiner){.busy = false};
    pthread_mutex_init(&c->mutex, NULL);
    pthread_cond_init(&c->group_done, NULL);
}

void combiner_destroy(combiner *c) {
    pthread_cond_destroy(&c->group_done);
    pthread_mutex_destroy(&c->mutex);
}

void combiner_run(combiner *c, combined_task *task, combined_work *work, void *context) {
    *task = (combined_task){0};
    pthread_mutex_lock(&c->mutex);
    *(c->first ? &c->last->next : &c->first) = task;
    c->last = task;
    while (c->busy && !task->done)
        pthread_cond_wait(&c->group_done, &c->mutex);

    if (!task->done) {
        combined_task *group = c->first;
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
    pthread_mutex_unlock(&c->mutex);
}
