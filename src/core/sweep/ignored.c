#include <string.h>

#include "core/map/nearby.h"
#include "core/map/write.h"
#include "core/sweep/view.h"

enum {
    PAGE_WORK = 100,
    FLATTEN_WORK = 1500, /* of a fork, and of each page that is copied */
    RECT_WORK = 3,
    KEY_WORK = 10,
    PASSING_WORK = 40, /* of finding that an obstacle is ignored */
    /* Which tiles a sweep asks about depends on its processor path, and its count must not. So up
     * to this much is taken to be part of what callers count; only crowds of obstacles need more.
     */
    USUAL_LOOKUP_WORK = 100,
    USUAL_PATCH_WORK = 500,
    USUAL_ROW_WORK = 50
};

#define NEW_TALLY ((gs_meter){.ask_at = UINT64_MAX})

static void count_if_unusual(const gs_view *view, const gs_meter *tally, uint64_t usual) {
    if (tally->work > usual)
        gs_meter_add(view->filter->meter, tally->work);
}

static void note_pages(gs_ignored *ignored, gs_rect rect) {
    int32_t left = rect.x >> GS_PAGE_BITS, right = (rect.x + rect.width - 1) >> GS_PAGE_BITS;
    int32_t top = rect.y >> GS_PAGE_BITS, bottom = (rect.y + rect.height - 1) >> GS_PAGE_BITS;
    uint32_t span = ((1U << gs_min(right - left + 1, GS_PAGE_FOLD)) - 1) << left % GS_PAGE_FOLD;
    for (int32_t row = top; row <= gs_min(bottom, top + GS_PAGE_FOLD - 1); row++)
        ignored->pages[row % GS_PAGE_FOLD] |= (uint16_t)(span | span >> GS_PAGE_FOLD);
}

static bool may_reach(const gs_ignored *ignored, int32_t column, int32_t row) {
    return ignored->pages[row % GS_PAGE_FOLD] >> column % GS_PAGE_FOLD & 1;
}

/* `obstacle` may be NULL. */
static void add(gs_ignored *ignored, const gs_obstacle *obstacle, int layer) {
    if (!obstacle || !(obstacle->blocks >> layer & 1))
        return;
    ignored->obstacles[ignored->count++] = obstacle;
    note_pages(ignored, obstacle->rect);
}

/* A view is its query's own, and what is noted here changes no answer. */
static gs_ignored *resolved(const gs_view *view) {
    gs_ignored *ignored = (gs_ignored *)&view->ignored;
    if (ignored->listed_count >= 0)
        return ignored;
    const gs_filter *filter = view->filter;
    memset(ignored->pages, 0, sizeof ignored->pages);
    gs_meter tally = NEW_TALLY;
    for (size_t i = 0; i < filter->ignore_count; i++) {
        gs_obstacle_key key = gs_obstacles_find(view->map, filter->ignore[i], &tally);
        if (key != GS_NO_OBSTACLE)
            add(ignored, gs_obstacle_of(view->map, key), filter->layer);
    }
    count_if_unusual(view, &tally, filter->ignore_count * USUAL_LOOKUP_WORK);
    ignored->listed_count = ignored->count;
    return ignored;
}

const gs_obstacle *const *gs_view_ignored(const gs_view *view, size_t *count) {
    const gs_ignored *ignored = resolved(view);
    *count = (size_t)ignored->count;
    return ignored->obstacles;
}

bool gs_view_ignores(const gs_view *view, const gs_obstacle *obstacle) {
    const gs_ignored *ignored = resolved(view);
    for (int i = 0; i < ignored->count; i++)
        if (ignored->obstacles[i] == obstacle)
            return true;
    return false;
}

