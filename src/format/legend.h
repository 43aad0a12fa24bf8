/* Which layers each character of a row blocks. */
#ifndef FORMAT_LEGEND_H
#define FORMAT_LEGEND_H

#include "format/importer.h"

#define LEGEND_MAX_WIDE 256
#define LEGEND_UNKNOWN (-1)
#define LEGEND_DEFAULT_RULE "# 1 X @ O T block every layer; ~ W block the first"

typedef struct legend {
    int32_t ascii[128]; /* gs_layers or LEGEND_UNKNOWN */
    struct legend_entry {
        uint32_t bytes; /* of a character beyond ASCII; entries are sorted by it */
        gs_layers layers;
    } wide[LEGEND_MAX_WIDE];
    size_t wide_count;
} legend;

void legend_init_default(legend *l);
/* `character` is one well-formed character. False if there are too many beyond ASCII. */
bool legend_define(legend *l, span character, gs_layers layers);

/* The layers of the character that starts `text`, or LEGEND_UNKNOWN; and its length in bytes. */
int32_t legend_look_up(const legend *l, span text, size_t *length);

/* Writes one tile for each character of `row`, if `tiles` is given. Returns where it stopped: at
 * the row's end or at a character that the legend lacks. */
const char *legend_read_row(const legend *l, span row, gs_layers *tiles);

typedef struct legend_complaint {
    char text[200];
} legend_complaint;

/* Names the unknown character that starts `text`, and those that are known. */
legend_complaint legend_complain(const legend *l, span text);

#endif
