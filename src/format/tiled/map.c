/* A Tiled map: its frame, and the walks over its layers. */
#include <math.h>

#include "format/readers.h"
#include "format/tiled/tiled.h"
#include "support/limits.h"

/* Of a tile: as painting snaps a shape, a smaller overhang does not widen an infinite map. */
#define SLIVER (1.0 / 8192)

enum {
    WORK_OF_A_LAYER = 500
};

bool tiled_number(importer *in, const cJSON *node, const char *name, double *value) {
    const cJSON *member = json_member(node, name, JSON_ANY_TYPE & ~cJSON_NULL);
    if (!member)
        return true;
    if (!json_is(member, cJSON_Number) || !(fabs(member->valuedouble) <= TILED_LARGEST_NUMBER))
        return json_source_fail(in, member, "%s must be a number within %g of zero", name,
                                TILED_LARGEST_NUMBER);
    *value = member->valuedouble;
    return true;
}

gs_vec2 tiled_from_screen(const tiled *t, gs_vec2 pixels) {
    gs_vec2 tiles = {pixels.x / t->pixels.x, pixels.y / t->pixels.y};
    return t->isometric ? (gs_vec2){tiles.y + tiles.x, tiles.y - tiles.x} : tiles;
}

placement tiled_screen_at(const tiled *t, gs_vec2 at) {
    double n = t->only_measures ? 1 : t->in->subdivide;
    return (placement){{(at.x - t->corner.x) * n, (at.y - t->corner.y) * n},
                       tiled_from_screen(t, (gs_vec2){n, 0}),
                       tiled_from_screen(t, (gs_vec2){0, n})};
}

static bool is_type(const cJSON *node, const char *type) {
    return strcmp(json_member_text(node, "type", ""), type) == 0;
}

