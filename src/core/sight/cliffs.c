/* What high ground hides, found from the edges between tiles of different heights.
 *
 * Both ends of a line are on or above the ground. So if it is ever below a top, it is also below
 * one of two kinds of edge: where the ground steps up to above the eye, or where it steps down from
 * no higher than the eye. Each such cliff is tried on the centres in the wedge behind it. Level
 * ground has no cliffs, and costs one look at each tile. */
#include "core/sight/field.h"
#include "core/sight/sightline.h"

/* The field, turned so that cliffs run along `x` and depth along `y`. */
typedef struct frame {
    bool transposed;
    int32_t width, height;
    int32_t x_stride, y_stride; /* in `tops` */
    gs_point eye;
    int64_t z, lift, lowest_top;
    const gs_field *field;
} frame;

/* So that each of the two frames gets code of its own. */
#define INLINE __attribute__((always_inline)) static inline

/* Hides a tile if it is below the horizon; unless `wholly`, it becomes unsure instead. */
INLINE void hide(const frame *f, int32_t x, int32_t y, bool is_below, bool wholly) {
    const gs_field *field = f->field;
    int32_t column = f->transposed ? y : x, row = f->transposed ? x : y;
    uint64_t *seen = gs_field_word(field, field->seen, column, row);
    uint64_t *unsure = gs_field_word(field, field->unsure, column, row);
    /* A wall is looked at without its own height, which this pass cannot leave out. */
    uint64_t bit =
        gs_bit(column) & -(uint64_t)is_below & ~*gs_field_word(field, field->walls, column, row);
    *unsure = wholly ? *unsure & ~bit : *unsure | (*seen & bit);
    *seen &= ~bit;
}

/* `rise` is from the eye to the cliff's top, and `row` is the first behind it. */
INLINE void hide_behind(const frame *f, gs_wedge wedge, int64_t rise, int32_t row,
                        int32_t direction) {
    const int32_t cliff_depth = wedge.low.depth;
    for (int32_t y = row, depth = cliff_depth + GS_ONE / 2; y >= 0 && y < f->height;
         y += direction, depth += GS_ONE) {
        /* The lowest top that is not hidden in this row, times the cliff's depth. */
        const int64_t horizon = rise * depth + (f->z - f->lift) * cliff_depth;
        gs_centres centres = gs_wedge_centres(wedge, depth, f->eye.x);
        if (centres.all.last < 0 || centres.all.first >= f->width ||
            (rise <= 0 && horizon <= f->lowest_top * cliff_depth))
            return;
        gs_span span = gs_span_within(centres.all, 0, f->width - 1);
        if (!gs_meter_add(f->field->meter, (uint64_t)(12 + 2 * (span.last - span.first))))
            return;
        for (int32_t x = span.first; x <= span.last; x++) {
            int64_t top = f->field->tops[x * f->x_stride + y * f->y_stride];
            hide(f, x, y, top * cliff_depth < horizon,
                 x >= centres.inner.first && x <= centres.inner.last);
        }
    }
}

/* The top of the cliff between two tiles, the first of them nearer to the eye, or GS_NO_TOP. */
static inline int32_t cliff_between(int32_t near, int32_t far, int64_t z) {
    if (far > near)
        return far > z ? far : GS_NO_TOP;
    return far < near && near <= z ? near : GS_NO_TOP;
}

/* Tries the cliffs on the grid line before row `line`, joining neighbours of the same height. */
INLINE void scan_grid_line(const frame *f, int32_t line) {
    int32_t offset = line * GS_ONE - f->eye.y;
    if (offset == 0)
        return; /* no line to a centre crosses a grid line that the eye is on */
    const int32_t direction = gs_sign(offset), behind = line - (offset < 0), depth = abs(offset);
    const int32_t *far = f->field->tops + behind * f->y_stride;
    const int32_t *near = far - direction * f->y_stride, stride = f->x_stride;
    for (int32_t x = 0; x < f->width; x++) {
        if (near[x * stride] == far[x * stride])
            continue;
        int32_t first = x, top = cliff_between(near[x * stride], far[x * stride], f->z);
        if (top == GS_NO_TOP)
            continue;
        while (x + 1 < f->width &&
               cliff_between(near[(x + 1) * stride], far[(x + 1) * stride], f->z) == top)
            x++;
        gs_wedge wedge = {{first * GS_ONE - f->eye.x, depth}, {(x + 1) * GS_ONE - f->eye.x, depth}};
        hide_behind(f, wedge, top - f->z, behind, direction);
    }
}

void gs_field_hide_behind_cliffs(gs_field *field, int64_t z, int32_t lift) {
    const gs_field copy = *field; /* which no store to the planes can change */
    const int32_t width = copy.window.width, height = copy.window.height;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int32_t i = 0; i < width * height; i++) {
        lowest = gs_min(lowest, copy.tops[i]);
        highest = gs_max(highest, copy.tops[i]);
    }
    if (highest <= z && highest <= (int64_t)lowest + lift)
        return;
    const gs_point eye = copy.eye;
    const frame rows = {false, width, height, 1, width, eye, z, lift, lowest, &copy};
    for (int32_t line = 1; line < height && gs_meter_add(copy.meter, (uint64_t)width); line++)
        scan_grid_line(&rows, line);
    const frame columns = {true, height, width, width, 1, {eye.y, eye.x}, z, lift, lowest, &copy};
    for (int32_t line = 1; line < width && gs_meter_add(copy.meter, (uint64_t)height); line++)
        scan_grid_line(&columns, line);
}
