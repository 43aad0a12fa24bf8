#include "api/path_counts.h"

#include <stdatomic.h>

static _Atomic uint64_t direct_count, unreachable_count, searched_count;

void path_counts_add(gs_path_status status) {
    _Atomic uint64_t *count = status == GS_PATH_DIRECT        ? &direct_count
                              : status == GS_PATH_UNREACHABLE ? &unreachable_count
                                                              : &searched_count;
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

void path_counts_read(uint64_t *direct, uint64_t *unreachable, uint64_t *searched) {
    *direct = direct_count;
    *unreachable = unreachable_count;
    *searched = searched_count;
}
