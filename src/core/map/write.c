#include "core/map/write.h"

#include <string.h>

#include "core/map/hash.h"
#include "core/map/skip.h"

bool gs_write_bits(gs_map *map, gs_layer *layer, int32_t column, int32_t row,
                   const gs_page_bits *bits) {
    const gs_layer_page *old = layer->pages.rows[row][column];
    if (memcmp(old->terrain, bits->terrain, sizeof bits->terrain) == 0 &&
        memcmp(old->rows, bits->rows, sizeof bits->rows) == 0)
        return true;
    gs_layer_page *page = gs_plane_write(&layer->pages, &map->allocator, column, row, sizeof *page);
    if (!page)
        return false;

    for (int32_t y = 0; y < GS_PAGE_SIDE; y++) {
        if (page->terrain[y] != bits->terrain[y]) {
            int32_t map_y = row * GS_PAGE_SIDE + y;
            layer->terrain_hash += gs_hash_at(column, map_y, bits->terrain[y]) -
                                   gs_hash_at(column, map_y, page->terrain[y]);
            page->terrain[y] = bits->terrain[y];
        }
        for (uint64_t flips = page->rows[y] ^ bits->rows[y]; flips; flips &= flips - 1) {
            int x = __builtin_ctzll(flips);
            page->columns[x] ^= (uint64_t)1 << y;
            layer->blocked_count += bits->rows[y] >> x & 1 ? 1 : -1;
        }
        page->rows[y] = bits->rows[y];
    }
    return true;
}

gs_layer_page *gs_write_opened(gs_map *map, gs_layer *layer, int32_t column, int32_t row,
                               const uint64_t *rows) {
    gs_layer_page *page = gs_plane_write(&layer->pages, &map->allocator, column, row, sizeof *page);
    for (int32_t y = 0; page && y < GS_PAGE_SIDE; y++) {
        GS_ASSERT(!(rows[y] & ~page->rows[y]) && !(page->terrain[y] & ~rows[y]));
        for (uint64_t opened = page->rows[y] ^ rows[y]; opened; opened &= opened - 1) {
            int x = __builtin_ctzll(opened);
            page->columns[x] ^= (uint64_t)1 << y;
            page->skip[gs_page_cell(x, y)] = GS_SKIP_ONE_TILE;
        }
        page->rows[y] = rows[y];
    }
    return page;
}

bool gs_write_heights(gs_map *map, int32_t x, int32_t y, const int32_t *heights, int32_t count) {
    gs_height_page *page = NULL;
    for (int32_t i = 0; i < count; i++, x++) {
        int32_t old = gs_map_height(map, x, y), height = heights[i];
        if (old == height)
            continue;
        if (!page)
            page = gs_plane_write(&map->heights, &map->allocator, x >> GS_PAGE_BITS,
                                  y >> GS_PAGE_BITS, sizeof *page);
        if (!page)
            return false;
        page->heights[gs_page_cell(x, y)] = height;
        page->ceiling = gs_max(page->ceiling, height);
        map->height_ceiling = gs_max(map->height_ceiling, height);
        map->raised_count += (height != 0) - (old != 0);
        map->height_hash += gs_hash_at(x, y, (uint32_t)height) - gs_hash_at(x, y, (uint32_t)old);
    }
    return true;
}

void gs_layer_share(gs_map *map, int index, int source) {
    gs_plane_release(&map->layers[index].pages, &map->allocator);
    map->layers[index] = map->layers[source];
    map->layers[index].pages = gs_plane_share(&map->layers[source].pages);
}
