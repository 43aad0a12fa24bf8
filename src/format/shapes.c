#include "format/shapes.h"

#include <math.h>
#include <string.h>

enum {
    WORK_OF_ROW = 48,
    WORK_OF_CROSSING = 8,
    WORK_OF_A_RUN = 4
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
    return gs_meter_add(c->meter, work);
}

static void paint_row(canvas *c, int32_t y, run columns) {
    if (columns.first >= columns.end)
        return;
    size_t first = (size_t)y * (size_t)c->width + (size_t)columns.first;
    size_t count = (size_t)(columns.end - columns.first);
    gs_layers *tiles = c->tiles + first, layers = c->layers;
    for (size_t x = 0; x < count; x++)
        tiles[x] |= layers;
    for (int layer = 0; c->costs.layers >> layer; layer++) {
        if (c->costs.layers >> layer & 1) {
            memset(c->layer_costs[layer] + first, c->costs.of_layer[layer], count);
            afford(c, WORK_OF_A_RUN + count / 8);
        }
    }
    afford(c, WORK_OF_A_RUN + count / 4);
    c->painted = true;
}

static void paint_block(canvas *c, run columns, run rows) {
    for (int32_t y = rows.first; y < rows.end && afford(c, 1); y++)
        paint_row(c, y, columns);
}

void paint_tiles(canvas *c, int64_t left, int64_t top, int64_t right, int64_t bottom) {
    paint_block(c, (run){clamp((double)left, c->width), clamp((double)right, c->width)},
                (run){clamp((double)top, c->height), clamp((double)bottom, c->height)});
}

static run between(double a, double b, int32_t size) {
    return overlapped(snap(a < b ? a : b), snap(a < b ? b : a), size);
}

void paint_rectangle(canvas *c, gs_vec2 a, gs_vec2 b) {
    paint_block(c, between(a.x, b.x, c->width), between(a.y, b.y, c->height));
}

static void paint_run(canvas *c, int32_t y, double a, double b) {
    paint_row(c, y, between(a, b, c->width));
}

static double x_at(gs_vec2 a, gs_vec2 b, double y) {
    return a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
}

static void paint_segment(canvas *c, gs_vec2 a, gs_vec2 b) {
    double top = fmin(a.y, b.y), bottom = fmax(a.y, b.y);
    run rows = overlapped(top, bottom, c->height);
    for (int32_t y = rows.first; y < rows.end && afford(c, WORK_OF_ROW); y++) {
        if (top == bottom)
            paint_run(c, y, a.x, b.x);
        else
            paint_run(c, y, x_at(a, b, fmax(y, top)), x_at(a, b, fmin(y + 1, bottom)));
    }
}

void paint_polyline(canvas *c, const gs_vec2 *points, size_t count) {
    for (size_t i = 1; i < count && afford(c, WORK_OF_ROW); i++) {
        gs_vec2 a = snap_point(points[i - 1]), b = snap_point(points[i]);
        if ((a.x == b.x && (a.x == 0 || a.x == c->width)) ||
            (a.y == b.y && (a.y == 0 || a.y == c->height))) {
            c->met_rim = true;
            continue;
        }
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
    for (int32_t x = columns.first; x < columns.end; x++) {
        if (!flips[x])
            continue;
        int32_t first = x++;
        while (x < columns.end && !flips[x])
            x++;
        paint_row(c, y, (run){first, x});
    }
}

/* A tile that no edge passes through is wholly inside or outside, as its centre is. */
void paint_polygon(canvas *c, const gs_vec2 *points, size_t count) {
    gs_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count && afford(c, WORK_OF_ROW); i++) {
        gs_vec2 a = snap_point(points[i]);
        paint_segment(c, a, snap_point(points[(i + 1) % count]));
        low = (gs_vec2){fmin(low.x, a.x), fmin(low.y, a.y)};
        high = (gs_vec2){fmax(high.x, a.x), fmax(high.y, a.y)};
    }
    run rows = overlapped(low.y, high.y, c->height), columns = overlapped(low.x, high.x, c->width);
    if (columns.first >= columns.end)
        return;
    uint64_t work = count * WORK_OF_CROSSING + (uint64_t)(columns.end - columns.first);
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
