#include "api/search_scratch.h"

#include <pthread.h>

#include "support/limits.h"

/* Enough for the longest paths on typical maps of 1024 x 1024. */
#define MOST_KEPT (2 * MIB)

static _Thread_local gs_search *search;
static _Thread_local bool keeps_it;

static atomic_size_t keepers;
static pthread_key_t at_thread_exit;

static void stop_keeping(void *kept) {
    gs_search_destroy(kept);
    keepers--;
}

static void create_key(void) {
    pthread_key_create(&at_thread_exit, stop_keeping);
}

static bool start_keeping(const budget *memory) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    size_t most = (memory->limit - memory->maps_limit) / 2 / MOST_KEPT;
    if (keepers++ < most && pthread_setspecific(at_thread_exit, search) == 0)
        return true;
    keepers--;
    return false;
}

gs_search *search_scratch_begin(const budget *memory) {
    return search || gs_search_create(&memory->requests, &search) == GS_OK ? search : NULL;
}

void search_scratch_end(const budget *memory) {
    keeps_it = keeps_it || start_keeping(memory);
    if (keeps_it) {
        gs_search_trim(search, MOST_KEPT);
    } else {
        gs_search_destroy(search);
        search = NULL;
    }
}
