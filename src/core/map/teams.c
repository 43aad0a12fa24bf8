/* Makes a team's view of a map, its source.
 *
 * Every page of a view follows from the source's pages in the same place and from nothing else. So
 * a view starts from an earlier one's pages and redoes only the places where the two sources
 * differ. With no earlier view it starts from the source's, and redoes those with the team's gates.
 */
#include <gridsweep/teams.h>

#include <string.h>

#include "core/map/nearby.h"
#include "core/map/skip.h"
#include "core/map/write.h"

enum {
    FORK_WORK = 1000,
    LOOK_WORK = 10,
    SLOT_WORK = 100,
    ENTRY_WORK = 4,
    PAGE_WORK = 2000
};

typedef struct builder {
    gs_map *view;
    const gs_map *source;
    const gs_map *earlier_source; /* NULL if the view starts from the source's pages */
    uint32_t team_bit;
    gs_meter *meter;
} builder;

static bool is_in_view(const builder *b, const gs_obstacle *slot) {
    return !gs_slot_is_empty(slot) && !(slot->open_to & b->team_bit);
}

static void tally_bucket(gs_map *view, int32_t column, int32_t row, int sign) {
    gs_bucket bucket = gs_bucket_at(view, column, row);
    for (size_t i = 0; i < bucket.count; i++)
        if (!gs_slot_is_empty(&bucket.slots[i]))
            gs_obstacles_tally(&view->obstacles, &bucket.slots[i], sign);
}

static bool copy_bucket_without_gates(const builder *b, int32_t column, int32_t row) {
    gs_map *view = b->view;
    gs_bucket all = gs_bucket_at(b->source, column, row);
    while (all.count && !is_in_view(b, &all.slots[all.count - 1]))
        all.count--;
    if (!all.count)
        return gs_plane_set(&view->obstacles_by_id, &view->allocator, column, row, NULL);
    gs_obstacle *slots = gs_plane_write(&view->obstacles_by_id, &view->allocator, column, row,
                                        all.count * sizeof *slots);
    for (size_t i = 0; slots && i < all.count; i++)
        slots[i] = is_in_view(b, &all.slots[i]) ? all.slots[i] : (gs_obstacle){0};
    return slots != NULL;
}

static bool redo_bucket(const builder *b, int32_t column, int32_t row) {
    gs_map *view = b->view;
    gs_bucket all = gs_bucket_at(b->source, column, row);
    uint32_t teams = 0;
    for (size_t i = 0; i < all.count; i++)
        teams |= all.slots[i].open_to;
    bool has_gates = teams & b->team_bit;
    gs_meter_add(b->meter, all.count * ENTRY_WORK);
    if (!has_gates && all.slots == gs_bucket_at(view, column, row).slots)
        return true;

    gs_meter_add(b->meter, (all.count + gs_bucket_at(view, column, row).count + 1) * SLOT_WORK);
    tally_bucket(view, column, row, -1);
    bool copied =
        has_gates ? copy_bucket_without_gates(b, column, row)
                  : gs_plane_set(&view->obstacles_by_id, &view->allocator, column, row, all.slots);
    tally_bucket(view, column, row, 1);
    return copied;
}

static bool redo_list(const builder *b, int32_t column, int32_t row) {
    gs_meter_add(b->meter, gs_nearby_at(b->source, column, row).count * ENTRY_WORK);
    return gs_nearby_copy_without(b->view, b->source, column, row, b->team_bit);
}

static const gs_layer_page *page_of(const gs_map *map, int layer, int32_t column, int32_t row) {
    return map->layers[layer].pages.rows[row][column];
}

static bool has_rows(const gs_layer_page *page, const uint64_t *rows) {
    return memcmp(page->rows, rows, sizeof page->rows) == 0;
}

/* A page that exists already and is the source's with only `rows` blocking, or NULL. */
static const gs_layer_page *find_page(const builder *b, int layer, int32_t column, int32_t row,
                                      const uint64_t *rows) {
    const gs_layer_page *original = page_of(b->source, layer, column, row);
    if (has_rows(original, rows))
        return original;
    for (int other = 0; other < layer; other++)
        if (page_of(b->source, other, column, row) == original &&
            has_rows(page_of(b->view, other, column, row), rows))
            return page_of(b->view, other, column, row);
    const gs_layer_page *earlier = page_of(b->view, layer, column, row);
    bool same_origin =
        b->earlier_source && page_of(b->earlier_source, layer, column, row) == original;
    return same_origin && has_rows(earlier, rows) ? earlier : NULL;
}

