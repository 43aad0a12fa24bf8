/* An IntGrid layer of an LDtk project, or of a level saved apart from its project. */
#include <math.h>

#include "format/readers.h"
#include "format/selection.h"
#include "format/source.h"
#include "format/text.h"

enum {
    MAX_LAYERS = 64 /* each costs a search of the definitions */
};

typedef struct ldtk {
    importer *in;
    selection names, values;
    mentions used, value_names;
    double grid[5]; /* of the first layer used; see GRID_MEMBERS */
} ldtk;

static const char *const GRID_MEMBERS[] = {"__cWid", "__cHei", "__gridSize", "__pxTotalOffsetX",
                                           "__pxTotalOffsetY"};

static bool is_level(const cJSON *node) {
    return json_member(node, "layerInstances", JSON_ANY_TYPE) != NULL;
}

bool looks_like_ldtk(const cJSON *root) {
    return is_level(root) || json_member(root, "jsonVersion", cJSON_String) ||
           (json_member(root, "defs", cJSON_Object) && json_member(root, "levels", cJSON_Array));
}

typedef struct level_search {
    const char *wanted; /* NULL for any */
    const cJSON *found;
    size_t matches;
    mentions names;
} level_search;

static void search_levels(level_search *s, const cJSON *first) {
    for (const cJSON *level = first; level; level = level->next) {
        span name = span_of(json_member_text(level, "identifier", ""));
        mentions_add(&s->names, name);
        if (!s->wanted || span_equals_any_case(name, s->wanted) ||
            strcmp(json_member_text(level, "iid", ""), s->wanted) == 0) {
            s->found = level;
            s->matches++;
        }
    }
}

static const cJSON *choose_level(importer *in) {
    level_search s = {.wanted = in->options->level};
    search_levels(&s, is_level(in->json) ? in->json : json_first_of(in->json, "levels"));
    for (const cJSON *world = json_first_of(in->json, "worlds"); world; world = world->next)
        search_levels(&s, json_first_of(world, "levels"));
    if (s.matches == 1)
        return s.found;
    if (s.wanted && s.matches)
        problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "level",
                         "%zu levels are named \"%.64s\"; give the iid of one", s.matches,
                         s.wanted);
    else if (s.wanted)
        problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "level",
                         "no level is named \"%.64s\". Levels found: %s", s.wanted,
                         mentions_text(&s.names));
    else
        problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "level",
                         "the project has %zu levels; choose one with level=NAME. Levels found: %s",
                         s.matches, mentions_text(&s.names));
    return NULL;
}

/* Adds to `values` the numbers that solid_values gives by their names in this layer. */
static void resolve_value_names(ldtk *l, const cJSON *layer, selection *values) {
    const cJSON *defs = json_member(l->in->json, "defs", cJSON_Object);
    const cJSON *def = json_first_of(defs, "layers");
    double uid = json_member_number(layer, "layerDefUid", NAN);
    while (def && json_member_number(def, "uid", NAN) != uid)
        def = def->next;
    for (const cJSON *v = json_first_of(def, "intGridValues"); v; v = v->next) {
        const char *name = json_member_text(v, "identifier", NULL);
        if (!name)
            continue;
        mentions_add(&l->value_names, span_of(name));
        gs_layers layers = selection_match_name(&l->values, name);
        double value = json_member_number(v, "value", NAN);
        if (layers && values->count < SELECTION_MAX_ITEMS)
            values->items[values->count++] =
                (selector){.low = value, .high = value, .layers = layers};
    }
}

/* The first layer sets the map's frame, and the others must share it. */
static bool adopt_grid(ldtk *l, importer *file, const cJSON *layer, const char *name) {
    bool is_first = l->in->tiles.length == 0;
    for (size_t i = 0; i < sizeof l->grid / sizeof *l->grid; i++) {
        double value = json_member_number(layer, GRID_MEMBERS[i], 0);
        if (value != floor(value) || (i < 3 && value < 1))
            return json_source_fail(file, layer, "layer \"%.64s\" lacks a whole %s", name,
                                    GRID_MEMBERS[i]);
        if (!is_first && value != l->grid[i])
            return json_source_fail(file, layer,
                                    "layer \"%.64s\" has another grid than %s; choose layers of "
                                    "one grid with solid_layers",
                                    name, l->used.text);
        l->grid[i] = value;
    }
    l->in->def.tile_size = (gs_vec2){l->grid[2], l->grid[2]};
    l->in->origin_tiles = (gs_vec2){l->grid[3] / l->grid[2], l->grid[4] / l->grid[2]};
    return !is_first || import_start(l->in, l->grid[0], l->grid[1]);
}

