/* Short lists of names and values for messages. Each starts from {0}. */
#ifndef FORMAT_MENTIONS_H
#define FORMAT_MENTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "format/span.h"

/* Whole names in quotes while they fit, and then "and 3 more". */
typedef struct mentions {
    char text[200];
    size_t names_length; /* of the text before "and" */
    size_t count, left_out;
    uint32_t hashes[128]; /* of the names so far; any after these are "many" */
} mentions;

/* Adds the name, unless it is there already. */
void mentions_add(mentions *list, span name);
/* "none" for an empty list. */
const char *mentions_text(const mentions *list);

#define FEW_VALUES 8

/* The first distinct values of a grid. More than FEW_VALUES + 1 are not told apart. */
typedef struct distinct_values {
    double values[FEW_VALUES + 2];
    size_t count;
} distinct_values;

static inline void distinct_values_add(distinct_values *d, double value) {
    if (d->count == FEW_VALUES + 2)
        return;
    bool is_known = false;
    for (size_t i = 0; i < d->count; i++)
        is_known |= d->values[i] == value;
    if (!is_known)
        d->values[d->count++] = value;
}

void distinct_values_remove(distinct_values *d, double value);

/* Whether there are several, but so few that each probably means something of its own. */
static inline bool distinct_values_are_few(const distinct_values *d) {
    return d->count >= 2 && d->count <= FEW_VALUES;
}

typedef struct values_text {
    char text[200];
} values_text;

/* In rising order, as in "1, 2, 7". */
values_text distinct_values_text(const distinct_values *d);

#endif
