#include "format/selection.h"

#include <gridsweep/costs.h>

#include <math.h>

#include "format/text.h"
#include "support/limits.h"
#include "support/number.h"

#define FIRST_LAYER ((gs_layers)1)

/* A colon that no layer's name follows is taken as part of the item's own. */
static selector read_item(const importer *in, span item, gs_layers by_default) {
    selector s = {.name = item, .low = NAN, .high = NAN, .layers = by_default};
    const char *colon = memrchr(item.text, ':', item.length);
    int layer = colon ? import_find_layer(in, span_between(colon + 1, span_end(item))) : -1;
    if (layer >= 0) {
        s.name = span_between(item.text, colon);
        s.layers = (gs_layers)(1U << layer);
    }
    return s;
}

static bool read_items(importer *in, const char *option, const char *text, gs_layers by_default,
                       selection *s) {
    s->count = 0;
    while (text) {
        const char *end = strchrnul(text, ',');
        if (s->count == SELECTION_MAX_ITEMS)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, option,
                                    "%s takes at most %d items", option, SELECTION_MAX_ITEMS);
        s->items[s->count] = read_item(in, span_trim(span_between(text, end)), by_default);
        if (s->items[s->count++].name.length == 0)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, option, "%s has an empty item",
                                    option);
        text = *end ? end + 1 : NULL;
    }
    return true;
}

bool selection_of_names(importer *in, const char *option, const char *text, selection *s) {
    return read_items(in, option, text, ALL_LAYERS, s);
}

bool selection_of_cost_property(importer *in, selection *s) {
    return read_items(in, "cost_property", in->options->cost_property, FIRST_LAYER, s);
}

static bool read_range(span text, double *low, double *high) {
    /* A dash in first place is a sign. */
    const char *dash = memchr(text.text + 1, '-', text.length - 1);
    span first = dash ? span_between(text.text, dash) : text;
    span last = dash ? span_between(dash + 1, span_end(text)) : text;
    return number_read(first.text, first.length, low) &&
           number_read(last.text, last.length, high) && *low <= *high;
}

static bool read_values(importer *in, const char *option, bool allow_names, selection *s) {
    for (selector *item = s->items; item < s->items + s->count; item++) {
        item->matched = read_range(item->name, &item->low, &item->high);
        if (item->matched)
            continue;
        item->low = item->high = NAN;
        if (!allow_names)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, option,
                                    "\"%.*s\" is not a number or a range such as 5-9, with or "
                                    "without a colon and one of the map's layers",
                                    SPAN_ARGUMENTS(item->name));
    }
    return true;
}

bool selection_of_values(importer *in, bool allow_names, selection *s) {
    return selection_of_names(in, "solid_values", in->options->solid_values, s) &&
           read_values(in, "solid_values", allow_names, s);
}

/* Takes the colon and the cost off the item's name. */
static bool read_cost(importer *in, selector *item) {
    span text = item->name;
    /* In "3:4", the 4 is a cost even if a layer has that name. */
    if (!memchr(text.text, ':', text.length) && *span_end(text) == ':') {
        text.length += strcspn(span_end(text), ",");
        item->layers = FIRST_LAYER;
    }
    const char *colon = memrchr(text.text, ':', text.length);
    span number = span_trim(span_between(colon ? colon + 1 : span_end(text), span_end(text)));
    item->name = span_trim(span_between(text.text, colon ? colon : text.text));
    double cost;
    if (!item->name.length || !number_read(number.text, number.length, &cost) || !is_cost(cost))
        return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "cost_values",
                                "\"%.*s\" is not a value, a colon and a whole cost from 1 to %d, "
                                "as in 3:4, or that with a colon and one of the map's layers",
                                SPAN_ARGUMENTS(text), GS_MAX_COST);
    item->cost = (uint8_t)cost;
    return true;
}

bool selection_of_cost_values(importer *in, bool allow_names, selection *s) {
    if (!read_items(in, "cost_values", in->options->cost_values, FIRST_LAYER, s))
        return false;
    for (size_t i = 0; i < s->count; i++)
        if (!read_cost(in, &s->items[i]))
            return false;
    return read_values(in, "cost_values", allow_names, s);
}

bool is_cost(double value) {
    return value >= 1 && value <= GS_MAX_COST && value == floor(value);
}

bool selector_match(selector *item, span name) {
    bool matches = spans_equal_any_case(item->name, span_trim(name));
    item->matched |= matches;
    return matches;
}

gs_layers selection_match_name(selection *s, const char *name) {
    gs_layers layers = 0;
    span trimmed = span_trim(span_of(name));
    for (selector *item = s->items; item < s->items + s->count; item++)
        if (selector_match(item, trimmed))
            layers |= item->layers;
    return layers;
}

gs_layers selection_match_value(const selection *s, double value) {
    gs_layers layers = 0;
    for (const selector *item = s->items; item < s->items + s->count; item++)
        if (value >= item->low && value <= item->high)
            layers |= item->layers;
    return layers;
}

tile_costs selection_costs(const selection *s, double value) {
    tile_costs costs = {0};
    for (const selector *item = s->items; item < s->items + s->count; item++) {
        if (value >= item->low && value <= item->high) {
            costs.layers |= item->layers;
            costs.of_layer[__builtin_ctz(item->layers)] = item->cost;
        }
    }
    return costs;
}

gs_layers selection_layers(const selection *s) {
    gs_layers layers = 0;
    for (size_t i = 0; i < s->count; i++)
        layers |= s->items[i].layers;
    return layers;
}

const selector *selection_unmatched(const selection *s) {
    for (size_t i = 0; i < s->count; i++)
        if (!s->items[i].matched)
            return &s->items[i];
    return NULL;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_word_for_walls(span word) {
    static const char *const words[] = {"wall",    "collision", "collider",  "collide",
                                        "solid",   "obstacle",  "blocked",   "blocker",
                                        "barrier", "blocking",  "impassable"};
    word.length -= word.length && (span_end(word)[-1] == 's' || span_end(word)[-1] == 'S');
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_equals_any_case(word, words[i]))
            return true;
    return false;
}

void selection_note_likely_layer(mentions *likely, const char *name) {
    for (const char *at = name; *at;) {
        const char *start = at;
        while (is_upper(*at))
            at++;
        while (is_lower(*at))
            at++;
        if (at == start) {
            at++;
        } else if (is_word_for_walls(span_between(start, at))) {
            mentions_add(likely, span_of(name));
            return;
        }
    }
}

void selection_warn_of_likely_layers(importer *in, const mentions *likely) {
    if (likely->count)
        import_warn(in,
                    "the layers %s look as if they hold walls, and were not used; name them in "
                    "solid_layers, with any others that should block",
                    likely->text);
}
