/* Keeps the skip table exact. An edit can change only the squares that reach what it changed. Where
 * it has only built a solid block, those squares are cut short; anywhere else they are measured
 * anew. Walls nearby bound both. */
#include "core/map/skip.h"

#include "core/map/squares.h"

enum {
    REACH = GS_SQUARE_REACH,
    DIRECTIONS_END = 16
};

typedef enum update_effect {
    EFFECT_REPLACES,
    EFFECT_ONLY_LOWERS,
    EFFECT_ONLY_RAISES
} update_effect;

/* Sides to be stored for one direction. */
typedef struct update {
    gs_rect area;
    const uint8_t *sides;
    int direction;
    update_effect effect;
} update;

static uint8_t code_for(uint8_t side) {
    side = gs_min_byte(side, GS_SKIP_CAP);
    return gs_min_byte(side, (uint8_t)(side + GS_SKIP_BIAS) / 4);
}

/* What to do to an entry, worked out once for all of them. */
typedef struct encoding {
    uint16_t unit, mask;
    uint16_t least_ceiling; /* a code stays at or below the larger of this and the old code */
    uint16_t floor_mask;    /* and at or above these bits of the old code */
} encoding;

static encoding encoding_for(const update *u) {
    uint16_t mask = (uint16_t)(GS_SKIP_CODE_MASK << u->direction);
    return (encoding){(uint16_t)(1 << u->direction), mask,
                      u->effect == EFFECT_ONLY_LOWERS ? 0 : mask,
                      u->effect == EFFECT_ONLY_RAISES ? mask : 0};
}

static inline uint16_t with_side(uint16_t entry, uint8_t side, encoding e) {
    uint16_t code = (uint16_t)(code_for(side) * e.unit), old = entry & e.mask;
    uint16_t ceiling = old | e.least_ceiling, floor = entry & e.floor_mask;
    code = code > floor ? code : floor;
    return entry ^ old ^ (code < ceiling ? code : ceiling);
}

static inline bool chunk_has(const uint16_t *entries, const uint8_t *sides, encoding e) {
    uint16_t changes = 0;
    for (int i = 0; i < GS_CHUNK; i++)
        changes |= entries[i] ^ with_side(entries[i], sides[i], e);
    return !changes;
}

static inline void store_chunk(uint16_t *restrict entries, const uint8_t *restrict sides,
                               encoding e) {
    for (int i = 0; i < GS_CHUNK; i++)
        entries[i] = with_side(entries[i], sides[i], e);
}

static bool part_has(const gs_layer_page *page, gs_rect part, const uint8_t *sides, encoding e) {
    const uint16_t *entries = &page->skip[gs_page_cell(part.x, part.y)];
    for (int32_t y = 0; y < part.height; y++)
        for (int32_t x = 0; x < part.width; x += GS_CHUNK)
            if (!chunk_has(&entries[y * GS_PAGE_SIDE + x], &sides[y * GS_WINDOW_STRIDE + x], e))
                return false;
    return true;
}

/* Copies no page that would stay the same. */
static bool store(gs_map *map, gs_layer *layer, const update *u) {
    const encoding e = encoding_for(u);
    for (gs_parts p = gs_parts_of(u->area); gs_parts_next(&p);) {
        const gs_rect part = p.part;
        const uint8_t *sides =
            &u->sides[(part.y - u->area.y) * GS_WINDOW_STRIDE + part.x - u->area.x];
        if (gs_plane_shares(&layer->pages, p.column, p.row) &&
            part_has(layer->pages.rows[p.row][p.column], part, sides, e))
            continue;
        gs_layer_page *page =
            gs_plane_write(&layer->pages, &map->allocator, p.column, p.row, sizeof *page);
        if (!page)
            return false;
        uint16_t *entries = &page->skip[gs_page_cell(part.x, part.y)];
        for (int32_t x = 0; x < part.width; x += GS_CHUNK)
            for (int32_t y = 0; y < part.height; y++)
                store_chunk(&entries[y * GS_PAGE_SIDE + x], &sides[y * GS_WINDOW_STRIDE + x], e);
    }
    return true;
}

