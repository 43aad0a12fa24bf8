#include "oracle/path_oracle.h"

#include <math.h>
#include <stdlib.h>

bool oracle_stands(const oracle_walker *walker, gs_tile place) {
    const gs_map_def *def = &walker->g->def;
    if (place.x < 0 || place.y < 0 || place.x + walker->width > def->width ||
        place.y + walker->height > def->height)
        return false;
    for (int32_t y = 0; y < walker->height; y++)
        for (int32_t x = 0; x < walker->width; x++)
            if (grid_blocks(walker->g, walker->layer, place.x + x, place.y + y))
                return false;
    return true;
}

typedef struct flood {
    const oracle_walker *walker;
    bool *stands;
    double *distances;
    int32_t *waiting; /* the places that are reached but not settled, in no order */
    int32_t waiting_count;
} flood;

static bool stands(const flood *f, int32_t x, int32_t y) {
    const gs_map_def *def = &f->walker->g->def;
    return x >= 0 && y >= 0 && x < def->width && y < def->height && f->stands[y * def->width + x];
}

static int32_t take_nearest(flood *f) {
    int32_t best = 0;
    for (int32_t i = 1; i < f->waiting_count; i++)
        if (f->distances[f->waiting[i]] < f->distances[f->waiting[best]])
            best = i;
    int32_t place = f->waiting[best];
    f->waiting[best] = f->waiting[--f->waiting_count];
    return place;
}

static void step(flood *f, int32_t place, int dx, int dy) {
    const gs_map_def *def = &f->walker->g->def;
    int32_t x = place % def->width, y = place / def->width, next = place + dy * def->width + dx;
    if (!stands(f, x + dx, y + dy) ||
        (!f->walker->cuts_corners && !(stands(f, x + dx, y) && stands(f, x, y + dy))))
        return;
    double across = dx * def->tile_size.x, down = dy * def->tile_size.y;
    double distance = f->distances[place] + sqrt(across * across + down * down);
    if (isinf(f->distances[next]))
        f->waiting[f->waiting_count++] = next;
    if (distance < f->distances[next])
        f->distances[next] = distance;
}

double *oracle_distances(const oracle_walker *walker, gs_tile start) {
    int32_t width = walker->g->def.width, count = width * walker->g->def.height;
    flood f = {walker, calloc((size_t)count, sizeof(bool)), calloc((size_t)count, sizeof(double)),
               calloc((size_t)count, sizeof(int32_t)), 1};
    for (int32_t i = 0; i < count; i++) {
        f.stands[i] = oracle_stands(walker, (gs_tile){i % width, i / width});
        f.distances[i] = INFINITY;
    }
    f.waiting[0] = start.y * width + start.x;
    f.distances[f.waiting[0]] = 0;
    while (f.waiting_count) {
        int32_t place = take_nearest(&f);
        for (int direction = 0; direction < 9; direction++)
            step(&f, place, direction % 3 - 1, direction / 3 - 1);
    }
    free(f.stands);
    free(f.waiting);
    return f.distances;
}
