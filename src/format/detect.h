/* Which reader a file needs. */
#ifndef FORMAT_DETECT_H
#define FORMAT_DETECT_H

#include "format/source.h"

typedef bool map_reader(importer *in);

/* Unpacks and parses the source, and gives the reader of its format, which the report then names.
 * NULL after a failure, which an option that the format has no use for is too. */
map_reader *detect_reader(importer *in, source_storage *kept);

#endif
