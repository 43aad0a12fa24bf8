/* The options that say what blocks. Each is a list such as "Walls,Water:ground": an item blocks
 * every layer of the map, or the one named after its colon. An item may be given more than once. */
#ifndef FORMAT_SELECTION_H
#define FORMAT_SELECTION_H

#include "format/importer.h"

#define SELECTION_MAX_ITEMS 128

typedef struct selector {
    span name;
    double low, high; /* in a list of values, which may hold ranges such as 5-9 */
    gs_layers layers;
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

/* The layers that a name, in any letter case, or a value blocks. */
gs_layers selection_match_name(selection *s, const char *name);
gs_layers selection_match_value(const selection *s, double value);

/* The first item that selection_match_name has never matched, or NULL. */
const selector *selection_unmatched(const selection *s);

/* The names of layers that block when no option says otherwise. */
#define DEFAULT_SOLID_LAYERS "collision,collisions,solid,walls,obstacles,blocked"

#endif
