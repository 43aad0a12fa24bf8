/* Edits are applied to a fork of the map, which is handed out only if all of them succeed.
 *
 * Each edit changes only what is given (terrain, heights, costs, the obstacles by id) and leaves a
 * note in the pages that it reaches. What follows from those (the lists by place, the tiles that
 * block, the skip table) is then worked out once a page, so many edits in one place stay linear. */
#include <gridsweep/edit.h>

#include <string.h>

#include "core/map/costs.h"
#include "core/map/nearby.h"
#include "core/map/skip.h"
#include "core/map/write.h"

enum {
    FORK_WORK = 1000,
    EDIT_WORK = 300,
    NOTE_WORK = 40,
    BITS_WORK = 1500, /* of writing a page of a layer */
    HEIGHT_WORK = 8,  /* for a tile */
    HEIGHT_PAGE_WORK = 2000
};

/* What the edits have done to one page. */
typedef struct page_note {
    gs_rect changed;    /* holds every tile that may differ */
    int32_t new_nearby; /* how many more obstacles reach into the page */
    size_t touched_count;
    gs_touched touched[];
} page_note;

typedef struct editor {
    gs_map *map;
    const gs_map *before;
    gs_meter *meter;
    gs_plane notes;
    gs_layers costs_changed;
    /* Layers that share pages go on sharing until something drawn tells them apart: the work is
     * done on the first of them, their leader. */
    int leaders[GS_MAX_LAYERS];
} editor;

static gs_status check_edit(const gs_map *map, const gs_edit *edit) {
    if (edit->op != GS_EDIT_FILL && edit->op != GS_EDIT_PLACE && edit->op != GS_EDIT_REMOVE)
        return GS_ERROR_ARGUMENT;
    if (edit->op != GS_EDIT_FILL && !gs_name_is_valid(edit->id))
        return GS_ERROR_NAME;
    if (edit->op == GS_EDIT_REMOVE)
        return GS_OK;
    if (((edit->sets_blocks ? edit->blocks : 0) | edit->cost_layers) & ~gs_map_all_layers(map))
        return GS_ERROR_LAYER;
    if (edit->op == GS_EDIT_FILL ? edit->open_to != 0 : edit->sets_height || edit->cost_layers)
        return GS_ERROR_ARGUMENT;
    if (edit->sets_height && !gs_steps_in_range(edit->height))
        return GS_ERROR_COORDINATE;
    if (edit->cost_layers && edit->cost == 0)
        return GS_ERROR_COST;
    return gs_map_check_rect(map, edit->rect);
}

/* Parts the layers in `blocks` from those that are not. */
static void split_layers(editor *e, gs_layers blocks) {
    int new_leaders[GS_MAX_LAYERS] = {0}; /* by old leader; the first layer is never a new one */
    for (int layer = 1; layer < e->map->def.layer_count; layer++) {
        int leader = e->leaders[layer];
        if ((blocks >> layer & 1) == (blocks >> leader & 1))
            continue;
        if (!new_leaders[leader]) {
            new_leaders[leader] = layer;
            gs_layer_share(e->map, layer, leader);
        }
        e->leaders[layer] = new_leaders[leader];
    }
}

/* Notes that `p`'s part may change. The note has room for one more obstacle; NULL if out of
 * memory. */
static page_note *note_part(editor *e, const gs_parts *p) {
    const page_note *old = gs_plane_page(&e->notes, p->column, p->row);
    size_t size = old ? gs_page_size(old) : sizeof *old + 2 * sizeof(gs_touched);
    if (old && sizeof *old + (old->touched_count + 1) * sizeof(gs_touched) > size)
        size *= 2;
    gs_rect changed = old ? gs_rect_union(old->changed, p->part) : p->part;
    page_note *note = gs_plane_write(&e->notes, &e->map->allocator, p->column, p->row, size);
    if (note)
        note->changed = changed;
    return note;
}

/* Notes that an obstacle has come to `rect`, or with a `sign` of -1 that it has left. */
static gs_status note_obstacle(editor *e, gs_obstacle_key key, gs_rect rect, int sign) {
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        if (!gs_meter_add(e->meter, NOTE_WORK))
            return GS_ERROR_STOPPED;
        page_note *note = note_part(e, &p);
        if (!note)
            return GS_ERROR_MEMORY;
        if (!note->touched_count || note->touched[note->touched_count - 1].key != key)
            note->touched[note->touched_count++].key = key;
        note->new_nearby += sign;
        int32_t listed = (int32_t)gs_nearby_at(e->before, p.column, p.row).count;
        if (listed + note->new_nearby > GS_MAX_OBSTACLES_NEARBY)
            return GS_ERROR_OBSTACLE_LIMIT;
    }
    return GS_OK;
}

