/* The IntGrid layers of one level of an LDtk project, or of a level saved apart from its project.
 */
#include <math.h>
#include <stdio.h>

#include "format/choices.h"
#include "format/ldtk_levels.h"
#include "format/readers.h"
#include "format/selection.h"
#include "format/source.h"
#include "format/text.h"
#include "support/limits.h"

enum {
    MAX_LAYERS = 64,
    WORK_OF_A_DEFINITION = 100
};

typedef struct int_grid {
    const cJSON *node;
    const char *name;
    const cJSON *first_value; /* of its definition in the project */
    gs_layers blocks;
} int_grid;

typedef struct ldtk {
    importer *in, *file; /* the project, and what holds the level */
    selection names, values, costs;
    int_grid layers[MAX_LAYERS]; /* the topmost first */
    size_t layer_count;
    mentions used;
    const char *framing_layer; /* the first that was read */
    double grid[5];            /* of that layer; see GRID_MEMBERS */
} ldtk;

static const char *const GRID_MEMBERS[] = {"__cWid", "__cHei", "__gridSize", "__pxTotalOffsetX",
                                           "__pxTotalOffsetY"};

static const cJSON *first_value_of(importer *in, const cJSON *layer) {
    const cJSON *def = json_first_of(json_member(in->json, "defs", cJSON_Object), "layers");
    double uid = json_member_number(layer, "layerDefUid", NAN);
    while (def && json_member_number(def, "uid", NAN) != uid &&
           gs_meter_add(in->options->meter, WORK_OF_A_DEFINITION))
        def = def->next;
    return json_first_of(def, "intGridValues");
}

static bool list_layers(ldtk *l, const cJSON *level) {
    for (const cJSON *node = json_first_of(level, "layerInstances"); node; node = node->next) {
        if (strcmp(json_member_text(node, "__type", ""), "IntGrid") != 0)
            continue;
        if (l->layer_count == MAX_LAYERS)
            return json_source_fail(l->file, node, "a level has at most %d IntGrid layers",
                                    MAX_LAYERS);
        const char *name = json_member_text(node, "__identifier", "");
        l->layers[l->layer_count++] = (int_grid){node, name, first_value_of(l->in, node),
                                                 selection_match_name(&l->names, name)};
    }
    return true;
}

/* Layers that are named as solid block; failing that, the only IntGrid layer does. */
static bool choose_layers(ldtk *l) {
    importer *in = l->in;
    const selector *missing = in->options->solid_layers ? selection_unmatched(&l->names) : NULL;
    if (l->layer_count == 1 && !l->layers[0].blocks)
        l->layers[0].blocks = ALL_LAYERS;
    mentions likely = {0};
    for (size_t i = 0; i < l->layer_count; i++) {
        if (l->layers[i].blocks)
            mentions_add(&l->used, span_of(l->layers[i].name));
        else if (!in->options->solid_layers)
            selection_note_likely_layer(&likely, l->layers[i].name);
    }
    selection_warn_of_likely_layers(in, &likely);
    if (l->used.count && !missing)
        return true;

    choices found = choices_start(in);
    for (size_t i = 0; i < l->layer_count; i++)
        choices_add_item(in, &found, span_of(l->layers[i].name));
    if (missing)
        import_fail(in, "no IntGrid layer is named \"%.*s\". IntGrid layers found: %s",
                    SPAN_ARGUMENTS(missing->name), mentions_text(&found.named));
    else
        import_fail(in,
                    "the level needs one IntGrid layer, or a choice with solid_layers. IntGrid "
                    "layers found: %s",
                    mentions_text(&found.named));
    return choices_offer(in, "solid_layers", &found);
}

/* Turns the names of `given` into this layer's numbers. The numbers that it gives itself mean
 * something else in each layer, so they count only in those that block. */
