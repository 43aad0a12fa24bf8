/* A Tiled map: its frame, the walk over its layers, and the account of what was taken to block. */
#include <math.h>
#include <stdio.h>

#include "format/readers.h"
#include "format/text.h"
#include "format/tiled/tiled.h"
#include "support/limits.h"
#include "support/number.h"

#define DEFAULT_SOLID_PROPERTIES "collides,collision,solid,blocked"
#define SHAPES_UNREAD "shapes from the tile collision editor are not read"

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

/* Before Tiled 0.16 every property was text, and people still pick the wrong type. */
static bool is_true(const cJSON *value) {
    if (!json_is(value, cJSON_String))
        return json_is(value, cJSON_True) ||
               (json_is(value, cJSON_Number) && value->valuedouble != 0);
    span text = span_trim(span_of(value->valuestring));
    double number;
    return span_equals_any_case(text, "true") || span_equals_any_case(text, "yes") ||
           (number_read(text.text, text.length, &number) && number != 0);
}

gs_layers tiled_properties(tiled *t, const cJSON *properties, gs_layers inherited) {
    gs_layers on = 0;
    for (const cJSON *item = properties ? properties->child : NULL; item; item = item->next) {
        /* Before Tiled 1.2 they were the members of an object. */
        const char *name = item->string ? item->string : json_member_text(item, "name", "");
        const cJSON *value = item->string ? item : json_member(item, "value", JSON_ANY_TYPE);
        mentions_add(&t->properties_found, span_of(name));
        gs_layers layers = selection_match_name(&t->properties, name);
        inherited &= (gs_layers)~layers;
        on |= layers && is_true(value) ? layers : 0;
    }
    return inherited | on;
}

bool tiled_note_unread(tiled *t, const char *path, const linked_file *file) {
    if (file->problem.code == PROBLEM_OUT_OF_MEMORY)
        return problem_out_of_memory(t->in->p);
    mentions_add(&t->unread_files, span_of(path));
    if (!t->unread_reason[0])
        snprintf(t->unread_reason, sizeof t->unread_reason, "%.99s", file->problem.detail);
    return true;
}

bool tiled_afford(tiled *t, uint64_t work) {
    t->canvas.work += work;
    return t->canvas.work <= LIMIT_IMPORT_WORK ||
           problem_set(t->in->p, PROBLEM_MAP_TOO_LARGE,
                       "the layers and shapes cover too many tiles in all; name fewer with "
                       "solid_layers, or merge them");
}

static bool is_type(const cJSON *node, const char *type) {
    return strcmp(json_member_text(node, "type", ""), type) == 0;
}

