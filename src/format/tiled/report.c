/* The account of a Tiled map: what was taken to block, what was guessed, and what else could be
 * chosen. */
#include <stdio.h>

#include "format/tiled/tiled.h"

#define SEND_A_ZIP "send a zip of the map with those files, or embed them in the map"

void tiled_note_unread(tiled *t, const char *path, const linked_file *file) {
    mentions_add(&t->notes.unread_files, span_of(path));
    if (!t->notes.unread_reason[0])
        snprintf(t->notes.unread_reason, sizeof t->notes.unread_reason, "%.99s",
                 file->problem.detail);
}

static void list_layers(const importer *in, const cJSON *group, choices *found) {
    for (const cJSON *node = json_first_of(group, "layers"); node; node = node->next) {
        if (strcmp(json_member_text(node, "type", ""), "imagelayer") != 0)
            choices_add_item(in, found, span_of(json_member_text(node, "name", "")));
        list_layers(in, node, found);
    }
}

static bool check_layers_found(tiled *t, const char *option, const selection *given) {
    const selector *missing = selection_unmatched(given);
    if (!missing)
        return true;
    choices layers = choices_start(t->in);
    list_layers(t->in, t->in->json, &layers);
    import_fail(t->in, "no tile or object layer is named \"%.*s\", as %s says. Layers found: %s",
                SPAN_ARGUMENTS(missing->name), option, mentions_text(&layers.named));
    return choices_offer(t->in, option, &layers);
}

static bool refuse_unmarked(tiled *t) {
    importer *in = t->in;
    tiled_notes *n = &t->notes;
    choices layers = choices_start(in);
    list_layers(in, in->json, &layers);
    const char *or_shapes = n->shaped_tiles ? ", or add tile_shapes=true" : "";
    if (n->unread_files.count)
        import_fail(in,
                    "nothing in the map is marked as blocking. It needs the external %s "
                    "(%.60s): " SEND_A_ZIP
                    ". Or choose with solid_layers or solid_values. Layers found: %s",
                    n->unread_files.text, n->unread_reason, mentions_text(&layers.named));
    else
        import_fail(in,
                    "nothing in the map is marked as blocking; choose with solid_layers, "
                    "solid_property or solid_values%s. Layers found: %s. Properties found: %s",
                    or_shapes, mentions_text(&layers.named),
                    mentions_text(n->likely_solid.count ? &n->likely_solid.named : &n->properties));
    choices *properties = n->likely_solid.count ? &n->likely_solid : &n->flags;
    if (!n->likely_solid.count && !(in->options->solid_property && n->flags.count))
        return choices_offer(in, "solid_layers", &layers);
    buffer_free(&layers.texts);
    return choices_offer(in, "solid_property", properties);
}

static const char *joint(const importer *in) {
    return in->report->rule[0] ? " and " : "";
}

static void describe_walls(tiled *t) {
    importer *in = t->in;
    const import_options *o = in->options;
    bool has_layers = t->notes.solid_layers.count, has_objects = t->notes.has_solid_objects;
    if (t->values.count)
        import_rule(in, "tile ids %.100s in %s", o->solid_values,
                    t->names.count ? ""
                    : has_layers   ? "any layer, and "
                                   : "any layer");
    if (has_layers)
        import_rule(in, "layers %s", t->notes.solid_layers.text);
    if (t->has_solid_tiles || has_objects)
        import_rule(in, "%s%s with a true property (%.100s)", joint(in),
                    !t->has_solid_tiles ? "objects"
                    : has_objects       ? "tiles and objects"
                                        : "tiles",
                    o->solid_property ? o->solid_property : DEFAULT_SOLID_PROPERTIES);
    if (t->uses_shapes && t->notes.shaped_tiles)
        import_rule(in, "%sthe collision shapes of tiles", joint(in));
    import_rule(in, in->report->rule[0] ? " block" : "nothing blocks");
}

static void describe_rule(tiled *t) {
    importer *in = t->in;
    const import_options *o = in->options;
    describe_walls(t);
    if (o->cost_values)
        import_rule(in, "; the tile ids %.100s are costs", o->cost_values);
    if (o->cost_property)
        import_rule(in, "; the property %.100s gives costs", o->cost_property);
    if (o->only_layers)
        import_rule(in, "; properties, ids and shapes count only in %.100s", o->only_layers);
    if (t->isometric)
        import_rule(in, "; isometric, read as its logical grid");
    import_remedy(in, "choose with solid_layers, only_layers or solid_values%s%s",
                  t->notes.ids.count ? ". Tile ids found: " : "",
                  t->notes.ids.count ? distinct_values_text(&t->notes.ids).text : "");
}

