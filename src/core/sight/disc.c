#include "core/sight/disc.h"

#include <stdlib.h>

#include "core/invariant.h"

/* Half a tile for the eye's place in its own, and a little for rounding. */
#define LEEWAY 0.501

static void draw(gs_disc *disc, gs_vec2 tile, double range) {
    *disc = (gs_disc){.range = range};
    for (int32_t y = -GS_DISC_RADIUS; y <= GS_DISC_RADIUS; y++) {
        const double down = y ? (abs(y) - LEEWAY) * tile.y : 0;
        const int32_t reach =
            down > range ? -1 : (int32_t)(sqrt(range * range - down * down) / tile.x + LEEWAY);
        disc->rows[GS_DISC_RADIUS + y] =
            gs_short_span((gs_span){GS_DISC_RADIUS - reach, GS_DISC_RADIUS + reach});
    }
}

const gs_disc *gs_disc_for(gs_discs *discs, gs_vec2 tile, double range) {
    for (int i = 0; i < discs->count; i++)
        if (discs->items[i].range == range)
            return &discs->items[i];
    if (discs->count == GS_DISC_COUNT ||
        range > (GS_DISC_RADIUS - 1) * (tile.x < tile.y ? tile.x : tile.y))
        return NULL;
    draw(&discs->items[discs->count], tile, range);
    return &discs->items[discs->count++];
}

bool gs_discs_crop_wanted(gs_discs *discs, const gs_map *map, double range, gs_scene *scene) {
    const gs_disc *disc = gs_disc_for(discs, map->def.tile_size, range);
    if (!disc)
        return true;
    const gs_tile own = gs_tile_holding(scene->eye);
    GS_ASSERT(scene->words == 1 && own.x <= GS_DISC_RADIUS && own.y <= GS_DISC_RADIUS &&
              scene->window.height - 1 - own.y <= GS_DISC_RADIUS);
    const uint64_t *rows = disc->rows + GS_DISC_RADIUS - own.y;
    uint64_t *restrict wanted = scene->wanted, any = 0;
    for (int32_t y = 0; y < scene->window.height; y++) {
        wanted[y] &= rows[y] >> (GS_DISC_RADIUS - own.x);
        any |= wanted[y];
    }
    return any != 0;
}
