/* The regions that a path query needs, from the cache. */
#ifndef QUERY_REGIONS_H
#define QUERY_REGIONS_H

#include "query/parts/walls.h"

/* For the caller to release. NULL if there is no room to keep them, which the library makes up for
 * in scratch memory, or if the meter has stopped. */
const gs_regions *regions_for(call *c, const walls *w, const gs_path_query *asked);

#endif