static gs_rect in_whole_chunks(const gs_map *map, gs_rect rect) {
    rect = gs_rect_intersection(rect, gs_map_bounds(map));
    int32_t left = rect.x / GS_CHUNK * GS_CHUNK;
    int32_t right = (rect.x + rect.width + GS_CHUNK - 1) / GS_CHUNK * GS_CHUNK;
    return (gs_rect){left, rect.y, right - left, rect.height};
}

/* How many rows, from `y` on in steps of `step`, some column of the box stays open for. */
static int32_t open_rows(const gs_layer *layer, gs_rect box, int32_t y, int32_t step) {
    uint64_t open = gs_span_bits(0, box.width);
    int32_t count = 0;
    while (count < REACH && (open &= ~gs_layer_bits(layer, box.x, y + count * step)))
        count++;
    return count;
}

/* Holds every square that overlaps the box and is open elsewhere: such a square is no wider than
 * the open stretch of one of the box's rows, and no higher than that of one of its columns. */
static gs_rect surroundings_of(const gs_layer *layer, gs_rect box) {
    int32_t left = 0, right = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        uint64_t before = gs_layer_bits(layer, box.x - GS_PAGE_SIDE, y);
        uint64_t after = gs_layer_bits(layer, box.x + box.width, y);
        left = gs_max(left, __builtin_clzll(before | 1ULL << (GS_PAGE_MASK - REACH)));
        right = gs_max(right, __builtin_ctzll(after | 1ULL << REACH));
    }
    int32_t up = open_rows(layer, box, box.y - 1, -1);
    int32_t down = open_rows(layer, box, box.y + box.height, 1);
    return (gs_rect){box.x - left, box.y - up, left + box.width + right, up + box.height + down};
}

/* The box, and what lies behind it of `around`. */
static gs_rect area_behind(const gs_map *map, gs_rect box, int direction, gs_rect around) {
    gs_rect corner = {direction & GS_SKIP_LEFTWARD ? around.x + around.width - 1 : around.x,
                      direction & GS_SKIP_UPWARD ? around.y + around.height - 1 : around.y, 1, 1};
    return in_whole_chunks(map, gs_rect_union(box, corner));
}

/* Measures `box`, no larger than a page, and in each direction what lies behind it of `around`. The
 * only squares that can rise lie within that, so for them nothing more is read. */
static bool measure_around(gs_map *map, gs_layer *layer, gs_rect box, gs_rect around,
                           update_effect effect) {
    gs_window window;
    gs_sides room;
    for (int leftward = 0; leftward <= 1; leftward++) {
        gs_rect area = area_behind(map, box, gs_skip_direction(leftward, false), around);
        gs_rect read = {leftward ? area.x - REACH : area.x, box.y - REACH, area.width + REACH,
                        box.height + 2 * REACH};
        if (effect == EFFECT_ONLY_RAISES)
            read = around;
        gs_window_read(&window, layer, in_whole_chunks(map, read), leftward);
        for (int upward = 0; upward <= 1; upward++) {
            update u = {.direction = gs_skip_direction(leftward, upward), .effect = effect};
            u.area = area_behind(map, box, u.direction, around);
            u.sides = gs_window_squares(&window, u.area, upward, &room);
            if (!store(map, layer, &u))
                return false;
        }
    }
    return true;
}

static bool cut_short_around(gs_map *map, gs_layer *layer, gs_rect wall, gs_rect around) {
    gs_sides room;
    for (int direction = 0; direction < DIRECTIONS_END; direction += GS_SKIP_LEFTWARD) {
        gs_rect area = area_behind(map, wall, direction, around);
        update u = {area, gs_squares_before(wall, area, direction, &room), direction,
                    EFFECT_ONLY_LOWERS};
        if (!store(map, layer, &u))
            return false;
    }
    return true;
}

