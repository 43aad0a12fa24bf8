#include "support/counting_allocator.h"

#include <stdlib.h>

static void *allocate(void *context, size_t size) {
    counting_allocator *counter = context;
    if (counter->countdown && --counter->countdown == 0) {
        counter->refused = true;
        return NULL;
    }
    counter->bytes += size;
    if (counter->bytes > counter->peak_bytes)
        counter->peak_bytes = counter->bytes;
    return malloc(size ? size : 1);
}

static void release(void *context, void *memory, size_t size) {
    ((counting_allocator *)context)->bytes -= size;
    free(memory);
}

void counting_allocator_init(counting_allocator *counter) {
    *counter = (counting_allocator){.allocator = {allocate, release, counter}};
}
