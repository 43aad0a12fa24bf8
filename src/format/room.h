/* Asks for all the memory that a large map is sure to need, at once and before any of it is built.
 * An allocator that makes room by evicting can then refuse a map that will never fit, and keep what
 * it has. Each function fails as an allocation would. */
#ifndef FORMAT_ROOM_H
#define FORMAT_ROOM_H

#include "format/legend.h"

/* Before import_start, for rows of `width` one-byte characters that `l` knows. */
bool room_for_rows(importer *in, const legend *l, span rows, size_t width);
/* Before building, for the importer's tiles and heights. */
bool room_for_map(importer *in);

#endif
