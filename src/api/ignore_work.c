#include "api/ignore_work.h"

#include <gridsweep/edit.h>

#include <stdlib.h>

#include "api/hits.h"

enum {
    TILES_AT_A_HIT = 4
};

uint64_t ignored_tiles(const gs_map *map, const gs_filter *filter) {
    uint64_t tiles = 0;
    for (size_t i = 0; i < filter->ignore_count; i++) {
        const gs_obstacle *obstacle = gs_map_find_obstacle(map, filter->ignore[i]);
        if (obstacle)
            tiles += (uint64_t)obstacle->rect.width * (uint64_t)obstacle->rect.height;
    }
    return tiles;
}

gs_rect tiles_between(gs_point from, gs_point to, int32_t margin) {
    gs_tile a = {from.x >> GS_FRACTION_BITS, from.y >> GS_FRACTION_BITS};
    gs_tile b = {to.x >> GS_FRACTION_BITS, to.y >> GS_FRACTION_BITS};
    return (gs_rect){(a.x < b.x ? a.x : b.x) - margin, (a.y < b.y ? a.y : b.y) - margin,
                     abs(a.x - b.x) + 2 * margin + 1, abs(a.y - b.y) + 2 * margin + 1};
}

bool ignore_spend(call *c, const gs_filter *filter, gs_rect area, uint64_t tiles) {
    return exchange_spend(c->exchange, tiles * gs_ignore_cost(c->map, filter, area));
}

bool ignore_spend_on_line(call *c, const gs_filter *filter, gs_point from, gs_point to, bool all) {
    if (!filter->ignore_count)
        return true;
    gs_rect area = tiles_between(from, to, 1);
    uint64_t tiles = segment_tiles(c->map, from, to);
    return all ? ignore_spend(c, filter, area, TILES_AT_A_HIT * tiles)
               : ignore_spend_on_lines(c, filter, area, 1, tiles);
}

bool ignore_spend_on_lines(call *c, const gs_filter *filter, gs_rect area, uint64_t count,
                           uint64_t tiles) {
    uint64_t most = count * (ignored_tiles(c->map, filter) + TILES_AT_A_HIT);
    return ignore_spend(c, filter, area, tiles < most ? tiles : most);
}
