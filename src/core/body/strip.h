/* The blocking tiles in part of one row or column, read 64 at a time. */
#ifndef GS_CORE_STRIP_H
#define GS_CORE_STRIP_H

#include "core/sweep/view.h"

#define GS_WORK_OF_AN_OPENED_TILE 12

/* Whether the view opens a tile that no word of it shows as open. */
static inline bool gs_view_opens_an_end(const gs_view *view) {
    return view->filter->ignore_start || view->filter->ignore_end;
}

typedef struct gs_strip {
    bool vertical;
    int32_t slice;       /* the row; if vertical, the column */
    int32_t first, last; /* the tiles along it that are still to be read; may be anywhere */
} gs_strip;

static inline gs_strip gs_strip_of_row(gs_rect rect, int32_t y) {
    return (gs_strip){false, y, rect.x, rect.x + rect.width - 1};
}

static inline gs_tile gs_strip_tile(const gs_strip *strip, int32_t index) {
    return strip->vertical ? (gs_tile){strip->slice, index} : (gs_tile){index, strip->slice};
}

/* The strip's tiles in the aligned 64 that hold `index`, but for those that `ignore` opens in a
 * row. */
static inline uint64_t gs_strip_word(const gs_view *view, const gs_strip *strip, int32_t index) {
    const gs_map_def *def = &view->map->def;
    int32_t start = index & ~GS_PAGE_MASK, last = strip->last;
    gs_tile tile = gs_strip_tile(strip, start);
    uint64_t word = def->outside_open ? 0 : UINT64_MAX;
    if (gs_map_contains(view->map, tile.x, tile.y)) {
        const gs_layer_page *page = gs_layer_page_at(view->layer, tile.x, tile.y);
        word = (strip->vertical ? page->columns : page->rows)[strip->slice & GS_PAGE_MASK];
        if (view->has_exceptions && !strip->vertical)
            word = gs_view_word(view, tile.x >> GS_PAGE_BITS, tile.y);
        if (def->outside_open)
            last = gs_min(last, (strip->vertical ? def->height : def->width) - 1);
    }
    return word & UINT64_MAX << gs_max(strip->first - start, 0) &
           UINT64_MAX >> gs_max(start + GS_PAGE_MASK - last, 0);
}

static inline bool gs_strip_take(const gs_view *view, gs_strip *strip, bool lowest, gs_tile *tile) {
    while (strip->first <= strip->last) {
        int32_t start = (lowest ? strip->first : strip->last) & ~GS_PAGE_MASK;
        uint64_t word = gs_strip_word(view, strip, start);
        if (lowest)
            strip->first = start + (word ? __builtin_ctzll(word) : GS_PAGE_MASK) + 1;
        else
            strip->last = start + (word ? GS_PAGE_MASK - __builtin_clzll(word) : 0) - 1;
        if (!word)
            continue;
        *tile = gs_strip_tile(strip, lowest ? strip->first - 1 : strip->last + 1);
        if (!view->has_exceptions || !gs_view_opens(view, tile->x, tile->y))
            return true;
        if (!gs_meter_add(view->filter->meter, GS_WORK_OF_AN_OPENED_TILE))
            return false;
    }
    return false;
}

/* Each takes a blocking tile off one end of the strip; false if there is none. */
static inline bool gs_strip_take_first(const gs_view *view, gs_strip *strip, gs_tile *tile) {
    return gs_strip_take(view, strip, true, tile);
}

static inline bool gs_strip_take_last(const gs_view *view, gs_strip *strip, gs_tile *tile) {
    return gs_strip_take(view, strip, false, tile);
}

#endif
