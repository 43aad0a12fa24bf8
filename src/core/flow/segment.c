#include "core/flow/segment.h"

#include <stdlib.h>

#include "core/distance.h"
#include "core/map/costs.h"

enum {
    SEGMENT_WORK = 16,
    TILE_WORK = 3,
    PAGE_WORK = 4,
    ROW_WORK = 16
};

static unsigned tile_cost(const gs_view *view, int32_t x, int32_t y) {
    return gs_map_contains(view->map, x, y) ? gs_map_cost(view->map, view->filter->layer, x, y) : 1;
}

static unsigned cost_between(const gs_view *view, gs_tile a, gs_tile b) {
    unsigned first = tile_cost(view, a.x, a.y), second = tile_cost(view, b.x, b.y);
    if (first == second)
        return first;
    gs_tile cheaper = first < second ? a : b;
    unsigned lower = first < second ? first : second;
    return gs_view_blocks(view, cheaper.x, cheaper.y) ? first + second - lower : lower;
}

/* A segment's way across the grid lines of one axis, in steps. */
typedef struct crossing {
    int32_t tile, direction;
    uint64_t length, next_line; /* both from the start */
} crossing;

static crossing crossing_of(int32_t from, int32_t to) {
    int32_t direction = gs_sign((int64_t)to - from);
    int32_t tile = (from - (direction < 0)) >> GS_FRACTION_BITS;
    int64_t line = (int64_t)(tile + (direction >= 0)) * GS_ONE;
    return (crossing){tile, direction, (uint64_t)llabs((int64_t)to - from),
                      (uint64_t)llabs(line - from)};
}

/* Over the whole of a segment that has a length. */
static double mean_cost(const gs_view *view, gs_point a, gs_point b) {
    crossing x = crossing_of(a.x, b.x), y = crossing_of(a.y, b.y);
    bool on_column_line = !x.length && !(a.x & GS_FRACTION_MASK);
    bool on_row_line = !y.length && !(a.y & GS_FRACTION_MASK);
    gs_meter_add(view->filter->meter, ((x.length + y.length) >> GS_FRACTION_BITS) * TILE_WORK);
    double sum = 0, since = 0;
    unsigned cost = 0;
    for (uint64_t done = 0, whole = 1; done < whole;) {
        gs_tile tile = {x.tile, y.tile}, beside = {x.tile - on_column_line, y.tile - on_row_line};
        unsigned here = on_column_line || on_row_line ? cost_between(view, tile, beside)
                                                      : tile_cost(view, tile.x, tile.y);
        if (here != cost) {
            double now = (double)(int64_t)done / (double)(int64_t)whole;
            sum += (now - since) * cost;
            since = now;
            cost = here;
        }
        crossing *first = x.next_line * y.length < y.next_line * x.length ? &x : &y;
        done = first->next_line;
        whole = first->length;
        first->tile += first->direction;
        first->next_line += GS_ONE;
    }
    return sum + (1 - since) * cost;
}

/* The one cost of all tiles that the segment touches, if one page holds them and has no other. */
static unsigned even_cost(const gs_view *view, gs_point a, gs_point b) {
    gs_tile low = gs_tile_holding((gs_point){gs_min(a.x, b.x) - 1, gs_min(a.y, b.y) - 1});
    gs_tile high = gs_tile_holding((gs_point){gs_max(a.x, b.x), gs_max(a.y, b.y)});
    if (!gs_map_contains(view->map, low.x, low.y) || !gs_map_contains(view->map, high.x, high.y) ||
        ((low.x ^ high.x) | (low.y ^ high.y)) >> GS_PAGE_BITS)
        return 0;
    gs_cost_range range = gs_page_cost_range(gs_cost_page_at(
        view->map, view->filter->layer, low.x >> GS_PAGE_BITS, low.y >> GS_PAGE_BITS));
    return range.lowest == range.highest ? range.lowest : 0;
}

double gs_segment_cost(const gs_view *view, gs_point a, gs_point b) {
    double length = sqrt(gs_distance_squared(view->map, a, b));
    if (length == 0 || !gs_layer_has_costs(view->map, view->filter->layer))
        return length;
    if (!gs_meter_add(view->filter->meter, SEGMENT_WORK))
        return length;
    unsigned even = even_cost(view, a, b);
    return length * (even ? even : mean_cost(view, a, b));
}

static int32_t tile_at(double steps) {
    return (int32_t)floor(fmax(fmin(steps / GS_ONE, GS_MAX_SIDE), -1));
}

static bool row_costs_at_least(const gs_view *view, const gs_cost_page *page, gs_rect part,
                               int32_t y, unsigned cost) {
    uint64_t open = ~gs_view_bits(view, part.x, y) & gs_span_bits(0, part.width);
    if (!page || !open)
        return !open;
    const uint8_t *costs = page->costs + gs_page_cell(part.x, y);
    for (int32_t x = 0; x < part.width; x++)
        if (costs[x] < cost && open >> x & 1)
            return false;
    return true;
}

bool gs_ground_costs_at_least(const gs_view *view, gs_point at, double reach, double cost) {
    const gs_map *map = view->map;
    unsigned least = (unsigned)ceil(cost);
    if (least <= 1)
        return true;
    gs_vec2 steps = {reach / map->step.x, reach / map->step.y};
    gs_tile low = {tile_at(at.x - steps.x), tile_at(at.y - steps.y)};
    gs_tile high = {tile_at(at.x + steps.x), tile_at(at.y + steps.y)};
    if (map->def.outside_open &&
        !(gs_map_contains(map, low.x, low.y) && gs_map_contains(map, high.x, high.y)))
        return false;
    gs_rect tiles = gs_rect_intersection(
        (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1}, gs_map_bounds(map));
    if (gs_rect_is_empty(tiles) || map->cost_ranges[view->filter->layer].lowest >= least)
        return true;
    for (gs_parts p = gs_parts_of(tiles); gs_parts_next(&p);) {
        const gs_cost_page *page = gs_cost_page_at(map, view->filter->layer, p.column, p.row);
        int32_t rows = gs_page_cost_range(page).lowest < least ? p.part.height : 0;
        if (!gs_meter_add(view->filter->meter, PAGE_WORK + (uint64_t)rows * ROW_WORK))
            return false;
        for (int32_t y = p.part.y; y < p.part.y + rows; y++)
            if (!row_costs_at_least(view, page, p.part, y, least))
                return false;
    }
    return true;
}
