/* Laying a scene out, and reading the map into it. */
#include "core/sight/scene.h"

#include <string.h>

#include "core/distance.h"
#include "core/sight/sightline.h"

enum {
    PLANE_COUNT = 6,
    ROWS_AT_ONCE = 64,
    RELOAD_WORK = 20
};

static int32_t words_for(gs_rect window) {
    return window.width / GS_WORD_BITS + 1;
}

size_t gs_scene_size(gs_rect window, bool uses_heights) {
    size_t row = PLANE_COUNT * (size_t)words_for(window) * sizeof(uint64_t) + sizeof(gs_beam) +
                 uses_heights * (size_t)window.width * sizeof(int32_t);
    return row * (size_t)window.height;
}

void gs_scene_lay_out(gs_scene *scene, void *memory, gs_rect window, gs_point eye,
                      gs_meter *meter) {
    scene->window = window;
    scene->eye = (gs_point){(int32_t)(eye.x - (int64_t)window.x * GS_ONE),
                            (int32_t)(eye.y - (int64_t)window.y * GS_ONE)};
    scene->words = words_for(window);
    const int32_t size = gs_scene_word_count(scene);
    scene->walls = memory;
    scene->in_range = scene->walls + size;
    scene->wanted = scene->in_range + size;
    scene->seen = scene->wanted + size;
    scene->unsure = scene->seen + size;
    scene->spare = scene->unsure + size;
    scene->waiting = (void *)(scene->spare + size);
    scene->tops = (void *)(scene->waiting + window.height);
    scene->meter = meter;
}

void gs_scene_trim(gs_scene *scene) {
    int32_t first = 0, last = gs_scene_word_count(scene) - 1;
    while (!scene->wanted[first])
        first++;
    while (!scene->wanted[last])
        last--;
    const gs_rect own = gs_tiles_touching(scene->eye);
    const int32_t top = gs_min(first / scene->words, own.y);
    scene->window.height = gs_max(last / scene->words + 1, own.y + own.height) - top;
    scene->window.y += top;
    scene->eye.y -= top * GS_ONE;
    scene->walls += top * scene->words;
    scene->wanted += top * scene->words;
}

/* The range is a circle in world units. The square roots have a loop of their own, which the
 * compiler vectorises. */
GS_SPECIALIZED void load_range(gs_scene *scene, gs_vec2 step, double radius, gs_rect bounds,
                               int32_t words) {
    const int32_t middle = scene->eye.x - GS_ONE / 2, end = bounds.x + bounds.width;
    for (int32_t y = bounds.y; y < bounds.y + bounds.height; y += ROWS_AT_ONCE) {
        const int32_t count = gs_min(bounds.y + bounds.height - y, ROWS_AT_ONCE);
        const int32_t depth = y * GS_ONE + GS_ONE / 2 - scene->eye.y;
        int32_t firsts[ROWS_AT_ONCE], ends[ROWS_AT_ONCE];
        for (int32_t i = 0; i < count; i++) {
            double down = (depth + i * GS_ONE) * step.y;
            double square = radius * radius - down * down;
            int32_t reach = (int32_t)(sqrt((square + fabs(square)) / 2) / step.x);
            firsts[i] = gs_max((middle - reach + GS_FRACTION_MASK) >> GS_FRACTION_BITS, bounds.x);
            ends[i] = gs_min((middle + reach + GS_ONE) >> GS_FRACTION_BITS, end);
        }
        for (int32_t i = 0; i < count; i++)
            gs_row_fill(scene->in_range + (y + i) * words, (gs_span){firsts[i], ends[i] - 1},
                        words);
    }
}

void gs_scene_load_range(gs_scene *scene, const gs_map *map, double range, gs_rect bounds) {
    memset(scene->in_range, 0, (size_t)gs_scene_word_count(scene) * sizeof *scene->in_range);
    bounds = gs_rect_intersection(bounds, scene->window);
    bounds.x -= scene->window.x;
    bounds.y -= scene->window.y;
    if (scene->words == 1)
        load_range(scene, map->step, gs_widened(range), bounds, 1);
    else
        load_range(scene, map->step, gs_widened(range), bounds, scene->words);
}

/* A column of pages that is beyond the map is read as the nearest, and then masked. */
static const uint64_t *page_rows(const gs_layer *layer, int32_t column, int32_t y) {
    column = gs_max(gs_min(column, layer->pages.width - 1), 0);
    return gs_layer_page_at(layer, column * GS_PAGE_SIDE, y)->rows + (y & GS_PAGE_MASK);
}