bool looks_like_tiled(const cJSON *root) {
    static const char *const signs[] = {"tiledversion", "tilewidth", "orientation", "tilesets"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (json_member(root, signs[i], JSON_ANY_TYPE))
            return !json_member(root, "rows", JSON_ANY_TYPE);
    return is_type(root, "tileset") || is_type(root, "template") || is_type(root, "world");
}

static bool check_is_map(importer *in) {
    const char *type = json_member_text(in->json, "type", NULL);
    /* Files from before Tiled 1.0 have no type. */
    if (!type)
        type = json_member(in->json, "tilecount", cJSON_Number) ? "tileset" : "map";
    in->report->is_companion = strcmp(type, "map") != 0;
    return !in->report->is_companion ||
           import_fail(in, "this is a Tiled %.32s, not a map; send the map itself", type);
}

static bool read_grid(tiled *t) {
    importer *in = t->in;
    const char *orientation = json_member_text(in->json, "orientation", "orthogonal");
    t->infinite = json_member(in->json, "infinite", cJSON_True) ||
                  json_member_number(in->json, "infinite", 0) != 0;
    t->isometric = strcmp(orientation, "isometric") == 0;
    if (!t->isometric && strcmp(orientation, "orthogonal") != 0)
        return json_source_fail(in, json_member(in->json, "orientation", cJSON_String),
                                "the map is %.32s; only orthogonal and isometric maps are grids "
                                "of rectangles",
                                orientation);
    if (!tiled_number(in, in->json, "tilewidth", &t->pixels.x) ||
        !tiled_number(in, in->json, "tileheight", &t->pixels.y))
        return false;
    if (t->pixels.x < GS_MIN_TILE_SIZE || t->pixels.y < GS_MIN_TILE_SIZE)
        return json_source_fail(in, in->json, "the map needs a tilewidth and tileheight above 0");
    /* Tiled measures both axes of an isometric map in tile heights. */
    in->def.tile_size = (gs_vec2){t->isometric ? t->pixels.y : t->pixels.x, t->pixels.y};
    return true;
}

static bool read_selections(tiled *t) {
    importer *in = t->in;
    const import_options *o = in->options;
    t->by_default = !o->solid_layers && !o->solid_property && !o->solid_values;
    t->uses_shapes = o->tile_shapes && *o->tile_shapes;
    if (!selection_of_names(in, "solid_layers",
                            t->by_default ? DEFAULT_SOLID_LAYERS : o->solid_layers, &t->names) ||
        !selection_of_names(in, "solid_property",
                            t->by_default ? DEFAULT_SOLID_PROPERTIES : o->solid_property,
                            &t->properties) ||
        !selection_of_names(in, "only_layers", o->only_layers, &t->only_layers) ||
        !selection_of_values(in, false, &t->values) ||
        !selection_of_cost_values(in, false, &t->cost_values) ||
        !selection_of_cost_property(in, &t->cost_properties))
        return false;
    t->cost_layers = selection_layers(&t->cost_values) | selection_layers(&t->cost_properties);
    return true;
}

static bool enter_layer(tiled *t, const cJSON *node, const tiled_layer *group, tiled_layer *layer) {
    gs_vec2 pixels = {0, 0};
    if (!import_count(t->in, WORK_OF_A_LAYER) || !tiled_number(t->in, node, "offsetx", &pixels.x) ||
        !tiled_number(t->in, node, "offsety", &pixels.y))
        return false;
    gs_vec2 offset = tiled_from_screen(t, pixels);
    const char *name = json_member_text(node, "name", "");
    marks own = marks_read(t, json_member(node, "properties", JSON_ANY_TYPE));
    *layer = (tiled_layer){.node = node,
                           .name = name,
                           .offset = {group->offset.x + offset.x, group->offset.y + offset.y},
                           .marks = group->marks,
                           .by_name = selection_match_name(&t->names, name) |
                                      (group->by_name & (gs_layers)~own.decided),
                           .scope = group->scope | selection_match_name(&t->only_layers, name)};
    marks_cover(&layer->marks, &own);
    layer->blocks = layer->by_name | (layer->marks.blocks & layer->scope);
    return true;
}

typedef bool layer_visitor(tiled *t, const tiled_layer *layer);

/* Both parsers bound the depth. */
static bool walk_group(tiled *t, const tiled_layer *group, layer_visitor *visit) {
    for (const cJSON *node = json_first_of(group->node, "layers"); node; node = node->next) {
        tiled_layer layer;
        if (is_type(node, "imagelayer"))
            continue;
        if (!enter_layer(t, node, group, &layer) ||
            !(is_type(node, "group") ? walk_group(t, &layer, visit) : visit(t, &layer)))
            return false;
    }
    return true;
}

/* Visits tile and object layers, from the bottom up. */
static bool walk(tiled *t, layer_visitor *visit) {
    tiled_layer top = {.node = t->in->json, .scope = t->only_layers.count ? 0 : ALL_LAYERS};
    return walk_group(t, &top, visit);
}

static bool visit_objects(tiled *t, const tiled_layer *layer) {
    if (layer->blocks)
        mentions_add(&t->notes.solid_layers, span_of(layer->name));
    return object_layer_paint(t, layer);
}

static bool paint_layer(tiled *t, const tiled_layer *layer) {
    bool has_objects = is_type(layer->node, "objectgroup") ||
                       json_member(layer->node, "objects", cJSON_Array) != NULL;
    if (!visit_objects(t, layer) || (!has_objects && !tile_layer_paint(t, layer)))
        return false;
    /* Where tiles or objects say for themselves what blocks, a layer's name means little. */
    bool content_decides =
        has_objects ? t->notes.has_solid_objects : t->has_solid_tiles || t->uses_shapes;
    if (!layer->blocks && layer->scope && !layer->marks.decided && !content_decides)
        selection_note_likely_layer(&t->notes.likely_layers, layer->name);
    return true;
}

bool tiled_has_rule(const tiled *t) {
    return t->notes.solid_layers.count || t->has_solid_tiles || t->notes.has_solid_objects ||
           t->values.count || (t->uses_shapes && t->notes.shaped_tiles);
}

/* By default, the shapes of tiles block only in a map where nothing else does. */
static bool decide_on_shapes(tiled *t) {
    if (!t->by_default || t->in->options->tile_shapes || !t->notes.shaped_tiles)
        return true;
    if (!walk(t, visit_objects))
        return false;
    t->uses_shapes = !tiled_has_rule(t);
    return true;
}

static extent in_whole_tiles(extent e) {
    return (extent){{floor(e.low.x + SLIVER), floor(e.low.y + SLIVER)},
                    {ceil(e.high.x - SLIVER), ceil(e.high.y - SLIVER)}};
}

static gs_vec2 size_of(extent e) {
    return (gs_vec2){e.high.x - e.low.x, e.high.y - e.low.y};
}

static bool fits(const tiled *t, extent e) {
    gs_vec2 size = size_of(e);
    return import_size_fits(t->in, size.x * t->in->subdivide, size.y * t->in->subdivide);
}

/* An infinite map is as large as its chunks, or without any as its width and height, and then
 * grows to hold the objects that block. */
static bool measure(tiled *t, extent *frame) {
    importer *in = t->in;
    *frame = t->extent = EMPTY_EXTENT;
    gs_vec2 size = {0, 0};
    if (!tiled_number(in, in->json, "width", &size.x) ||
        !tiled_number(in, in->json, "height", &size.y) || !walk(t, tile_layer_measure))
        return false;
    if (t->extent.low.x < t->extent.high.x)
        *frame = in_whole_tiles(t->extent);
    else if (size.x >= 1 && size.y >= 1 && size.x == floor(size.x) && size.y == floor(size.y))
        *frame = (extent){{0, 0}, size};
    else
        return json_source_fail(in, in->json, "the map needs a whole width and height above 0");
    t->size = size_of(*frame);
    if (!t->infinite)
        return true;
    t->extent = *frame;
    if (!walk(t, visit_objects))
        return false;
    if (fits(t, in_whole_tiles(t->extent)))
        *frame = in_whole_tiles(t->extent);
    else
        import_warn(in, "objects reach further than a map can, and were cut to the map's tiles");
    return true;
}

static bool start_canvas(tiled *t) {
    importer *in = t->in;
    extent frame;
    if (!measure(t, &frame))
        return false;
    t->only_measures = false;
    in->origin_tiles = t->corner = frame.low;
    canvas *c = &t->canvas;
    c->tiles = import_start(in, size_of(frame).x * in->subdivide, size_of(frame).y * in->subdivide);
    if (!c->tiles || !import_extend_costs(in, t->cost_layers, import_tile_count(in)))
        return false;
    c->width = in->def.width;
    c->height = in->def.height;
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        c->layer_costs[layer] = (uint8_t *)in->costs[layer].data;
    return true;
}

static bool read_map(tiled *t) {
    importer *in = t->in;
    in->reader_subdivides = true;
    return check_is_map(in) && read_grid(t) && read_selections(t) && tilesets_read(t) &&
           decide_on_shapes(t) && start_canvas(t) && walk(t, paint_layer) &&
           (!t->outline.failure || problem_out_of_memory(in->p)) && tiled_report(t);
}

bool read_tiled(importer *in) {
    /* It is too large for the stack. */
    tiled *t = gs_allocate(in->options->scratch_allocator, sizeof *t);
    if (!t)
        return problem_out_of_memory(in->p);
    memset(t, 0, sizeof *t);
    t->in = in;
    t->only_measures = true;
    t->canvas.meter = in->options->meter;
    buffer *buffers[] = {&t->tilesets,
                         &t->uses,
                         &t->kinds,
                         &t->figures,
                         &t->paths,
                         &t->points,
                         &t->outline,
                         &t->unpacked,
                         &t->templates,
                         &t->verdicts,
                         &t->notes.flags.texts,
                         &t->notes.likely_solid.texts,
                         NULL};
    for (size_t i = 0; buffers[i]; i++)
        *buffers[i] = import_buffer(in);
    bool is_read = read_map(t);
    for (size_t i = 0; buffers[i]; i++)
        buffer_free(buffers[i]);
    gs_release(in->options->scratch_allocator, t, sizeof *t);
    return is_read;
}
