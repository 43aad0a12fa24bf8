#ifndef FORMAT_BUILD_H
#define FORMAT_BUILD_H

#include "format/importer.h"

/* The map that the importer describes, in the frame that the options give it; or NULL. */
const gs_map *build_map(importer *in);

#endif
