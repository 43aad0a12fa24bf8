/* Computes skip entries row by row, starting from the far side. A tile has an open square of side n
 * if its own row is open for n tiles and the two tiles beyond it in the next row have squares of
 * n - 1. No tile depends on another of its own row, so the compiler vectorises the loops. */
#include "core/map/skip.h"

#include <string.h>

enum {
    REACH = GS_SKIP_CAP - 1,              /* how far from its tile a square extends */
    RUN_CHUNK = 64 - GS_SKIP_CAP,         /* tiles whose whole run one 64-bit word shows */
    MAX_WIDTH = GS_PAGE_SIDE + 2 * REACH, /* of the tiles that one recompute reads */
    ROW_BYTES = MAX_WIDTH + RUN_CHUNK + 2
};

/* runs[i]: how many open tiles follow from tile x + i on, itself included, up to the cap. */
static void measure_runs(const gs_layer *layer, int32_t x, int32_t y, int32_t width, bool leftward,
                         uint8_t *runs) {
    for (int32_t first = 0; first < width; first += RUN_CHUNK, runs += RUN_CHUNK) {
        uint64_t bits = gs_layer_bits(layer, x + first - (leftward ? GS_SKIP_CAP : 0), y);
        if (bits == 0 || bits == UINT64_MAX)
            memset(runs, bits ? 0 : GS_SKIP_CAP, RUN_CHUNK);
        else if (leftward)
            for (int i = 0; i < RUN_CHUNK; i++)
                runs[i] = (uint8_t)__builtin_clzll(bits << (RUN_CHUNK - 1 - i) |
                                                   (uint64_t)1 << (63 - GS_SKIP_CAP));
        else
            for (int i = 0; i < RUN_CHUNK; i++)
                runs[i] = (uint8_t)__builtin_ctzll(bits >> i | (uint64_t)1 << GS_SKIP_CAP);
    }
}

