/* Affine maps from pixels of one kind or another to the canvas. */
#ifndef FORMAT_TILED_PLACEMENT_H
#define FORMAT_TILED_PLACEMENT_H

#include <gridsweep/base.h>

#include <math.h>

typedef struct placement {
    gs_vec2 origin, x_axis, y_axis;
} placement;

static inline gs_vec2 along(const placement *p, double x, double y) {
    return (gs_vec2){x * p->x_axis.x + y * p->y_axis.x, x * p->x_axis.y + y * p->y_axis.y};
}

static inline gs_vec2 placed(const placement *p, double x, double y) {
    gs_vec2 step = along(p, x, y);
    return (gs_vec2){p->origin.x + step.x, p->origin.y + step.y};
}

/* Places by `inner`, and the result by `outer`. */
static inline placement placement_within(const placement *outer, placement inner) {
    return (placement){placed(outer, inner.origin.x, inner.origin.y),
                       along(outer, inner.x_axis.x, inner.x_axis.y),
                       along(outer, inner.y_axis.x, inner.y_axis.y)};
}

/* Moves to `at`, and turns clockwise round it. */
static inline placement placement_turned(gs_vec2 at, double degrees) {
    if (degrees == 0)
        return (placement){at, {1, 0}, {0, 1}};
    double angle = fmod(degrees, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    return (placement){at, {c, s}, {-s, c}};
}

/* From the ground of an isometric grid to the screen. Tiled measures both of the ground's axes in
 * heights of a cell. */
static inline placement placement_of_ground(gs_vec2 cell) {
    double across = cell.x / cell.y / 2;
    return (placement){{0, 0}, {across, 0.5}, {-across, 0.5}};
}

typedef struct extent {
    gs_vec2 low, high;
} extent;

#define EMPTY_EXTENT ((extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline void extent_add(extent *e, gs_vec2 p) {
    e->low = (gs_vec2){p.x < e->low.x ? p.x : e->low.x, p.y < e->low.y ? p.y : e->low.y};
    e->high = (gs_vec2){p.x > e->high.x ? p.x : e->high.x, p.y > e->high.y ? p.y : e->high.y};
}

#endif
