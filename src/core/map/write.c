#include "core/map/write.h"

#include <string.h>

#include "core/map/hash.h"
#include "core/map/skip.h"

enum {
    COMPARE_WORK = 200
};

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
        int32_t *parcel =
            &page->parcel_ceilings[((y & GS_PAGE_MASK) >> GS_PARCEL_BITS) * GS_PAGE_PARCELS +
                                   ((x & GS_PAGE_MASK) >> GS_PARCEL_BITS)];
        *parcel = gs_max(*parcel, height);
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

static bool share_place(gs_map *map, int index, int32_t column, int32_t row) {
    gs_plane *pages = &map->layers[index].pages;
    const gs_layer_page *page = pages->rows[row][column];
    for (int earlier = 0; earlier < index; earlier++) {
        const gs_layer_page *other = map->layers[earlier].pages.rows[row][column];
        if (other == page || (memcmp(other->rows, page->rows, sizeof page->rows) == 0 &&
                              memcmp(other, page, sizeof *page) == 0))
            return gs_plane_set(pages, &map->allocator, column, row, other);
    }
    return true;
}

gs_status gs_layer_share_places(gs_map *map, int index, const gs_layer *before, gs_meter *meter) {
    const gs_plane *pages = &map->layers[index].pages;
    for (int32_t row = 0; index && row < pages->height; row++) {
        if (before && pages->rows[row] == before->pages.rows[row])
            continue;
        for (int32_t column = 0; column < pages->width; column++) {
            if (before && pages->rows[row][column] == before->pages.rows[row][column])
                continue;
            if (!gs_meter_add(meter, COMPARE_WORK * (uint64_t)index))
                return GS_ERROR_STOPPED;
            if (!share_place(map, index, column, row))
                return GS_ERROR_MEMORY;
        }
    }
    return GS_OK;
}
