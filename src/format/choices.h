/* The values that a refusal offers for an option: in words for its detail, and as data. */
#ifndef FORMAT_CHOICES_H
#define FORMAT_CHOICES_H

#include "format/importer.h"

typedef struct choices {
    mentions named;
    buffer texts; /* a NUL, and then each text with its NUL */
    size_t count;
} choices;

static inline choices choices_start(const importer *in) {
    return (choices){.texts = import_buffer(in)};
}

/* Adds a value, unless it is there already. */
void choices_add(const importer *in, choices *c, span value);
/* For an option that is a list, in which a name with a comma cannot be given. */
void choices_add_item(const importer *in, choices *c, span name);

/* Gives the problem that is set `option` for its field, and the choices, which it frees. Returns
 * false. */
bool choices_offer(importer *in, const char *option, choices *c);

#endif
