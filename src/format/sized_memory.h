/* malloc, realloc and free on top of a gs_allocator, for libraries that free without a size. */
#ifndef FORMAT_SIZED_MEMORY_H
#define FORMAT_SIZED_MEMORY_H

#include <gridsweep/base.h>

void *sized_allocate(const gs_allocator *allocator, size_t size);
void *sized_resize(const gs_allocator *allocator, void *memory, size_t size);
void sized_release(const gs_allocator *allocator, void *memory);

#endif
