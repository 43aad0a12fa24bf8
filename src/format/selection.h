/* The options that say what blocks and what costs. Each is a list such as "Walls,Water:ground". An
 * item is about the layer of the map that is named after its colon; without one it blocks every
 * layer, or has its cost on the first. An item may be given more than once. */
#ifndef FORMAT_SELECTION_H
#define FORMAT_SELECTION_H

#include "format/importer.h"

#define SELECTION_MAX_ITEMS 128

typedef struct selector {
    span name;
    double low, high; /* in a list of values, which may hold ranges such as 5-9 */
    gs_layers layers;
    uint8_t cost; /* in cost_values */
    bool matched;
} selector;

typedef struct selection {
    selector items[SELECTION_MAX_ITEMS];
    size_t count;
} selection;

/* `text`, which must outlive the selection, may be NULL; `option` names it in a problem. */
bool selection_of_names(importer *in, const char *option, const char *text, selection *s);
/* From solid_values. Items that are not numbers are refused unless `allow_names`. */
bool selection_of_values(importer *in, bool allow_names, selection *s);
/* From cost_values, whose items are as those of solid_values with a colon and a cost. */
bool selection_of_cost_values(importer *in, bool allow_names, selection *s);
bool selection_of_cost_property(importer *in, selection *s);

bool is_cost(double value);

/* Whether the item has that name, in any letter case. If so, it has matched. */
bool selector_match(selector *item, span name);

/* The layers that a name, in any letter case, or a value blocks. */
gs_layers selection_match_name(selection *s, const char *name);
gs_layers selection_match_value(const selection *s, double value);

/* Of several costs for a value on one layer, the last counts. */
tile_costs selection_costs(const selection *s, double value);
/* The layers that any item is about. */
gs_layers selection_layers(const selection *s);

/* The first item that selection_match_name has never matched, or NULL. */
const selector *selection_unmatched(const selection *s);

/* The names of layers that block when no option says otherwise. */
#define DEFAULT_SOLID_LAYERS "collision,collisions,solid,walls,obstacles,blocked"

/* Adds the name of a layer that does not block to `likely` if a word of it suggests that it should,
 * as in "Walls 2" or "treeCollision". */
void selection_note_likely_layer(mentions *likely, const char *name);
void selection_warn_of_likely_layers(importer *in, const mentions *likely);

#endif
