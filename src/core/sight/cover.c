#include "core/sight/cover.h"

#include "core/sight/walk.h"

enum {
    LONGEST_ARM = 1024, /* in tiles */
    TILE_WORK = 4,
    INSET = GS_ONE / 64 /* of a screen's ends: far more than any rounding */
};

gs_stature gs_stature_of(const gs_statures *statures, int32_t member) {
    const gs_member *m = &statures->roster->members[member];
    const int32_t *heights = statures->heights;
    return (gs_stature){heights ? gs_ground_under(statures->roster->map, m->at) + heights[m->index]
                                : 0,
                        statures->obstacles && statures->obstacles[m->index]};
}

static gs_stature greater(gs_stature a, gs_stature b) {
    return (gs_stature){a.height > b.height ? a.height : b.height, a.is_building || b.is_building};
}

void gs_statures_measure(gs_statures *statures) {
    const gs_roster *roster = statures->roster;
    for (int32_t i = roster->node_count - 1; i >= 0 && !statures->is_measured; i--) {
        const gs_roster_node *node = &roster->nodes[i];
        gs_stature own = {INT64_MIN, false};
        if (node->child)
            own = greater(statures->of_nodes[node->child], statures->of_nodes[node->child + 1]);
        else if (gs_meter_add(roster->meter, GS_NODE_WORK * (uint64_t)node->count))
            for (int32_t k = node->first; k < node->first + node->count; k++)
                own = greater(own, gs_stature_of(statures, k));
        statures->of_nodes[i] = own;
    }
    statures->is_measured = true;
}

static bool is_terrain(const gs_view *view, int32_t x, int32_t y) {
    return gs_layer_page_at(view->layer, x, y)->terrain[y & GS_PAGE_MASK] >> (x & GS_PAGE_MASK) & 1;
}

static bool is_part(const gs_view *view, const gs_cover *cover, int32_t x, int32_t y) {
    if (!gs_map_contains(view->map, x, y))
        return false;
    if (cover->is_built)
        return gs_view_blocks(view, x, y);
    return is_terrain(view, x, y) || gs_map_height(view->map, x, y) >= cover->top;
}

/* How many tiles of the cover follow `tile` in one direction. */
static int32_t arm_length(const gs_view *view, const gs_cover *cover, gs_tile tile, gs_tile step,
                          double most) {
    int32_t length = 0;
    while (length < most && length < LONGEST_ARM &&
           is_part(view, cover, tile.x + (length + 1) * step.x, tile.y + (length + 1) * step.y))
        length++;
    gs_meter_add(view->filter->meter, TILE_WORK * (uint64_t)length);
    return length;
}

/* `along` is the run's own axis, and `across` the other. */
static gs_screen screen_of(int32_t first, int32_t last, int32_t line, int32_t eye_along,
                           int32_t eye_across) {
    return (gs_screen){(line + 0.5) * GS_ONE - eye_across,
                       (double)first * GS_ONE + INSET - eye_along,
                       (last + 1.0) * GS_ONE - INSET - eye_along};
}

gs_cover gs_cover_find(const gs_view *view, gs_point eye, gs_point hidden,
                       const gs_heights *heights, double reach, bool prefers_terrain) {
    gs_cover cover = {.eye = eye, .top = INT64_MAX};
    gs_hit hit;
    if (gs_trace(view, eye, hidden, &hit)) {
        if (hit.outside)
            return cover;
        cover.is_built = !(prefers_terrain && is_terrain(view, hit.tile.x, hit.tile.y));
    } else {
        if (!heights)
            return cover;
        const gs_sightline sight = gs_sightline_between(view, eye, hidden, heights);
        if (!gs_sightline_trace(&sight, &hit) || gs_view_top(view, hit.tile) <= sight.z)
            return cover;
        cover.top = gs_view_top(view, hit.tile);
    }
    const gs_tile tile = hit.tile;
    if (!is_part(view, &cover, tile.x, tile.y))
        return cover;
    const gs_vec2 size = view->map->def.tile_size, most = {2 * reach / size.x, 2 * reach / size.y};
    const int32_t left = arm_length(view, &cover, tile, (gs_tile){-1, 0}, most.x);
    const int32_t right = arm_length(view, &cover, tile, (gs_tile){1, 0}, most.x);
    const int32_t up = arm_length(view, &cover, tile, (gs_tile){0, -1}, most.y);
    const int32_t down = arm_length(view, &cover, tile, (gs_tile){0, 1}, most.y);
    cover.row = screen_of(tile.x - left, tile.x + right, tile.y, eye.x, eye.y);
    cover.column = screen_of(tile.y - up, tile.y + down, tile.x, eye.y, eye.x);
    return cover;
}

typedef struct interval {
    double low, high;
} interval;

/* Whether the screen hides all of a side of a box that is parallel to it. */
static bool hides_side(const gs_screen *screen, double depth, interval along) {
    const double scale = depth / screen->depth;
    return scale >= 1 && along.low >= screen->low * scale && along.high <= screen->high * scale;
}

/* The shadow is convex, so it holds a box if it holds two opposite sides. */
static bool hides(const gs_screen *screen, interval along, interval across) {
    return screen->depth != 0 && hides_side(screen, across.low, along) &&
           hides_side(screen, across.high, along);
}

bool gs_cover_hides(const gs_cover *cover, const gs_extent *box) {
    const interval columns = {(double)box->low.x - cover->eye.x,
                              (double)box->high.x - cover->eye.x};
    const interval rows = {(double)box->low.y - cover->eye.y, (double)box->high.y - cover->eye.y};
    return hides(&cover->row, columns, rows) || hides(&cover->column, rows, columns);
}
