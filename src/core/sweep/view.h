/* One layer of a map as a query sees it: with its filter applied. Every query asks here which tiles
 * block and which points are solid, so that all of them follow one rule. */
#ifndef GS_CORE_VIEW_H
#define GS_CORE_VIEW_H

#include <gridsweep/sweep.h>

#include "core/sweep/ignored.h"

/* For one thread. It is large: start it with gs_view_init alone, and pass it by pointer. */
typedef struct gs_view {
    const gs_map *map;
    const gs_layer *layer;
    const gs_filter *filter; /* never NULL */
    gs_tile start, end;      /* the tiles that ignore_start and ignore_end open */
    bool has_exceptions;     /* some tile that blocks in `layer` may be open in this view */
    gs_ignored ignored;
} gs_view;

/* `filter` may be NULL; otherwise it must outlive the view. */
static inline gs_status gs_view_init(gs_view *view, const gs_map *map, const gs_filter *filter) {
    static const gs_filter defaults = {0};
    if (!filter)
        filter = &defaults;
    if (!map || (unsigned)filter->corners > GS_CORNERS_SQUEEZE ||
        filter->ignore_count > GS_MAX_IGNORED || (filter->ignore_count && !filter->ignore))
        return GS_ERROR_ARGUMENT;
    if ((unsigned)filter->layer >= (unsigned)map->def.layer_count)
        return GS_ERROR_LAYER;
    for (size_t i = 0; i < filter->ignore_count; i++)
        if (!filter->ignore[i])
            return GS_ERROR_ARGUMENT;
    const gs_tile nowhere = {INT32_MIN, INT32_MIN};
    view->map = map;
    view->layer = &map->layers[filter->layer];
    view->filter = filter;
    view->start = view->end = nowhere;
    view->has_exceptions = filter->ignore_start || filter->ignore_end || filter->ignore_count;
    gs_ignored_init(&view->ignored);
    if (filter->ignore_count)
        gs_meter_add(filter->meter, filter->ignore_count * GS_IGNORED_ID_WORK);
    return GS_OK;
}

/* Tells the view where the query starts and ends. */
static inline void gs_view_set_ends(gs_view *view, gs_point from, gs_point to) {
    view->start = gs_tile_holding(from);
    view->end = gs_tile_holding(to);
}

/* False if it is known that no obstacle is ignored. */
static inline bool gs_view_may_ignore(const gs_view *view) {
    return view->ignored.count || (view->ignored.listed_count < 0 && view->filter->ignore_count);
}

/* The ignored obstacles that exist and block the layer, some perhaps twice. */
const gs_obstacle *const *gs_view_ignored(const gs_view *view, size_t *count);
bool gs_view_ignores(const gs_view *view, const gs_obstacle *obstacle);

/* Ignores these beside the filter's, in place of those of any earlier call. Each is one of the
 * view's map or NULL. With the filter's they are at most GS_MAX_IGNORED + GS_MAX_ALSO_IGNORED. */
void gs_view_ignore_also(gs_view *view, const gs_obstacle *const *obstacles, size_t count);

/* Which of `tiles`, some bits of a word of the layer that is in the map, are open by `ignore`. */
uint64_t gs_view_opened_among(const gs_view *view, int32_t column, int32_t y, uint64_t tiles);

/* As gs_layer_word and gs_layer_bits, less what `ignore` opens; the two ends are not opened. */
uint64_t gs_view_word(const gs_view *view, int32_t column, int32_t y);

static inline uint64_t gs_view_bits(const gs_view *view, int32_t x, int32_t y) {
    if (!gs_view_may_ignore(view))
        return gs_layer_bits(view->layer, x, y);
    int32_t column = x >> GS_PAGE_BITS, shift = x & GS_PAGE_MASK;
    uint64_t bits = gs_view_word(view, column, y) >> shift;
    return shift ? bits | gs_view_word(view, column + 1, y) << (GS_PAGE_SIDE - shift) : bits;
}

