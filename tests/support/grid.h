/* A plain array of tiles: what oracles read, and what test maps are built from. */
#ifndef TESTS_GRID_H
#define TESTS_GRID_H

#include <gridsweep/map.h>

#include "support/random.h"

typedef struct grid {
    gs_map_def def;
    gs_layers *tiles;
    int32_t *heights; /* all zero at first */
} grid;

/* All have the default layers and tiles of 1 x 1; free them with grid_free. */
grid grid_new(int32_t width, int32_t height);
/* Rows end in '/' or at the end: '#' blocks both layers, '~' the first, anything else neither. */
grid grid_drawn(const char *rows);
/* Each tile blocks with chance `noise`; then come `rooms` rectangles, open or blocking. */
grid grid_random(rng *r, int32_t width, int32_t height, double noise, int rooms);
/* Reads a well-formed benchmark map without the product's reader; no tiles if it cannot. */
grid grid_read_movingai(const char *path);
void grid_free(grid *g);

void grid_fill(grid *g, gs_rect rect, gs_layers layers);
/* Works for tiles beyond the map too. */
bool grid_blocks(const grid *g, int layer, int64_t x, int64_t y);
const gs_map *grid_to_map(const grid *g);

/* A point given in tiles. */
gs_point point_at(double x, double y);
/* A point within `margin` tiles of the map: often on a grid line or tile centre, or one step off.
 */
gs_point awkward_point(rng *r, const grid *g, int32_t margin);

#endif
