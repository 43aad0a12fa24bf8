/* What properties say of blocking and of costs. */
#include <gridsweep/costs.h>

#include <stdio.h>

#include "format/text.h"
#include "format/tiled/tiled.h"
#include "support/limits.h"
#include "support/number.h"

enum {
    LONGEST_NAME = 512,
    DEEPEST_CLASS = 16,
    WORK_OF_A_PROPERTY = 400,
    WORK_OF_AN_ITEM = 8
};

/* Names that people give to such properties, in any letter case and without '_', '-' or ' '. */
static const char *const SOLID_WORDS[] = {
    "collides", "collision", "solid",      "blocked", "collide",    "collider",     "collidable",
    "wall",     "obstacle",  "impassable", "block",   "blocks",     "blocking",     "unwalkable",
    "issolid",  "iswall",    "isblocked",  "barrier", "isobstacle", "hascollision", NULL};
static const char *const OPEN_WORDS[] = {"walkable",    "passable", "iswalkable",
                                         "traversable", "canwalk",  NULL};
static const char *const COST_WORDS[] = {"cost",     "movecost",    "movementcost",
                                         "pathcost", "terraincost", NULL};

/* Before Tiled 0.16 every property was text, and people still pick the wrong type. */
typedef struct property {
    span name, last_name; /* "physics.solid" and "solid" */
    span text;            /* empty unless it is text or a flag */
    double number;        /* NaN unless it is one */
    bool is_true, is_false;
} property;

static void read_value(const cJSON *value, property *p) {
    p->text = span_of(json_is(value, cJSON_String)  ? value->valuestring
                      : json_is(value, cJSON_True)  ? "true"
                      : json_is(value, cJSON_False) ? "false"
                                                    : "");
    p->text = span_trim(p->text);
    if (json_is(value, cJSON_Number))
        p->number = value->valuedouble;
    else if (!number_read(p->text.text, p->text.length, &p->number))
        p->number = NAN;
    p->is_true = span_equals_any_case(p->text, "true") || span_equals_any_case(p->text, "yes") ||
                 (!isnan(p->number) && p->number != 0);
    p->is_false = span_equals_any_case(p->text, "false") || span_equals_any_case(p->text, "no") ||
                  p->number == 0;
}

static bool has_value(const property *p, span wanted) {
    double number;
    if (number_read(wanted.text, wanted.length, &number))
        return number == p->number;
    if (span_equals_any_case(wanted, "true") || span_equals_any_case(wanted, "false"))
        return span_equals_any_case(wanted, "true") ? p->is_true : p->is_false;
    /* An enum that allows several values lists them with commas. */
    for (const char *at = p->text.text, *end = span_end(p->text); at <= end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        if (spans_equal_any_case(span_trim(span_between(at, comma ? comma : end)), wanted))
            return true;
        at = (comma ? comma : end) + 1;
    }
    return false;
}

/* An item is a name, which must be true, or name=value. Returns whether the property blocks. */
static bool apply_solid(tiled *t, const property *p, marks *m) {
    gs_layers blocks = 0;
    for (selector *item = t->properties.items; item < t->properties.items + t->properties.count;
         item++) {
        const char *sign = memchr(item->name.text, '=', item->name.length);
        if (selector_match(item, p->name)) {
            m->decided |= item->layers;
            m->denied |= t->by_default && p->is_false ? item->layers : 0;
            blocks |= p->is_true ? item->layers : 0;
        } else if (sign &&
                   spans_equal_any_case(span_trim(span_between(item->name.text, sign)), p->name)) {
            gs_meter_add(t->canvas.meter, p->text.length);
            bool matches = has_value(p, span_trim(span_between(sign + 1, span_end(item->name))));
            m->decided |= item->layers;
            item->matched |= matches;
            blocks |= matches ? item->layers : 0;
        }
    }
    m->blocks |= blocks;
    return blocks != 0;
}

/* As "name=value", which solid_property takes; empty if it is too long. */
static span with_value(const property *p, char text[LONGEST_NAME]) {
    int length = p->text.length ? snprintf(text, LONGEST_NAME, "%.*s=%.*s", (int)p->name.length,
                                           p->name.text, (int)p->text.length, p->text.text)
                                : snprintf(text, LONGEST_NAME, "%.*s=%.10g", (int)p->name.length,
                                           p->name.text, p->number);
    return (span){text, length < LONGEST_NAME ? (size_t)length : 0};
}

static void apply_cost(tiled *t, const property *p, marks *m) {
    selection *s = &t->cost_properties;
    for (selector *item = s->items; item < s->items + s->count; item++) {
        if (!selector_match(item, p->name) || (!p->text.length && isnan(p->number)))
            continue;
        char text[LONGEST_NAME];
        if (!is_cost(p->number))
            mentions_add(&t->notes.odd_costs, with_value(p, text));
        if (!(p->number > 0))
            continue;
        m->costs.layers |= item->layers;
        m->costs.of_layer[__builtin_ctz(item->layers)] =
            (uint8_t)fmin(fmax(round(p->number), 1), GS_MAX_COST);
    }
}