void gs_view_ignore_also(gs_view *view, const gs_obstacle *const *obstacles, size_t count) {
    const gs_filter *filter = view->filter;
    GS_ASSERT(filter->ignore_count + count <= GS_MAX_IGNORED + GS_MAX_ALSO_IGNORED);
    gs_ignored *ignored = resolved(view);
    bool had_more = ignored->count > ignored->listed_count;
    ignored->count = ignored->listed_count;
    if (!ignored->count)
        memset(ignored->pages, 0, sizeof ignored->pages);
    for (size_t i = 0; i < count; i++) {
        GS_ASSERT(!obstacles[i] ||
                  obstacles[i] == gs_map_find_obstacle(view->map, obstacles[i]->id));
        add(ignored, obstacles[i], filter->layer);
    }
    if (had_more || ignored->count > ignored->listed_count)
        ignored->patch_count = ignored->word_count = 0;
    view->has_exceptions = filter->ignore_start || filter->ignore_end || ignored->count;
}

/* The smallest rectangle that holds what the ignored obstacles have of `area`; perhaps empty. */
static gs_rect ignored_part(const gs_ignored *ignored, gs_rect area) {
    gs_rect part = {0};
    for (int i = 0; i < ignored->count; i++) {
        gs_rect shared = gs_rect_intersection(ignored->obstacles[i]->rect, area);
        if (!gs_rect_is_empty(shared))
            part = part.width ? gs_rect_union(part, shared) : shared;
    }
    return part;
}

/* The ignored obstacles that have a tile in `area`, as keys in the given room. */
static gs_absent absent_in(const gs_view *view, gs_rect area, gs_obstacle_key *keys) {
    const gs_ignored *ignored = resolved(view);
    gs_absent absent = {.keys = keys};
    for (int i = 0; i < ignored->count; i++)
        if (!gs_rect_is_empty(gs_rect_intersection(ignored->obstacles[i]->rect, area)))
            keys[absent.key_count++] = gs_obstacle_key_of(view->map, ignored->obstacles[i]);
    return absent;
}

/* Writes a word for each row of `part`, which lies in one page, with the tiles that are opened. */
static void find_opened(const gs_view *view, gs_rect part, uint64_t *opened, gs_meter *meter) {
    const gs_layer_page *page = gs_layer_page_at(view->layer, part.x, part.y);
    int32_t top = part.y & GS_PAGE_MASK;
    gs_obstacle_key keys[GS_MAX_IGNORED + GS_MAX_ALSO_IGNORED];
    gs_absent absent = absent_in(view, part, keys);
    gs_nearby list = gs_nearby_at(view->map, part.x >> GS_PAGE_BITS, part.y >> GS_PAGE_BITS);
    uint64_t blocking[GS_PAGE_SIDE], span = gs_span_bits(part.x, part.width);
    for (int32_t y = top; y < top + part.height; y++)
        blocking[y] = page->terrain[y];
    gs_meter_add(meter, (uint64_t)view->ignored.count * RECT_WORK + absent.key_count * KEY_WORK);
    gs_nearby_draw(&list, view->filter->layer, part, &absent, blocking, meter);
    for (int32_t y = top; y < top + part.height; y++)
        opened[y - top] = page->rows[y] & ~blocking[y] & span;
}

static uint64_t patch_word(const gs_ignored *ignored, const gs_patch *patch, int32_t y) {
    uint32_t row = (uint32_t)((y & GS_PAGE_MASK) - patch->top);
    return row < patch->height ? ignored->words[patch->first_word + row] : 0;
}

/* Works out a row with no patch to keep it in. */
static uint64_t find_opened_row(const gs_view *view, int32_t column, int32_t y, uint64_t tiles) {
    int32_t first = __builtin_ctzll(tiles), width = GS_PAGE_SIDE - __builtin_clzll(tiles) - first;
    gs_rect row = {column * GS_PAGE_SIDE + first, y, width, 1};
    uint64_t opened = 0;
    gs_meter tally = NEW_TALLY;
    row = ignored_part(&view->ignored, row);
    gs_meter_add(&tally, (uint64_t)view->ignored.count * RECT_WORK);
    if (row.width)
        find_opened(view, row, &opened, &tally);
    count_if_unusual(view, &tally, USUAL_ROW_WORK);
    return opened;
}

