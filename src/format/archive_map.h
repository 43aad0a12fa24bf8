/* Which file of a zip is the map. */
#ifndef FORMAT_ARCHIVE_MAP_H
#define FORMAT_ARCHIVE_MAP_H

#include "format/archive.h"

/* The one that the `file` option names, or else the only one that looks like a map. */
bool archive_choose_map(importer *in, archive *a, size_t *file);

#endif