static void resolve(ldtk *l, const int_grid *layer, selection *given, selection *resolved) {
    resolved->count = 0;
    for (selector *item = given->items; item < given->items + given->count; item++) {
        selector numbered = *item;
        if (!layer->blocks)
            numbered.low = numbered.high = NAN;
        for (const cJSON *v = layer->first_value;
             v && gs_meter_add(l->in->options->meter, WORK_OF_A_DEFINITION); v = v->next)
            if (isnan(item->low) &&
                selector_match(item, span_of(json_member_text(v, "identifier", ""))))
                numbered.low = numbered.high = json_member_number(v, "value", NAN);
        if (!isnan(numbered.low))
            resolved->items[resolved->count++] = numbered;
    }
}

/* The first layer sets the map's frame, and the others must share it. */
static bool adopt_grid(ldtk *l, const int_grid *layer) {
    importer *in = l->in;
    for (size_t i = 0; i < COUNT_OF(l->grid); i++) {
        double value = json_member_number(layer->node, GRID_MEMBERS[i], 0);
        if (value != floor(value) || (i < 3 && value < 1))
            return json_source_fail(l->file, layer->node, "layer \"%.64s\" lacks a whole %s",
                                    layer->name, GRID_MEMBERS[i]);
        if (l->framing_layer && value != l->grid[i])
            return json_source_fail(l->file, layer->node,
                                    "layer \"%.64s\" has another grid than \"%.64s\"; choose "
                                    "layers of one grid with solid_layers and cost_values",
                                    layer->name, l->framing_layer);
        l->grid[i] = value;
    }
    if (l->framing_layer)
        return true;
    l->framing_layer = layer->name;
    in->def.tile_size = (gs_vec2){l->grid[2], l->grid[2]};
    in->origin_tiles = (gs_vec2){l->grid[3] / l->grid[2], l->grid[4] / l->grid[2]};
    return import_start(in, l->grid[0], l->grid[1]) &&
           import_extend_costs(in, selection_layers(&l->costs), import_tile_count(in));
}

static void warn_of_walls(importer *in, const int_grid *layer, const distinct_values *walls) {
    mentions names = {0};
    for (const cJSON *v = layer->first_value; v; v = v->next) {
        const char *name = json_member_text(v, "identifier", NULL);
        for (size_t i = 0; name && i < walls->count; i++)
            if (walls->values[i] == json_member_number(v, "value", NAN))
                mentions_add(&names, span_of(name));
    }
    import_warn(in,
                "the values %s%s%s%s of \"%.64s\" all became walls; choose among them with "
                "solid_values",
                distinct_values_text(walls).text, names.count ? " (" : "", names.text,
                names.count ? ")" : "", layer->name);
}

static bool paint_cells(ldtk *l, const int_grid *layer, const cJSON *cells, const selection *values,
                        const selection *costs) {
    importer *in = l->in;
    gs_layers *tiles = (gs_layers *)in->tiles.data;
    size_t count = import_tile_count(in), found = 0;
    distinct_values others = {0}; /* than 0 and those with a cost */
    number_cursor cursor = number_cursor_start(cells);
    for (double value; number_cursor_next(&cursor, &value); found++) {
        if (found >= count)
            continue;
        bool is_plain = value == 0;
        if (costs->count) {
            tile_costs own = selection_costs(costs, value);
            import_set_costs(in, found, 1, &own);
            is_plain |= own.layers != 0;
        }
        if (!is_plain)
            distinct_values_add(&others, value);
        if (l->values.count)
            tiles[found] |= layer->blocks & selection_match_value(values, value);
        else if (!is_plain)
            tiles[found] |= layer->blocks;
    }
    if (found != count || cursor.failed)
        return json_source_fail(l->file, cells,
                                "layer \"%.64s\" has %zu numbers, but its size is %d x %d",
                                layer->name, found, in->def.width, in->def.height);
    if (layer->blocks && !l->values.count && distinct_values_are_few(&others))
        warn_of_walls(in, layer, &others);
    if (layer->blocks)
        import_remedy(in, "choose with solid_layers or solid_values. Values found in \"%.64s\": %s",
                      layer->name, distinct_values_text(&others).text);
    return true;
}