uint64_t gs_view_opened_among(const gs_view *view, int32_t column, int32_t y, uint64_t tiles) {
    GS_ASSERT(tiles && gs_map_contains(view->map, column * GS_PAGE_SIDE, y));
    gs_ignored *ignored = resolved(view);
    int32_t row = y >> GS_PAGE_BITS;
    if (!may_reach(ignored, column, row))
        return 0;
    for (int i = 0; i < ignored->patch_count; i++)
        if (ignored->patches[i].column == column && ignored->patches[i].row == row)
            return patch_word(ignored, &ignored->patches[i], y) & tiles;

    if (ignored->patch_count == GS_MAX_PATCHES ||
        ignored->word_count > GS_PATCH_WORDS - GS_PAGE_SIDE)
        return find_opened_row(view, column, y, tiles) & tiles;

    gs_rect part = ignored_part(ignored, gs_page_rect(column, row));
    gs_patch *patch = &ignored->patches[ignored->patch_count++];
    *patch = (gs_patch){(uint8_t)column, (uint8_t)row, (uint8_t)(part.y & GS_PAGE_MASK),
                        (uint8_t)part.height, (uint16_t)ignored->word_count};
    ignored->word_count += part.height;
    gs_meter tally = NEW_TALLY;
    if (part.width)
        find_opened(view, part, &ignored->words[patch->first_word], &tally);
    count_if_unusual(view, &tally, USUAL_PATCH_WORK);
    return patch_word(ignored, patch, y) & tiles;
}

const char *gs_view_obstacle_on(const gs_view *view, gs_tile tile) {
    gs_nearby list = gs_nearby_at(view->map, tile.x >> GS_PAGE_BITS, tile.y >> GS_PAGE_BITS);
    if (!list.count)
        return NULL;
    gs_probe probe = gs_probe_for((gs_rect){tile.x, tile.y, 1, 1}, view->filter->layer);
    const char *id = NULL;
    size_t i = 0, passed = 0;
    for (; (i = gs_nearby_next(&list, i, probe)) < list.count; i++, passed++) {
        const gs_obstacle *obstacle = gs_obstacle_of(view->map, list.keys[i]);
        if (!view->has_exceptions || !gs_view_ignores(view, obstacle)) {
            id = obstacle->id;
            break;
        }
    }
    gs_meter_add(view->filter->meter, gs_nearby_scan_work(i) + passed * PASSING_WORK);
    return id;
}

static gs_status flatten_page(const gs_view *view, gs_map *flat, int32_t column, int32_t row) {
    gs_layer *layer = &flat->layers[view->filter->layer];
    const gs_layer_page *page = view->layer->pages.rows[row][column];
    if (!gs_meter_add(view->filter->meter, PAGE_WORK))
        return GS_ERROR_STOPPED;
    if (layer->pages.rows[row][column] != page)
        return GS_OK;
    gs_rect part = ignored_part(&view->ignored, gs_page_rect(column, row));
    uint64_t opened[GS_PAGE_SIDE] = {0}, rows[GS_PAGE_SIDE];
    find_opened(view, part, opened, view->filter->meter);
    memcpy(rows, page->rows, sizeof rows);
    int count = 0;
    for (int32_t y = 0; y < part.height; y++) {
        rows[(part.y & GS_PAGE_MASK) + y] ^= opened[y];
        count += __builtin_popcountll(opened[y]);
    }
    if (!count)
        return GS_OK;
    gs_meter_add(view->filter->meter, FLATTEN_WORK + 2 * (uint64_t)count);
    layer->blocked_count -= count;
    return gs_write_opened(flat, layer, column, row, rows) ? GS_OK : GS_ERROR_MEMORY;
}

gs_status gs_view_flatten(const gs_view *view, const gs_allocator *scratch, const gs_map **flat) {
    const gs_ignored *ignored = resolved(view);
    *flat = NULL;
    if (!ignored->count)
        return GS_OK;
    gs_map *fork = gs_map_fork_in(view->map, scratch);
    if (!fork)
        return GS_ERROR_MEMORY;
    gs_status status = gs_meter_add(view->filter->meter, FLATTEN_WORK) ? GS_OK : GS_ERROR_STOPPED;
    for (int i = 0; i < ignored->count; i++)
        for (gs_parts p = gs_parts_of(ignored->obstacles[i]->rect);
             status == GS_OK && gs_parts_next(&p);)
            status = flatten_page(view, fork, p.column, p.row);
    return gs_map_hand_out(fork, status, flat);
}
