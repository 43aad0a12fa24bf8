/* Blocks the tiles that a shape overlaps. Touching a tile's border is not overlapping it.
 * Coordinates are in tiles and finite, and may lie far off the canvas. */
#ifndef FORMAT_SHAPES_H
#define FORMAT_SHAPES_H

#include <gridsweep/map.h>

typedef struct canvas {
    gs_layers *tiles;
    int32_t width, height;
    gs_layers layers; /* what painting adds to a tile */
    bool painted;     /* set whenever a tile is */
    uint64_t work;    /* so far, in tiles; painting gives up once this passes LIMIT_IMPORT_WORK */
} canvas;

/* Filled by the even-odd rule. */
void paint_polygon(canvas *c, const gs_vec2 *points, size_t count);
/* Where it runs along a grid line, it blocks the tiles that hold it: those right of or below it. */
void paint_polyline(canvas *c, const gs_vec2 *points, size_t count);
/* The points centre + a * cos(t) + b * sin(t), and all within. */
void paint_ellipse(canvas *c, gs_vec2 centre, gs_vec2 a, gs_vec2 b);

#endif