static bool paint_layer(ldtk *l, const int_grid *layer) {
    selection values, costs;
    resolve(l, layer, &l->costs, &costs);
    if (!layer->blocks && !costs.count)
        return true;
    values.count = 0;
    if (layer->blocks)
        resolve(l, layer, &l->values, &values);
    const cJSON *cells = json_member(layer->node, "intGridCsv", JSON_NUMBER_ARRAY);
    if (!cells)
        return json_source_fail(l->file, layer->node,
                                "layer \"%.64s\" has no intGridCsv; save the project with a "
                                "current LDtk",
                                layer->name);
    return adopt_grid(l, layer) &&
           import_count(l->in, import_tile_count(l->in) * (values.count + costs.count)) &&
           paint_cells(l, layer, cells, &values, &costs);
}

static bool check_names_found(ldtk *l, const char *option, const selection *given) {
    const selector *missing = selection_unmatched(given);
    if (!missing)
        return true;
    bool for_costs = given == &l->costs;
    choices found = choices_start(l->in);
    for (const int_grid *layer = l->layers; layer < l->layers + l->layer_count; layer++) {
        for (const cJSON *v = layer->first_value; v && (for_costs || layer->blocks); v = v->next) {
            const char *name = json_member_text(v, "identifier", NULL);
            /* A name alone is no value for cost_values. */
            if (name && for_costs)
                mentions_add(&found.named, span_of(name));
            else if (name)
                choices_add_item(l->in, &found, span_of(name));
        }
    }
    bool has_project = json_member(l->in->json, "defs", cJSON_Object) != NULL;
    import_fail(l->in, "no IntGrid value is named \"%.*s\". %s%s", SPAN_ARGUMENTS(missing->name),
                has_project ? "Values found: "
                            : "The names are in the project: send a zip of it with its levels",
                has_project ? mentions_text(&found.named) : "");
    return choices_offer(l->in, option, &found);
}

/* From the bottom up, so that a road's cost covers that of the swamp under it. */
static bool paint_level(ldtk *l, importer *file, const cJSON *level) {
    l->file = file;
    if (!list_layers(l, level) || !choose_layers(l))
        return false;
    for (size_t i = l->layer_count; i > 0; i--)
        if (!paint_layer(l, &l->layers[i - 1]))
            return false;
    return check_names_found(l, "solid_values", &l->values) &&
           check_names_found(l, "cost_values", &l->costs);
}

static bool paint_linked_level(ldtk *l, const char *path) {
    linked_file file;
    bool is_read = linked_file_find(&file, l->in, path) && linked_file_read(&file);
    bool ok = is_read && paint_level(l, &file.in, file.in.json);
    if (!ok && !linked_file_ends_import(&file, l->in))
        import_fail(l->in, "the level is in the external \"%.200s\" (%.300s)%s", path,
                    file.problem.detail,
                    is_read ? "" : "; send a zip of the project with its folder of levels");
    l->file = NULL;
    linked_file_close(&file);
    return ok;
}

bool read_ldtk(importer *in) {
    const import_options *o = in->options;
    ldtk l = {.in = in};
    if (!selection_of_names(in, "solid_layers",
                            o->solid_layers ? o->solid_layers : DEFAULT_SOLID_LAYERS, &l.names) ||
        !selection_of_values(in, true, &l.values) || !selection_of_cost_values(in, true, &l.costs))
        return false;
    const cJSON *level = in->level ? in->level : ldtk_choose_level(in);
    if (!level)
        return false;
    const char *path = json_member_text(level, "externalRelPath", NULL);
    bool is_linked = path && !json_member(level, "layerInstances", cJSON_Array);
    if (!(is_linked ? paint_linked_level(&l, path) : paint_level(&l, in, level)))
        return false;

    import_rule(in, "in level \"%.64s\", the values %.100s of IntGrid %s block",
                json_member_text(level, "identifier", ""),
                o->solid_values ? o->solid_values : "other than 0", l.used.text);
    if (l.costs.count)
        import_rule(in, "; the values %.100s are costs", o->cost_values);
    return true;
}
