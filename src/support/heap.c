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

#include "support/clock.h"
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

#define LARGE_BLOCK (256 * KIB)
#define LEAST_STRANDED_ALLOWED (32 * MIB)
#define SECONDS_A_MEASURE_HOLDS 0.25

static struct {
    size_t ceiling, step; /* resident memory is looked at once in each step of allocation */
    int statm;            /* kept open, as descriptors may run out */
    atomic_size_t allocated_since_look, freed_since_trim;
    /* Stranded bytes are free, and resident even after a trim. */
    atomic_size_t stranded;
    size_t most_used_and_stranded;
    pthread_mutex_t lock;
    double trimmed_at;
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
    heap.most_used_and_stranded =
        limit + (limit / 8 > LEAST_STRANDED_ALLOWED ? limit / 8 : LEAST_STRANDED_ALLOWED);
    heap.step = limit / 64 > MIB ? limit / 64 : MIB;
}

/* Less the program's own code. Infinity if it is unknown, so that trims are made all the same. */
static double resident_bytes(void) {
    char text[128] = "", *rest;
    if (pread(heap.statm, text, sizeof text - 1, 0) <= 0)
        return INFINITY;
    double pages = strtod(strchrnul(text, ' '), &rest), of_files = strtod(rest, NULL);
    return (pages - of_files) * (double)sysconf(_SC_PAGESIZE);
}

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
/* Mapped blocks may be resident or not, so while there are any the figure has a range, and the
 * earlier one stands as far as it can. */
static void measure_stranded(void) {
    struct mallinfo2 arenas = mallinfo2();
    double unexplained = resident_bytes() - (double)arenas.uordblks;
    if (isinf(unexplained))
        return;
    double least = fmax(0, unexplained - (double)arenas.hblkhd);
    double most = fmax(0, fmin(unexplained, (double)arenas.fordblks));
    heap.stranded = (size_t)fmin(fmax((double)heap.stranded, least), most);
}
#else
static void measure_stranded(void) {
}
#endif

/* With the lock. */
static void trim(void) {
    heap.freed_since_trim = 0;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    measure_stranded();
    heap.trimmed_at = clock_seconds();
}

static bool has_room(size_t size, size_t used) {
    return size < LARGE_BLOCK || used + heap.stranded <= heap.most_used_and_stranded;
}

bool heap_admit(size_t size, size_t used, size_t unwritten) {
    if (!heap.step)
        return true;
    size_t allocated = atomic_fetch_add(&heap.allocated_since_look, size) + size;
    if (allocated < heap.step && has_room(size, used))
        return true;
    /* A large block waits for a trim that is under way. A small one need not. */
    if (size >= LARGE_BLOCK)
        pthread_mutex_lock(&heap.lock);
    else if (pthread_mutex_trylock(&heap.lock) != 0)
        return true;
    bool is_near_ceiling = heap.freed_since_trim >= 2 * heap.step &&
                           resident_bytes() + (double)unwritten > (double)heap.ceiling;
    bool may_be_outdated = clock_seconds() - heap.trimmed_at > SECONDS_A_MEASURE_HOLDS;
    if (is_near_ceiling || (may_be_outdated && !has_room(size, used)))
        trim();
    heap.allocated_since_look = 0;
    pthread_mutex_unlock(&heap.lock);
    return has_room(size, used);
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