/* With a solid_ option, the user has said what blocks. */
static void warn_of_near_misses(tiled *t) {
    importer *in = t->in;
    const tiled_notes *n = &t->notes;
    if (!t->by_default)
        return;
    selection_warn_of_likely_layers(in, &n->likely_layers);
    if (n->likely_solid.named.count)
        import_warn(in,
                    "the properties %s look as if they mark walls, and were not used; name them "
                    "in solid_property, with any others that should block",
                    n->likely_solid.named.text);
    if (n->likely_labels.count)
        import_warn(in,
                    "the classes or names %s look as if they mark walls, but those do not count; "
                    "give such tiles or objects a true property \"solid\", or choose them with "
                    "solid_layers or solid_values",
                    n->likely_labels.text);
    if (n->has_overruled_false)
        import_warn(in, "some tiles or objects block in spite of a false property, as their layer "
                        "blocks; choose with solid_property, solid_layers or solid_values");
}

static void warn_of_properties(tiled *t) {
    importer *in = t->in;
    const tiled_notes *n = &t->notes;
    const selector *missing = t->by_default ? NULL : selection_unmatched(&t->properties);
    if (missing)
        import_warn(in, "nothing has the property \"%.*s\" of solid_property. Properties found: %s",
                    SPAN_ARGUMENTS(missing->name), mentions_text(&n->properties));
    missing = selection_unmatched(&t->cost_properties);
    if (missing)
        import_warn(in, "nothing has the property \"%.*s\" of cost_property. Properties found: %s",
                    SPAN_ARGUMENTS(missing->name), mentions_text(&n->properties));
    if (!t->cost_layers && n->likely_costs.count)
        import_warn(in, "the properties %s look like costs, and were not used; see cost_property",
                    n->likely_costs.text);
    if (n->odd_costs.count)
        import_warn(in,
                    "cost_property takes whole numbers from 1 to 255, and found %s; the nearest "
                    "such cost stands for a number above 0, and the rest were left out. To make "
                    "one block, give it in solid_property",
                    n->odd_costs.text);
}

static void warn_of_tiles(tiled *t) {
    importer *in = t->in;
    const tiled_notes *n = &t->notes;
    if (n->unread_files.count)
        import_warn(in, "walls that the external %s may mark are missing (%.60s); " SEND_A_ZIP,
                    n->unread_files.text, n->unread_reason);
    else if (n->guessed_anchors)
        import_warn(in,
                    "tile objects whose tileset was not read were aligned in the default way "
                    "(%zu); " SEND_A_ZIP,
                    n->guessed_anchors);
    if (!t->uses_shapes && (n->has_coarse_tiles || (t->by_default && n->shaped_tiles)))
        import_warn(in, "the shapes that some tiles have from the collision editor were not used; "
                        "add tile_shapes=true, and subdivide to draw them finer");
    if (t->uses_shapes && !n->shaped_tiles && !n->unread_files.count)
        import_warn(in, "tile_shapes did nothing, as no tile has shapes from the collision editor");
    if (n->large_ids.count)
        import_warn(in,
                    "the tiles with ids %s are larger than a cell, and each blocks only the cell "
                    "at its bottom left; give them shapes in Tiled's collision editor, and add "
                    "tile_shapes=true",
                    distinct_values_text(&n->large_ids).text);
    if (n->rounded_layers.count)
        import_warn(in,
                    "the offsets of layers %s were rounded to whole tiles; subdivide makes those "
                    "finer",
                    n->rounded_layers.text);
    if (n->stray_tiles)
        import_warn(in, "offsets move some blocking tiles (%zu) off the map", n->stray_tiles);
}

static void warn_of_shapes(tiled *t) {
    importer *in = t->in;
    const tiled_notes *n = &t->notes;
    if (n->thin_shapes)
        import_warn(in,
                    "lines and shapes thinner than a tile (%zu) became whole tiles; %s draws them "
                    "on a finer grid",
                    n->thin_shapes, in->subdivide > 1 ? "a higher subdivide" : "subdivide=4");
    if (n->rim_lines && in->options->outside_open && *in->options->outside_open)
        import_warn(in, "lines along the map's edge (%zu) block no tile; outside=blocked closes it",
                    n->rim_lines);
    if (n->shapeless_objects)
        import_warn(in, "points, texts and objects with no size block nothing (%zu)",
                    n->shapeless_objects);
    if (n->stray_objects)
        import_warn(in, "some blocking objects (%zu) overlap no tile of the map", n->stray_objects);
}

bool tiled_report(tiled *t) {
    if ((!t->by_default && !check_layers_found(t, "solid_layers", &t->names)) ||
        !check_layers_found(t, "only_layers", &t->only_layers))
        return false;
    /* A map may have costs and no walls, unless its walls may be in a file that is missing. */
    if (!tiled_has_rule(t) && (!t->cost_layers || !t->by_default || t->notes.unread_files.count))
        return refuse_unmarked(t);
    describe_rule(t);
    if (!tiled_has_rule(t))
        import_warn(t->in, "nothing in the map is marked as blocking; choose with solid_layers, "
                           "solid_property or solid_values");
    warn_of_near_misses(t);
    warn_of_properties(t);
    warn_of_tiles(t);
    warn_of_shapes(t);
    return true;
}
