/* A request's time away from its connection's thread: parked, in a queue, and on workers. */
#ifndef HTTP_ERRAND_H
#define HTTP_ERRAND_H

#include "api/pace.h"
#include "http/loop.h"

typedef struct errand {
    job job;
    loop *loop;
    struct MHD_Connection *link;
    connection *connection;

    store_waiter waiter;
    pthread_t worker;
    double started_at, next_check_at;
    double first_thread_seconds; /* the worker's processor time when it took this up */
    bool is_long;
    turn_taker taker; /* if it is long */
    exchange exchange;
} errand;

supervisor errand_supervise;
void errand_give_way(void *waiting_exchange);

/* For a suspended connection whose request has to move or to park. If true, the loop is told to
 * resume it once the reply is complete; if false, it is complete now. */
bool errand_start(errand *e, outcome reason);

#endif
