/* Object layers: shapes, tile objects, and the templates that they may be instances of. */
#include <stdio.h>

#include "format/tiled/tiled.h"

enum {
    MAX_TEMPLATES = 1024,
    WORK_OF_AN_OBJECT = 300
};

typedef struct object {
    figure figure;
    marks marks; /* its own over its template's, without those of its tile */
    bool is_tile;
    tile_ref tile;
    uint32_t gid;        /* as the map numbers the tile, without flips; 0 if it does not */
    char wall_label[24]; /* a copy, as a template's file is soon closed */
} object;

typedef struct object_template {
    const char *path;
    bool is_read;
    object object;
} object_template;

/* Changes in `o` whatever `node` gives. */
static bool read_object(tiled *t, importer *in, const cJSON *node, object *o) {
    double number = 0;
    if (!figure_read(t, in, node, &o->figure) || !tiled_number(in, node, "gid", &number))
        return false;
    marks own = marks_read(t, json_member(node, "properties", JSON_ANY_TYPE));
    marks_cover(&o->marks, &own);
    const char *label = wall_label_of(node);
    if (label)
        snprintf(o->wall_label, sizeof o->wall_label, "%s", label);
    uint32_t gid = (uint32_t)(int64_t)number;
    if (!(gid & GID_MASK))
        return true;
    o->is_tile = true;
    if (in == t->in) {
        o->tile = tilesets_find(t, gid);
        o->gid = gid & GID_MASK;
        return true;
    }
    /* A template numbers its tiles in its own way. */
    if (!tilesets_find_in_template(t, in, gid, &o->tile))
        return false;
    o->gid = tilesets_gid(t, o->tile);
    return true;
}

static bool load_template(tiled *t, object_template *loaded) {
    linked_file file;
    if (linked_file_find(&file, t->in, loaded->path) && linked_file_read(&file)) {
        const cJSON *node = json_member(file.in.json, "object", cJSON_Object);
        loaded->is_read = node ? read_object(t, &file.in, node, &loaded->object)
                               : import_fail(&file.in, "it is not a template");
    }
    bool goes_on = !linked_file_ends_import(&file, t->in);
    if (!loaded->is_read)
        tiled_note_unread(t, loaded->path, &file);
    linked_file_close(&file);
    return goes_on;
}

/* Reads each template once. */
static bool find_template(tiled *t, const char *path, object_template *found) {
    const object_template *known = (const object_template *)t->templates.data;
    size_t count = t->templates.length / sizeof *known;
    if (!import_count(t->in, count * (4 + strlen(path) / 16)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(known[i].path, path) == 0) {
            *found = known[i];
            return true;
        }
    }
    if (count == MAX_TEMPLATES)
        return problem_set(t->in->p, PROBLEM_MAP_TOO_LARGE, "the map uses more than %d templates",
                           MAX_TEMPLATES);
    *found = (object_template){.path = path};
    if (!load_template(t, found))
        return false;
    buffer_append(&t->templates, found, sizeof *found);
    return t->templates.failure == BUFFER_OK || problem_out_of_memory(t->in->p);
}

/* Objects turn as they are drawn. On an isometric map, shapes lie in the ground plane, while the
 * image of a tile object stands upright. */
static placement place(const tiled *t, const tiled_layer *layer, const object *o) {
    gs_vec2 unit = t->in->def.tile_size, at = o->figure.at;
    placement screen = tiled_screen_at(
        t, (gs_vec2){at.x / unit.x + layer->offset.x, at.y / unit.y + layer->offset.y});
    placement p = placement_within(&screen, placement_turned((gs_vec2){0, 0}, o->figure.rotation));
    return t->isometric && !o->is_tile ? placement_within(&p, placement_of_ground(t->pixels)) : p;
}

/* An object's properties count first, then its template's, then those of the tile it now has. */
static tile_look look_of(tiled *t, const tiled_layer *layer, const object *o) {
    tile_kind kind = o->is_tile ? tilesets_kind(t, o->tile) : (tile_kind){0};
    marks all = kind.marks;
    marks_cover(&all, &o->marks);
    t->notes.has_solid_objects |= (all.blocks & layer->scope) != 0;
    bool has_id = o->gid && layer->scope;
    tile_costs listed = has_id ? selection_costs(&t->cost_values, o->gid) : (tile_costs){0};
    gs_layers blocks = listed.layers ? 0 : layer->blocks;
    if (has_id && !t->names.count)
        blocks |= selection_match_value(&t->values, o->gid) & layer->scope;
    return tiled_look(t, layer, &kind, &all, &listed, blocks);
}

static void paint_tile_object(tiled *t, const placement *p, const object *o,
                              const tile_look *look) {
    canvas *c = &t->canvas;
    if (look->by_shapes)
        c->layers = 0;
    if (c->layers || c->costs.layers)
        tile_paint_as_object(t, o->tile, p, o->figure.size, false);
    if (!look->by_shapes)
        return;
    c->layers = look->blocks;
    c->costs.layers = 0;
    tile_paint_as_object(t, o->tile, p, o->figure.size, true);
}

static void paint_object(tiled *t, const tiled_layer *layer, const object *o) {
    tile_look look = look_of(t, layer, o);
    if (!t->only_measures && o->wall_label[0] && !look.blocks && !o->marks.decided &&
        !layer->marks.decided)
        mentions_add(&t->notes.likely_labels, span_of(o->wall_label));
    if (!look.blocks && !look.costs.layers)
        return;
    canvas *c = &t->canvas;
    c->layers = look.blocks;
    c->costs = look.costs;
    c->painted = c->met_rim = false;
    placement p = place(t, layer, o);
    bool is_empty = !o->is_tile && figure_is_empty(&o->figure);
    if (o->is_tile)
        paint_tile_object(t, &p, o, &look);
    else if (!is_empty)
        figure_paint(t, &p, &o->figure);
    if (t->only_measures || !look.blocks)
        return;
    t->notes.shapeless_objects += is_empty;
    t->notes.rim_lines += c->met_rim;
    t->notes.stray_objects += !is_empty && !c->painted && !c->met_rim;
    t->notes.guessed_anchors += o->is_tile && !tilesets_at(t, o->tile)->is_read;
}

static bool matters(const tiled *t, const tiled_layer *layer) {
    bool objects_matter =
        t->properties.count || !t->names.count || t->uses_shapes || t->cost_layers;
    return layer->blocks || (layer->scope && objects_matter);
}

bool object_layer_paint(tiled *t, const tiled_layer *layer) {
    if (!matters(t, layer))
        return true;
    for (const cJSON *node = json_first_of(layer->node, "objects"); node; node = node->next) {
        const char *path = json_member_text(node, "template", NULL);
        object_template base = {.is_read = true};
        if (!import_count(t->in, WORK_OF_AN_OBJECT + t->values.count + t->cost_values.count) ||
            (path && !find_template(t, path, &base)))
            return false;
        /* Without its template, an object's shape is unknown. */
        if (!base.is_read)
            continue;
        size_t points_to_keep = t->points.length;
        if (!read_object(t, t->in, node, &base.object))
            return false;
        paint_object(t, layer, &base.object);
        t->points.length = points_to_keep;
    }
    return true;
}
