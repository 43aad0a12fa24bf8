#include "support/grid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOTH_LAYERS = 3
};

grid grid_new(int32_t width, int32_t height) {
    size_t count = (size_t)width * (size_t)height;
    return (grid){.def = {.width = width, .height = height, .tile_size = {1, 1}},
                  .tiles = calloc(count, sizeof(gs_layers)),
                  .heights = calloc(count, sizeof(int32_t))};
}

grid grid_drawn(const char *rows) {
    int32_t width = (int32_t)strcspn(rows, "/");
    grid g = grid_new(width, ((int32_t)strlen(rows) + 1) / (width + 1));
    for (gs_layers *tile = g.tiles; *rows; rows++)
        if (*rows != '/')
            *tile++ = *rows == '#' ? BOTH_LAYERS : *rows == '~';
    return g;
}

void grid_fill(grid *g, gs_rect rect, gs_layers layers) {
    for (int32_t y = rect.y; y < rect.y + rect.height && y < g->def.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width && x < g->def.width; x++)
            g->tiles[y * g->def.width + x] = layers;
}

grid grid_random(rng *r, int32_t width, int32_t height, double noise, int rooms) {
    grid g = grid_new(width, height);
    for (int32_t i = 0; i < width * height; i++)
        if (rng_chance(r, noise))
            g.tiles[i] = rng_chance(r, 0.8) ? BOTH_LAYERS : 1;
    for (int i = 0; i < rooms; i++) {
        bool open = rng_chance(r, 0.5);
        int32_t longest = open ? 60 : 12;
        gs_rect rect;
        rect.x = rng_between(r, 0, width - 1);
        rect.y = rng_between(r, 0, height - 1);
        rect.width = rng_between(r, 1, longest);
        rect.height = rng_between(r, 1, longest);
        grid_fill(&g, rect, open ? 0 : BOTH_LAYERS);
    }
    return g;
}

grid grid_read_movingai(const char *path) {
    FILE *file = fopen(path, "r");
    grid g = {0};
    int width, height;
    if (file && fscanf(file, "type octile height %d width %d map", &height, &width) == 2) {
        g = grid_new(width, height);
        char c;
        for (int32_t i = 0; i < width * height && fscanf(file, " %c", &c) == 1; i++)
            g.tiles[i] = c == '.' || c == 'G' || c == 'S' ? 0 : c == 'W' ? 1 : BOTH_LAYERS;
    }
    if (file)
        fclose(file);
    return g;
}

void grid_free(grid *g) {
    free(g->tiles);
    free(g->heights);
}

bool grid_blocks(const grid *g, int layer, int64_t x, int64_t y) {
    if (x < 0 || y < 0 || x >= g->def.width || y >= g->def.height)
        return !g->def.outside_open;
    return g->tiles[y * g->def.width + x] >> layer & 1;
}

const gs_map *grid_to_map(const grid *g) {
    const gs_map *map = NULL;
    if (gs_map_create(&g->def, g->tiles, g->heights, NULL, &map) != GS_OK)
        abort();
    return map;
}

gs_point point_at(double x, double y) {
    return (gs_point){(int32_t)lrint(x * GS_ONE), (int32_t)lrint(y * GS_ONE)};
}

static int32_t awkward_coordinate(rng *r, int32_t size, int32_t margin) {
    static const int32_t fractions[] = {0, 0, 0, 1, -1, GS_ONE / 2, GS_ONE / 2, GS_ONE / 2};
    int32_t tile = rng_between(r, -margin, size + margin - 1), kind = rng_between(r, 0, 9);
    return tile * GS_ONE + (kind < 8 ? fractions[kind] : rng_between(r, 0, GS_ONE));
}

gs_point awkward_point(rng *r, const grid *g, int32_t margin) {
    int32_t x = awkward_coordinate(r, g->def.width, margin);
    return (gs_point){x, awkward_coordinate(r, g->def.height, margin)};
}
