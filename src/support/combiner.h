/* Does concurrent callers' tasks together. One caller at a time takes all the tasks that wait, does
 * them in one go and wakes their owners; tasks that arrive meanwhile form the next group. */
#ifndef SUPPORT_COMBINER_H
#define SUPPORT_COMBINER_H

#include <pthread.h>
#include <stdbool.h>

/* What a caller does once, on its own thread, if it has waited for `seconds`. Another thread may be
 * doing its task meanwhile. */
typedef struct wait_limit {
    double seconds;
    void (*run_out)(void *context); /* NULL for nothing */
    void *context;
} wait_limit;

/* The first member of a caller's own task. */
typedef struct combined_task {
    struct combined_task *next;
    bool done;
    wait_limit patience; /* the only member that the caller sets */
} combined_task;

typedef struct combiner {
    pthread_mutex_t mutex;
    pthread_cond_t group_done;
    combined_task *first, *last;
    bool busy;
} combiner;

/* Gets a list in order of arrival. */
typedef void combined_work(void *context, combined_task *tasks);

void combiner_init(combiner *c);
void combiner_destroy(combiner *c);

/* Returns once some thread's `work` has done `task`. */
void combiner_run(combiner *c, combined_task *task, combined_work *work, void *context);
/* Does `task` alone, on this thread. False, at once, if there are other tasks. */
bool combiner_try_run(combiner *c, combined_task *task, combined_work *work, void *context);

#endif
