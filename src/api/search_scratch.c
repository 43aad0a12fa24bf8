#include "api/search_scratch.h"

#include <pthread.h>

#include "support/limits.h"

/* Enough for the longest paths on typical maps of 1024 x 1024. */
#define LARGEST_OWN_BLOCK (640 * KIB)
#define MOST_KEPT (2 * MIB)

static _Thread_local struct {
    gs_search *search;
    const gs_allocator *lender;
    bool has_borrowed;
} scratch;

static pthread_key_t at_thread_exit;

static void *allocate(void *context, size_t size) {
    (void)context;
    scratch.has_borrowed |= size > LARGEST_OWN_BLOCK;
    return gs_allocate(size > LARGEST_OWN_BLOCK ? scratch.lender : NULL, size);
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    gs_release(size > LARGEST_OWN_BLOCK ? scratch.lender : NULL, memory, size);
}

static void destroy(void *search) {
    gs_search_destroy(search);
}

static void create_key(void) {
    pthread_key_create(&at_thread_exit, destroy);
}

gs_search *search_scratch_begin(const gs_allocator *lender) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    scratch.lender = lender;
    if (!scratch.search &&
        gs_search_create(&(gs_allocator){allocate, release, NULL}, &scratch.search) == GS_OK) {
        pthread_once(&once, create_key);
        pthread_setspecific(at_thread_exit, scratch.search);
    }
    return scratch.search;
}

void search_scratch_end(void) {
    gs_search_trim(scratch.search, scratch.has_borrowed ? 0 : MOST_KEPT);
    scratch.has_borrowed = false;
}
