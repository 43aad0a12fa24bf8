/* Between one tick and the next, other work takes a map out of the caches. Asking early for what
 * will be read lets those misses overlap. */
#ifndef GS_CORE_PREFETCH_H
#define GS_CORE_PREFETCH_H

static inline void gs_prefetch(const void *address) {
    __builtin_prefetch(address);
    /* To gcc a function that only prefetches has no effect, and it drops the call. */
    __asm__ volatile("");
}

#endif