static bool paint_layer(ldtk *l, importer *file, const cJSON *layer, gs_layers blocks) {
    const char *name = json_member_text(layer, "__identifier", "");
    const cJSON *cells = json_member(layer, "intGridCsv", JSON_NUMBER_ARRAY);
    if (!cells)
        return json_source_fail(file, layer,
                                "layer \"%.64s\" has no intGridCsv; save the project with a "
                                "current LDtk",
                                name);
    if (!adopt_grid(l, file, layer, name))
        return false;
    mentions_add(&l->used, span_of(name));
    selection values = l->values;
    if (values.count)
        resolve_value_names(l, layer, &values);

    gs_layers *tiles = (gs_layers *)l->in->tiles.data;
    size_t count = l->in->tiles.length / sizeof *tiles, found = 0;
    number_cursor cursor = number_cursor_start(cells);
    for (double value; number_cursor_next(&cursor, &value); found++)
        if (found < count && (values.count || value != 0))
            tiles[found] |= values.count ? blocks & selection_match_value(&values, value) : blocks;
    return (found == count && !cursor.failed) ||
           json_source_fail(file, cells, "layer \"%.64s\" has %zu numbers, but its size is %d x %d",
                            name, found, l->in->def.width, l->in->def.height);
}

/* Layers that are named as solid block; failing that, the only IntGrid layer does. */
static bool paint_level(ldtk *l, importer *file, const cJSON *level) {
    mentions found = {0};
    const cJSON *last = NULL;
    size_t count = 0;
    for (const cJSON *layer = json_first_of(level, "layerInstances"); layer; layer = layer->next) {
        if (strcmp(json_member_text(layer, "__type", ""), "IntGrid") != 0)
            continue;
        if (++count > MAX_LAYERS)
            return json_source_fail(file, layer, "a level has at most %d IntGrid layers",
                                    MAX_LAYERS);
        const char *name = json_member_text(layer, "__identifier", "");
        gs_layers blocks = selection_match_name(&l->names, name);
        mentions_add(&found, span_of(name));
        last = layer;
        if (blocks && !paint_layer(l, file, layer, blocks))
            return false;
    }
    const selector *missing = l->in->options->solid_layers ? selection_unmatched(&l->names) : NULL;
    if (missing)
        return problem_in_field(l->in->p, PROBLEM_UNREADABLE_MAP, "solid_layers",
                                "no IntGrid layer is named \"%.*s\". IntGrid layers found: %s",
                                SPAN_ARGUMENTS(missing->name), mentions_text(&found));
    if (l->used.text[0])
        return true;
    if (count == 1)
        return paint_layer(l, file, last, ALL_LAYERS);
    return problem_in_field(l->in->p, PROBLEM_UNREADABLE_MAP, "solid_layers",
                            "the level needs one IntGrid layer, or a choice with solid_layers. "
                            "IntGrid layers found: %s",
                            mentions_text(&found));
}

static bool paint_linked_level(ldtk *l, const char *path) {
    linked_file file;
    bool ok = linked_file_open(&file, l->in, path) && paint_level(l, &file.in, file.in.json);
    if (file.problem.code == PROBLEM_OUT_OF_MEMORY)
        problem_out_of_memory(l->in->p);
    else if (file.problem.code != PROBLEM_NONE)
        import_fail(l->in,
                    "the level is in the external \"%.200s\" (%.300s); send that file itself", path,
                    file.problem.detail);
    linked_file_close(&file);
    return ok;
}

bool read_ldtk(importer *in) {
    const import_options *o = in->options;
    ldtk l = {.in = in};
    if (!selection_of_names(in, "solid_layers",
                            o->solid_layers ? o->solid_layers : DEFAULT_SOLID_LAYERS, &l.names) ||
        !selection_of_values(in, true, &l.values))
        return false;
    const cJSON *level = choose_level(in);
    if (!level)
        return false;
    const char *path = json_member_text(level, "externalRelPath", NULL);
    bool is_linked = path && !json_member(level, "layerInstances", cJSON_Array);
    if (!(is_linked ? paint_linked_level(&l, path) : paint_level(&l, in, level)))
        return false;

    const selector *missing = selection_unmatched(&l.values);
    if (missing)
        return problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "solid_values",
                                "no IntGrid value is named \"%.*s\". Values found: %s",
                                SPAN_ARGUMENTS(missing->name), mentions_text(&l.value_names));
    import_rule(in, "in level \"%.64s\", the values %.100s of IntGrid %s block",
                json_member_text(level, "identifier", ""),
                o->solid_values ? o->solid_values : "other than 0", l.used.text);
    return true;
}