GS_SPECIALIZED void load_walls(gs_scene *scene, const gs_view *view, int32_t words) {
    const gs_rect window = scene->window;
    const gs_map_def *def = &view->map->def;
    const uint64_t outside = def->outside_open ? 0 : UINT64_MAX;
    const int32_t top = gs_max(window.y, 0), end = gs_min(window.y + window.height, def->height);
    if (end - top < window.height)
        memset(scene->walls, (uint8_t)outside, (size_t)gs_scene_word_count(scene) * sizeof outside);
    for (int32_t word = 0; word < words; word++) {
        const int32_t x = window.x + word * GS_WORD_BITS, shift = x & GS_PAGE_MASK;
        const uint64_t on_map = gs_span_in_word((gs_span){-x, def->width - 1 - x}, 0);
        for (int32_t y = top, count; y < end; y += count) {
            count = gs_min(end, (y | GS_PAGE_MASK) + 1) - y;
            const uint64_t *left = page_rows(view->layer, x >> GS_PAGE_BITS, y);
            const uint64_t *right = page_rows(view->layer, (x >> GS_PAGE_BITS) + 1, y);
            uint64_t *restrict walls = scene->walls + (y - window.y) * words + word;
            for (ptrdiff_t i = 0; i < count; i++) {
                uint64_t bits = left[i] >> shift | right[i] << 1 << (GS_PAGE_MASK - shift);
                walls[i * words] = (bits & on_map) | (outside & ~on_map);
            }
        }
    }
}

/* Reads again, through the view, the words that an ignored obstacle reaches into. */
static void reload_under(gs_scene *scene, const gs_view *view, gs_rect obstacle) {
    const gs_rect window = scene->window, part = gs_rect_intersection(obstacle, window);
    if (gs_rect_is_empty(part))
        return;
    const gs_span columns = {part.x - window.x, part.x - window.x + part.width - 1};
    for (int32_t word = columns.first / GS_WORD_BITS; word <= columns.last / GS_WORD_BITS; word++) {
        if (!gs_meter_add(scene->meter, RELOAD_WORK * (uint64_t)part.height))
            return;
        for (int32_t y = part.y; y < part.y + part.height; y++)
            scene->walls[(y - window.y) * scene->words + word] &=
                gs_view_bits(view, window.x + word * GS_WORD_BITS, y);
    }
}

void gs_scene_load_walls(gs_scene *scene, const gs_view *view) {
    if (scene->words == 1)
        load_walls(scene, view, 1);
    else
        load_walls(scene, view, scene->words);
    if (view->filter->ignore_start) {
        const gs_tile own = gs_tile_holding(scene->eye);
        *gs_scene_word(scene, scene->walls, own.x, own.y) &= ~gs_bit(own.x);
    }
    size_t count = 0;
    const gs_obstacle *const *ignored =
        gs_view_may_ignore(view) ? gs_view_ignored(view, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        reload_under(scene, view, ignored[i]->rect);
}

static void load_page_tops(gs_scene *scene, const gs_height_page *page, gs_rect part) {
    const size_t size = (size_t)part.width * sizeof *scene->tops;
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        int32_t *row =
            scene->tops + (y - scene->window.y) * scene->window.width + (part.x - scene->window.x);
        if (page)
            memcpy(row, &page->heights[gs_page_cell(part.x, y)], size);
        else
            memset(row, 0, size);
    }
}

void gs_scene_load_tops(gs_scene *scene, const gs_view *view) {
    const gs_rect window = scene->window;
    const gs_map *map = view->map;
    gs_rect on_map = gs_rect_intersection(window, gs_map_bounds(map));
    if (on_map.width < window.width || on_map.height < window.height)
        for (int32_t i = 0; i < window.width * window.height; i++)
            scene->tops[i] = GS_NO_TOP;
    for (gs_parts parts = gs_parts_of(on_map); gs_parts_next(&parts);) {
        load_page_tops(scene, gs_plane_page(&map->heights, parts.column, parts.row), parts.part);
        gs_meter_add(scene->meter, (uint64_t)parts.part.width * (uint64_t)parts.part.height);
    }
    gs_tile own = view->start;
    scene->tops[(own.y - window.y) * window.width + own.x - window.x] = gs_view_top(view, own);
}
