/* Blocks the tiles that a shape overlaps. Touching a tile's border is not overlapping it.
 * Coordinates are in tiles and finite, and may lie far off the canvas. */
#ifndef FORMAT_SHAPES_H
#define FORMAT_SHAPES_H

#include "format/importer.h"

typedef struct canvas {
    gs_layers *tiles;
    int32_t width, height;
    gs_layers layers;                    /* what painting adds to a tile */
    tile_costs costs;                    /* and the costs that it sets */
    uint8_t *layer_costs[GS_MAX_LAYERS]; /* needed for the layers that have any */
    gs_meter *meter;                     /* painting gives up once it stops */
    bool painted;                        /* set whenever a tile is */
    bool met_rim;                        /* set whenever a line runs along the canvas's rim */
} canvas;

/* Whole tiles from `left`, `top` up to `right`, `bottom`. */
void paint_tiles(canvas *c, int64_t left, int64_t top, int64_t right, int64_t bottom);
/* Upright, between two opposite corners. */
void paint_rectangle(canvas *c, gs_vec2 a, gs_vec2 b);
/* Filled by the even-odd rule. */
void paint_polygon(canvas *c, const gs_vec2 *points, size_t count);
/* Where it runs along a grid line, it blocks the tiles right of or below it; but none along the
 * rim, where it only says what the end of the map says already. */
void paint_polyline(canvas *c, const gs_vec2 *points, size_t count);
/* The points centre + a * cos(t) + b * sin(t), and all within. */
void paint_ellipse(canvas *c, gs_vec2 centre, gs_vec2 a, gs_vec2 b);

#endif
