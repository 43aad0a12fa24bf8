/* The members of the JSON document that have a number for each tile. The map's size must be known.
 */
#ifndef FORMAT_DOCUMENT_GRIDS_H
#define FORMAT_DOCUMENT_GRIDS_H

#include "format/importer.h"

/* Decodes a packed member, which is a string, into `out`. */
bool document_unpack(importer *in, const cJSON *value, size_t item_size, buffer *out);

/* `given` may be NULL. */
bool document_read_heights(importer *in, const cJSON *given);
bool document_read_costs(importer *in, const cJSON *given);

#endif