static bool has_new_wall(const gs_layer *layer, const gs_layer *before, gs_rect box) {
    uint64_t added = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        added |= gs_layer_bits(layer, box.x, y) & ~gs_layer_bits(before, box.x, y);
    return added & gs_span_bits(0, box.width);
}

static bool is_solid(const gs_layer *layer, gs_rect box) {
    uint64_t span = gs_span_bits(0, box.width);
    for (int32_t y = box.y; y < box.y + box.height; y++)
        if ((gs_layer_bits(layer, box.x, y) & span) != span)
            return false;
    return true;
}

bool gs_skip_build(gs_map *map, gs_layer *layer) {
    for (gs_parts p = gs_parts_of(gs_map_bounds(map)); gs_parts_next(&p);)
        if (!measure_around(map, layer, p.part, p.part, EFFECT_REPLACES))
            return false;
    return true;
}

static uint64_t work_around(gs_rect box) {
    return (uint64_t)(box.width + 2 * REACH) * (uint64_t)(box.height + 2 * REACH) * 2;
}

static gs_status refresh_box(gs_map *map, gs_layer *layer, const gs_layer *before, gs_rect box,
                             gs_meter *meter) {
    if (gs_rect_is_empty(box))
        return GS_OK;
    if (!gs_meter_add(meter, work_around(box)))
        return GS_ERROR_STOPPED;
    const gs_rect around = surroundings_of(layer, box);
    const update_effect effect =
        has_new_wall(layer, before, box) ? EFFECT_REPLACES : EFFECT_ONLY_RAISES;
    bool is_done = is_solid(layer, box) ? cut_short_around(map, layer, box, around)
                                        : measure_around(map, layer, box, around, effect);
    return is_done ? GS_OK : GS_ERROR_MEMORY;
}

/* A building that lies across the border of two pages is refreshed in one go. */
static bool is_better_joined(gs_rect a, gs_rect b) {
    gs_rect both = gs_rect_union(a, b);
    return both.width <= GS_PAGE_SIDE && both.height <= GS_PAGE_SIDE &&
           work_around(both) < work_around(a) + work_around(b);
}

gs_status gs_skip_refresh(gs_map *map, gs_layer *layer, const gs_layer *before, gs_meter *meter) {
    gs_rect waiting = {0};
    for (int32_t row = 0; row < layer->pages.height; row++) {
        if (layer->pages.rows[row] == before->pages.rows[row])
            continue;
        for (int32_t column = 0; column < layer->pages.width; column++) {
            const gs_layer_page *page = layer->pages.rows[row][column];
            const gs_layer_page *old = before->pages.rows[row][column];
            gs_rect box = gs_page_difference(page, old, column, row);
            if (gs_rect_is_empty(box))
                continue;
            if (!gs_rect_is_empty(waiting) && is_better_joined(waiting, box)) {
                waiting = gs_rect_union(waiting, box);
                continue;
            }
            gs_status status = refresh_box(map, layer, before, waiting, meter);
            if (status != GS_OK)
                return status;
            waiting = box;
        }
    }
    return refresh_box(map, layer, before, waiting, meter);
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
    *entry |= (uint16_t)(code_for((uint8_t)(beyond + 1)) << direction);
}

void gs_skip_widen(gs_layer_page *page, const gs_layer_page *original, gs_meter *meter) {
    uint64_t tiles = 0;
    for (int direction = 0; direction < DIRECTIONS_END; direction += GS_SKIP_LEFTWARD) {
        for (int32_t n = 0; n < GS_PAGE_SIDE; n++) {
            int32_t y = direction & GS_SKIP_UPWARD ? n : GS_PAGE_MASK - n;
            for (uint64_t left = page->rows[y] ^ original->rows[y]; left; tiles++) {
                int x = direction & GS_SKIP_LEFTWARD ? __builtin_ctzll(left)
                                                     : GS_PAGE_MASK - __builtin_clzll(left);
                widen_tile(page, x, y, direction);
                left ^= gs_span_bits(x, 1);
            }
        }
    }
    gs_meter_add(meter, 8 * tiles);
}
