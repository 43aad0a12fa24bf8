#include "support/costs.h"

#include <gridsweep/costs.h>

#include <stdlib.h>

#include "support/scratch.h"

static void paint(const grid *g, uint8_t *costs, gs_rect rect, int cost) {
    for (int32_t y = rect.y; y < rect.y + rect.height && y < g->def.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width && x < g->def.width; x++)
            costs[(size_t)y * (size_t)g->def.width + (size_t)x] = (uint8_t)cost;
}

uint8_t *costs_in_patches(rng *r, const grid *g, int32_t side, int lowest, int highest) {
    uint8_t *costs = malloc((size_t)g->def.width * (size_t)g->def.height);
    for (int32_t y = 0; y < g->def.height; y += side)
        for (int32_t x = 0; x < g->def.width; x += side)
            paint(g, costs, (gs_rect){x, y, side, side}, rng_between(r, lowest, highest));
    return costs;
}

uint8_t *costs_random(rng *r, const grid *g) {
    int sort = rng_between(r, 0, 5);
    if (sort == 0)
        return costs_in_patches(r, g, 1, 1, GS_MAX_COST);
    if (sort == 1)
        return costs_in_patches(r, g, rng_between(r, 2, 11), 1, 8);
    uint8_t *costs = costs_in_patches(r, g, GS_MAX_SIDE, 1, sort < 4 ? 1 : 5);
    for (int strips = sort % 2 ? rng_between(r, 1, 6) : 0; strips > 0; strips--) {
        gs_rect rect;
        rect.x = rng_between(r, 0, g->def.width - 1);
        rect.y = rng_between(r, 0, g->def.height - 1);
        rect.width = rng_between(r, 1, 30);
        rect.height = rng_between(r, 1, 60 / rect.width);
        paint(g, costs, rect, rng_between(r, 1, 9));
    }
    return costs;
}

const gs_map *grid_to_costly_map(const grid *g, const uint8_t *costs) {
    const gs_map *plain = grid_to_map(g), *map = NULL;
    gs_status status =
        gs_map_set_costs(plain, 0, (gs_rect){0, 0, g->def.width, g->def.height}, costs, &map);
    if (status != GS_OK)
        give_up("%s", gs_status_text(status));
    gs_map_release(plain);
    return map;
}
