/* Writing costs, and reading them in bulk. */
#include "core/map/costs.h"

#include <string.h>

#include "core/map/hash.h"

enum {
    TILES_A_WORD = 8,
    PAGE_WORK = 1000, /* of copying a page and finding its range */
    ROW_WORK = 60
};

/* Costs for a rectangle. With a stride of 0, every row of every page is read from `first`. */
typedef struct cost_rows {
    const uint8_t *first;
    size_t stride;
} cost_rows;

static const uint8_t *row_of(cost_rows rows, const gs_parts *p, int32_t y) {
    if (!rows.stride)
        return rows.first;
    return rows.first + (size_t)(y - p->whole.y) * rows.stride + (p->part.x - p->whole.x);
}

/* Of the words that hold the tiles of `row`. A word that is all 1 adds nothing. */
static uint64_t hash_row(const gs_cost_page *page, int layer, gs_rect row) {
    uint64_t hash = 0;
    for (int32_t x = row.x - row.x % TILES_A_WORD; x < row.x + row.width; x += TILES_A_WORD) {
        const uint8_t *costs = &page->costs[gs_page_cell(x, row.y)];
        uint64_t word = 0;
        for (int i = 0; i < TILES_A_WORD; i++)
            word |= (uint64_t)costs[i] << 8 * i;
        hash += gs_hash_at(x, layer * GS_MAX_SIDE + row.y, word - 0x0101010101010101U);
    }
    return hash;
}

static gs_cost_range widened(gs_cost_range range, gs_cost_range other) {
    return (gs_cost_range){other.lowest < range.lowest ? other.lowest : range.lowest,
                           other.highest > range.highest ? other.highest : range.highest};
}

static gs_cost_range range_of(const gs_cost_page *page, gs_rect tiles) {
    uint8_t lowest = GS_MAX_COST, highest = 1;
    for (int32_t y = 0; y < tiles.height; y++) {
        for (int32_t x = 0; x < tiles.width; x++) {
            uint8_t cost = page->costs[y * GS_PAGE_SIDE + x];
            lowest = cost < lowest ? cost : lowest;
            highest = cost > highest ? cost : highest;
        }
    }
    return (gs_cost_range){lowest, highest};
}

static bool store_page(gs_map *map, int layer, int32_t column, int32_t row,
                       const gs_cost_page *wanted) {
    int32_t plane_row = layer * map->layers[0].pages.height + row;
    if (wanted->range.highest == 1)
        return gs_plane_set(&map->costs, &map->allocator, column, plane_row, NULL);
    /* Wide ground of one cost takes one page for each row of pages. */
    const gs_cost_page *left = column ? gs_cost_page_at(map, layer, column - 1, row) : NULL;
    if (left && memcmp(left, wanted, sizeof *wanted) == 0)
        return gs_plane_set(&map->costs, &map->allocator, column, plane_row, left);
    gs_cost_page *page =
        gs_plane_write(&map->costs, &map->allocator, column, plane_row, sizeof *page);
    if (page)
        *page = *wanted;
    return page != NULL;
}

static bool write_part(gs_map *map, int layer, const gs_parts *p, cost_rows rows) {
    const gs_cost_page *old = gs_cost_page_at(map, layer, p->column, p->row);
    gs_cost_page page;
    if (old)
        page = *old;
    else
        memset(&page, 1, sizeof page);
    bool changed = false;
    for (int32_t y = p->part.y; y < p->part.y + p->part.height; y++) {
        gs_rect row = {p->part.x, y, p->part.width, 1};
        uint8_t *costs = &page.costs[gs_page_cell(row.x, y)];
        if (memcmp(costs, row_of(rows, p, y), (size_t)row.width) == 0)
            continue;
        map->cost_hash -= hash_row(&page, layer, row);
        memcpy(costs, row_of(rows, p, y), (size_t)row.width);
        map->cost_hash += hash_row(&page, layer, row);
        changed = true;
    }
    if (!changed)
        return true;
    page.range =
        range_of(&page, gs_rect_intersection(gs_page_rect(p->column, p->row), gs_map_bounds(map)));
    return store_page(map, layer, p->column, p->row, &page);
}

static gs_status write_costs(gs_map *map, int layer, gs_rect rect, cost_rows rows,
                             gs_meter *meter) {
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        if (!gs_meter_add(meter, PAGE_WORK + (uint64_t)p.part.height * ROW_WORK))
            return GS_ERROR_STOPPED;
        if (!write_part(map, layer, &p, rows))
            return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

gs_status gs_costs_fill(gs_map *map, int layer, gs_rect rect, uint8_t cost, gs_meter *meter) {
    GS_ASSERT(cost >= 1);
    uint8_t row[GS_PAGE_SIDE];
    memset(row, cost, sizeof row);
    return write_costs(map, layer, rect, (cost_rows){row, 0}, meter);
}

void gs_costs_find_range(gs_map *map, int layer, gs_meter *meter) {
    const gs_plane *pages = &map->layers[layer].pages;
    gs_cost_range range = {GS_MAX_COST, 1};
    for (int32_t row = 0; row < pages->height; row++)
        for (int32_t column = 0; column < pages->width; column++)
            range = widened(range, gs_page_cost_range(gs_cost_page_at(map, layer, column, row)));
    map->cost_ranges[layer] = range;
    gs_meter_add(meter, 4 * (uint64_t)(pages->width * pages->height));
}

gs_layers gs_map_costly_layers(const gs_map *map) {
    unsigned layers = 0;
    for (int layer = 0; map && layer < map->def.layer_count; layer++)
        if (gs_layer_has_costs(map, layer))
            layers |= 1U << layer;
    return (gs_layers)layers;
}

static gs_status check_request(const gs_map *map, int layer, gs_rect rect, const uint8_t *costs) {
    if (!map || !costs)
        return GS_ERROR_ARGUMENT;
    if (layer < 0 || layer >= map->def.layer_count)
        return GS_ERROR_LAYER;
    return gs_map_check_rect(map, rect);
}

gs_status gs_map_read_costs(const gs_map *map, int layer, gs_rect rect, uint8_t *costs) {
    gs_status status = check_request(map, layer, rect, costs);
    if (status != GS_OK)
        return status;
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        const gs_cost_page *page = gs_cost_page_at(map, layer, p.column, p.row);
        for (int32_t y = p.part.y; y < p.part.y + p.part.height; y++) {
            uint8_t *row = &costs[(y - rect.y) * rect.width + p.part.x - rect.x];
            if (page)
                memcpy(row, &page->costs[gs_page_cell(p.part.x, y)], (size_t)p.part.width);
            else
                memset(row, 1, (size_t)p.part.width);
        }
    }
    return GS_OK;
}

gs_status gs_map_set_costs(const gs_map *map, int layer, gs_rect rect, const uint8_t *costs,
                           const gs_map **edited) {
    gs_status status = edited ? check_request(map, layer, rect, costs) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    if (memchr(costs, 0, (size_t)rect.width * (size_t)rect.height))
        return GS_ERROR_COST;
    gs_map *fork = gs_map_fork(map);
    if (!fork)
        return GS_ERROR_MEMORY;
    status = write_costs(fork, layer, rect, (cost_rows){costs, (size_t)rect.width}, NULL);
    if (status == GS_OK)
        gs_costs_find_range(fork, layer, NULL);
    return gs_map_hand_out(fork, status, edited);
}
