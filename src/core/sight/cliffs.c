/* What high ground hides, found from the edges between tiles of different heights.
 *
 * Both ends of a line are on or above the ground. So if it is ever below a top, it is also below
 * one of two kinds of edge: where the ground steps up to above the eye, or where it steps down from
 * no higher than the eye. Each such cliff is tried on the centres in the wedge behind it. Level
 * ground has no cliffs, and costs one look at each tile. */
#include "core/sight/scene.h"
#include "core/sight/sightline.h"

enum {
    ROW_WORK = 12,
    TILE_WORK = 2,
    MOST_UNCOUNTED = 20000
};

/* The lines from the eye that move `run` steps aside for each `depth` steps ahead; depth > 0. */
typedef struct slope {
    int32_t run, depth;
} slope;

/* The lines from one slope to another, both included. */
typedef struct wedge {
    slope low, high;
} wedge;

/* The tile centres that a wedge has at one depth: all of them, and those not on its two edges. */
typedef struct centres {
    gs_span all, inner;
} centres;

/* The last centre at or before a line, where the eye is `eye` steps along the same axis. */
static inline int32_t centre_before(slope line, int32_t depth, int32_t eye, bool *exact) {
    const int64_t far = 1 << 20;
    int64_t product = (int64_t)line.run * depth, rest = product % line.depth;
    int64_t steps = product / line.depth - (rest < 0) + eye - GS_ONE / 2;
    int64_t centre = steps >> GS_FRACTION_BITS;
    *exact = !(rest | (steps & GS_FRACTION_MASK));
    return (int32_t)(centre < -far ? -far : centre > far ? far : centre);
}

static inline centres centres_in(wedge w, int32_t depth, int32_t eye) {
    bool on_low, on_high;
    int32_t low = centre_before(w.low, depth, eye, &on_low);
    int32_t high = centre_before(w.high, depth, eye, &on_high);
    return (centres){{low + !on_low, high}, {low + 1, high - on_high}};
}

/* The scene, turned so that cliffs run along `x` and depth along `y`. */
typedef struct frame {
    bool transposed;
    int32_t width, height;
    int32_t x_stride, y_stride; /* in `tops` */
    gs_point eye;
    int64_t z, lift, lowest_top;
    const gs_scene *scene;
} frame;

/* Hides a tile if it is below the horizon; unless `wholly`, it becomes unsure instead. */
GS_SPECIALIZED void hide(const frame *f, int32_t x, int32_t y, bool is_below, bool wholly) {
    const gs_scene *scene = f->scene;
    int32_t column = f->transposed ? y : x, row = f->transposed ? x : y;
    uint64_t *seen = gs_scene_word(scene, scene->seen, column, row);
    uint64_t *unsure = gs_scene_word(scene, scene->unsure, column, row);
    /* A wall is looked at without its own height, which this pass cannot leave out. */
    uint64_t bit =
        gs_bit(column) & -(uint64_t)is_below & ~*gs_scene_word(scene, scene->walls, column, row);
    *unsure = wholly ? *unsure & ~bit : *unsure | (*seen & bit);
    *seen &= ~bit;
}

/* `rise` is from the eye to the cliff's top, and `row` is the first behind it. */
GS_SPECIALIZED void hide_behind(const frame *f, wedge w, int64_t rise, int32_t row,
                                int32_t direction) {
    const int32_t cliff_depth = w.low.depth;
    int32_t work = ROW_WORK;
    for (int32_t y = row, depth = cliff_depth + GS_ONE / 2; y >= 0 && y < f->height;
         y += direction, depth += GS_ONE) {
        /* The lowest top that is not hidden in this row, times the cliff's depth. */
        const int64_t horizon = rise * depth + (f->z - f->lift) * cliff_depth;
        centres c = centres_in(w, depth, f->eye.x);
        if (c.all.last < 0 || c.all.first >= f->width ||
            (rise <= 0 && horizon <= f->lowest_top * cliff_depth))
            break;
        gs_span span = gs_span_within(c.all, 0, f->width - 1);
        work += ROW_WORK + TILE_WORK * (span.last - span.first);
        if (work > MOST_UNCOUNTED) {
            if (!gs_meter_add(f->scene->meter, (uint64_t)work))
                return;
            work = 0;
        }
        for (int32_t x = span.first; x <= span.last; x++) {
            int64_t top = f->scene->tops[x * f->x_stride + y * f->y_stride];
            hide(f, x, y, top * cliff_depth < horizon, x >= c.inner.first && x <= c.inner.last);
        }
    }
    gs_meter_add(f->scene->meter, (uint64_t)work);
}

/* The top of the cliff between two tiles, the first of them nearer to the eye, or GS_NO_TOP. */
static inline int32_t cliff_between(int32_t near, int32_t far, int64_t z) {
    if (far > near)
        return far > z ? far : GS_NO_TOP;
    return far < near && near <= z ? near : GS_NO_TOP;
}

/* Tries the cliffs on the grid line before row `line`, joining neighbours of the same height. */
GS_SPECIALIZED void scan_grid_line(const frame *f, int32_t line) {
    int32_t offset = line * GS_ONE - f->eye.y;
    if (offset == 0)
        return; /* no line to a centre crosses a grid line that the eye is on */
    const int32_t direction = gs_sign(offset), behind = line - (offset < 0), depth = abs(offset);
    const int32_t *far = f->scene->tops + behind * f->y_stride;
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
        wedge w = {{first * GS_ONE - f->eye.x, depth}, {(x + 1) * GS_ONE - f->eye.x, depth}};
        hide_behind(f, w, top - f->z, behind, direction);
        if (gs_meter_has_stopped(f->scene->meter))
            return;
    }
}

void gs_scene_hide_behind_cliffs(gs_scene *scene, int64_t z, int32_t lift) {
    const gs_scene copy = *scene; /* which no store to the planes can change */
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