bool looks_like_tiled(const cJSON *root) {
    static const char *const marks[] = {"tiledversion", "tilewidth", "orientation", "tilesets"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (json_member(root, marks[i], JSON_ANY_TYPE))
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

static bool uses_default_rule(const import_options *o) {
    return !o->solid_layers && !o->solid_property && !o->solid_values;
}

static bool read_selections(tiled *t) {
    const import_options *o = t->in->options;
    bool by_default = uses_default_rule(o);
    return selection_of_names(t->in, "solid_layers",
                              by_default ? DEFAULT_SOLID_LAYERS : o->solid_layers, &t->names) &&
           selection_of_names(t->in, "solid_property",
                              by_default ? DEFAULT_SOLID_PROPERTIES : o->solid_property,
                              &t->properties) &&
           selection_of_values(t->in, false, &t->values);
}

static bool enter_layer(tiled *t, const cJSON *node, const tiled_layer *group, tiled_layer *layer) {
    gs_vec2 pixels = {0, 0};
    if (!tiled_number(t->in, node, "offsetx", &pixels.x) ||
        !tiled_number(t->in, node, "offsety", &pixels.y))
        return false;
    gs_vec2 offset = tiled_from_screen(t, pixels);
    *layer = (tiled_layer){.node = node,
                           .name = json_member_text(node, "name", ""),
                           .offset = {group->offset.x + offset.x, group->offset.y + offset.y}};
    mentions_add(&t->layers_found, span_of(layer->name));
    layer->blocks =
        selection_match_name(&t->names, layer->name) |
        tiled_properties(t, json_member(node, "properties", JSON_ANY_TYPE), group->blocks);
    return true;
}

typedef bool layer_visitor(tiled *t, const tiled_layer *layer, void *context);

/* Visits tile and object layers. Both parsers bound the depth. */
static bool walk(tiled *t, const tiled_layer *group, layer_visitor *visit, void *context) {
    for (const cJSON *node = json_first_of(group->node, "layers"); node; node = node->next) {
        tiled_layer layer;
        if (is_type(node, "imagelayer"))
            continue;
        if (!enter_layer(t, node, group, &layer) ||
            !(is_type(node, "group") ? walk(t, &layer, visit, context) : visit(t, &layer, context)))
            return false;
    }
    return true;
}

static bool measure_layer(tiled *t, const tiled_layer *layer, void *context) {
    gs_vec2 *bounds = context;
    return tile_layer_measure(t, layer, &bounds[0], &bounds[1]);
}

static bool paint_layer(tiled *t, const tiled_layer *layer, void *context) {
    (void)context;
    if (layer->blocks)
        mentions_add(&t->solid_layers, span_of(layer->name));
    bool has_objects = is_type(layer->node, "objectgroup") ||
                       json_member(layer->node, "objects", cJSON_Array) != NULL;
    return has_objects ? object_layer_paint(t, layer) : tile_layer_paint(t, layer);
}

/* An infinite map is as large as its chunks; its width and height mean nothing. */
static bool start_canvas(tiled *t) {
    importer *in = t->in;
    gs_vec2 size = {0, 0}, bounds[2] = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    if (!tiled_number(in, in->json, "width", &size.x) ||
        !tiled_number(in, in->json, "height", &size.y) ||
        !walk(t, &(tiled_layer){.node = in->json}, measure_layer, bounds))
        return false;
    if (bounds[0].x < bounds[1].x) {
        in->origin_tiles = t->corner = bounds[0];
        size = (gs_vec2){bounds[1].x - bounds[0].x, bounds[1].y - bounds[0].y};
    }
    if (size.x < 1 || size.y < 1 || size.x != floor(size.x) || size.y != floor(size.y))
        return json_source_fail(in, in->json, "the map needs a whole width and height above 0");
    t->canvas.tiles = import_start(in, size.x, size.y);
    t->canvas.width = in->def.width;
    t->canvas.height = in->def.height;
    return t->canvas.tiles != NULL;
}

static bool refuse_unmatched(tiled *t, const char *what) {
    char unread[280] = "";
    if (t->unread_files.text[0])
        snprintf(unread, sizeof unread,
                 " It needs the external %.100s (%.60s): embed tilesets in the map, or load it "
                 "with --maps.",
                 t->unread_files.text, t->unread_reason);
    return import_fail(t->in,
                       "%s; choose with solid_layers, solid_property or solid_values.%s Layers "
                       "found: %s. Properties found: %s",
                       what, unread, mentions_text(&t->layers_found),
                       mentions_text(&t->properties_found));
}

static void describe_rule(tiled *t) {
    importer *in = t->in;
    const char *property =
        in->options->solid_property ? in->options->solid_property : DEFAULT_SOLID_PROPERTIES;
    bool has_layers = t->solid_layers.text[0], has_tiles = t->tilesets.solid_tiles.length;
    if (t->values.count)
        import_rule(in, "tile ids %.100s in %s", in->options->solid_values,
                    t->names.count ? ""
                    : has_layers   ? "any layer, and "
                                   : "any layer");
    if (has_layers)
        import_rule(in, "layers %s", t->solid_layers.text);
    if (has_tiles || t->has_solid_objects)
        import_rule(in, "%s%s with a true property (%.100s)", in->report->rule[0] ? " and " : "",
                    !has_tiles             ? "objects"
                    : t->has_solid_objects ? "tiles and objects"
                                           : "tiles",
                    property);
    import_rule(in, " block%s", t->isometric ? "; isometric, read as its logical grid" : "");
}

static bool report(tiled *t) {
    importer *in = t->in;
    const selector *missing = in->options->solid_layers ? selection_unmatched(&t->names) : NULL;
    if (missing) {
        char what[120];
        snprintf(what, sizeof what, "no tile or object layer is named \"%.*s\"",
                 SPAN_ARGUMENTS(missing->name));
        return refuse_unmatched(t, what);
    }
    if (!t->solid_layers.text[0] && !t->tilesets.solid_tiles.length && !t->has_solid_objects &&
        !t->values.count)
        return refuse_unmatched(
            t, t->shaped_tiles ? "nothing in the map is marked as blocking, and " SHAPES_UNREAD
                               : "nothing in the map is marked as blocking");
    describe_rule(t);

    missing = in->options->solid_property ? selection_unmatched(&t->properties) : NULL;
    if (missing)
        import_warn(in, "nothing has the property \"%.*s\"", SPAN_ARGUMENTS(missing->name));
    if (t->unread_files.text[0])
        import_warn(in,
                    "walls that the external %.100s may mark are missing (%.60s); embed "
                    "tilesets and detach templates",
                    t->unread_files.text, t->unread_reason);
    else if (t->guessed_anchors)
        import_warn(in,
                    "tile objects whose tileset was not read were aligned in the default way (%zu)",
                    t->guessed_anchors);
    if (t->shaped_tiles && uses_default_rule(in->options))
        import_warn(in,
                    SHAPES_UNREAD
                    "; to block in any layer, those tiles (%zu) need a true collides property",
                    t->shaped_tiles);
    if (t->shapeless_objects)
        import_warn(in, "points, texts and objects with no size block nothing (%zu)",
                    t->shapeless_objects);
    if (t->stray_tiles)
        import_warn(in, "offsets move some blocking tiles (%zu) off the map", t->stray_tiles);
    if (t->stray_objects)
        import_warn(in, "some blocking objects (%zu) overlap no tile of the map", t->stray_objects);
    return true;
}

bool read_tiled(importer *in) {
    tiled t = {.in = in};
    t.templates = t.points = t.outline = t.unpacked = import_buffer(in);
    for (size_t i = 0; i < COUNT_OF(t.verdicts); i++)
        t.verdicts[i].gid = UINT32_MAX;
    bool ok = check_is_map(in) && read_grid(&t) && read_selections(&t) &&
              tilesets_read(&t, in, json_first_of(in->json, "tilesets"), &t.tilesets) &&
              start_canvas(&t) && walk(&t, &(tiled_layer){.node = in->json}, paint_layer, NULL) &&
              report(&t);
    tilesets_free(&t.tilesets);
    buffer_free(&t.templates);
    buffer_free(&t.points);
    buffer_free(&t.outline);
    buffer_free(&t.unpacked);
    return ok;
}
