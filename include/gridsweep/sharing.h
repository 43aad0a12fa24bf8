/* Maps edited from one another share their memory. Maps that were created apart, such as a template
 * and its clones when they are loaded again, can be made to. */
#ifndef GRIDSWEEP_SHARING_H
#define GRIDSWEEP_SHARING_H

#include "map.h"

/* Remembers, and keeps alive, the parts of the maps that it has seen. For one thread at a time. */
typedef struct gs_sharing gs_sharing;

/* `allocator` must be that of all the maps. */
GS_API gs_status gs_sharing_create(const gs_allocator *allocator, gs_sharing **sharing);
/* NULL is allowed. The maps go on sharing. */
GS_API void gs_sharing_destroy(gs_sharing *sharing);

/* Makes a map equal to `map` that shares each part which an earlier one also has. The caller owns
 * one reference to `*shared`. */
GS_API gs_status gs_sharing_add(gs_sharing *sharing, const gs_map *map, const gs_map **shared);

#endif
