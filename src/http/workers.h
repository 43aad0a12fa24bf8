/* A bounded queue of jobs, and threads that start only as they are needed. */
#ifndef HTTP_WORKERS_H
#define HTTP_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

#define LOW_PRIORITY 10 /* as niceness */

typedef struct job {
    struct job *next;
    void (*run)(struct job *self);
} job;

typedef struct workers_config {
    const char *name;
    size_t most_threads, most_queued;
    int niceness; /* added to the process's own */
} workers_config;

typedef struct workers workers;

/* NULL if out of memory. */
workers *workers_create(workers_config config);
/* False if the queue is full or closed. */
bool workers_submit(workers *w, job *j);
/* However long the queue is. The pool must not be closed. */
void workers_submit_regardless(workers *w, job *j);
/* From within a job that will take long. Its thread goes on at low priority and ends with the job,
 * and another takes its place in the pool. */
void workers_leave_pool(void);
size_t workers_queued(workers *w);
/* Refuses new jobs, and returns once the accepted ones have run. */
void workers_close(workers *w);
void workers_destroy(workers *w);

#endif
