#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

#include <pthread.h>
#include <stdbool.h>

/* Seconds on a clock that never steps. */
double clock_seconds(void);

/* Waits on `condition` until that clock reaches `deadline`; false if it did. */
bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline);
/* Prepares a condition for clock_wait_until. */
void clock_condition_init(pthread_cond_t *condition);

#endif
