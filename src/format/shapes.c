#include "format/shapes.h"

#include <math.h>
#include <string.h>

#include "support/limits.h"

/* What a step costs beside painting one tile. */
enum {
    WORK_OF_ROW = 64,
    WORK_OF_CROSSING = 8,
    WORK_OF_FILL = 2
};

/* An editor's 31.9999 or a quarter turn's rounding must not reach into the next tile. */
static double snap(double tiles) {
    return nearbyint(tiles * 4096) / 4096;
}

static gs_vec2 snap_point(gs_vec2 point) {
    return (gs_vec2){snap(point.x), snap(point.y)};
}

typedef struct run {
    int32_t first, end;
} run;

static int32_t clamp(double value, int32_t size) {
    return value > 0 ? (value < size ? (int32_t)value : size) : 0;
}

/* The tiles of one axis whose inside meets `low` to `high`. */
static run overlapped(double low, double high, int32_t size) {
    return (run){clamp(floor(low), size), clamp(ceil(high), size)};
}

static bool afford(canvas *c, uint64_t work) {
    c->work += work;
    return c->work <= LIMIT_IMPORT_WORK;
}

static void paint_run(canvas *c, int32_t y, double a, double b) {
    run columns = overlapped(snap(fmin(a, b)), snap(fmax(a, b)), c->width);
    if (columns.first >= columns.end || !afford(c, (uint64_t)(columns.end - columns.first)))
        return;
    gs_layers *row = c->tiles + (size_t)y * (size_t)c->width, layers = c->layers;
    for (int32_t x = columns.first; x < columns.end; x++)
        row[x] |= layers;
    c->painted = true;
}

static double x_at(gs_vec2 a, gs_vec2 b, double y) {
    return a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
}

static void paint_segment(canvas *c, gs_vec2 a, gs_vec2 b) {
    double top = fmin(a.y, b.y), bottom = fmax(a.y, b.y);
    run rows = overlapped(top, bottom, c->height);
    c->work += WORK_OF_ROW;
    for (int32_t y = rows.first; y < rows.end && afford(c, WORK_OF_ROW); y++) {
        if (top == bottom)
            paint_run(c, y, a.x, b.x);
        else
            paint_run(c, y, x_at(a, b, fmax(y, top)), x_at(a, b, fmin(y + 1, bottom)));
    }
}

void paint_polyline(canvas *c, const gs_vec2 *points, size_t count) {
    for (size_t i = 1; i < count && c->work <= LIMIT_IMPORT_WORK; i++) {
        gs_vec2 a = snap_point(points[i - 1]), b = snap_point(points[i]);
        if (a.x == b.x)
            a.x = b.x = floor(a.x) + 0.5;
        else if (a.y == b.y)
            a.y = b.y = floor(a.y) + 0.5;
        paint_segment(c, a, b);
    }
}

/* Paints the tiles of a row whose centre is inside. */
static void fill_row(canvas *c, const gs_vec2 *points, size_t count, int32_t y, run columns) {
    bool flips[GS_MAX_SIDE + 1];
    memset(flips + columns.first, 0, (size_t)(columns.end - columns.first) + 1);
    gs_vec2 a = snap_point(points[count - 1]);
    for (size_t i = 0; i < count; i++) {
        gs_vec2 b = snap_point(points[i]);
        if ((a.y <= y + 0.5) != (b.y <= y + 0.5)) {
            int32_t x = clamp(ceil(x_at(a, b, y + 0.5) - 0.5), columns.end);
            flips[x > columns.first ? x : columns.first] ^= true;
        }
        a = b;
    }
    gs_layers *row = c->tiles + (size_t)y * (size_t)c->width;
    bool inside = false, painted = false;
    for (int32_t x = columns.first; x < columns.end; x++) {
        inside ^= flips[x];
        painted |= inside;
        row[x] |= inside ? c->layers : 0;
    }
    c->painted |= painted;
}

/* A tile that no edge passes through is wholly inside or outside, as its centre is. */
void paint_polygon(canvas *c, const gs_vec2 *points, size_t count) {
    gs_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count && c->work <= LIMIT_IMPORT_WORK; i++) {
        gs_vec2 a = snap_point(points[i]);
        paint_segment(c, a, snap_point(points[(i + 1) % count]));
        low = (gs_vec2){fmin(low.x, a.x), fmin(low.y, a.y)};
        high = (gs_vec2){fmax(high.x, a.x), fmax(high.y, a.y)};
    }
    run rows = overlapped(low.y, high.y, c->height), columns = overlapped(low.x, high.x, c->width);
    if (columns.first >= columns.end)
        return;
    uint64_t work =
        count * WORK_OF_CROSSING + (uint64_t)(columns.end - columns.first) * WORK_OF_FILL;
    for (int32_t y = rows.first; y < rows.end && afford(c, work); y++)
        fill_row(c, points, count, y, columns);
}

/* At height y from its centre, an ellipse spans slant * y +- girth * sqrt(1 - (y / reach.y)^2).
 * Within a row it reaches furthest at the height nearest to that of its furthest point. */
void paint_ellipse(canvas *c, gs_vec2 centre, gs_vec2 a, gs_vec2 b) {
    gs_vec2 reach = {hypot(a.x, b.x), hypot(a.y, b.y)};
    if (snap(reach.x) == 0 || snap(reach.y) == 0)
        return;
    double skew = a.x * a.y + b.x * b.y, slant = skew / (reach.y * reach.y);
    double girth = fabs(a.x * b.y - a.y * b.x) / reach.y, rightmost_y = skew / reach.x;
    run rows = overlapped(snap(centre.y - reach.y), snap(centre.y + reach.y), c->height);
    for (int32_t y = rows.first; y < rows.end && afford(c, WORK_OF_ROW); y++) {
        double ends[2];
        for (int i = 0; i < 2; i++) {
            double side = i ? 1 : -1;
            double at = fmin(fmax(side * rightmost_y, y - centre.y), y + 1 - centre.y);
            double share = at / reach.y;
            ends[i] = centre.x + slant * at + side * girth * sqrt(fmax(0, 1 - share * share));
        }
        paint_run(c, y, ends[0], ends[1]);
    }
}
