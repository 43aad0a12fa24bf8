#include "core/sight/cover.h"

#include "core/sweep/trace.h"

enum {
    LONGEST_ARM = 1024, /* in tiles */
    TILE_WORK = 2,
    INSET = GS_ONE / 64 /* of a screen's ends: far more than any rounding */
};

static bool is_wall(const gs_view *view, int32_t x, int32_t y, bool terrain_only) {
    if (!gs_map_contains(view->map, x, y))
        return false;
    const gs_layer_page *page = gs_layer_page_at(view->layer, x, y);
    const uint64_t *rows = terrain_only ? page->terrain : page->rows;
    return rows[y & GS_PAGE_MASK] >> (x & GS_PAGE_MASK) & 1;
}

/* How many walls follow `tile` in one direction. */
static int32_t arm_length(const gs_view *view, gs_tile tile, gs_tile step, double most,
                          bool terrain_only) {
    int32_t length = 0;
    while (
        length < most && length < LONGEST_ARM &&
        is_wall(view, tile.x + (length + 1) * step.x, tile.y + (length + 1) * step.y, terrain_only))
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

gs_cover gs_cover_find(const gs_view *view, gs_point eye, gs_point hidden, double reach,
                       bool terrain_only) {
    gs_cover cover = {.eye = eye};
    gs_hit hit;
    if (!gs_trace(view, eye, hidden, &hit) || !is_wall(view, hit.tile.x, hit.tile.y, terrain_only))
        return cover;
    const gs_tile tile = hit.tile;
    const gs_vec2 size = view->map->def.tile_size, most = {2 * reach / size.x, 2 * reach / size.y};
    const int32_t left = arm_length(view, tile, (gs_tile){-1, 0}, most.x, terrain_only);
    const int32_t right = arm_length(view, tile, (gs_tile){1, 0}, most.x, terrain_only);
    const int32_t up = arm_length(view, tile, (gs_tile){0, -1}, most.y, terrain_only);
    const int32_t down = arm_length(view, tile, (gs_tile){0, 1}, most.y, terrain_only);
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
