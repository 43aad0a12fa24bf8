/* The priority at which a pool's jobs run. */
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include "http/workers.h"
#include "support/testing.h"

enum {
    NOBODY = 65534
};

static workers *first, *second;
static sem_t has_run;
static int niceness_seen;

static void note_niceness(job *self) {
    (void)self;
    niceness_seen = getpriority(PRIO_PROCESS, (id_t)gettid());
    sem_post(&has_run);
}

static job noting = {.run = note_niceness};

static void move_once_long(job *self) {
    (void)self;
    workers_leave_pool();
    workers_submit(second, &noting);
}

/* The thread that the long job starts has its low priority, and only root could raise that. */
START_TEST(a_long_job_that_moves_leaves_no_slow_thread_behind) {
    ck_assert_int_eq(setrlimit(RLIMIT_NICE, &(struct rlimit){0, 0}), 0);
    ck_assert(geteuid() != 0 || seteuid(NOBODY) == 0);
    sem_init(&has_run, 0, 0);
    first = workers_create((workers_config){"first", 1, 1, 0});
    second = workers_create((workers_config){"second", 1, 1, 0});
    const int usual = getpriority(PRIO_PROCESS, 0);
    job moving = {.run = move_once_long};
    ck_assert(workers_submit(first, &moving));
    sem_wait(&has_run);
    /* It takes any job that comes before it has ended. */
    for (int tries = 0; tries < 500 && niceness_seen != usual; tries++) {
        usleep(10000);
        ck_assert(workers_submit(second, &noting));
        sem_wait(&has_run);
    }
    ck_assert_int_eq(niceness_seen, usual);
    workers_close(first);
    workers_close(second);
    workers_destroy(first);
    workers_destroy(second);
    ck_assert_int_eq(seteuid(getuid()), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_long_job_that_moves_leaves_no_slow_thread_behind);
}