static gs_page_bits bits_of(const gs_layer *layer, int32_t column, int32_t row) {
    const gs_layer_page *page = layer->pages.rows[row][column];
    gs_page_bits bits;
    memcpy(bits.terrain, page->terrain, sizeof bits.terrain);
    memcpy(bits.rows, page->rows, sizeof bits.rows);
    return bits;
}

static gs_status fill_terrain(editor *e, gs_rect rect, gs_layers blocks) {
    split_layers(e, blocks);
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        if (!note_part(e, &p))
            return GS_ERROR_MEMORY;
        for (int index = 0; index < e->map->def.layer_count; index++) {
            if (e->leaders[index] != index)
                continue;
            if (!gs_meter_add(e->meter, BITS_WORK))
                return GS_ERROR_STOPPED;
            gs_layer *layer = &e->map->layers[index];
            gs_page_bits bits = bits_of(layer, p.column, p.row);
            if (blocks >> index & 1)
                gs_rows_set(bits.terrain, p.part);
            else
                gs_rows_clear(bits.terrain, p.part);
            if (!gs_write_bits(e->map, layer, p.column, p.row, &bits))
                return GS_ERROR_MEMORY;
        }
    }
    return GS_OK;
}

static gs_status fill_heights(editor *e, gs_rect rect, int32_t height) {
    int32_t heights[GS_PAGE_SIDE];
    for (int i = 0; i < GS_PAGE_SIDE; i++)
        heights[i] = height;
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        uint64_t tiles = (uint64_t)p.part.width * (uint64_t)p.part.height;
        if (!gs_meter_add(e->meter, HEIGHT_PAGE_WORK + tiles * HEIGHT_WORK))
            return GS_ERROR_STOPPED;
        for (int32_t y = p.part.y; y < p.part.y + p.part.height; y++)
            if (!gs_write_heights(e->map, p.part.x, y, heights, p.part.width))
                return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

static gs_status apply_fill(editor *e, const gs_edit *edit) {
    gs_status status = edit->sets_blocks ? fill_terrain(e, edit->rect, edit->blocks) : GS_OK;
    if (status == GS_OK && edit->sets_height)
        status = fill_heights(e, edit->rect, edit->height);
    e->costs_changed |= edit->cost_layers;
    for (int layer = 0; status == GS_OK && layer < e->map->def.layer_count; layer++)
        if (edit->cost_layers >> layer & 1)
            status = gs_costs_fill(e->map, layer, edit->rect, edit->cost, e->meter);
    return status;
}

static gs_status apply_remove(editor *e, const char *id) {
    gs_obstacle_key key = gs_obstacles_find(e->map, id, e->meter);
    if (key == GS_NO_OBSTACLE)
        return GS_OK;
    gs_status status = note_obstacle(e, key, gs_obstacle_of(e->map, key)->rect, -1);
    return status == GS_OK ? gs_obstacles_remove(e->map, key) : status;
}

static gs_status apply_place(editor *e, const gs_edit *edit) {
    gs_obstacle obstacle = {.rect = edit->rect,
                            .blocks = edit->sets_blocks ? edit->blocks : gs_map_all_layers(e->map),
                            .open_to = edit->open_to};
    memcpy(obstacle.id, edit->id, strlen(edit->id) + 1);
    gs_obstacle_key key = gs_obstacles_find(e->map, obstacle.id, e->meter);
    gs_status status;
    if (key == GS_NO_OBSTACLE) {
        status = gs_obstacles_add(e->map, &obstacle, e->meter, &key);
    } else {
        status = note_obstacle(e, key, gs_obstacle_of(e->map, key)->rect, -1);
        if (status == GS_OK)
            status = gs_obstacles_replace(e->map, key, &obstacle);
    }
    return status == GS_OK ? note_obstacle(e, key, obstacle.rect, 1) : status;
}

static gs_status apply(editor *e, const gs_edit *edit) {
    gs_status status = check_edit(e->map, edit);
    if (status != GS_OK)
        return status;
    if (!gs_meter_add(e->meter, EDIT_WORK))
        return GS_ERROR_STOPPED;
    if (edit->op == GS_EDIT_FILL)
        return apply_fill(e, edit);
    return edit->op == GS_EDIT_PLACE ? apply_place(e, edit) : apply_remove(e, edit->id);
}

/* An obstacle that tells two layers apart may so far have been hidden under something else. */
static void split_by_obstacles(editor *e, const gs_nearby *list, gs_rect part) {
    gs_probe probe = gs_probe_for(part, 0);
    probe.layers = gs_map_all_layers(e->map);
    gs_layers last = probe.layers;
    for (size_t i = 0; (i = gs_nearby_next(list, i, probe)) < list->count; i++) {
        if (list->blocks[i] != last)
            split_layers(e, list->blocks[i]);
        last = list->blocks[i];
    }
    gs_meter_add(e->meter, list->count * (uint64_t)e->map->def.layer_count);
}

/* Derives a page's list, and what blocks in it. */
static gs_status finish_page(editor *e, int32_t column, int32_t row, page_note *note) {
    if (note->touched_count && !gs_nearby_update(e->map, e->before, column, row, note->touched,
                                                 note->touched_count, e->meter))
        return GS_ERROR_MEMORY;
    gs_nearby list = gs_nearby_at(e->map, column, row);
    GS_ASSERT((int32_t)(list.count - gs_nearby_at(e->before, column, row).count) ==
              note->new_nearby);
    split_by_obstacles(e, &list, note->changed);
    for (int index = 0; index < e->map->def.layer_count; index++) {
        if (e->leaders[index] != index)
            continue;
        if (!gs_meter_add(e->meter, BITS_WORK))
            return GS_ERROR_STOPPED;
        gs_layer *layer = &e->map->layers[index];
        gs_page_bits bits = bits_of(layer, column, row);
        gs_rows_clear(bits.rows, note->changed);
        for (int y = 0; y < GS_PAGE_SIDE; y++)
            bits.rows[y] |= bits.terrain[y];
        gs_nearby_draw(&list, index, note->changed, &(gs_absent){0}, bits.rows, e->meter);
        if (!gs_write_bits(e->map, layer, column, row, &bits))
            return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

static gs_status finish_pages(editor *e) {
    gs_status status = GS_OK;
    for (int32_t row = 0; e->notes.rows && row < e->notes.height; row++) {
        void **notes = e->notes.rows[row];
        for (int32_t column = 0; status == GS_OK && notes && column < e->notes.width; column++)
            if (notes[column])
                status = finish_page(e, column, row, notes[column]);
    }
    return status;
}

static gs_status finish_layer(editor *e, int index) {
    if (e->costs_changed >> index & 1)
        gs_costs_find_range(e->map, index, e->meter);
    if (e->leaders[index] != index) {
        gs_layer_share(e->map, index, e->leaders[index]);
        return GS_OK;
    }
    const gs_layer *before = &e->before->layers[index];
    gs_status status = gs_skip_refresh(e->map, &e->map->layers[index], before, e->meter);
    return status == GS_OK ? gs_layer_share_places(e->map, index, before, e->meter) : status;
}

static gs_status finish(editor *e) {
    gs_status status = finish_pages(e);
    for (int layer = 0; status == GS_OK && layer < e->map->def.layer_count; layer++)
        status = finish_layer(e, layer);
    return status == GS_OK && !gs_meter_add(e->meter, FORK_WORK) ? GS_ERROR_STOPPED : status;
}

gs_status gs_map_edit_metered(const gs_map *map, const gs_edit *edits, size_t count,
                              gs_meter *meter, const gs_map **edited, size_t *failed) {
    if (failed)
        *failed = 0;
    if (!map || !edited || (!edits && count))
        return GS_ERROR_ARGUMENT;
    editor e = {.map = gs_map_fork(map), .before = map, .meter = meter};
    if (!e.map)
        return GS_ERROR_MEMORY;
    e.notes = (gs_plane){NULL, map->layers[0].pages.width, map->layers[0].pages.height};
    for (int layer = 0; layer < map->def.layer_count; layer++)
        e.leaders[layer] = gs_first_layer_alike(map, layer);

    gs_status status = GS_OK;
    for (size_t i = 0; status == GS_OK && i < count; i++) {
        status = apply(&e, &edits[i]);
        if (status != GS_OK && failed)
            *failed = i;
    }
    if (status == GS_OK)
        status = finish(&e);
    gs_plane_release(&e.notes, &map->allocator);
    return gs_map_hand_out(e.map, status, edited);
}

gs_status gs_map_edit(const gs_map *map, const gs_edit *edits, size_t count, const gs_map **edited,
                      size_t *failed) {
    return gs_map_edit_metered(map, edits, count, NULL, edited, failed);
}
