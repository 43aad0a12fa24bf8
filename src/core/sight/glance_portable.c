/* glance_kernel.h on one row at a time. */
#include "core/sight/bitmap.h"
#include "core/sight/glance.h"

#define KERNEL __attribute__((always_inline)) static inline
#define LANES 1

#define EDGE_BITS 48
/* An edge with this slope has left the sheet within half a row. */
#define SHALLOWEST (2.0 * GS_WORD_BITS)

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

/* The last column is in no bounds, and stands for all beyond it. */
KERNEL words columns_from_number(int32_t first) {
    return UINT64_MAX << gs_min(gs_max(first, 0), GS_WORD_BITS - 1);
}

/* The columns whose centres are past `place`, which is on none of them. */
KERNEL words columns_from(reals place) {
    return columns_from_number((int32_t)(place + 0.5));
}

/* An edge in 1/2^EDGE_BITS of a tile, as integers are quicker to round. */
typedef struct cursor {
    int64_t place, step;
} cursor;

KERNEL cursor cursor_on(gs_edge edge, double depth) {
    const double tile = (double)((int64_t)1 << EDGE_BITS);
    double slope = edge.slope < SHALLOWEST ? edge.slope : SHALLOWEST;
    slope = slope > -SHALLOWEST ? slope : -SHALLOWEST;
    return (cursor){(int64_t)((slope * depth + edge.x + 0.5) * tile), (int64_t)(slope * tile)};
}

/* Adds a wedge to `rows`, from its run's row to `last`. It may read and rewrite whole vectors. */
KERNEL void draw_wedge(const gs_wedge *wedge, uint64_t *rows, ptrdiff_t row, ptrdiff_t last,
                       int32_t direction) {
    cursor low = cursor_on(wedge->low, wedge->depth), high = cursor_on(wedge->high, wedge->depth);
    for (uint64_t behind = wedge->first_columns; row != last + direction;
         row += direction, behind = UINT64_MAX) {
        rows[row] |= columns_from_number((int32_t)(low.place >> EDGE_BITS)) &
                     ~columns_from_number((int32_t)(high.place >> EDGE_BITS)) & behind;
        low.place += low.step;
        high.place += high.step;
    }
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
