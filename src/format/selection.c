#include "format/selection.h"

#include <math.h>

#include "format/text.h"
#include "support/number.h"

static selector read_item(const importer *in, span item) {
    selector s = {.name = item, .low = NAN, .high = NAN, .layers = ALL_LAYERS};
    const char *colon = memrchr(item.text, ':', item.length);
    int layer = colon ? import_find_layer(in, span_between(colon + 1, span_end(item))) : -1;
    /* Otherwise the colon is taken as part of the name. */
    if (layer >= 0) {
        s.name = span_between(item.text, colon);
        s.layers = (gs_layers)(1U << layer);
    }
    return s;
}

bool selection_of_names(importer *in, const char *option, const char *text, selection *s) {
    s->count = 0;
    while (text) {
        const char *end = strchrnul(text, ',');
        if (s->count == SELECTION_MAX_ITEMS)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, option,
                                    "%s takes at most %d items", option, SELECTION_MAX_ITEMS);
        s->items[s->count] = read_item(in, span_trim(span_between(text, end)));
        if (s->items[s->count++].name.length == 0)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, option, "%s has an empty item",
                                    option);
        text = *end ? end + 1 : NULL;
    }
    return true;
}

static bool read_range(span text, double *low, double *high) {
    /* A dash in first place is a sign. */
    const char *dash = memchr(text.text + 1, '-', text.length - 1);
    span first = dash ? span_between(text.text, dash) : text;
    span last = dash ? span_between(dash + 1, span_end(text)) : text;
    return number_read(first.text, first.length, low) &&
           number_read(last.text, last.length, high) && *low <= *high;
}

bool selection_of_values(importer *in, bool allow_names, selection *s) {
    if (!selection_of_names(in, "solid_values", in->options->solid_values, s))
        return false;
    for (selector *item = s->items; item < s->items + s->count; item++) {
        item->matched = read_range(item->name, &item->low, &item->high);
        if (item->matched)
            continue;
        item->low = item->high = NAN;
        if (!allow_names)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "solid_values",
                                    "\"%.*s\" is not a number or a range such as 5-9, with or "
                                    "without a colon and one of the map's layers",
                                    SPAN_ARGUMENTS(item->name));
    }
    return true;
}

gs_layers selection_match_name(selection *s, const char *name) {
    gs_layers layers = 0;
    span trimmed = span_trim(span_of(name));
    for (selector *item = s->items; item < s->items + s->count; item++) {
        if (item->name.length == trimmed.length &&
            strncasecmp(item->name.text, trimmed.text, trimmed.length) == 0) {
            item->matched = true;
            layers |= item->layers;
        }
    }
    return layers;
}

gs_layers selection_match_value(const selection *s, double value) {
    gs_layers layers = 0;
    for (const selector *item = s->items; item < s->items + s->count; item++)
        if (value >= item->low && value <= item->high)
            layers |= item->layers;
    return layers;
}

const selector *selection_unmatched(const selection *s) {
    for (size_t i = 0; i < s->count; i++)
        if (!s->items[i].matched)
            return &s->items[i];
    return NULL;
}
