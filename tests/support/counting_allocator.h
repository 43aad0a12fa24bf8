/* An allocator that knows what is outstanding and can refuse one allocation. For one thread. */
#ifndef TESTS_COUNTING_ALLOCATOR_H
#define TESTS_COUNTING_ALLOCATOR_H

#include <gridsweep/base.h>

typedef struct counting_allocator {
    gs_allocator allocator;
    size_t bytes, peak_bytes;
    size_t countdown; /* if not 0, the allocation that takes it to 0 is refused */
    bool refused;
} counting_allocator;

void counting_allocator_init(counting_allocator *counter);

#endif
