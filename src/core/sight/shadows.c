/* Shadow casting with exact slopes, a row of bits at a time, downward and then upward.
 *
 * The lit wedges are the lines that have entered no wall so far. A row is a series of runs, walls
 * and gaps by turns. A gap is convex, so a line that enters it reaches every centre of the gap that
 * it aims at, and goes on to the next row if it also leaves within the gap. The cost follows the
 * number of runs and wedges, not of tiles. */
#include "core/sight/field.h"

enum {
    WEDGE_WORK = 20
};

typedef struct strip {
    const uint64_t *walls;
    uint64_t *seen, *unsure;
    int32_t width, eye;
    int32_t near, centre, far; /* depths from the eye */
    gs_wedge *passed;          /* where the next wedge that leaves the row goes */
} strip;

static inline bool is_before(gs_slope a, gs_slope b) {
    return (int64_t)a.run * b.depth < (int64_t)b.run * a.depth;
}

static inline gs_wedge narrowed(gs_wedge wedge, gs_wedge limits) {
    return (gs_wedge){is_before(wedge.low, limits.low) ? limits.low : wedge.low,
                      is_before(limits.high, wedge.high) ? limits.high : wedge.high};
}

/* The lines that are within the columns of `run` at `depth`. */
static inline gs_wedge through(const strip *row, gs_span run, int32_t depth) {
    return (gs_wedge){{run.first * GS_ONE - row->eye, depth},
                      {(run.last + 1) * GS_ONE - row->eye, depth}};
}

static inline bool is_wall(const strip *row, int32_t x) {
    return row->walls[(uint32_t)x / GS_WORD_BITS] & gs_bit(x);
}

static inline gs_span run_from(const strip *row, int32_t first) {
    uint64_t flip = is_wall(row, first) ? UINT64_MAX : 0;
    int32_t base = first & -GS_WORD_BITS;
    uint64_t others = (row->walls[base / GS_WORD_BITS] ^ flip) & -gs_bit(first);
    while (!others && (base += GS_WORD_BITS) < row->width)
        others = row->walls[base / GS_WORD_BITS] ^ flip;
    return (gs_span){first, gs_min(base + (others ? __builtin_ctzll(others) : 0), row->width) - 1};
}

/* The walls at the two ends of a gap may be in view, as may a centre on a wedge's edge. */
static inline void light_gap(strip *row, gs_span gap, gs_centres centres) {
    gs_row_fill(row->seen, gs_span_within(centres.inner, gap.first, gap.last));
    gs_row_fill(row->unsure, gs_span_within(centres.all, gs_max(gap.first - 1, 0),
                                            gs_min(gap.last + 1, row->width - 1)));
}

static inline void enter_gap(strip *row, gs_span gap, gs_wedge wedge) {
    light_gap(row, gap, gs_wedge_centres(wedge, row->centre, row->eye));
    wedge = narrowed(wedge, through(row, gap, row->far));
    if (!is_before(wedge.high, wedge.low))
        *row->passed++ = wedge;
}

/* Only a line of 45 degrees or steeper gets from a tile's near side to its centre. */
static inline void strike_wall(strip *row, gs_span wall, gs_wedge wedge) {
    wedge = narrowed(wedge, (gs_wedge){{-1, 1}, {1, 1}});
    gs_centres centres = gs_wedge_centres(wedge, row->centre, row->eye);
    gs_row_fill(row->unsure, gs_span_within(centres.all, wall.first, wall.last));
}

/* Runs and wedges are both in order, so this is a merge. */
static inline void cross_row(strip *row, const gs_wedge *lit, const gs_wedge *end) {
    for (gs_span run = {0, -1}; lit < end && run.last + 1 < row->width;) {
        run = run_from(row, run.last + 1);
        gs_wedge mouth = through(row, run, row->near);
        for (; lit < end && !is_before(mouth.high, lit->low); lit++) {
            if (is_before(lit->high, mouth.low))
                continue;
            if (is_wall(row, run.first))
                strike_wall(row, run, narrowed(*lit, mouth));
            else
                enter_gap(row, run, narrowed(*lit, mouth));
            if (!is_before(lit->high, mouth.high))
                break;
        }
    }
}

/* In its own row the eye sees all of the gap that it is in. */
static inline void leave_first_row(strip *row) {
    for (gs_span run = {0, -1}; run.last + 1 < row->width;) {
        run = run_from(row, run.last + 1);
        gs_wedge wedge = through(row, run, row->far);
        if (!is_wall(row, run.first) && wedge.low.run <= 0 && wedge.high.run >= 0) {
            light_gap(row, run, (gs_centres){{0, row->width}, run});
            *row->passed++ = wedge;
        }
    }
}

static inline strip strip_at(const gs_field *field, int32_t y, int32_t direction,
                             gs_wedge *passed) {
    int32_t centre = (y * GS_ONE + GS_ONE / 2 - field->eye.y) * direction;
    return (strip){.walls = gs_field_row(field, field->walls, y),
                   .seen = gs_field_row(field, field->seen, y),
                   .unsure = gs_field_row(field, field->unsure, y),
                   .width = field->window.width,
                   .eye = field->eye.x,
                   .near = centre - GS_ONE / 2,
                   .centre = centre,
                   .far = centre + GS_ONE / 2,
                   .passed = passed};
}

static void cast_half(const gs_field *field, int32_t direction) {
    int32_t y = (field->eye.y - (direction < 0)) >> GS_FRACTION_BITS;
    strip row = strip_at(field, y, direction, field->wedges[y & 1]);
    leave_first_row(&row);
    for (;;) {
        const gs_wedge *lit = field->wedges[y & 1], *end = row.passed;
        y += direction;
        if (lit == end || y < 0 || y >= field->window.height ||
            !gs_meter_add(field->meter,
                          (uint64_t)(WEDGE_WORK * (end - lit) + field->window.width / 2)))
            return;
        row = strip_at(field, y, direction, field->wedges[y & 1]);
        cross_row(&row, lit, end);
    }
}

void gs_field_cast_shadows(gs_field *field) {
    cast_half(field, 1);
    cast_half(field, -1);
}
