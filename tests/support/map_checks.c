#include "support/map_checks.h"

#include <string.h>

#include "core/map/costs.h"
#include "core/map/obstacles.h"
#include "core/map/skip.h"
#include "core/sweep/view.h"

static bool skips_are_right(const gs_layer *layer, const map_model *m, const bool *blocks,
                            int direction, bool exact) {
    static int32_t sides[MODEL_TILES];
    int32_t width = m->def.width, height = m->def.height;
    int32_t dx = direction & GS_SKIP_LEFTWARD ? -1 : 1, dy = direction & GS_SKIP_UPWARD ? -1 : 1;
    for (int32_t row = 0; row < height; row++) {
        for (int32_t column = 0; column < width; column++) {
            int32_t x = dx < 0 ? column : width - 1 - column, y = dy < 0 ? row : height - 1 - row;
            int32_t i = y * width + x, beyond = 0;
            if (row && column)
                beyond = gs_min(gs_min(sides[i + dx], sides[i + dy * width]),
                                sides[i + dy * width + dx]);
            sides[i] = blocks[i] ? 0 : gs_min(beyond + 1, GS_SKIP_CAP);
            int32_t most = sides[i] <= 8 ? sides[i] : sides[i] / 4 * 4;
            int32_t found = gs_skip_side(layer, x, y, direction);
            if (found > most || found < (exact ? most : gs_min(most, 1)))
                return false;
        }
    }
    return true;
}

static const char *layer_differs(const gs_map *map, const map_model *m, int index, unsigned ignored,
                                 bool has_exact_skips) {
    static bool blocks[MODEL_TILES];
    const gs_layer *layer = &map->layers[index];
    int64_t count = 0;
    for (int32_t y = 0, i = 0; y < m->def.height; y++) {
        for (int32_t x = 0; x < m->def.width; x++, i++) {
            blocks[i] = model_blocks(m, index, x, y, ignored);
            count += blocks[i];
            if (gs_layer_blocks(layer, x, y) != blocks[i])
                return "a blocking tile";
            if ((gs_layer_page_at(layer, x, y)->columns[x % 64] >> y % 64 & 1) != blocks[i])
                return "a transposed tile";
        }
        if (gs_layer_bits(layer, m->def.width, y) != UINT64_MAX)
            return "the overhang";
    }
    for (int turn = 0; turn < 4; turn++)
        if (!skips_are_right(layer, m, blocks, gs_skip_direction(turn & 1, turn & 2),
                             has_exact_skips))
            return "a skip entry";
    return gs_map_blocked_count(map, index) == count ? NULL : "a blocked count";
}

static bool is_range_of(gs_cost_range range, const map_model *m, int layer, gs_rect rect) {
    int32_t lowest = GS_MAX_COST, highest = 1;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
            lowest = gs_min(lowest, m->costs[layer][y * m->def.width + x]);
            highest = gs_max(highest, m->costs[layer][y * m->def.width + x]);
        }
    }
    return range.lowest == lowest && range.highest == highest;
}

static const char *costs_differ(const gs_map *map, const map_model *m, int layer) {
    static uint8_t costs[MODEL_TILES];
    gs_rect all = gs_map_bounds(map);
    if (gs_map_read_costs(map, layer, all, costs) != GS_OK ||
        memcmp(costs, m->costs[layer], (size_t)all.width * (size_t)all.height) != 0)
        return "a cost";
    for (gs_parts p = gs_parts_of(all); gs_parts_next(&p);) {
        const gs_cost_page *page = gs_cost_page_at(map, layer, p.column, p.row);
        if (!is_range_of(gs_page_cost_range(page), m, layer, p.part) ||
            (page && page->range.highest == 1))
            return "a page of costs";
    }
    bool is_costly = gs_map_costly_layers(map) >> layer & 1;
    bool is_right = is_range_of(map->cost_ranges[layer], m, layer, all) &&
                    is_costly != is_range_of((gs_cost_range){1, 1}, m, layer, all);
    return is_right ? NULL : "a layer's range of costs";
}