static bool is_among(const char *const *words, span name) {
    char letters[16];
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < sizeof letters; i++)
        if (!strchr("_- ", name.text[i]))
            letters[length++] = name.text[i];
    while (*words && !span_equals_any_case((span){letters, length}, *words))
        words++;
    return *words != NULL;
}

const char *wall_label_of(const cJSON *node) {
    /* Only Tiled 1.9 writes the class as "class". */
    static const char *const members[] = {"type", "class", "name"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *label = json_member_text(node, members[i], "");
        if (*label && is_among(SOLID_WORDS, span_of(label)))
            return label;
    }
    return NULL;
}

/* Notes a property that looks as if it should count, and does not. */
static void note_unused(tiled *t, const property *p) {
    char text[LONGEST_NAME];
    bool is_word =
        p->text.length && !p->is_true && !p->is_false && !span_equals_any_case(p->text, "none");
    if (p->is_true && is_among(SOLID_WORDS, p->last_name))
        choices_add_item(t->in, &t->notes.likely_solid, p->name);
    else if ((is_word && is_among(SOLID_WORDS, p->last_name)) ||
             (p->is_false && is_among(OPEN_WORDS, p->last_name)))
        choices_add_item(t->in, &t->notes.likely_solid, with_value(p, text));
    else if (p->number > 1 && is_among(COST_WORDS, p->last_name))
        mentions_add(&t->notes.likely_costs, p->name);
    if (p->is_true && isnan(p->number))
        choices_add_item(t->in, &t->notes.flags, p->name);
}

/* `path` holds the names of the classes that these are members of, each with a dot after it. */
static void read_list(tiled *t, const cJSON *properties, char path[LONGEST_NAME], size_t used,
                      int depth, marks *m) {
    uint64_t work =
        WORK_OF_A_PROPERTY + (t->properties.count + t->cost_properties.count) * WORK_OF_AN_ITEM;
    for (const cJSON *item = properties ? properties->child : NULL;
         item && gs_meter_add(t->canvas.meter, work + used); item = item->next) {
        /* In a class, and before Tiled 1.2, they are the members of an object. */
        span name =
            span_trim(span_of(item->string ? item->string : json_member_text(item, "name", "")));
        const cJSON *value = item->string ? item : json_member(item, "value", JSON_ANY_TYPE);
        if (used + name.length + 1 > LONGEST_NAME)
            continue;
        memcpy(path + used, name.text, name.length);
        property p = {.name = {path, used + name.length}, .last_name = name};
        read_value(value, &p);
        if (!apply_solid(t, &p, m))
            note_unused(t, &p);
        apply_cost(t, &p, m);

        const cJSON *members =
            json_is(value, cJSON_Object) ? value : json_member(item, "properties", cJSON_Array);
        if (members && depth < DEEPEST_CLASS) {
            path[p.name.length] = '.';
            read_list(t, members, path, p.name.length + 1, depth + 1, m);
        } else {
            mentions_add(&t->notes.properties, p.name);
        }
    }
}

marks marks_read(tiled *t, const cJSON *properties) {
    marks m = {0};
    char path[LONGEST_NAME];
    read_list(t, properties, path, 0, 0, &m);
    return m;
}

void marks_cover(marks *m, const marks *above) {
    m->blocks = (m->blocks & (gs_layers)~above->decided) | above->blocks;
    m->denied = (m->denied & (gs_layers)~above->decided) | above->denied;
    m->decided |= above->decided;
    tile_costs_cover(&m->costs, &above->costs);
}

tile_look tiled_look(tiled *t, const tiled_layer *layer, const tile_kind *kind, const marks *own,
                     const tile_costs *listed, gs_layers blocks) {
    tile_look look = {.blocks = blocks};
    if (!layer->scope)
        return look;
    t->notes.has_overruled_false |= (blocks & (own->denied | layer->marks.denied)) != 0;
    look.costs = layer->marks.costs;
    tile_costs_cover(&look.costs, &own->costs);
    tile_costs_cover(&look.costs, listed);

    /* What cost_values lists blocks only where an option says so. */
    if (!listed->layers || !t->by_default)
        look.blocks |= own->blocks & layer->scope;
    t->notes.has_coarse_tiles |= look.blocks && kind->figure_count && !t->uses_shapes;
    if (!t->uses_shapes || !kind->figure_count)
        return look;
    if (!look.blocks && (!listed->layers || t->in->options->tile_shapes))
        look.blocks = layer->scope & (gs_layers) ~(own->denied | layer->marks.denied);
    look.by_shapes = look.blocks != 0;
    return look;
}
