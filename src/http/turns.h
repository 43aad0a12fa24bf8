/* Long requests take turns, so that no more of them run at once than the daemon has cores, and the
 * one that has run least goes first. Low priority alone would not do: under a container's quota,
 * threads on idle cores would use up what short requests need. */
#ifndef HTTP_TURNS_H
#define HTTP_TURNS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

/* Each keeps a thread. */
#define MOST_LONG_REQUESTS 256

typedef struct turn_taker {
    LIST_ENTRY(turn_taker) link; /* while it waits */
    pthread_cond_t called;
    double seconds_run;
    bool has_turn, is_resting;
} turn_taker;

typedef struct turns {
    pthread_mutex_t mutex;
    LIST_HEAD(, turn_taker) waiting;
    size_t free_turns, takers;
} turns;

void turns_init(turns *t, size_t at_once);
void turns_destroy(turns *t);
size_t turns_count(turns *t);

/* False if there are too many takers already. Otherwise call turns_leave in the end. */
bool turns_join(turns *t, turn_taker *taker, double seconds_run);
void turns_leave(turns *t, turn_taker *taker);
/* Gives up its turn, or its place in line, until it next awaits one. */
void turns_rest(turns *t, turn_taker *taker);

/* Passes the turn on if another has run much less. Then waits for one until `deadline`, and returns
 * whether it has one. */
bool turns_await(turns *t, turn_taker *taker, double seconds_run, double deadline);

#endif