static const char *ground_differs(const gs_map *map, const map_model *m) {
    static gs_layers terrain[MODEL_TILES];
    static int32_t heights[MODEL_TILES];
    gs_map_read_terrain(map, gs_map_bounds(map), terrain);
    gs_map_read_heights(map, gs_map_bounds(map), heights);
    bool is_raised = false;
    for (int32_t i = 0; i < m->def.width * m->def.height; i++) {
        if (terrain[i] != m->terrain[i])
            return "terrain";
        if (heights[i] != m->heights[i] || heights[i] > map->height_ceiling)
            return "a height";
        is_raised |= heights[i] != 0;
    }
    return gs_map_has_heights(map) == is_raised ? NULL : "whether there are heights";
}

static size_t crowding_of(const map_model *m) {
    size_t crowding = 0;
    for (gs_parts p = gs_parts_of((gs_rect){0, 0, m->def.width, m->def.height});
         gs_parts_next(&p);) {
        size_t count = 0;
        for (int i = 0; i < MODEL_IDS; i++)
            count += !gs_rect_is_empty(gs_rect_intersection(m->placed[i].rect, p.part));
        for (size_t power = 1; power <= count; power *= 2)
            crowding = power > crowding ? power : crowding;
    }
    return crowding;
}

static const char *obstacles_differ(const gs_map *map, const map_model *m) {
    const gs_obstacle *listed[MODEL_IDS];
    if (gs_map_obstacle_count(map) > MODEL_IDS)
        return "the count of obstacles";
    gs_map_list_obstacles(map, listed);
    size_t count = 0;
    uint32_t teams = 0;
    for (int i = 0; i < MODEL_IDS; i++) {
        const gs_edit *wanted = &m->placed[i];
        const gs_obstacle *found = gs_map_find_obstacle(map, model_ids[i]);
        if (!found != !wanted->id)
            return "which obstacles exist";
        if (found && (found != listed[count++] || found->blocks != wanted->blocks ||
                      found->open_to != wanted->open_to ||
                      memcmp(&found->rect, &wanted->rect, sizeof found->rect) != 0))
            return "an obstacle";
        teams |= wanted->open_to;
    }
    if (gs_map_obstacle_count(map) != count || gs_map_gate_teams(map) != teams ||
        gs_map_obstacle_crowding(map) != crowding_of(m))
        return "a total of the obstacles";
    return NULL;
}

const char *map_differs(const gs_map *map, const map_model *m, bool has_exact_skips) {
    const char *what = ground_differs(map, m);
    for (int layer = 0; !what && layer < m->def.layer_count; layer++) {
        what = layer_differs(map, m, layer, 0, has_exact_skips);
        what = what ? what : costs_differ(map, m, layer);
    }
    return what ? what : obstacles_differ(map, m);
}

static const char *view_differs(const gs_view *view, const map_model *m, unsigned ignored) {
    int layer = view->filter->layer;
    for (int32_t y = 0; y < m->def.height; y++) {
        for (int32_t x = 0; x < m->def.width; x++) {
            bool blocks = model_blocks(m, layer, x, y, ignored);
            if (gs_view_blocks(view, x, y) != blocks ||
                (gs_view_bits(view, x - 3, y) >> 3 & 1) != blocks)
                return "a tile in a view";
            int first = model_obstacle_on(m, layer, x, y, ignored);
            const char *named = gs_view_obstacle_on(view, (gs_tile){x, y});
            if (strcmp(named ? named : "", first < 0 ? "" : model_ids[first]) != 0)
                return "the obstacle that is named";
        }
    }
    return NULL;
}

const char *ignoring_differs(const gs_map *map, const map_model *m, int layer, unsigned listed,
                             int also) {
    const char *ids[MODEL_IDS];
    gs_filter filter = {.layer = layer, .ignore = ids};
    for (int i = 0; i < MODEL_IDS; i++)
        if (listed >> i & 1)
            ids[filter.ignore_count++] = model_ids[i];
    gs_view view;
    if (gs_view_init(&view, map, &filter) != GS_OK)
        return "the filter's status";
    const char *what = view_differs(&view, m, listed);
    if (!what && also >= 0) {
        const gs_obstacle *obstacle = gs_map_find_obstacle(map, model_ids[also]);
        gs_view_ignore_also(&view, &obstacle, 1);
        listed |= 1U << also;
        what = view_differs(&view, m, listed);
    }
    const gs_map *flat;
    if (gs_view_flatten(&view, NULL, &flat) != GS_OK)
        return "the status of flattening";
    what = what ? what : layer_differs(flat ? flat : map, m, layer, listed, false);
    gs_map_release(flat);
    return what;
}