static uint8_t min_byte(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static uint8_t code_for(uint8_t side) {
    return min_byte(side, (uint8_t)(side + GS_SKIP_BIAS) / 4);
}

/* Stores the `sides` of one row of tiles, leaving alone each page that already has them. */
static bool store_row(gs_map *map, gs_layer *layer, gs_rect row, const uint8_t *sides,
                      int direction) {
    for (gs_parts p = gs_parts_of(row); gs_parts_next(&p); sides += p.part.width) {
        int32_t cell = gs_page_cell(p.part.x, row.y);
        const uint16_t *old = gs_layer_page_at(layer, p.part.x, row.y)->skip + cell;
        uint16_t entries[GS_PAGE_SIDE], changes = 0;
        uint16_t others = (uint16_t) ~(GS_SKIP_CODE_MASK << direction);
        uint16_t unit = (uint16_t)(1 << direction);
        for (int32_t i = 0; i < p.part.width; i++) {
            uint8_t code = code_for(sides[i]);
            entries[i] = (uint16_t)((old[i] & others) | code * unit);
            changes |= entries[i] ^ old[i];
        }
        if (!changes)
            continue;
        gs_layer_page *page =
            gs_plane_write(&layer->pages, &map->allocator, p.column, p.row, sizeof *page);
        if (!page)
            return false;
        memcpy(page->skip + cell, entries, (size_t)p.part.width * sizeof *entries);
    }
    return true;
}

/* `area` is in the map and at most GS_PAGE_SIDE + REACH wide. */
static bool recompute(gs_map *map, gs_layer *layer, gs_rect area, int direction) {
    bool leftward = direction & GS_SKIP_LEFTWARD, upward = direction & GS_SKIP_UPWARD;
    int32_t left = leftward ? area.x - REACH : area.x, width = area.width + REACH;
    int32_t y = upward ? area.y - REACH : area.y + area.height - 1 + REACH;

    /* What lies further than REACH from the area cannot matter, so it starts as open. */
    uint8_t runs[ROW_BYTES], buffers[2][ROW_BYTES];
    memset(buffers, GS_SKIP_CAP, sizeof buffers);
    for (int32_t n = 0; n < area.height + REACH; n++, y += upward ? 1 : -1) {
        uint8_t *sides = buffers[n & 1] + 1;
        const uint8_t *next = buffers[~n & 1] + 1, *diagonal = leftward ? next - 1 : next + 1;
        measure_runs(layer, left, y, width, leftward, runs);
        for (int32_t i = 0; i < width; i++)
            sides[i] = min_byte(runs[i], (uint8_t)(min_byte(next[i], diagonal[i]) + 1));
        if (n >= REACH && !store_row(map, layer, (gs_rect){area.x, y, area.width, 1},
                                     sides + (area.x - left), direction))
            return false;
    }
    return true;
}

/* Recomputes `rect` and, in each direction, the `reach` tiles behind it. */
static bool recompute_around(gs_map *map, gs_layer *layer, gs_rect rect, int32_t reach) {
    for (int direction = 0; direction <= GS_SKIP_LEFTWARD + GS_SKIP_UPWARD;
         direction += GS_SKIP_LEFTWARD) {
        gs_rect area = {direction & GS_SKIP_LEFTWARD ? rect.x : rect.x - reach,
                        direction & GS_SKIP_UPWARD ? rect.y : rect.y - reach, rect.width + reach,
                        rect.height + reach};
        if (!recompute(map, layer, gs_rect_intersection(area, gs_map_bounds(map)), direction))
            return false;
    }
    return true;
}

bool gs_skip_build(gs_map *map, gs_layer *layer) {
    for (gs_parts p = gs_parts_of(gs_map_bounds(map)); gs_parts_next(&p);)
        if (!recompute_around(map, layer, p.part, 0))
            return false;
    return true;
}

/* The box round the tiles that differ, relative to the page; empty if none does. */
static gs_rect changed_box(const gs_layer_page *a, const gs_layer_page *b) {
    uint64_t columns = 0, rows = 0;
    for (int y = 0; y < GS_PAGE_SIDE; y++) {
        columns |= a->rows[y] ^ b->rows[y];
        rows |= (uint64_t)(a->rows[y] != b->rows[y]) << y;
    }
    if (!rows)
        return (gs_rect){0};
    int x = __builtin_ctzll(columns), y = __builtin_ctzll(rows);
    return (gs_rect){x, y, 64 - __builtin_clzll(columns) - x, 64 - __builtin_clzll(rows) - y};
}

gs_status gs_skip_refresh(gs_map *map, gs_layer *layer, const gs_layer *before, gs_meter *meter) {
    for (int32_t row = 0; row < layer->pages.height; row++) {
        if (layer->pages.rows[row] == before->pages.rows[row])
            continue;
        for (int32_t column = 0; column < layer->pages.width; column++) {
            const gs_layer_page *page = layer->pages.rows[row][column];
            const gs_layer_page *old = before->pages.rows[row][column];
            gs_rect box = page == old ? (gs_rect){0} : changed_box(page, old);
            box.x += column * GS_PAGE_SIDE;
            box.y += row * GS_PAGE_SIDE;
            if (gs_rect_is_empty(box))
                continue;
            if (!gs_meter_add(meter,
                              8 * (uint64_t)((box.width + 2 * REACH) * (box.height + 2 * REACH))))
                return GS_ERROR_STOPPED;
            if (!recompute_around(map, layer, box, REACH))
                return GS_ERROR_MEMORY;
        }
    }
    return GS_OK;
}

/* 0 beyond the page. */
static int32_t side_within(const gs_layer_page *page, int32_t x, int32_t y, int direction) {
    if (!gs_rect_contains(gs_page_rect(0, 0), x, y) || page->rows[y] >> x & 1)
        return 0;
    return gs_skip_entry_side(page->skip[gs_page_cell(x, y)], direction);
}

static void widen_tile(gs_layer_page *page, int32_t x, int32_t y, int direction) {
    int32_t next_x = direction & GS_SKIP_LEFTWARD ? x - 1 : x + 1;
    int32_t next_y = direction & GS_SKIP_UPWARD ? y - 1 : y + 1;
    int32_t beyond =
        gs_min(side_within(page, next_x, y, direction), side_within(page, x, next_y, direction));
    beyond = gs_min(beyond, side_within(page, next_x, next_y, direction));
    uint16_t *entry = &page->skip[gs_page_cell(x, y)];
    *entry &= (uint16_t) ~(GS_SKIP_CODE_MASK << direction);
    *entry |= (uint16_t)(code_for((uint8_t)gs_min(beyond + 1, GS_SKIP_CAP)) << direction);
}

void gs_skip_widen(gs_layer_page *page, const gs_layer_page *original, gs_meter *meter) {
    uint64_t tiles = 0;
    for (int direction = 0; direction <= GS_SKIP_LEFTWARD + GS_SKIP_UPWARD;
         direction += GS_SKIP_LEFTWARD) {
        for (int32_t n = 0; n < GS_PAGE_SIDE; n++) {
            int32_t y = direction & GS_SKIP_UPWARD ? n : GS_PAGE_MASK - n;
            for (uint64_t left = page->rows[y] ^ original->rows[y]; left; tiles++) {
                int x = direction & GS_SKIP_LEFTWARD ? __builtin_ctzll(left)
                                                     : GS_PAGE_MASK - __builtin_clzll(left);
                widen_tile(page, x, y, direction);
                left ^= (uint64_t)1 << x;
            }
        }
    }
    gs_meter_add(meter, 8 * tiles);
}
