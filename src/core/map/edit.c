/* Edits are applied to a fork of the map, which is handed out only if all of them succeed. */
#include <gridsweep/edit.h>

#include <string.h>

#include "core/map/obstacles.h"
#include "core/map/skip.h"
#include "core/map/write.h"

typedef struct editor {
    gs_map *map;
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
    if (edit->sets_blocks && edit->blocks & ~gs_map_all_layers(map))
        return GS_ERROR_LAYER;
    if (edit->sets_height && edit->op != GS_EDIT_FILL)
        return GS_ERROR_ARGUMENT;
    if (edit->sets_height && !gs_steps_in_range(edit->height))
        return GS_ERROR_COORDINATE;
    return gs_map_check_rect(map, edit->rect);
}

static int first_on_same_pages(const gs_map *map, int layer) {
    int first = 0;
    while (map->layers[first].pages.rows != map->layers[layer].pages.rows)
        first++;
    return first;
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

/* An obstacle that tells two layers apart may so far have been hidden under something else. */
static void split_by_obstacles(editor *e, const gs_parts *p) {
    gs_obstacle_list list = gs_obstacles_in(&e->map->obstacles_by_place, p->column, p->row);
    for (size_t i = 0; i < list.count; i++)
        if (!gs_rect_is_empty(gs_rect_intersection(list.items[i].rect, p->part)))
            split_layers(e, list.items[i].blocks);
}

/* Sets or clears a rectangle that lies in one page. */
static void paint(uint64_t *words, gs_rect part, bool blocks) {
    uint64_t span = gs_span_bits(part.x, part.width);
    for (int32_t y = part.y; y < part.y + part.height; y++)
        words[y & GS_PAGE_MASK] = (words[y & GS_PAGE_MASK] & ~span) | (blocks ? span : 0);
}

/* Derives what blocks in `p`'s part from terrain and obstacles, after `fill`, if given. */
static bool compose_part(gs_map *map, int index, const gs_parts *p, const gs_edit *fill) {
    gs_layer *layer = &map->layers[index];
    const gs_layer_page *page = gs_plane_page(&layer->pages, p->column, p->row);
    gs_page_bits bits;
    memcpy(bits.terrain, page->terrain, sizeof bits.terrain);
    memcpy(bits.rows, page->rows, sizeof bits.rows);
    if (fill)
        paint(bits.terrain, p->part, fill->blocks >> index & 1);

    paint(bits.rows, p->part, false);
    for (int y = 0; y < GS_PAGE_SIDE; y++)
        bits.rows[y] |= bits.terrain[y];
    gs_obstacle_list list = gs_obstacles_in(&map->obstacles_by_place, p->column, p->row);
    for (size_t i = 0; i < list.count; i++) {
        gs_rect covered = gs_rect_intersection(list.items[i].rect, p->part);
        if (list.items[i].blocks >> index & 1 && !gs_rect_is_empty(covered))
            paint(bits.rows, covered, true);
    }
    return gs_write_bits(map, layer, p->column, p->row, &bits);
}

static gs_status compose(editor *e, gs_rect rect, const gs_edit *fill) {
    if (fill)
        split_layers(e, fill->blocks);
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);)
        split_by_obstacles(e, &p);
    for (int layer = 0; layer < e->map->def.layer_count; layer++)
        for (gs_parts p = gs_parts_of(rect); e->leaders[layer] == layer && gs_parts_next(&p);)
            if (!compose_part(e->map, layer, &p, fill))
                return GS_ERROR_MEMORY;
    return GS_OK;
}

static gs_status fill_heights(gs_map *map, gs_rect rect, int32_t height) {
    int32_t heights[GS_PAGE_SIDE];
    for (int i = 0; i < GS_PAGE_SIDE; i++)
        heights[i] = height;
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);)
        for (int32_t y = p.part.y; y < p.part.y + p.part.height; y++)
            if (!gs_write_heights(map, p.part.x, y, heights, p.part.width))
                return GS_ERROR_MEMORY;
    return GS_OK;
}

static gs_status apply_fill(editor *e, const gs_edit *edit) {
    gs_status status = edit->sets_blocks ? compose(e, edit->rect, edit) : GS_OK;
    if (status == GS_OK && edit->sets_height)
        status = fill_heights(e->map, edit->rect, edit->height);
    return status;
}

static gs_status apply_remove(editor *e, const char *id) {
    const gs_obstacle *found = gs_map_find_obstacle(e->map, id);
    if (!found)
        return GS_OK;
    gs_obstacle obstacle = *found;
    gs_status status = gs_obstacles_remove(e->map, &obstacle);
    return status == GS_OK ? compose(e, obstacle.rect, NULL) : status;
}

static gs_status apply_place(editor *e, const gs_edit *edit) {
    gs_obstacle obstacle = {.rect = edit->rect,
                            .blocks = edit->sets_blocks ? edit->blocks : gs_map_all_layers(e->map)};
    memcpy(obstacle.id, edit->id, strlen(edit->id) + 1);
    gs_status status = apply_remove(e, edit->id);
    if (status == GS_OK)
        status = gs_obstacles_add(e->map, &obstacle);
    return status == GS_OK ? compose(e, obstacle.rect, NULL) : status;
}

static gs_status apply(editor *e, const gs_edit *edit) {
    gs_status status = check_edit(e->map, edit);
    if (status != GS_OK)
        return status;
    if (edit->op == GS_EDIT_FILL)
        return apply_fill(e, edit);
    return edit->op == GS_EDIT_PLACE ? apply_place(e, edit) : apply_remove(e, edit->id);
}

static gs_status finish(editor *e, const gs_map *before) {
    for (int layer = 0; layer < e->map->def.layer_count; layer++) {
        if (e->leaders[layer] != layer)
            gs_layer_share(e->map, layer, e->leaders[layer]);
        else if (!gs_skip_refresh(e->map, &e->map->layers[layer], &before->layers[layer]))
            return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

gs_status gs_map_edit(const gs_map *map, const gs_edit *edits, size_t count, const gs_map **edited,
                      size_t *failed) {
    if (failed)
        *failed = 0;
    if (!map || !edited || (!edits && count))
        return GS_ERROR_ARGUMENT;
    editor e = {.map = gs_map_fork(map)};
    if (!e.map)
        return GS_ERROR_MEMORY;
    for (int layer = 0; layer < map->def.layer_count; layer++)
        e.leaders[layer] = first_on_same_pages(map, layer);

    gs_status status = GS_OK;
    for (size_t i = 0; status == GS_OK && i < count; i++) {
        status = apply(&e, &edits[i]);
        if (status != GS_OK && failed)
            *failed = i;
    }
    if (status == GS_OK)
        status = finish(&e, map);
    if (status == GS_OK)
        *edited = e.map;
    else
        gs_map_release(e.map);
    return status;
}
