/* glance_kernel.h on one row at a time. */
#include "core/sight/bitmap.h"
#include "core/sight/glance.h"

#define KERNEL __attribute__((always_inline)) static inline
#define LANES 1

typedef uint64_t words;
typedef double reals;

KERNEL reals lane_numbers(void) {
    return 0;
}

KERNEL words at_least(reals a, double b) {
    return -(uint64_t)(a >= b);
}

KERNEL words choose(words condition, words yes, words no) {
    return condition ? yes : no;
}

KERNEL reals magnitude(reals value) {
    return fabs(value);
}

KERNEL reals root(reals value) {
    return sqrt(value);
}

KERNEL reals whole_part(reals value) {
    return (int32_t)value;
}

/* The columns from the one nearest to `place` on. That may be anywhere, but not half way. */
KERNEL words columns_from(reals place) {
    const int64_t first = (int64_t)(place + 0.5);
    return (UINT64_MAX << (first & ~(first >> 63) & 63)) & -(uint64_t)(first < GS_WORD_BITS);
}

KERNEL words read_rows(const uint8_t *bytes, ptrdiff_t stride) {
    (void)stride;
    return gs_read_word(bytes);
}

/* A bit for each lane that is not 0. */
KERNEL uint64_t lanes_in_use(words value) {
    return value != 0;
}

KERNEL uint64_t union_of_lanes(words value) {
    return value;
}

#include "core/sight/glance_kernel.h"

bool gs_glance_portable(const gs_glance *glance) {
    return run_glance(glance);
}