/* How many tiles block in `original` but not in `opened`. */
static int64_t count_opened(const gs_layer_page *original, const gs_layer_page *opened) {
    int64_t count = 0;
    for (int y = 0; original != opened && y < GS_PAGE_SIDE; y++)
        if (original->rows[y] != opened->rows[y])
            count += __builtin_popcountll(original->rows[y] ^ opened->rows[y]);
    return count;
}

static bool redo_tiles(const builder *b, int index, int32_t column, int32_t row) {
    gs_map *view = b->view;
    gs_layer *layer = &view->layers[index];
    const gs_layer_page *original = page_of(b->source, index, column, row);
    if (b->earlier_source)
        layer->blocked_count += count_opened(page_of(b->earlier_source, index, column, row),
                                             page_of(view, index, column, row));
    if (gs_nearby_at(view, column, row).count == gs_nearby_at(b->source, column, row).count)
        return gs_plane_set(&layer->pages, &view->allocator, column, row, original);

    gs_meter_add(b->meter, PAGE_WORK);
    gs_rect tiles = gs_rect_intersection(gs_page_rect(column, row), gs_map_bounds(view));
    uint64_t rows[GS_PAGE_SIDE];
    memcpy(rows, original->rows, sizeof rows);
    gs_rows_clear(rows, tiles);
    for (int y = 0; y < GS_PAGE_SIDE; y++)
        rows[y] |= original->terrain[y];
    gs_nearby list = gs_nearby_at(view, column, row);
    gs_nearby_draw(&list, index, tiles, &(gs_absent){0}, rows, b->meter);

    const gs_layer_page *found = find_page(b, index, column, row, rows);
    if (!gs_plane_set(&layer->pages, &view->allocator, column, row, found ? found : original))
        return false;
    if (!found) {
        gs_layer_page *page = gs_write_opened(view, layer, column, row, rows);
        if (!page)
            return false;
        gs_skip_widen(page, original, b->meter);
    }
    layer->blocked_count -= count_opened(original, page_of(view, index, column, row));
    return true;
}

static bool row_differs(const gs_plane *a, const gs_plane *b, int32_t row) {
    return gs_plane_row(a, row) != gs_plane_row(b, row);
}

static bool page_differs(const gs_plane *a, const gs_plane *b, int32_t column, int32_t row) {
    return gs_plane_page(a, column, row) != gs_plane_page(b, column, row);
}

/* The source's buckets or lists as the view's pages reflect them: at first, none. */
static gs_plane reflected(const builder *b, const gs_plane *old) {
    return b->earlier_source ? *old : (gs_plane){NULL, old->width, old->height};
}

static size_t own_bytes(const gs_plane *plane, const gs_plane *source, int32_t column,
                        int32_t row) {
    return page_differs(plane, source, column, row)
               ? gs_page_bytes(gs_plane_page(plane, column, row))
               : 0;
}

/* Of the view's list and tiles in one place, if they were made from `source`. */
static size_t own_bytes_of_place(const gs_map *view, const gs_map *source, int32_t column,
                                 int32_t row) {
    size_t bytes = own_bytes(&view->obstacles_by_place, &source->obstacles_by_place, column, row);
    for (int layer = 0; layer < view->def.layer_count; layer++) {
        int first = 0;
        while (page_of(view, first, column, row) != page_of(view, layer, column, row))
            first++;
        if (first == layer)
            bytes +=
                own_bytes(&view->layers[layer].pages, &source->layers[layer].pages, column, row);
    }
    return bytes;
}

static gs_status redo_buckets(const builder *b, const gs_map *old) {
    gs_map *view = b->view;
    const gs_plane *now = &b->source->obstacles_by_id;
    gs_plane then = reflected(b, &old->obstacles_by_id);
    for (int32_t row = 0; row < now->height; row++) {
        for (int32_t column = 0; row_differs(now, &then, row) && column < now->width; column++) {
            if (!page_differs(now, &then, column, row))
                continue;
            view->own_page_bytes -=
                own_bytes(&view->obstacles_by_id, &old->obstacles_by_id, column, row);
            if (!redo_bucket(b, column, row))
                return GS_ERROR_MEMORY;
            view->own_page_bytes += own_bytes(&view->obstacles_by_id, now, column, row);
            if (gs_meter_has_stopped(b->meter))
                return GS_ERROR_STOPPED;
        }
    }
    return GS_OK;
}

static bool redo_place(const builder *b, const gs_map *old, int32_t column, int32_t row) {
    gs_plane old_lists = reflected(b, &old->obstacles_by_place);
    bool list_differs = page_differs(&b->source->obstacles_by_place, &old_lists, column, row);
    unsigned stale = list_differs ? gs_map_all_layers(old) : 0;
    for (int layer = 0; layer < old->def.layer_count; layer++)
        if (page_of(b->source, layer, column, row) != page_of(old, layer, column, row))
            stale |= 1U << layer;
    if (!stale)
        return true;

    b->view->own_page_bytes -= own_bytes_of_place(b->view, old, column, row);
    if (list_differs && !redo_list(b, column, row))
        return false;
    for (; stale; stale &= stale - 1)
        if (!redo_tiles(b, __builtin_ctz(stale), column, row))
            return false;
    b->view->own_page_bytes += own_bytes_of_place(b->view, b->source, column, row);
    return true;
}