/* For searches, which read a layer's pages directly: makes a map in which the view's layer has the
 * tiles that `ignore` opens open. Nothing else differs, so it still lists the obstacles. `*flat` is
 * NULL if the view's own map will do. It takes its memory from `scratch`: see gs_map_fork_in. */
gs_status gs_view_flatten(const gs_view *view, const gs_allocator *scratch, const gs_map **flat);

/* For a tile that blocks in the layer: whether the filter opens it. */
bool gs_view_opens(const gs_view *view, int32_t x, int32_t y);

/* Whether a tile, anywhere, blocks. */
static inline bool gs_view_blocks(const gs_view *view, int32_t x, int32_t y) {
    bool blocks = gs_map_contains(view->map, x, y) ? gs_layer_blocks(view->layer, x, y)
                                                   : !view->map->def.outside_open;
    return blocks && !(view->has_exceptions && gs_view_opens(view, x, y));
}

/* The lowest id that blocks a tile of the map in this view, or NULL. Unlike "the newest", that does
 * not depend on the map's history. */
const char *gs_view_obstacle_on(const gs_view *view, gs_tile tile);

/* Sets the hit's `tile`, `outside` and `obstacle`. */
void gs_view_name_tile(const gs_view *view, gs_tile tile, gs_hit *hit);

/* The blocking tiles around a point, one bit for each quarter of its surroundings. A point that is
 * on no vertex has the same tile in two or all four quarters. */
typedef unsigned gs_quarters;
enum {
    GS_TOP_LEFT = 1,
    GS_TOP_RIGHT = 2,
    GS_BOTTOM_LEFT = 4,
    GS_BOTTOM_RIGHT = 8,
    GS_LEFT_HALF = GS_TOP_LEFT | GS_BOTTOM_LEFT,
    GS_RIGHT_HALF = GS_TOP_RIGHT | GS_BOTTOM_RIGHT,
    GS_TOP_HALF = GS_TOP_LEFT | GS_TOP_RIGHT,
    GS_BOTTOM_HALF = GS_BOTTOM_LEFT | GS_BOTTOM_RIGHT,
    GS_ALL_QUARTERS = GS_TOP_HALF | GS_BOTTOM_HALF
};

/* The corner rule. */
static inline bool gs_quarters_are_solid(gs_quarters quarters, gs_corners corners) {
    if (corners == GS_CORNERS_STRICT)
        return quarters != 0;
    bool diagonal_join =
        quarters == (GS_TOP_LEFT | GS_BOTTOM_RIGHT) || quarters == (GS_TOP_RIGHT | GS_BOTTOM_LEFT);
    return quarters == GS_ALL_QUARTERS || (diagonal_join && corners == GS_CORNERS_GRAZE);
}

/* The quarters of a point whose top left lies in tile `low` and whose bottom right in `high`. */
static inline gs_quarters gs_view_quarters(const gs_view *view, gs_tile low, gs_tile high) {
    gs_quarters quarters = gs_view_blocks(view, low.x, low.y) ? GS_ALL_QUARTERS : 0;
    if (high.x != low.x)
        quarters =
            (quarters & GS_LEFT_HALF) | (gs_view_blocks(view, high.x, low.y) ? GS_RIGHT_HALF : 0);
    if (high.y == low.y)
        return quarters;
    return (quarters & GS_TOP_HALF) | (gs_view_blocks(view, low.x, high.y) ? GS_BOTTOM_LEFT : 0) |
           (gs_view_blocks(view, high.x, high.y) ? GS_BOTTOM_RIGHT : 0);
}

static inline bool gs_view_point_is_solid(const gs_view *view, gs_point point) {
    gs_tile low = gs_tile_holding((gs_point){point.x - 1, point.y - 1});
    return gs_quarters_are_solid(gs_view_quarters(view, low, gs_tile_holding(point)),
                                 view->filter->corners);
}

#endif
