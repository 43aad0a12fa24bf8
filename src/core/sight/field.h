/* One viewer's surroundings while its field of view is worked out.
 *
 * The passes here know nothing of corner rules. They settle the tiles whose line touches no corner
 * that matters, and mark the rest `unsure`; fov.c asks the exact trace about those. That is why a
 * field of view cannot disagree with a line of sight. */
#ifndef GS_CORE_FIELD_H
#define GS_CORE_FIELD_H

#include <gridsweep/meter.h>

#include "core/fixed.h"

#define GS_WORD_BITS 64

/* The lines from the eye that move `run` steps aside for each `depth` steps ahead; depth > 0. */
typedef struct gs_slope {
    int32_t run, depth;
} gs_slope;

/* The lines from one slope to another, both included. */
typedef struct gs_wedge {
    gs_slope low, high;
} gs_wedge;

/* Columns or rows from `first` to `last`; none if last < first. */
typedef struct gs_span {
    int32_t first, last;
} gs_span;

/* Tiles and points are counted from the corner of `window`. */
typedef struct gs_field {
    gs_rect window; /* holds the tiles in range, and those that the eye touches */
    gs_point eye;
    int32_t words; /* in one row of each of the four bit planes */
    uint64_t *walls, *in_range, *seen, *unsure;
    int32_t *tops;       /* a row-major array, for heights */
    gs_wedge *wedges[2]; /* each has room for gs_wedge_capacity */
    gs_meter *meter;     /* a pass that it stops returns early */
} gs_field;

/* Wedges are parted by shadows that are at least a tile wide. */
static inline size_t gs_wedge_capacity(int32_t width) {
    return (size_t)width + 2;
}

/* Fills `seen` and `unsure` by the walls alone, for an eye that is not on a solid point. */
void gs_field_cast_shadows(gs_field *field);

/* Takes what high ground hides out of `seen`, for an eye at height `z` that touches no higher tile
 * and looks for things `lift` above the ground. */
void gs_field_hide_behind_cliffs(gs_field *field, int64_t z, int32_t lift);

static inline uint64_t *gs_field_row(const gs_field *field, uint64_t *plane, int32_t y) {
    return plane + y * field->words;
}

static inline uint64_t gs_bit(int32_t x) {
    return (uint64_t)1 << (uint32_t)x % GS_WORD_BITS;
}

static inline uint64_t *gs_field_word(const gs_field *field, uint64_t *plane, int32_t x,
                                      int32_t y) {
    return gs_field_row(field, plane, y) + (uint32_t)x / GS_WORD_BITS;
}

static inline gs_span gs_span_within(gs_span span, int32_t first, int32_t last) {
    return (gs_span){gs_max(span.first, first), gs_min(span.last, last)};
}

static inline void gs_row_fill(uint64_t *row, gs_span span) {
    if (span.last < span.first)
        return;
    uint32_t word = (uint32_t)span.first / GS_WORD_BITS, last = (uint32_t)span.last / GS_WORD_BITS;
    uint64_t bits = -gs_bit(span.first);
    for (; word < last; word++, bits = UINT64_MAX)
        row[word] |= bits;
    row[word] |= bits & (2 * gs_bit(span.last) - 1);
}

/* The tile centres that a wedge has at one depth: all of them, and those not on its two edges. */
typedef struct gs_centres {
    gs_span all, inner;
} gs_centres;

/* The last centre at or before a line, where the eye is `eye` steps along the same axis. */
static inline int32_t gs_centre_before(gs_slope slope, int32_t depth, int32_t eye, bool *exact) {
    const int64_t far = 1 << 20;
    int64_t product = (int64_t)slope.run * depth, rest = product % slope.depth;
    int64_t steps = product / slope.depth - (rest < 0) + eye - GS_ONE / 2;
    int64_t centre = steps >> GS_FRACTION_BITS;
    *exact = !(rest | (steps & GS_FRACTION_MASK));
    return (int32_t)(centre < -far ? -far : centre > far ? far : centre);
}

static inline gs_centres gs_wedge_centres(gs_wedge wedge, int32_t depth, int32_t eye) {
    bool on_low, on_high;
    int32_t low = gs_centre_before(wedge.low, depth, eye, &on_low);
    int32_t high = gs_centre_before(wedge.high, depth, eye, &on_high);
    return (gs_centres){{low + !on_low, high}, {low + 1, high - on_high}};
}

#endif