static gs_status redo_row(const builder *b, const gs_map *old, int32_t row) {
    const gs_map *source = b->source;
    gs_plane old_lists = reflected(b, &old->obstacles_by_place);
    bool differs = row_differs(&source->obstacles_by_place, &old_lists, row);
    for (int layer = 0; layer < source->def.layer_count; layer++)
        differs |= row_differs(&source->layers[layer].pages, &old->layers[layer].pages, row);
    for (int32_t column = 0; differs && column < old_lists.width; column++) {
        if (!gs_meter_add(b->meter, LOOK_WORK * (uint64_t)source->def.layer_count))
            return GS_ERROR_STOPPED;
        if (!redo_place(b, old, column, row))
            return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

static void take_plane(gs_map *view, gs_plane *plane, const gs_plane *other) {
    gs_plane_release(plane, &view->allocator);
    *plane = gs_plane_share(other);
}

static void start_from(gs_map *view, const gs_map *earlier) {
    take_plane(view, &view->obstacles_by_id, &earlier->obstacles_by_id);
    take_plane(view, &view->obstacles_by_place, &earlier->obstacles_by_place);
    view->obstacles = earlier->obstacles;
    view->own_page_bytes = earlier->own_page_bytes;
    for (int i = 0; i < view->def.layer_count; i++) {
        take_plane(view, &view->layers[i].pages, &earlier->layers[i].pages);
        view->layers[i].blocked_count -=
            earlier->source->layers[i].blocked_count - earlier->layers[i].blocked_count;
    }
}

static bool can_start_from(const gs_map *earlier, const gs_map *map, int team) {
    return earlier && earlier->source && earlier->team == team &&
           earlier->def.width == map->def.width && earlier->def.height == map->def.height &&
           earlier->def.layer_count == map->def.layer_count &&
           memcmp(&earlier->allocator, &map->allocator, sizeof map->allocator) == 0;
}

gs_status gs_map_for_team(const gs_map *map, int team, const gs_map *earlier, gs_meter *meter,
                          const gs_map **view) {
    if (!map || !view)
        return GS_ERROR_ARGUMENT;
    if (team < 0 || team >= GS_MAX_TEAMS)
        return GS_ERROR_TEAM;
    const gs_map *ready = map->obstacles.gates[team] ? earlier : map;
    if (gs_map_is_for_team(ready, map, team)) {
        *view = gs_map_retain(ready);
        return GS_OK;
    }
    builder b = {.view = gs_map_fork(map), .source = map, .team_bit = 1U << team, .meter = meter};
    if (!b.view)
        return GS_ERROR_MEMORY;
    b.view->source = gs_map_retain(map);
    b.view->team = team;
    if (can_start_from(earlier, map, team)) {
        b.earlier_source = earlier->source;
        start_from(b.view, earlier);
    }
    const gs_map *old = b.earlier_source ? b.earlier_source : map;
    gs_status status = redo_buckets(&b, old);
    for (int32_t row = 0; status == GS_OK && row < map->obstacles_by_place.height; row++)
        status = redo_row(&b, old, row);
    if (status == GS_OK && !gs_meter_add(meter, FORK_WORK))
        status = GS_ERROR_STOPPED;
    GS_ASSERT(status != GS_OK ||
              b.view->obstacles.count == map->obstacles.count - map->obstacles.gates[team]);
    return gs_map_hand_out(b.view, status, view);
}

bool gs_map_is_for_team(const gs_map *view, const gs_map *map, int team) {
    if (!view || !map || team < 0 || team >= GS_MAX_TEAMS)
        return false;
    if (!map->obstacles.gates[team])
        return view == map;
    return view->source == map && view->team == team;
}

size_t gs_map_team_bytes(const gs_map *view) {
    if (!view || !view->source)
        return 0;
    const gs_map *source = view->source;
    size_t bytes =
        view->size + view->own_page_bytes +
        gs_plane_tree_bytes_beside(&view->obstacles_by_id, &source->obstacles_by_id) +
        gs_plane_tree_bytes_beside(&view->obstacles_by_place, &source->obstacles_by_place);
    for (int i = 0; i < view->def.layer_count; i++)
        bytes += gs_plane_tree_bytes_beside(&view->layers[i].pages, &source->layers[i].pages);
    return bytes;
}
