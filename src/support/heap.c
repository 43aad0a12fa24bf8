#include "support/heap.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/limits.h"

/* Each arena keeps this much at its top, beyond the reach of a trim, so that a tick's buffers are
 * not faulted in again for each request. That is why there are few arenas. */
#define KEPT_BY_AN_ARENA (8 * MIB)
#define MOST_ARENAS 8

/* Less than this is not worth a trim, which holds each arena's lock for up to some milliseconds. */
#define WORTH_A_TRIM (16.0 * MIB)
#define IDLE_SHARE_OF_A_CORE 0.02
#define LEAST_WORK_SECONDS 0.05
#define WORK_FOR_EACH_TRIM 20

static struct {
    size_t ceiling, step; /* resident memory is looked at once in each step of allocation */
    int statm;            /* kept open, as descriptors may run out */
    atomic_size_t allocated_since_look, freed_since_trim;
    pthread_mutex_t lock;
    /* Only heap_tidy uses the rest. Surplus is what is resident and not in use. */
    double least_surplus, worked_at_tidy, trim_when_worked;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

void heap_configure(size_t threads, size_t limit) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, KEPT_BY_AN_ARENA / 2);
    mallopt(M_TRIM_THRESHOLD, KEPT_BY_AN_ARENA);
    mallopt(M_ARENA_MAX, threads < MOST_ARENAS ? (int)threads : MOST_ARENAS);
#else
    (void)threads;
#endif
    heap.statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    heap.ceiling = limit + limit / 16;
    heap.step = limit / 64 > MIB ? limit / 64 : MIB;
}

/* Infinity if it is unknown, so that trims are made all the same. */
static double resident_bytes(void) {
    char pages[128] = "";
    if (pread(heap.statm, pages, sizeof pages - 1, 0) <= 0)
        return INFINITY;
    return strtod(strchrnul(pages, ' '), NULL) * (double)sysconf(_SC_PAGESIZE);
}

static void trim(void) {
    heap.freed_since_trim = 0;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void heap_prepare(size_t size, size_t unwritten) {
    if (!heap.step || (heap.allocated_since_look += size) < heap.step)
        return;
    /* A large block waits for a trim that is under way. A small one need not. */
    if (size >= heap.step / 8)
        pthread_mutex_lock(&heap.lock);
    else if (pthread_mutex_trylock(&heap.lock) != 0)
        return;
    if (heap.freed_since_trim >= 2 * heap.step &&
        resident_bytes() + (double)unwritten > (double)heap.ceiling)
        trim();
    heap.allocated_since_look = 0;
    pthread_mutex_unlock(&heap.lock);
}

void heap_note_free(size_t size) {
    if (heap.freed_since_trim < 2 * heap.step)
        heap.freed_since_trim += size;
}

static double seconds_worked(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Connections and libraries free memory that no account shows, hence the trim on going idle. */
void heap_tidy(size_t used) {
    double surplus = resident_bytes() - (double)used, worked = seconds_worked();
    double recent_work = worked - heap.worked_at_tidy;
    bool is_idle = recent_work < IDLE_SHARE_OF_A_CORE * HEAP_TIDY_SECONDS;
    heap.worked_at_tidy = worked;
    heap.least_surplus = fmax(0, fmin(heap.least_surplus, surplus));
    bool has_grown = surplus > heap.least_surplus + WORTH_A_TRIM;
    if (!has_grown && !(is_idle && worked >= heap.trim_when_worked && surplus > WORTH_A_TRIM))
        return;
    pthread_mutex_lock(&heap.lock);
    trim();
    pthread_mutex_unlock(&heap.lock);
    heap.least_surplus = resident_bytes() - (double)used;
    double cost = seconds_worked() - worked;
    heap.trim_when_worked = worked + fmax(LEAST_WORK_SECONDS, WORK_FOR_EACH_TRIM * cost);
}
